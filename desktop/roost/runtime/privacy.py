"""What a private chat cannot do, and what the user is told of its agent."""

from roost.model.agents import AgentInfo
from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.chatting import Ask
from roost.model.worktrees import Worktree
from roost.runtime.recorder import Recorder

NO_CHECKPOINTS = "A private chat takes no checkpoints, so Roost has no record of the files that it changed."


def check_place(ask: Ask, holder: Worktree | None) -> None:
    """A worktree lies in the data folder, and its branch and commits are named after prompts."""
    if ask.private and ask.worktree:
        raise RoostError("A private chat has no worktree, since that would be kept in Roost's data folder.")
    if ask.private and holder:
        raise RoostError(
            f"This folder is in the worktree of {holder.branch}, which Roost keeps. "
            "Start the private chat in the project's own checkout."
        )


def check_continued(ask: Ask, chat: Chat) -> None:
    if ask.private and not chat.is_private:
        raise RoostError(f"“{chat.title}” is already saved. Only a new chat can be made private.")


def check_parent(chat: Chat, parent: Chat) -> None:
    if parent.is_private and not chat.is_private:
        raise RoostError("Only a private chat can wait for a private one: it is given that chat's reply.")


def tell_of_traces(recorder: Recorder, agent: AgentInfo) -> None:
    if agent.private_traces:
        recorder.add_notice(agent.private_traces)
