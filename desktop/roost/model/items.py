"""What a turn is made of: prompts, messages, reasoning, actions, plans and notices."""

from dataclasses import dataclass
from enum import StrEnum


class ItemKind(StrEnum):
    PROMPT = "prompt"
    MESSAGE = "message"
    REASONING = "reasoning"
    ACTION = "action"
    PLAN = "plan"
    NOTICE = "notice"
    CARD = "card"  # a prompt's: its text is the title, and its detail's output the rest


class ActionKind(StrEnum):
    COMMAND = "command"
    EDIT = "edit"
    READ = "read"
    SEARCH = "search"
    WEB = "web"
    TOOL = "tool"
    SUBAGENT = "subagent"


class ItemStatus(StrEnum):
    RUNNING = "running"
    WAITING = "waiting"
    DONE = "done"
    FAILED = "failed"
    DENIED = "denied"
    SKIPPED = "skipped"  # it was never tried
    INTERRUPTED = "interrupted"
    UNCERTAIN = "uncertain"

    @property
    def is_open(self) -> bool:
        return self in (ItemStatus.RUNNING, ItemStatus.WAITING)


class StepStatus(StrEnum):
    PENDING = "pending"
    ACTIVE = "active"
    DONE = "done"


class ChangeKind(StrEnum):
    ADD = "add"
    UPDATE = "update"
    DELETE = "delete"


@dataclass(frozen=True)
class PlanStep:
    text: str
    status: StepStatus


@dataclass(frozen=True)
class FileChange:
    path: str
    kind: ChangeKind
    diff: str  # unified hunks, without the file header
    moved_to: str | None = None


_IMAGE_SIGNATURES = {
    "image/png": (0, b"\x89PNG"),
    "image/jpeg": (0, b"\xff\xd8\xff"),
    "image/gif": (0, b"GIF8"),
    "image/webp": (8, b"WEBP"),
}
IMAGE_TYPES = tuple(_IMAGE_SIGNATURES)
EXCERPT = "text/x-roost-excerpt"  # of an attachment whose text goes into the prompt itself


@dataclass(frozen=True)
class Attachment:
    name: str
    path: str  # Roost's private snapshot, not the user's file
    media_type: str
    size: int

    @property
    def is_image(self) -> bool:
        return self.media_type in IMAGE_TYPES

    @property
    def is_excerpt(self) -> bool:
        return self.media_type == EXCERPT


@dataclass(frozen=True)
class Detail:
    """The bulky part of an action or a notice, read only when somebody opens it."""

    input: str = ""
    output: str = ""
    exit_code: int | None = None
    changes: tuple[FileChange, ...] = ()
    images: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class Item:
    chat: str
    turn: str
    index: int  # its place in the turn, from 0
    kind: ItemKind
    status: ItemStatus
    text: str = ""  # Markdown in a message or reasoning, one line in an action, otherwise plain
    parent: int | None = None  # the index of the sub-agent action that it belongs to
    action: ActionKind | None = None
    paths: tuple[str, ...] = ()
    steps: tuple[PlanStep, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    has_detail: bool = False
    model: str | None = None  # as reported when the item was written
    started_at: float = 0
    ended_at: float | None = None


def image_type(content: bytes) -> str | None:
    """A model refuses the whole request over a wrongly labelled image, so no name is believed."""
    signatures = _IMAGE_SIGNATURES.items()
    return next((kind for kind, (offset, mark) in signatures if content.startswith(mark, offset)), None)
