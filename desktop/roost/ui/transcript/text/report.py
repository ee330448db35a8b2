"""Styles the plain text of a card: prose, lists, and code or output in fixed width."""

import re
from collections.abc import Iterator
from itertools import chain, groupby
from typing import Literal, NamedTuple

from roost.model.code_text import BY_NAME
from roost.ui.transcript.text.ansi import plain_output
from roost.ui.transcript.text.links import find_links
from roost.ui.transcript.text.pieces import cut
from roost.ui.transcript.text.runs import CODE, DIM, PLAIN, Run, Style

Kind = Literal["prose", "list", "code"]

_CODE_BEGINS = re.compile(r"\$ |\S+:\d+(?:[-:]\d+)?  ")  # a command, or a place in the graph's answer
_VERDICT = re.compile(r"- (ok|FAILED):")


class Stretch(NamedTuple):
    """Some lines of one kind, few enough to lay out at once."""

    kind: Kind
    runs: tuple[Run, ...]
    lines: int
    before: str  # the line breaks between it and the last one


def cleaned(text: str) -> str:
    return plain_output(text).strip("\n")


def stretches(text: str, folder: str) -> list[Stretch]:
    found, before = [], "\n"
    for kind, group in groupby(_kinds(text), lambda each: each[0]):
        block = "".join(f"{line}\n" for _, line in group)
        paragraphs = [block] if kind == "code" else re.split(r"(?<=\n\n)", block)
        for piece in chain.from_iterable(map(cut, paragraphs)):
            body = piece.strip("\n")
            before += "\n" * (len(piece) - len(piece.lstrip("\n")))
            if body:
                lines = body.split("\n")
                runs = [run for line in lines for run in (Run("\n"), *_runs(kind, line, folder)) if run.text]
                found.append(Stretch(kind, tuple(runs[1:]), len(lines), before))
                before = "\n" * (len(piece) - len(piece.rstrip("\n")))
    return found


def _kinds(text: str) -> Iterator[tuple[Kind, str]]:
    """Code has blank lines of its own, so it goes on until the graph's closing sentence."""
    kind: Kind = "prose"
    for line in text.split("\n"):
        if _CODE_BEGINS.match(line) or (kind == "code" and line != BY_NAME):
            kind = "code"
        else:
            kind = "list" if line.startswith("- ") or (kind == "list" and line.startswith("  ")) else "prose"
        yield kind, line


def _runs(kind: Kind, line: str, folder: str) -> Iterator[Run]:
    if kind == "list" and (verdict := _VERDICT.match(line)):
        yield Run("- ")
        yield Run(verdict[1], Style("ok" if verdict[1] == "ok" else "error", bold=True))
        line = line[verdict.end(1) :]
    is_aside = kind == "prose" and (line.endswith(":") or line == BY_NAME)
    yield from find_links(line, CODE if kind == "code" else DIM if is_aside else PLAIN, folder)
