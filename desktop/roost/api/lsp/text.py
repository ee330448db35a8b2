"""A file's lines as the editor has them, and where a place in the saved file has moved to."""

import re
from difflib import SequenceMatcher
from functools import cached_property

from lsprotocol import types

TOP = types.Range(types.Position(0, 0), types.Position(0, 0))

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LONGEST_NAME = 200
_NEAR_LINES = 100  # how far a name is looked for in rewritten lines


def lines_of(text: str) -> list[str]:
    """Not `splitlines`, which also ends a line at a form feed and at U+2028."""
    return re.split(r"\r\n|\n|\r", text)


def whole_word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")


def shared_start(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))


class Text:
    """Lines and columns count from 0, and columns in characters. The editor's count in its own units."""

    def __init__(self, uri: str, lines: list[str], encoding: str, saved: list[str] | None = None) -> None:
        self.uri = uri
        self.lines = lines
        self._saved = lines if saved is None else saved
        self._codec, self._width = _UNITS[encoding]

    @property
    def is_unsaved(self) -> bool:
        return [self.lines[0].removeprefix("\ufeff"), *self.lines[1:]] != self._saved

    def line(self, number: int) -> str:
        return self.lines[number] if 0 <= number < len(self.lines) else ""

    def column(self, at: types.Position) -> int:
        before = self.line(at.line).encode(self._codec)[: at.character * self._width]
        return len(before.decode(self._codec, "ignore"))

    def position(self, line: int, column: int | None = None) -> types.Position:
        """Without a column, the line's end."""
        return types.Position(line, len(self.line(line)[:column].encode(self._codec)) // self._width)

    def span(self, line: int, start: int, end: int) -> types.Range:
        return types.Range(self.position(line, start), self.position(line, end))

    def whole_line(self, number: int) -> types.Range:
        line = self.line(number)
        return self.span(number, len(line) - len(line.lstrip()) if line.strip() else 0, len(line.rstrip()))

    def name_at(self, at: types.Position) -> tuple[str, types.Range] | None:
        """With what stands before its `.` or `::`, and the range of the name alone."""
        line, column = self.line(at.line), self.column(at)
        start = column - len(re.split(r"[^\w$]", line[:column])[-1])
        end = column + len(re.split(r"[^\w$]", line[column:], maxsplit=1)[0])
        if start == end or line[start].isdigit() or end - start > _LONGEST_NAME:
            return None
        outer = re.search(r"([\w$]+)(?:\.|::)$", line[max(0, start - _LONGEST_NAME) : start])
        return f"{outer[1] + '.' if outer else ''}{line[start:end]}", self.span(at.line, start, end)

    def moved_name(self, name: str, line: int, column: int) -> types.Range | None:
        """Where a name at this place in the saved file is now. None if it has been edited away."""
        (before, after), saved = self._run_of(line), self._saved_line(line)
        if len(after) == 1 and self.line(after.start) == saved:
            return self.span(after.start, column, column + len(name))
        guess, word = after.start + (line - before.start) * len(after) // len(before), whole_word(name)
        near = range(max(after.start, guess - _NEAR_LINES), min(after.stop, guess + _NEAR_LINES))
        places = [(at, each.start()) for at in near for each in word.finditer(self.line(at))]

        def unlikeness(place: tuple[int, int]) -> tuple[float, int, int]:
            likeness = SequenceMatcher(None, saved.strip(), self.line(place[0]).strip()).quick_ratio()
            return -likeness, abs(place[0] - guess), abs(place[1] - column)

        if not places:
            return None
        number, start = min(places, key=unlikeness)
        return self.span(number, start, start + len(name))

    def moved_lines(self, line: int) -> range:
        """The one that a saved line has become, or all those that replace it."""
        return self._run_of(line)[1]

    def typed(self, name: str) -> list[types.Range]:
        """Where a name stands in the lines that are not saved, and so not in the index."""
        word, numbers = whole_word(name), (number for _, after in self._edits for number in after)
        return [self.span(at, *each.span()) for at in numbers for each in word.finditer(self.lines[at])]

    def _run_of(self, line: int) -> tuple[range, range]:
        shift = 0
        for before, after in self._edits:
            if line in before:
                return before, after
            if line >= before.stop:
                shift = after.stop - before.stop
        return range(line, line + 1), range(line + shift, line + shift + 1)

    def _saved_line(self, number: int) -> str:
        return self._saved[number] if number < len(self._saved) else ""

    @cached_property
    def _edits(self) -> list[tuple[range, range]]:
        """Runs of saved lines, in order, each with the lines that stand in its place."""
        if self._saved == self.lines:
            return []
        head = shared_start(self._saved, self.lines)
        tail = shared_start(self._saved[head:][::-1], self.lines[head:][::-1])
        old, new = (each[head : len(each) - tail] for each in (self._saved, self.lines))
        return [
            (range(head + start, head + stop), range(head + new_start, head + new_stop))
            for change, start, stop, new_start, new_stop in SequenceMatcher(None, old, new).get_opcodes()
            if change != "equal"
        ]
