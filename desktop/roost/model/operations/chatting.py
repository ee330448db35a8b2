"""Commands that change chats."""

from dataclasses import field
from typing import Annotated

from roost.model.agents import PastConversation
from roost.model.chats import AUTOMATIC, Access, Approve, Chat, Choice, Prompt, Turn, new_id
from roost.model.decisions import Answer, Decision
from roost.model.operations import Operation
from roost.model.operations.reading import ChatId, TurnId
from roost.model.worktrees import NewWorktree

Folder = Annotated[str, "A folder's full path."]
WorktreeWish = Annotated[NewWorktree | None, "Start the new chat in a worktree of its own."]
After = Annotated[tuple[str, ...], "Chats that must finish first. Their results are passed on."]


class Ask(Operation[Turn], method="turns.ask"):
    """Send a prompt. Gives its turn, running or queued, once that is stored."""

    prompt: Annotated[Prompt, "The text and its attachments."]
    chat: Annotated[str | None, "The chat to continue. Without it, a new one starts in `folder`."] = None
    folder: Annotated[str | None, "A trusted project, or a folder of its checkout."] = None
    choice: Annotated[Choice | None, "The agent, model, effort and mode. Default: the chat's own."] = None
    read_only: Annotated[bool, "Deny every request to write. A new chat stays that way."] = False
    approve: Annotated[Approve, "How this turn's approvals are answered."] = Approve.ASK
    steer: Annotated[bool, "Join the chat's running turn, where the agent can take that."] = False
    request_id: Annotated[str, "The same id again gives the first result."] = field(default_factory=new_id)
    worktree: WorktreeWish = None
    after: After = ()
    as_task: Annotated[bool, "Take a place in the task queue. `after` implies it."] = False
    skip_setup: Annotated[bool, "Go on without the set-up that the chat's worktree still lacks."] = False
    anyway: Annotated[str | None, "Have Auto use this agent now, whatever its capacity."] = None
    may_pay: Annotated[bool, "With `anyway`: also if that spends paid extra usage."] = False
    only_subscription: Annotated[bool, "Fail if it would bill anything but a subscription."] = False
    private: Annotated[bool, "Make the new chat private: Roost keeps nothing of it."] = False

    @classmethod
    def again(cls, turn: Turn) -> "Ask":
        """A failed or held turn's prompt, sent once more however often this is repeated."""
        is_read_only = turn.access is Access.READ_ONLY
        return cls(
            turn.prompt,
            turn.chat,
            read_only=is_read_only,
            request_id=f"again-{turn.id}",
            as_task=turn.is_task,
        )


class StopChat(Operation[None], method="chats.stop", verb="cancel"):
    """Stop a chat's turn and every process that the chat started. Queued messages are held."""

    chat: ChatId


class DiscardUnsent(Operation[None], method="turns.discard"):
    """Remove a queued or held message."""

    turn: TurnId


class UpdateChat(Operation[Chat], method="chats.update"):
    """Change a chat. What is left out stays as it is."""

    chat: ChatId
    title: Annotated[str | None, "Its name."] = None
    pinned: Annotated[bool | None, "Keep it at the top of its project."] = None
    archived: Annotated[bool | None, "Keep it out of the sidebar."] = None
    unread: Annotated[bool | None, "Mark it as unread."] = None
    read_only: Annotated[bool | None, "Deny every request to write."] = None


class Choose(Operation[None], method="chats.choose"):
    """Remember who should answer, for a project's new chats and for one chat's next turns."""

    project: Folder
    choice: Annotated[Choice, "The agent, model, effort and mode."] = AUTOMATIC
    chat: Annotated[str | None, "A chat of that project."] = None


class DeleteChat(Operation[None], method="chats.delete", verb="delete"):
    """Remove a stopped chat, with its attachments and its clean worktree. The branch stays."""

    chat: ChatId
    ignored: Annotated[tuple[str, ...], "The ignored files that may go, from `chats.plan_delete`."] = ()
    archive: Annotated[bool, "Keep its summary in memory."] = False


class RewindChat(Operation[Prompt], method="chats.rewind"):
    """Drop a turn and all later ones from the conversation, and give its prompt. Files stay as they are."""

    chat: ChatId
    number: Annotated[int, "The first turn to drop, from 0."]


class ForkChat(Operation[Chat], method="chats.fork"):
    """Start a new chat that has this one's conversation so far."""

    chat: ChatId


class ListPast(Operation[list[PastConversation]], method="past.list"):
    """List the conversations that an agent's own program holds for a folder, and Roost does not."""

    folder: Folder
    agent: Annotated[str, "An agent's id."]


class ResumePast(Operation[Chat], method="past.resume"):
    """Open a conversation of an agent's own program as a chat."""

    folder: Folder
    conversation: Annotated[PastConversation, "One that `past.list` gave."]


class ListDecisions(Operation[list[Decision]], method="decisions.list", verb="inbox"):
    """List the approvals and questions that wait, oldest first."""


class AnswerDecision(Operation[None], method="decisions.answer"):
    """Answer an approval or a question. Only the first answer counts."""

    decision: Annotated[str, "A decision's id."]
    answer: Annotated[Answer, "Allow or not, a reason, and replies by question id."]


class AlwaysAllow(Operation[None], method="decisions.always_allow"):
    """Allow a chat's approvals without asking, until Stop or until Roost quits. Questions still wait."""

    chat: ChatId
    on: Annotated[bool, "False revokes it."] = True
