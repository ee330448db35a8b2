"""A diff's lines, laid out and coloured as they come into view."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from PySide6.QtGui import QFont, QFontMetricsF, QTextCharFormat, QTextLayout, QTextOption

from roost.model import limits
from roost.ui.review.patch import HEADER, KEPT, REMOVED, Patch
from roost.ui.review.words import Span, changed_words, common_start
from roost.ui.theme import look
from roost.ui.transcript.text.runs import Run, between, text_of
from roost.ui.transcript.text.syntax import LONGEST_LINE, Syntax

_CHUNK = 30  # lines that are coloured together
_KEPT_LINES = 1000
_LEAD = 40  # characters shown before the first change of a very long line
_TAB = 4
_ENDINGS = {"\n": "LF", "\r\n": "CRLF", "": "no final newline", "\r": "CR, no final newline"}
# Endings that no lexer has among its names.
_LANGUAGES = {
    "h": "c",
    "cc": "cpp",
    "hpp": "cpp",
    "cxx": "cpp",
    "kt": "kotlin",
    "kts": "kotlin",
    "pyi": "py",
    "mjs": "js",
    "cjs": "js",
    "mts": "ts",
    "yml": "yaml",
    "htm": "html",
    "svg": "xml",
    "qss": "css",
}


@dataclass(frozen=True)
class Line:
    text: str
    skipped: int  # characters before `text`, of a very long line
    layout: QTextLayout
    words: list[Span]  # that changed
    note: str

    def x_of(self, column: int) -> float:
        units = _units(self.text[: max(column - self.skipped, 0)])
        x: float = self.layout.lineAt(0).cursorToX(units)[0]  # type: ignore[index]
        return x

    def column_at(self, x: float) -> int:
        units = self.layout.lineAt(0).xToCursor(x)
        return self.skipped + len(self.text.encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore"))

    @property
    def width(self) -> float:
        return self.layout.lineAt(0).horizontalAdvance()


class Lines:
    def __init__(self, patch: Patch, path: str, syntax: Syntax, font: QFont) -> None:
        self._patch, self._syntax, self._font = patch, syntax, font
        ending = PurePosixPath(path).name.rpartition(".")[2].lower()
        self._language = _LANGUAGES.get(ending, ending)
        self._laid_out: dict[int, Line] = {}
        self._option = QTextOption()
        self._option.setWrapMode(QTextOption.WrapMode.NoWrap)
        self._option.setFlags(QTextOption.Flag.IncludeTrailingSpaces)
        self._option.setTabStopDistance(_TAB * QFontMetricsF(font).horizontalAdvance(" "))

    def __getitem__(self, index: int) -> Line:
        if index not in self._laid_out:
            if len(self._laid_out) > _KEPT_LINES:
                self._laid_out.clear()
            self._laid_out[index] = self._lay_out(index)
        return self._laid_out[index]

    def _lay_out(self, index: int) -> Line:
        patch, most = self._patch, limits.DIFF_LINE_CHARACTERS
        partner, whole = patch.partner(index), patch.text(index)
        other = "" if partner is None else patch.text(partner)
        skipped = _unchanged_start(whole, other) if max(len(whole), len(other)) > most else 0
        text, other = whole[skipped : skipped + most], other[skipped : skipped + most]
        words: list[Span] = []
        if partner is not None:
            words = changed_words(text, other)[0] if index < partner else changed_words(other, text)[1]
        ending, notes = patch.ending(index), []
        if text != whole:
            notes.append(f"characters {skipped + 1:,}–{skipped + len(text):,} of {len(whole):,}")
        if not ending.endswith("\n") or (partner is not None and patch.ending(partner) not in (ending, "")):
            notes.append(_ENDINGS[ending])
        layout = QTextLayout(text, self._font)
        layout.setTextOption(self._option)
        layout.setCacheEnabled(True)
        layout.setFormats(_formats(_plain_at(words, self._runs(index))) if text == whole else [])
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        spans = [(start + skipped, stop + skipped) for start, stop in words]
        return Line(text, skipped, layout, spans, ", ".join(notes))

    def _runs(self, index: int) -> list[Run]:
        """A side's lines are read together, since a string or a comment may span them."""
        patch, first = self._patch, self._patch.header_of(index) + 1
        start = index - (index - first) % _CHUNK
        stop = start + len(patch.marks[start : start + _CHUNK].partition(HEADER)[0])
        marks = (KEPT, REMOVED) if patch.marks[index] == REMOVED else (KEPT, "+")

        def source(begin: int, end: int) -> str:
            texts = (patch.text(at) for at in range(begin, end) if patch.marks[at] in marks)
            return "".join(f"{text}\n" if len(text) <= LONGEST_LINE else "\n" for text in texts)

        context, offset = source(max(start - _CHUNK, first), start), len(source(start, index))
        runs = self._syntax.runs(self._language, source(start, stop), context, is_growing=False)
        return list(between(runs, offset, offset + len(source(index, index + 1)) - 1))


def _unchanged_start(one: str, other: str) -> int:
    step, at = limits.DIFF_LINE_CHARACTERS, 0
    while at < len(one) and one[at : at + step] == other[at : at + step]:
        at += step
    return max(min(at + common_start(one[at : at + step], other[at : at + step]), len(one)) - _LEAD, 0)


def _plain_at(spans: list[Span], runs: list[Run]) -> list[Run]:
    """Syntax colours are hard to read on a highlight."""
    parts: list[Run] = []
    text, done = text_of(runs), 0
    for start, stop in spans:
        parts += (*between(runs, done, start), Run(text[start:stop]))
        done = stop
    return [*parts, *between(runs, done, len(text))]


def _formats(runs: list[Run]) -> list[QTextLayout.FormatRange]:
    formats, offset = [], 0
    for run in runs:
        each, style = QTextLayout.FormatRange(), QTextCharFormat()
        style.setForeground(look.color(run.style.tone))
        each.start, each.length, each.format = offset, _units(run.text), style
        formats.append(each)
        offset += _units(run.text)
    return formats


def _units(text: str) -> int:
    """Qt counts in UTF-16."""
    return len(text.encode("utf-16-le")) // 2
