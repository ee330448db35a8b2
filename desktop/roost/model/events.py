"""What the runtime announces. Most events are simply the row that changed, as it now stands."""

from dataclasses import dataclass

from roost.model.agents import AgentStatus
from roost.model.chats import Chat, Project, Turn
from roost.model.code import IndexProgress
from roost.model.decisions import Decision
from roost.model.editors import EditorWindow
from roost.model.errors import Problem
from roost.model.items import Item
from roost.model.landing import Conflict
from roost.model.review import Viewed
from roost.model.scorecard import ScorecardState
from roost.model.settings import Settings


@dataclass(frozen=True)
class TextAppended:
    chat: str
    turn: str
    index: int
    offset: int  # the length of the item's text before this; a reader that has more has seen it already
    text: str


@dataclass(frozen=True)
class DetailChanged:
    """An open view of this item's detail should read it again."""

    chat: str
    turn: str
    index: int


@dataclass(frozen=True)
class RunChanged:
    """An open view of this chat's `run` command should read it again."""

    chat: str


@dataclass(frozen=True)
class LandingLogged:
    """An open view of this chat's landing should read its log again."""

    chat: str


@dataclass(frozen=True)
class CommentsChanged:
    """An open view of this chat's comments should read them again."""

    chat: str


@dataclass(frozen=True)
class ConflictsChanged:
    project: str
    conflicts: tuple[Conflict, ...]  # all that it has now
    mergeable: tuple[str, ...] = ()  # the chats with work to land that merges cleanly with its target


@dataclass(frozen=True)
class EditorsChanged:
    windows: tuple[EditorWindow, ...]  # all that are connected now


@dataclass(frozen=True)
class MemoryChanged:
    """An open view of memory should read it again."""

    proposals: int  # the records that agents have proposed for deletion


@dataclass(frozen=True)
class BoardChanged:
    """An open view of this project's board should read it again."""

    project: str
    is_at_work: bool = False  # Run plan is


@dataclass(frozen=True)
class TurnRemoved:
    chat: str
    turn: str


@dataclass(frozen=True)
class ChatRemoved:
    chat: str


@dataclass(frozen=True)
class ProjectRemoved:
    folder: str


Event = (
    Project
    | ProjectRemoved
    | Chat
    | Turn
    | Item
    | Decision
    | TextAppended
    | DetailChanged
    | RunChanged
    | LandingLogged
    | CommentsChanged
    | Viewed
    | ConflictsChanged
    | EditorsChanged
    | IndexProgress
    | MemoryChanged
    | BoardChanged
    | TurnRemoved
    | ChatRemoved
    | AgentStatus
    | ScorecardState
    | Settings
    | Problem
)
