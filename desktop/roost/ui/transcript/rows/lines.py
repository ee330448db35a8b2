"""Short rows: bylines, notices, summaries, plan steps, and the lines that open something."""

from dataclasses import dataclass, field

from PySide6.QtCore import QRectF

from roost.ui.theme.colors import Token
from roost.ui.transcript.rows.base import GAP, Row
from roost.ui.transcript.sheet import PADDING, SMALL, Sheet, Spot, px
from roost.ui.transcript.targets import ShowTrace, Toggle
from roost.ui.transcript.text.runs import Run, text_of
from roost.ui.wording import chevron

HEADER = 34
INDENT = 23  # of text after an icon


def fold_name(text: str, is_open: bool) -> str:
    return f"{text}, {'expanded' if is_open else 'collapsed'}"


@dataclass(slots=True)
class Line(Row):
    """Wrapping text, after an icon if it has one."""

    runs: tuple[Run, ...]
    icon: str = ""
    tone: Token = "dim"
    size: int = SMALL
    gap: int = GAP
    meaning: str = ""  # what the icon says, for those who copy or listen

    def plain(self) -> str:
        return self.meaning + text_of(self.runs)

    def separator(self) -> str:
        return "\n\n" if self.gap >= GAP else "\n"

    def draw(self, sheet: Sheet) -> None:
        top = px(self.gap)
        left = sheet.left + (px(INDENT) if self.icon else 0)
        passage = sheet.text(self.runs, left, top, sheet.right, self.size)
        if self.icon:
            sheet.icon(self.icon, sheet.left, top + passage.line_height / 2, self.tone)
        sheet.height = top + passage.height


@dataclass(slots=True)
class TracedLine(Line):
    """A turn's last line, with the way to its trace."""

    turn: str = ""

    def draw(self, sheet: Sheet) -> None:
        edge, box = (
            sheet.right,
            QRectF(sheet.left, px(self.gap), sheet.right - sheet.left, px(self.size * 1.3 + 3)),
        )
        width = sheet.label("Trace", box.adjusted(0, 0, -PADDING, 0), "link", at_right=True) + 2 * PADDING
        sheet.right = box.right() - width
        Line.draw(self, sheet)
        sheet.right = edge
        box.setLeft(box.right() - width)
        sheet.spots.append(Spot([box], ShowTrace(self.turn), f"Trace of turn {self.key[0] + 1}"))


@dataclass(slots=True)
class NoticeLine(Line):
    """With the way to its details just after its text."""

    details: Toggle = field(kw_only=True)
    is_open: bool = False

    def draw(self, sheet: Sheet) -> None:
        edge, room = sheet.right, px(72)
        sheet.right -= room
        Line.draw(self, sheet)
        sheet.right = edge
        assert sheet.passage
        end = sheet.passage.boxes(sheet.passage.length, sheet.passage.length)[-1]
        box = QRectF(end.right() + px(8), sheet.height - sheet.passage.line_height, room, end.height())
        width = sheet.label("Details", box, "link")
        sheet.icon(chevron(self.is_open), box.left() + width + 2, box.center().y(), "link", 12)
        box.setWidth(width + px(16))
        sheet.spots.append(
            Spot([box.adjusted(-4, -1, 0, 0)], self.details, fold_name("Details", self.is_open))
        )


@dataclass(slots=True)
class Disclosure(Row):
    text: Run
    toggle: Toggle
    is_open: bool

    def plain(self) -> str:
        return self.text.text

    def draw(self, sheet: Sheet) -> None:
        top = px(GAP)
        passage = sheet.text([self.text], sheet.left + px(INDENT), top, sheet.right, SMALL)
        sheet.icon(chevron(self.is_open), sheet.left, top + passage.line_height / 2)
        sheet.height = top + passage.height + 2
        box = QRectF(sheet.left - 4, top - 2, px(INDENT) + passage.natural_width + 12, passage.height + 4)
        sheet.spots.append(Spot([box], self.toggle, fold_name(self.text.text, self.is_open)))


@dataclass(slots=True)
class PlanHeader(Row):
    runs: tuple[Run, ...]
    progress: float | None

    def plain(self) -> str:
        return text_of(self.runs)

    def draw(self, sheet: Sheet) -> None:
        box = QRectF(sheet.left, px(GAP), sheet.right - sheet.left, px(HEADER))
        sheet.height = round(box.bottom())
        bar = QRectF(box.right() - PADDING - px(96), round(box.center().y()) - 2, px(96), 4)
        sheet.panel(box, "card", bottom=False)
        sheet.icon("list-checks", box.left() + PADDING, box.center().y())
        sheet.text(self.runs, box.left() + PADDING + px(INDENT), box.top() + px(8), bar.left(), SMALL)
        if self.progress is not None:
            sheet.fill(bar, "line")
            sheet.fill(QRectF(bar.left(), bar.top(), bar.width() * self.progress, bar.height()), "ok")
