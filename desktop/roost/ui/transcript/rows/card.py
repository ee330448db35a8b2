"""A card: the result of one of Roost's own commands, or a task's brief."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF

from roost.model.items import Item, ItemStatus
from roost.ui.transcript import wording
from roost.ui.transcript.rows.base import GAP, LINE, Row
from roost.ui.transcript.rows.lines import HEADER, INDENT, fold_name
from roost.ui.transcript.sheet import PADDING, SMALL, Sheet, Spot, px
from roost.ui.transcript.targets import CopyCode, Toggle
from roost.ui.transcript.text.pieces import PIECE_CHARACTERS
from roost.ui.transcript.text.report import Stretch
from roost.ui.transcript.text.runs import Run, Style, text_of
from roost.ui.wording import chevron

_HANGING = {"prose": 0, "list": 10, "code": 15}


@dataclass(slots=True)
class CardHeader(Row):
    card: Item
    body: str
    is_open: bool

    def estimate(self) -> int:
        return HEADER + GAP

    def plain(self) -> str:
        return text_of(self._runs())

    def _runs(self) -> list[Run]:
        title = Run(self.card.text[:PIECE_CHARACTERS], Style(bold=True))
        if self.card.status is ItemStatus.FAILED:
            return [title, Run(f"  {wording.card_fault(self.card.text)}", Style("error"))]
        return [title]

    def draw(self, sheet: Sheet) -> None:
        top, is_bad = px(GAP), self.card.status is ItemStatus.FAILED
        left, middle = sheet.left + PADDING - 1, top + px(HEADER) / 2
        button = QRectF(sheet.right - px(27) - 8, middle - px(12), px(27), px(24))
        passage = sheet.text(self._runs(), left + 2 * px(INDENT), top + px(8), button.left(), SMALL)
        sheet.height = top + px(HEADER) + passage.height - passage.line_height
        box = QRectF(sheet.left, top, sheet.right - sheet.left, sheet.height - top)
        sheet.panel(box, "card", bottom=not self.is_open)
        if self.is_open:
            sheet.fill(QRectF(box.left(), box.bottom() - 1, box.width(), 1), "error" if is_bad else "line")
        sheet.icon(chevron(self.is_open), left, middle, "text")
        sheet.icon(
            "circle-x" if is_bad else "file-text", left + px(INDENT), middle, "error" if is_bad else "dim"
        )
        toggle = Toggle(self.key[0], ("item", self.card.index))
        sheet.spots.append(Spot([box], toggle, fold_name(self.plain(), self.is_open)))
        if self.body:
            sheet.icon("copy", button.center().x() - px(7), middle)
            sheet.spots.append(Spot([button], CopyCode(self.key), f"Copy {self.card.text}", "Copy"))


@dataclass(slots=True)
class CardLines(Row):
    stretch: Stretch

    def estimate(self) -> int:
        return self.stretch.lines * LINE

    def plain(self) -> str:
        return text_of(self.stretch.runs)

    def separator(self) -> str:
        return self.stretch.before

    def draw(self, sheet: Sheet) -> None:
        kind, runs, _, before = self.stretch
        top = px(GAP) if len(before) > 1 or not self.key[-1] else 0
        sheet.height = top + sheet.text(runs, sheet.left, top, sheet.right, 13, px(_HANGING[kind])).height


@dataclass(slots=True)
class CardRest(Row):
    lines: int
    show_all: Toggle

    def draw(self, sheet: Sheet) -> None:
        name, box = f"Show {self.lines:,} more lines", QRectF(sheet.left, px(6), 0, px(LINE))
        box.setWidth(sheet.label(name, box.adjusted(0, 0, sheet.right - sheet.left, 0), "link"))
        sheet.height = round(box.bottom())
        sheet.spots.append(Spot([box.adjusted(-4, 0, 4, 0)], self.show_all, name))
