"""Styled text. Agent text reaches the screen only as runs, so it never becomes markup."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from roost.ui.theme.colors import Token
from roost.ui.transcript.targets import Link


class Style(NamedTuple):
    tone: Token = "text"
    tint: Token | None = None
    bold: bool = False
    italic: bool = False
    underline: bool = False
    struck: bool = False
    code: bool = False


PLAIN = Style()
DIM = Style("dim")
CODE = Style(code=True)


class Run(NamedTuple):
    text: str
    style: Style = PLAIN
    link: Link | None = None


def text_of(runs: Iterable[Run]) -> str:
    return "".join(run.text for run in runs)


def between(runs: Iterable[Run], start: int, stop: int) -> Iterator[Run]:
    """The runs, cut to a range of their text."""
    offset = 0
    for run in runs:
        if text := run.text[max(0, start - offset) : max(0, stop - offset)]:
            yield run._replace(text=text)
        offset += len(run.text)
