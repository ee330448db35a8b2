"""The verbs of the code graph."""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from roost.api.cli.listing import ListingGroup
from roost.api.cli.verbs import Call, Outcome, full_path, tell, verb
from roost.model.code import IndexProgress, Symbols
from roost.model.code_text import as_text
from roost.model.events import Event
from roost.model.operations import exploring
from roost.model.operations.bounds import notes_of

_SYMBOL_FIELDS = ("name", "kind", "path", "line")
_LOGGED_SECONDS = 2  # between lines of progress, where standard error is no terminal


def _query(name: str, declared: Any, *parameters: click.Parameter, numbers: str = "") -> click.Command:
    @verb(name, [*parameters, *(_number(declared, each) for each in numbers.split())], declared.__doc__)
    async def run(call: Call, /, **given: Any) -> Outcome:
        query = declared(**given, workspace_root=call.folder)
        if not call.project:  # paths are then from the current folder, as the shell completes them
            query = replace(query, **_in_full(given))
        runtime = await call.runtime()
        runtime.subscribe(_progress_teller(call.folder))
        answer = await runtime.run(query)
        if not isinstance(answer, Symbols):
            return Outcome(answer, as_text(answer))
        if answer.is_cut and call.as_json:
            tell("There are more. Raise --limit to get them.")
        rows = [{field: getattr(each, field) for field in _SYMBOL_FIELDS} for each in answer.symbols]
        return Outcome(rows, as_text(answer))

    return run


def _number(declared: Any, field: str) -> click.Option:
    (meaning, allowed), default = notes_of(declared)[field], getattr(declared, field)
    assert allowed
    within, said = click.IntRange(allowed[0], allowed[-1]), f"{meaning} Default: {default:,}."
    return click.Option([f"--{field}"], type=within, default=default, metavar="N", help=said)


def _in_full(given: dict[str, Any]) -> dict[str, object]:
    if "path" in given:
        return {"path": full_path(given["path"])}
    return {"paths": tuple(map(full_path, given["paths"]))} if "paths" in given else {}


def _progress_teller(folder: str) -> Callable[[Event], None]:
    due = 0.0

    def hear(event: Event) -> None:
        nonlocal due
        if not isinstance(event, IndexProgress) or not Path(folder).is_relative_to(event.root):
            return
        line = f"Indexing: {event.done:,} of {event.total:,} files"
        if sys.stderr.isatty():
            click.echo(f"\r{'' if event.is_over else line}\x1b[K", err=True, nl=False)
        elif not event.is_over and time.monotonic() >= due:
            due = time.monotonic() + _LOGGED_SECONDS
            tell(line)

    return hear


_NAME, _WORDS = click.Argument(["name"]), click.Argument(["query"])
_CHANGE = (
    click.Argument(["name"], default=""),
    click.Option(["--file", "paths"], multiple=True, metavar="PATH", help="A file or folder that changes."),
)

VERBS = (
    ListingGroup(
        "code",
        [
            _query("symbol", exploring.FindSymbol, _NAME, numbers="limit"),
            _query("search", exploring.SearchCode, _WORDS, numbers="limit"),
            _query("source", exploring.ReadSource, _NAME, numbers="characters"),
            _query("references", exploring.FindReferences, _NAME, numbers="limit"),
            _query("impact", exploring.FindImpact, *_CHANGE, numbers="depth limit"),
            _query("tests", exploring.FindTests, *_CHANGE, numbers="depth limit"),
            _query("context", exploring.PackContext, _WORDS, numbers="characters"),
            _query("outline", exploring.ReadOutline, click.Argument(["path"])),
            _query("status", exploring.ReadIndex),
        ],
        help="Ask the code graph about the project's definitions and references.",
    ),
)
