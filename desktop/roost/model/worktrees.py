"""Worktrees, the branches of a project, and the commands that a project declares."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePath


class CommandName(StrEnum):
    SETUP = "setup"
    RUN = "run"
    CHECK = "check"
    TEARDOWN = "teardown"
    VERIFY = "verify_cmd"  # of a plan's task, so a project has any number of them


FILE_COMMANDS = tuple(name for name in CommandName if name is not CommandName.VERIFY)


@dataclass(frozen=True)
class ProjectCommand:
    """One command of a `.roost.toml` or of the plan, exactly as it read."""

    name: CommandName
    text: str
    folder: str  # the one that holds the file, in the user's own checkout


class WorktreeState(StrEnum):
    PLANNED = "planned"  # it is made when its first turn starts
    CREATED = "created"  # its set-up has not run to the end
    SETUP_FAILED = "setup-failed"
    READY = "ready"
    MISSING = "missing"  # removed behind Roost's back
    REMOVED = "removed"  # by Roost, once its work had landed


@dataclass(frozen=True)
class Worktree:
    """A checkout that Roost makes for a chat. Forks of that chat share it."""

    path: str
    source: str  # the top of the user's own checkout
    branch: str
    base: str  # a full ref or a commit, read when the worktree is made
    target: str | None  # the branch that it will land on
    port: int  # the first of its range
    copies: tuple[str, ...] = ()  # ignored files to take along, relative to `source`
    auto_commit: bool = False
    state: WorktreeState = WorktreeState.PLANNED

    @property
    def variables(self) -> dict[str, str]:
        """For everything that is started in it."""
        return {"ROOST_PORT": str(self.port)}

    @property
    def is_gone(self) -> bool:
        return self.state in (WorktreeState.MISSING, WorktreeState.REMOVED)

    @property
    def is_there(self) -> bool:
        """It has been made, and was on the disk when Roost last looked."""
        return self.state is not WorktreeState.PLANNED and not self.is_gone

    @property
    def lacks_setup(self) -> bool:
        return self.state in (WorktreeState.CREATED, WorktreeState.SETUP_FAILED)

    def counterpart(self, folder: str) -> str:
        """Of a folder in the user's own checkout."""
        return str(PurePath(self.path, PurePath(folder).relative_to(self.source)))

    def original(self, folder: str) -> str:
        """Of a folder in the worktree."""
        return str(PurePath(self.source, PurePath(folder).relative_to(self.path)))


@dataclass(frozen=True)
class NewWorktree:
    """A wish for a worktree. What is left out is as Roost would propose it."""

    branch: str = ""
    base: str = ""  # a branch, a tag or a commit
    copies: tuple[str, ...] | None = None
    auto_commit: bool = False


@dataclass(frozen=True)
class Proposal:
    branch: str  # named from the prompt, and free
    head: str  # the branch that is checked out, or the short id of a detached commit
    is_detached: bool
    has_uncommitted: bool  # which a worktree would not have
    bases: tuple[str, ...]  # local branches, the last changed first
    has_remote: bool
    included: tuple[str, ...]  # the ignored files that `.worktreeinclude` lists
    offered: tuple[str, ...]  # without that file: the ignored ones to choose from
    setup: ProjectCommand | None = None
    is_setup_approved: bool = True


@dataclass(frozen=True)
class Removal:
    """What deleting a chat would take from the disk."""

    worktree: Worktree | None = None  # None if it has none, or another chat still works there
    ignored: tuple[str, ...] = ()  # files, and folders with a closing slash

    @property
    def warning(self) -> str:
        if not self.worktree or self.worktree.state is not WorktreeState.MISSING:
            return ""
        return "If you have moved that folder, run `git worktree repair` in it first, or Git forgets it."


@dataclass(frozen=True)
class Branch:
    name: str
    checkout: str | None = None  # the folder that has it checked out
    against: str | None = None  # the branch that the counts compare it with; None if there is none
    ahead: int = 0
    behind: int = 0
    added: int = 0  # lines, since it left `against`, uncommitted work included
    removed: int = 0
    has_uncommitted: bool = False


@dataclass(frozen=True)
class Repository:
    git_folder: str  # the one that its checkouts share; a change in it is a reason to look again
    head: str  # as in a Proposal
    is_detached: bool
    has_uncommitted: bool
    branches: tuple[Branch, ...]  # those that were asked for, by name
    folded: int  # how many other local branches there are
    has_commits: bool = True  # on the branch that is checked out


@dataclass(frozen=True)
class Run:
    """A worktree's `run` command. It is kept only while Roost runs."""

    chat: str
    command: str
    port: int
    is_running: bool = True
    exit_code: int | None = None  # None also when it was stopped
    output: str = ""  # its end
