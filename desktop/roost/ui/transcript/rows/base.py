"""What every row has, and the two rows that hold no text."""

from dataclasses import dataclass, field

from PySide6.QtCore import QRectF

from roost.ui.transcript.sheet import Sheet
from roost.ui.transcript.targets import Key

LINE = 21
GAP = 10


@dataclass(slots=True)
class Row:
    """Never changed once made: an equal row keeps its drawing."""

    key: Key
    depth: int  # the number of cards around it
    weight: int = field(init=False, compare=False)  # its rough height, which only the scroll bar uses

    def __post_init__(self) -> None:
        self.weight = self.estimate()

    def estimate(self) -> int:
        return LINE + GAP

    def draw(self, sheet: Sheet) -> None:
        raise NotImplementedError

    def plain(self) -> str:
        return ""

    def markdown(self) -> str:
        return self.plain()

    def separator(self) -> str:
        """What parts it from the row before, when both are copied."""
        return "\n\n"


@dataclass(slots=True)
class Space(Row):
    height: int

    def estimate(self) -> int:
        return self.height

    def draw(self, sheet: Sheet) -> None:
        sheet.height = self.height


@dataclass(slots=True)
class CardEnd(Row):
    def estimate(self) -> int:
        return GAP

    def draw(self, sheet: Sheet) -> None:
        sheet.height = GAP
        sheet.panel(QRectF(sheet.left, 0, sheet.right - sheet.left, GAP), "card", top=False)
