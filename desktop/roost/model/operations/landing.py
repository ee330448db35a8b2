"""Committing a chat's work and landing it."""

from typing import Annotated

from roost.model.chats import Turn
from roost.model.landing import Cleanup, CommitPlan, Conflict, PullRequest
from roost.model.operations import Operation
from roost.model.operations.chatting import Folder
from roost.model.operations.reading import ChatId


class PlanCommit(Operation[CommitPlan], method="commits.plan"):
    """Give the uncommitted files of a chat's checkout, and a message to start from."""

    chat: ChatId


class Commit(Operation[str], method="commits.make"):
    """Commit through `git`, so that hooks and signing apply. Gives the commit's id."""

    chat: ChatId
    message: Annotated[str, "The whole message."]
    paths: Annotated[tuple[str, ...] | None, "Only these. Required in your own checkout."] = None


class UpdateFromTarget(Operation[tuple[str, ...]], method="worktrees.update"):
    """Merge its target into a worktree. Gives the paths that conflict, which go to the agent to resolve."""

    chat: ChatId


class Land(Operation[None], method="landings.start"):
    """Queue a worktree's work for its target. The chat's `landing` tells how it goes."""

    chat: ChatId
    squash: Annotated[bool, "Land it as one commit."] = False
    message: Annotated[str, "For what is uncommitted, or for the squash. Default: the chat's title."] = ""
    target: Annotated[str | None, "Land on this local branch from now on."] = None


class CancelLanding(Operation[None], method="landings.cancel"):
    """End a landing that has not yet moved its target."""

    chat: ChatId


class ReadLandingLog(Operation[str], method="landings.log"):
    """Give the end of the last landing's output. It is kept only while Roost runs."""

    chat: ChatId


class MendLanding(Operation[Turn], method="landings.mend", verb="mend"):
    """Send a landing's conflict or failed check to the chat's agent."""

    chat: ChatId


class PlanCleanup(Operation[list[Cleanup]], method="worktrees.sizes"):
    """Give each of a project's worktrees with its size on the disk, and whether it can be removed."""

    project: Folder


class RemoveWorktree(Operation[None], method="worktrees.remove"):
    """Run the project's `teardown` in a landed worktree, and remove it. Its chat and its branch stay."""

    chat: ChatId
    ignored: Annotated[tuple[str, ...], "The ignored files that may go, from `worktrees.sizes`."] = ()


class ListConflicts(Operation[list[Conflict]], method="conflicts.list", verb="conflicts"):
    """List the conflicts among worktrees and with their targets, uncommitted work included."""

    project: Annotated[str | None, "A project's folder. Default: every project."] = None


class CanOpenPullRequest(Operation[bool], method="pull_requests.available"):
    """Tell whether `gh` is installed, and the chat has a worktree whose repository has a remote."""

    chat: ChatId


class OpenPullRequest(Operation[PullRequest], method="pull_requests.open"):
    """Commit and push a worktree's work, and open a pull request for it unless it has one."""

    chat: ChatId
    title: Annotated[str, "Default: the chat's title."] = ""
    body: Annotated[str, "Markdown."] = ""
    draft: Annotated[bool, "Open it as a draft."] = False


class RefreshPullRequest(Operation[None], method="pull_requests.refresh"):
    """Read its state, checks and review again, into the chat's `pull_request`."""

    chat: ChatId
