"""Where a tool is called from and by whom, and so what the call may reach."""

from dataclasses import dataclass
from pathlib import PurePath

from roost.model import limits
from roost.model.chats import Access, Approve, Chat, Turn
from roost.model.errors import Code, RoostError
from roost.model.operations import ToolCall
from roost.model.settings import Settings
from roost.model.workers import CHAT_OWNER
from roost.runtime.conversations import Conversations
from roost.runtime.parts import Parts

_PLAN_MODE = "plan"


@dataclass(frozen=True)
class Scope:
    project: str
    root: str
    settings: Settings
    parent: Chat | None  # the caller, where Roost runs it
    parents_turn: Turn | None

    def owner(self, given: str | None) -> str:
        """A chat's is set for it, whatever its prompt has told it to pass."""
        return f"{CHAT_OWNER}{self.parent.id}" if self.parent else given or ""

    @property
    def depth(self) -> int:
        """Of a worker that is spawned from here."""
        return self.parent.worker.depth + 1 if self.parent and self.parent.worker else 1

    @property
    def approve(self) -> Approve:
        """A parent's refusal of everything is handed down, and its allowance of everything is not."""
        is_unattended = self.parents_turn and self.parents_turn.approve is Approve.NONE
        return Approve.NONE if is_unattended else Approve.ASK

    @property
    def why_no_writing(self) -> str | None:
        if not self.settings.worker_writes:
            return "Workers may only read. The user can let them write in Roost's Settings (worker_writes)."
        now = self.parents_turn or self.parent
        if now and (now.access is Access.READ_ONLY or now.choice.mode == _PLAN_MODE):
            return "A worker has no more access than its parent, and this chat may not write now."
        return None

    def require_writing(self, folder: str | None) -> None:
        """Without a folder, the worker has a worktree of its own."""
        if why := self.why_no_writing:
            raise RoostError(why, code=Code.PERMISSION_DENIED)
        if self.parent and folder and not PurePath(folder).is_relative_to(self.parent.folder):
            said = f"This chat's workers may write only in {self.parent.folder}, or with isolation: worktree."
            raise RoostError(said, code=Code.PERMISSION_DENIED)


class Scopes:
    def __init__(self, parts: Parts, conversations: Conversations) -> None:
        self._parts = parts
        self._conversations = conversations

    async def of(self, call: ToolCall) -> Scope:
        project, root = await self._parts.projects.called_from(call)
        settings = await self._parts.preferences.reload()
        parent = _as_owner(self._parts.chats[call.caller], settings) if call.caller else None
        turn = self._conversations.running().get(parent.id) if parent else None
        return Scope(project.folder, root, settings, parent, turn)

    def worker(self, scope: Scope, worker_id: str) -> Chat:
        chats = self._parts.chats
        if worker_id in chats and chats[worker_id].worker and chats[worker_id].project == scope.project:
            return chats[worker_id]
        raise RoostError(f"There is no worker {worker_id[:80]} in {scope.project}.", code=Code.NOT_FOUND)

    def own_worker(self, scope: Scope, worker_id: str, owner_id: str | None) -> Chat:
        chat = self.worker(scope, worker_id)
        assert chat.worker
        if chat.worker.owner != scope.owner(owner_id):
            said = "Only its owner can change this worker. Pass the ownerId that it was spawned with."
            raise RoostError(said, code=Code.OWNER_MISMATCH)
        return chat


def _as_owner(chat: Chat, settings: Settings) -> Chat:
    if chat.is_private:
        said = "A private chat has no workers, since they would save what it tells them."
    elif not settings.worker_tools:
        said = "Roost's own chats have no workers, unless the user allows that in Settings (worker_tools)."
    else:
        return chat
    raise RoostError(said, code=Code.PERMISSION_DENIED)


def check_depth(scope: Scope) -> None:
    if scope.depth > limits.WORKER_DEPTH:
        said = f"Workers nest at most {limits.WORKER_DEPTH} deep. Do this work yourself."
        raise RoostError(said, code=Code.LIMIT)
