"""Panels of fixed-width text: fences, and the input, output and diffs of an action."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from PySide6.QtCore import QRectF

from roost.ui.theme import look
from roost.ui.transcript.diffs import line_tone
from roost.ui.transcript.rows.base import GAP, LINE, Row
from roost.ui.transcript.rows.prose import BlockRow
from roost.ui.transcript.sheet import PADDING, Sheet, Spot, px
from roost.ui.transcript.targets import CopyCode, Toggle
from roost.ui.transcript.text.ansi import terminal_runs, without_colors
from roost.ui.transcript.text.pieces import estimate_lines
from roost.ui.transcript.text.runs import CODE, Run, Style

_HEADER = 29


class Section(NamedTuple):
    """A titled text of an action, ready to be drawn."""

    title: str
    language: Literal["", "diff"]
    pieces: list[tuple[str, Style]]


@dataclass(slots=True)
class Fence(BlockRow):
    is_growing: bool

    def plain(self) -> str:
        return self.block.text.removesuffix("\n")

    def draw_content(self, sheet: Sheet, top: int) -> int:
        block = self.block
        runs = sheet.syntax.runs(block.language, self.plain(), block.context, self.is_growing)
        title = (block.language or "text") if block.is_first else None
        return _draw_panel(sheet, self, top, runs, title, block.is_last)


@dataclass(slots=True)
class Listing(Row):
    """One piece of a section. Its key ends with the piece's place there."""

    section: Section
    hidden_lines: int = 0  # left out just after it
    show_all: Toggle | None = None

    def _piece(self) -> tuple[str, Style]:
        return self.section.pieces[self.key[-1]]

    def estimate(self) -> int:
        return estimate_lines(self._piece()[0]) * LINE

    def plain(self) -> str:
        return without_colors(self._piece()[0]).removesuffix("\n")

    def separator(self) -> str:
        if not self.key[-1]:
            return "\n\n"
        return "\n" if self.section.pieces[self.key[-1] - 1][0].endswith("\n") else ""

    def draw(self, sheet: Sheet) -> None:
        text, style = self._piece()
        is_diff = self.section.language == "diff"
        if is_diff:
            lines = self.plain().split("\n")
            runs = [Run(f"\n{line}", CODE._replace(tone=line_tone(line))) for line in lines]
            runs[0] = runs[0]._replace(text=lines[0])
        else:
            runs = terminal_runs(text.removesuffix("\n"), style)
        is_first, is_last = self.key[-1] == 0, self.key[-1] == len(self.section.pieces) - 1
        top = px(GAP - 4) if is_first else 0
        title = self.section.title if is_first else None
        footer = px(_HEADER + 8) if self.show_all else 0
        sheet.height = top + _draw_panel(sheet, self, top, runs, title, is_last, footer)
        if is_diff and look.is_decorated and sheet.passage:
            for run, box in zip(runs, sheet.passage.paragraph_boxes(), strict=False):
                if run.style.tone in ("ok", "error"):
                    band = QRectF(sheet.left + 1, box.top(), sheet.right - sheet.left - 2, box.height())
                    sheet.fill(band, run.style.tone, 0.09)
        if self.show_all:
            box = QRectF(sheet.left + 1, sheet.height - footer + 4, sheet.right - sheet.left - 2, footer - 8)
            name = f"Show {self.hidden_lines:,} more lines"
            sheet.fill(box, "text", 0.04)
            sheet.label(name, box.adjusted(PADDING, 0, 0, 0), "link")
            sheet.spots.append(Spot([box], self.show_all, name))


def _draw_panel(
    sheet: Sheet, row: Row, top: int, runs: list[Run], title: str | None, is_last: bool, footer: int = 0
) -> int:
    left, width = sheet.left + PADDING + 1, sheet.right - sheet.left
    above = 0 if title is None else px(_HEADER) + px(9)
    size = 13 if row.depth else 14
    passage = sheet.text(runs, left, top + above, sheet.right - PADDING, size, hanging=px(15))
    height = above + passage.height + footer + (px(10) if is_last else 0)
    box = QRectF(sheet.left, top, width, height)
    sheet.panel(box, "page" if row.depth else "card", top=title is not None, bottom=is_last)
    if title is not None:
        header = px(_HEADER)
        button = QRectF(sheet.right - header - 8, top + 3, header - 2, header - 5)
        sheet.label(title, QRectF(left, top + 1, button.left() - left, header))
        sheet.icon("copy", button.center().x() - px(7), button.center().y())
        sheet.fill(QRectF(sheet.left, top + header, width, 1), "line")
        sheet.spots.append(Spot([button], CopyCode(row.key), f"Copy {title}", "Copy"))
    return height
