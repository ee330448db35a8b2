"""What the page shows, as plain values. The canvas and the list draw the same picture."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeyEvent, QKeySequence

from roost.model.chats import Chat
from roost.ui.canvas.layout import Tree
from roost.ui.theme.colors import Token
from roost.ui.widgets.field import is_enter

MORE = "More"


class Span(NamedTuple):
    text: str
    tone: Token = "dim"


Line = tuple[Span, ...]  # where room is short, the longest span gives way


def plain(line: Line) -> str:
    return "".join(span.text for span in line)


def dotted(*parts: str, tone: Token = "dim") -> Line:
    said = filter(None, parts)
    return tuple(Span(f" · {part}" if place else part, tone) for place, part in enumerate(said))


@dataclass(frozen=True)
class Deed:
    """A button of a card. One with an icon shows only that."""

    text: str
    do: Callable[[QPoint], object] = field(compare=False)  # given where on the screen a menu would open
    key: str = ""
    icon: str = ""
    is_primary: bool = False

    @property
    def tip(self) -> str:
        return f"{self.text} ({self.key})" if self.key else self.text


class Shape(Enum):
    PROJECT = auto()
    BRANCH = auto()
    CARD = auto()
    GROUP = auto()  # an owner's workers
    VACANCY = auto()  # where a project's first card will be
    FOLD = auto()
    FLAG = auto()  # the label of a branch's conflicts


@dataclass(frozen=True)
class Face:
    shape: Shape
    title: str
    icon: str
    tone: Token = "text"
    status: Line = ()
    footer: Line = ()
    deeds: tuple[Deed, ...] = ()
    note: str = ""  # for the tool tip alone
    can_wait: bool = False
    open: Callable[[], object] | None = field(default=None, compare=False)

    @property
    def in_words(self) -> str:
        return "\n".join(filter(None, (self.title, plain(self.status), plain(self.footer), self.note)))

    @property
    def menu(self) -> Deed | None:
        return next((deed for deed in self.deeds if deed.text == MORE), None)

    def take_key(self, event: QKeyEvent, place: QPoint) -> bool:
        """Use the key if it opens this, or is one of its buttons'."""
        if event.isAutoRepeat():
            return False
        if is_enter(event) and self.open:
            self.open()
            return True
        pressed = QKeySequence(event.keyCombination()).toString().replace("Backspace", "Del")
        deed = next((deed for deed in self.deeds if deed.key and deed.key == pressed), None)
        if deed:
            deed.do(place)
        return deed is not None


class Cell(NamedTuple):
    text: str
    value: float | None = None  # what it is sorted by, if not its text


@dataclass(frozen=True)
class Row:
    """A chat in the list, by the headings of the columns."""

    chat: Chat
    cells: dict[str, Cell]


@dataclass(frozen=True)
class Flag:
    """The keys of a label, of the branch that it hangs on, and of what that conflicts with."""

    key: str
    branch: str
    rivals: tuple[str, ...]  # further down
    target: str | None


@dataclass
class Picture:
    trees: list[Tree] = field(default_factory=list)
    faces: dict[str, Face] = field(default_factory=dict)  # a card's key is its chat's id
    waits: list[tuple[str, str]] = field(default_factory=list)  # a parent, and the chat that waits for it
    flags: list[Flag] = field(default_factory=list)  # from the top
    rows: list[Row] = field(default_factory=list)
    ready: set[str] = field(default_factory=set)  # the worktrees that are ready to land
    foremost: str = ""  # the card to show first if not all fit
