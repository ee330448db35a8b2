"""Checkpoints of a checkout's files, and the changes between two of them. Paths are from its top."""

from dataclasses import dataclass

from roost.model.items import ChangeKind


@dataclass(frozen=True)
class Checkpoint:
    tree: str  # the files, byte for byte
    notes: str  # a blob that lists what was there too, but is not in the tree
    left_out: tuple[str, ...] = ()  # the first few that were too large, or repositories of their own


@dataclass(frozen=True)
class Step:
    """What one turn, or one undo, did to the files."""

    before: Checkpoint
    after: Checkpoint | None = None  # None while it runs
    files: int = 0
    added: int = 0  # lines
    removed: int = 0
    accounted: tuple[str, ...] = ()  # the changed paths that an action of the agent explains


@dataclass(frozen=True)
class Hunk:
    """Lines, from 1, as in a unified diff's header."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int


@dataclass(frozen=True)
class UndonePart:
    turns: tuple[str, ...]
    paths: tuple[str, ...]  # of very many, only the first
    hunk: Hunk | None = None  # None where the files were undone altogether


@dataclass(frozen=True)
class Undo:
    id: str
    title: str  # what was undone, such as "turn 3" or "a.py in turn 3"
    step: Step
    at: float
    whole_turns: tuple[str, ...] = ()  # those that it undid altogether
    only_copies: tuple[str, ...] = ()  # as in its plan
    part: UndonePart | None = None  # where it undid less than that


@dataclass(frozen=True)
class UndoPlan:
    restored: tuple[str, ...]  # also those that are merged with a later edit
    deleted: tuple[str, ...]
    possibly_yours: tuple[str, ...]  # those of the above that need a confirmation
    beyond_reach: tuple[str, ...] = ()  # they stay, since undoing them could lose something for good
    only_copies: tuple[str, ...] = ()  # those of them that may be all that is left of an older file


@dataclass(frozen=True)
class ChangedFile:
    path: str
    kind: ChangeKind
    old_path: str | None = None  # of a renamed one
    added: int = 0
    removed: int = 0
    is_binary: bool = False
    is_possibly_yours: bool = False
    is_viewed: bool = False
    old_blob: str = ""  # Git's id of the contents; empty where there is no file
    new_blob: str = ""
    old_mode: str = ""
    new_mode: str = ""

    @property
    def version(self) -> str:
        return f"{self.old_mode} {self.old_blob} {self.new_mode} {self.new_blob}"


@dataclass(frozen=True)
class Changes:
    before: str  # trees
    after: str
    files: tuple[ChangedFile, ...]
    left_out: tuple[str, ...] = ()
    checkout: str = ""  # the folder that the paths are from
    against: str | None = None  # a branch, where these are what would land on it
    is_counted: bool = True  # if not, no file has its line counts or `is_binary` yet
    why_empty: str = ""  # a sentence, where there is nothing to compare; the trees are then empty too
