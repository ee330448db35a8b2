"""The indexer, as a program: it answers queries about one root, a JSON line each, until its input ends.

It stays between queries, since its watch is what makes the next one cheap.
"""

import gc
import os
import sqlite3
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import msgspec

from roost.host.json_lines import encode_line
from roost.knowledge.graph import context, lookup, reach, searching
from roost.knowledge.graph.database import remove_orphans
from roost.knowledge.graph.index import Index, Outdated
from roost.model.code import Answer
from roost.model.errors import Code, RoostError
from roost.model.operations import METHODS, Operation, exploring

_TRIES = 4
_FEW_FILES = 20  # indexed too soon for progress to be worth showing
_PROGRESS_SECONDS = 0.1


def answer(index: Index, query: Operation[Any]) -> Answer:
    match query:
        case exploring.FindSymbol():
            return lookup.symbols(index, query.name, query.limit)
        case exploring.SearchCode():
            return searching.search(index, query.query, query.limit)
        case exploring.ReadSource():
            return lookup.sources(index, query.name, query.characters)
        case exploring.FindReferences():
            return lookup.references(index, query.name, query.limit)
        case exploring.FindImpact():
            return reach.impact(index, query.subject, query.name, query.paths, query.depth, query.limit)
        case exploring.FindTests():
            return reach.tests(index, query.subject, query.name, query.paths, query.depth, query.limit)
        case exploring.PackContext():
            return context.pack(index, query.query, query.characters)
        case exploring.ReadOutline():
            return lookup.outline(index, query.path)
    return lookup.status(index)


def serve(graphs: str, root: str, *after_crash: str) -> None:
    gc.set_threshold(200_000)  # a file's nodes form no cycles, and looking for some is slow
    remove_orphans(Path(graphs))
    with suppress(BrokenPipeError):  # Roost was killed
        try:
            with closing(Index(Path(graphs), Path(root), after_crash=bool(after_crash))) as index:
                for line in sys.stdin.buffer:
                    request = msgspec.json.decode(line)
                    _say(_reply(index, msgspec.convert(request["params"], METHODS[request["method"]])))
        except (OSError, sqlite3.Error, RoostError) as error:
            _say(
                {"error": RoostError(f"The index of {root} cannot be kept in {graphs}.", str(error)).problem}
            )


def _reply(index: Index, query: Operation[Any]) -> dict[str, object]:
    is_rebuilt = False
    for _ in range(_TRIES):
        try:
            index.refresh(_Progress())
            return {"result": answer(index, query)}
        except RoostError as error:
            return {"error": error.problem}
        except Outdated:
            continue
        except (sqlite3.DatabaseError, msgspec.DecodeError, LookupError, ValueError) as error:
            # Damage can also show as rows that make no sense. A full disk is no reason to start again.
            if is_rebuilt or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise
            index.discard()
            is_rebuilt = True
    return {"error": RoostError("The files kept changing while they were read.", code=Code.BUSY).problem}


class _Progress:
    def __init__(self) -> None:
        self._due = 0.0

    def __call__(self, done: int, total: int) -> None:
        if total > _FEW_FILES and time.monotonic() >= self._due:
            self._due = time.monotonic() + _PROGRESS_SECONDS
            _say({"done": done, "total": total})


def _say(message: dict[str, object]) -> None:
    # Unbuffered, so that nothing is left to fail at exit once the pipe has broken.
    line = memoryview(encode_line(message))
    while line:
        line = line[os.write(sys.stdout.fileno(), line) :]
