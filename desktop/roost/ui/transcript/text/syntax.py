"""Syntax colours. Lexers are imported off the loop, and code is plain until its lexer is there."""

import asyncio
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from roost.host.tasks import Tasks
from roost.ui.theme.colors import Token
from roost.ui.transcript.text.runs import CODE, Run, Style, between, text_of

if TYPE_CHECKING:
    from pygments.lexer import Lexer

LONGEST_LINE = 400  # some lexers take quadratic time, and a minified line gains nothing from colour
_TONES: dict[tuple[str, ...], Token] = {
    ("Comment",): "dim",
    ("Keyword",): "link",
    ("Operator", "Word"): "link",
    ("Name", "Tag"): "link",
    ("Name", "Decorator"): "waiting",
    ("Name", "Function"): "waiting",
    ("Name", "Class"): "waiting",
    ("Name", "Attribute"): "waiting",
    ("Literal", "String"): "ok",
    ("Literal", "Number"): "code",
    ("Generic", "Inserted"): "ok",
    ("Generic", "Deleted"): "error",
    ("Generic", "Heading"): "link",
    ("Generic", "Subheading"): "link",
    ("Generic", "Prompt"): "dim",
}


class Syntax:
    def __init__(self, tasks: Tasks, on_ready: Callable[[], None]) -> None:
        self._tasks = tasks
        self._on_ready = on_ready
        self._lexers: dict[str, Lexer | None] = {}
        self._importing = asyncio.Lock()

    def runs(self, language: str, code: str, context: str, is_growing: bool) -> list[Run]:
        """`context` is the code just before, which tells whether this begins in a string or a comment."""
        language = language.lower()
        if language and language not in self._lexers:
            self._lexers[language] = None
            self._tasks.start(self._load(language))
        lexer = self._lexers.get(language)
        if not lexer or max(map(len, (context + code).split("\n"))) > LONGEST_LINE:
            return [Run(code, CODE)]
        if is_growing:  # line by line, so that a delta pays for its own line only
            lines = [run for line in code.split("\n") for run in _lexed(lexer, line + "\n")]
            return list(between(lines, 0, len(code)))
        return list(between(_lexed(lexer, f"{context}{code}\n"), len(context), len(context) + len(code)))

    async def _load(self, language: str) -> None:
        async with self._importing:
            self._lexers[language] = lexer = await asyncio.to_thread(_find_lexer, language)
        if lexer:
            self._on_ready()


def _find_lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        # The Markdown lexer would import more lexers, on the loop, for the fences that it meets.
        return get_lexer_by_name(language, handlecodeblocks=False)
    except ClassNotFound:
        return None


@lru_cache(maxsize=64)
def _lexed(lexer: "Lexer", code: str) -> list[Run]:
    runs: list[Run] = []
    for _, kind, text in lexer.get_tokens_unprocessed(code):
        style = _style(kind)
        if runs and (runs[-1].style == style or text.isspace()):
            runs[-1] = Run(runs[-1].text + text, runs[-1].style)
        else:
            runs.append(Run(text, style))
    return runs if text_of(runs) == code else [Run(code, CODE)]  # a few lexers drop what they do not know


@cache
def _style(kind: tuple[str, ...]) -> Style:
    return CODE._replace(tone=_TONES.get(kind[:2]) or _TONES.get(kind[:1], "text"))
