"""Approvals and questions: what an agent asks, and what the user answers."""

from dataclasses import dataclass, field
from enum import StrEnum

from roost.model.items import ChangeKind, FileChange
from roost.model.permissions import Rule


class RequestKind(StrEnum):
    COMMAND = "command"
    EDIT = "edit"
    READ = "read"
    WEB = "web"
    TOOL = "tool"
    PLAN = "plan"
    QUESTION = "question"

    @property
    def may_write(self) -> bool:
        return self in (RequestKind.COMMAND, RequestKind.EDIT, RequestKind.TOOL)


class DecisionStatus(StrEnum):
    PENDING = "pending"
    ALLOWED = "allowed"
    DENIED = "denied"
    EXPIRED = "expired"


@dataclass(frozen=True)
class Option:
    label: str
    description: str = ""


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    header: str = ""
    options: tuple[Option, ...] = ()
    multiple: bool = False
    secret: bool = False


@dataclass(frozen=True)
class Surroundings:
    """What gives the paths in a request their meaning."""

    variables: dict[str, str] = field(default_factory=dict, hash=False)  # only those that name folders
    mounts: dict[str, str] = field(default_factory=dict, hash=False)  # a container's folders, and ours


@dataclass(frozen=True)
class Request:
    kind: RequestKind
    subject: str = ""  # in full: the exact command, the path, the address, the tool or the plan
    folder: str = ""
    reason: str = ""
    changes: tuple[FileChange, ...] = ()
    questions: tuple[Question, ...] = ()
    raw: str = ""  # the agent's own parameters, as JSON
    asker: str = ""  # the sub-agent, if it is one
    outside: tuple[str, ...] = ()  # what it may write beyond the chat's folder
    is_project_command: bool = False  # Roost itself asks, about a new or changed one of `.roost.toml`
    is_described: bool = False  # the agent gave only a title for its command, so no rule can match
    writes: tuple[str, ...] = ()  # files and folders that the agent wants to write, besides `changes`
    removes: bool = False  # it deletes or empties something, which no level accepts
    blocked_path: str = ""  # the one that made the agent ask, to write it or only to read it
    surroundings: Surroundings = field(default_factory=Surroundings)

    @property
    def edit_verb(self) -> str:
        if self.changes and all(each.kind is ChangeKind.DELETE for each in self.changes):
            return "Delete"
        if self.removes:
            return "Empty" if self.changes else "Delete"
        if self.changes and all(each.moved_to and not each.diff for each in self.changes):
            return "Rename"
        return "Make" if self.subject.endswith("/") and not self.changes else "Change"

    @property
    def needs_a_person(self) -> bool:
        """No standing permission ever answers these."""
        is_a_choice = self.kind in (RequestKind.PLAN, RequestKind.QUESTION)
        return is_a_choice or bool(self.outside) or self.is_project_command


@dataclass(frozen=True)
class Answer:
    allow: bool
    reason: str = ""  # why not, for the agent
    replies: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by question id


@dataclass(frozen=True)
class Decision:
    id: str
    chat: str
    turn: str
    title: str
    request: Request
    created_at: float
    status: DecisionStatus = DecisionStatus.PENDING
    offers: tuple[Rule, ...] = ()  # rules that would allow it, the widest first
