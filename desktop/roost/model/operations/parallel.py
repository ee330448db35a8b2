"""Working in parallel: worktrees, tasks, and what the canvas shows."""

from dataclasses import dataclass, field
from typing import Annotated

from roost.model.chats import Chat, Choice, Prompt, Turn, new_id
from roost.model.operations import Operation
from roost.model.operations.chatting import After, Folder, WorktreeWish
from roost.model.operations.reading import ChatId
from roost.model.worktrees import ProjectCommand, Proposal, Removal, Repository, Run


@dataclass(frozen=True)
class Footprint:
    """The resident memory of a chat's processes, in bytes."""

    chat: str
    own: int
    shared: int = 0  # of an agent's process that serves other chats too


class FindRival(Operation[Chat | None], method="worktrees.rival"):
    """Give the chat that a new one would collide with in a folder, or null. Null where no worktree can be."""

    folder: Folder


class ProposeWorktree(Operation[Proposal], method="worktrees.propose"):
    """Give a branch name for a prompt, and what a worktree could start from. Nothing is made."""

    folder: Folder
    prompt: Annotated[str, "The text that the branch is named from."] = ""


class FetchDefaultBranch(Operation[str], method="worktrees.fetch"):
    """Fetch the remote's default branch, and give its name, such as `origin/main`."""

    folder: Folder


class CheckWorktree(Operation[None], method="worktrees.check"):
    """Look whether a chat's worktree is still there, and note that in the chat."""

    chat: ChatId


class RecreateWorktree(Operation[None], method="worktrees.recreate", verb="recreate"):
    """Make a chat's missing worktree again, from its branch."""

    chat: ChatId


class PlanDelete(Operation[Removal], method="chats.plan_delete"):
    """Give what deleting a chat would remove from the disk, or the reason why it would be refused."""

    chat: ChatId


class ReadCommands(Operation[list[ProjectCommand]], method="commands.read"):
    """Give the commands of the `.roost.toml` that applies to a folder, trusted or not. None is run."""

    folder: Folder


class ApproveCommand(Operation[None], method="commands.approve"):
    """Let a project's command run from now on, as long as it reads exactly so."""

    project: Folder
    command: Annotated[ProjectCommand, "One that `commands.read` gave."]


class StartRun(Operation[Run], method="runs.start"):
    """Start the project's `run` command in a chat's worktree. It must have been approved."""

    chat: ChatId


class StopRun(Operation[None], method="runs.stop"):
    """End that command, with every process that it started."""

    chat: ChatId


class ReadRun(Operation[Run | None], method="runs.read"):
    """Give that command's state and the end of its output, or null if it was never started."""

    chat: ChatId


class AddTasks(Operation[list[Turn]], method="tasks.add"):
    """Queue one prompt as a task for each of several agents. If one would be refused, none is added."""

    prompt: Annotated[Prompt, "The text and its attachments."]
    folder: Folder
    choices: Annotated[tuple[Choice, ...], "Who should answer: one task each."]
    worktree: WorktreeWish = None
    read_only: Annotated[bool, "Deny every request to write."] = False
    after: After = ()
    request_id: Annotated[str, "The same id again gives the first result."] = field(default_factory=new_id)


class WaitFor(Operation[None], method="tasks.wait_for"):
    """Make a queued chat wait for another. A cycle is refused."""

    chat: ChatId
    parent: Annotated[str, "The chat to wait for."]
    on: Annotated[bool, "False ends the wait."] = True


class RetryTask(Operation[None], method="tasks.retry", verb="retry"):
    """Send a failed or stopped task's prompt again. For a blocked task, retry whatever blocks it."""

    chat: ChatId


class ReadRepository(Operation[Repository | None], method="projects.repository"):
    """Give a project's Git state and the branches that have a chat, or null outside Git. No lock is taken."""

    project: Folder
    unfolded: Annotated[bool, "Also give the branches that have no chat."] = False


class MeasureChats(Operation[list[Footprint]], method="chats.measure"):
    """Give the memory of each chat that has a process."""
