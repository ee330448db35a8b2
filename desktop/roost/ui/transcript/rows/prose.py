"""Paragraphs, headings and rules, with the list markers and quote bars that any block can have."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from roost.ui.transcript.rows.base import GAP, LINE, Row
from roost.ui.transcript.sheet import BODY, Sheet, px
from roost.ui.transcript.text import nesting
from roost.ui.transcript.text.blocks import Block
from roost.ui.transcript.text.inline import References, inline_runs
from roost.ui.transcript.text.pieces import estimate_lines
from roost.ui.transcript.text.runs import Run, Style, text_of

_HEADING_SIZES = {1: 20, 2: 17, 3: 15}
_QUOTES = (nesting.NEW_QUOTE, nesting.SAME_QUOTE)
_QUOTE_INDENT, _ITEM_INDENT = 15, 24


@dataclass(slots=True)
class BlockRow(Row):
    """One block of a Markdown text. Its key ends with its place in that text."""

    block: Block

    def estimate(self) -> int:
        return estimate_lines(self.block.text) * LINE + GAP * self.block.is_first

    def separator(self) -> str:
        return self.block.separator if self.key[-1] else "\n\n"

    def markdown(self) -> str:
        return self.block.source

    def draw(self, sheet: Sheet) -> None:
        markers = self.block.markers
        indents = [px(_QUOTE_INDENT if marker in _QUOTES else _ITEM_INDENT) for marker in markers]
        squeeze = min(1, (sheet.right - sheet.left) / 2 / (sum(indents) or 1))
        top, x = self._gap(), sheet.left
        sheet.left += round(sum(indents) * squeeze)
        sheet.height = top + self.draw_content(sheet, top)
        if markers and self.block.is_last and self.block.kind in ("code", "table"):
            sheet.height += px(5)  # the next list item comes with hardly any gap
        for level, (marker, indent) in enumerate(zip(markers, indents, strict=True)):
            _draw_marker(sheet, marker, level, round(x), top)
            x += indent * squeeze

    def draw_content(self, sheet: Sheet, top: int) -> int:
        """Returns the height."""
        raise NotImplementedError

    def _gap(self) -> int:
        block = self.block
        if not block.is_first:
            return 0
        if block.kind == "heading" and self.key[-1]:
            return px(16)
        is_tight = block.kind == "paragraph" and block.markers and self.separator() == "\n"
        return px(3 if is_tight else GAP)


@dataclass(slots=True)
class Prose(BlockRow):
    folder: str
    references: References

    def runs(self) -> list[Run]:
        block = self.block
        is_dim = any(marker in _QUOTES for marker in block.markers)
        style = Style("dim" if is_dim else "text", bold=block.kind == "heading")
        return inline_runs(block.text.removesuffix("\n"), self.folder, self.references, style)

    def plain(self) -> str:
        markers = [marker for marker in self.block.markers if marker not in _QUOTES]
        lead = "".join(f"{marker} " if marker else "  " for marker in markers) if any(markers) else ""
        return lead + text_of(self.runs())

    def draw_content(self, sheet: Sheet, top: int) -> int:
        if self.block.kind == "rule":
            sheet.fill(QRectF(sheet.left, top + 6, sheet.right - sheet.left, 1), "line")
            return 13
        size = 13 if self.depth else _HEADING_SIZES.get(self.block.level, BODY)
        return sheet.text(self.runs(), sheet.left, top, sheet.right, size).height


def _draw_marker(sheet: Sheet, marker: str, level: int, x: int, top: int) -> None:
    middle = top + px(LINE) / 2
    if marker in _QUOTES:
        start = top if marker == nesting.NEW_QUOTE else 0
        sheet.fill(QRectF(x, start, 3, sheet.height - start), "line")
    elif marker == nesting.BULLET:
        dot = QPainterPath()
        radius = px(20) / (10 if level % 2 else 9)
        dot.addEllipse(QPointF(x + px(11), middle + 0.5), radius, radius)
        sheet.shape(dot, "dim", is_filled=level % 2 == 0)
    elif marker == nesting.DONE_TASK:
        sheet.icon("square-check", x + px(3), middle, "ok")
    elif marker == nesting.OPEN_TASK:
        sheet.icon("square", x + px(3), middle)
    elif marker:
        sheet.label(marker, QRectF(x - px(80), top, px(80 + 18), px(LINE)), size=BODY, at_right=True)
