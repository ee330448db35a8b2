"""Who calls one of the plan's operations, from where, and about which task."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from roost.knowledge.plan import rules
from roost.model.chats import Access, Chat
from roost.model.errors import Code, RoostError
from roost.model.operations import ToolCall
from roost.model.operations.planning import ByHolder
from roost.model.plans import USER, Claim, Plan, PlanTask
from roost.runtime.conversations import Conversations
from roost.runtime.parts import Parts
from roost.runtime.plans.book import PlanBook, held_by, work_of
from roost.workspace.checkouts import checkout_of


@dataclass(frozen=True)
class Caller:
    project: str
    folder: str  # the project's own, or its counterpart in the worktree that the call came from
    name: str = USER
    chat: Chat | None = None
    is_user: bool = True  # also where the user types in a chat

    def holds(self, claim: Claim) -> bool:
        return claim.chat == self.chat.id if self.chat else (claim.chat, claim.holder) == (None, self.name)

    def require_unclaimed(self, claim: Claim | None) -> None:
        """The user may finish or release anybody's task."""
        if claim and not self.is_user and not self.holds(claim):
            raise RoostError(held_by(claim), code=Code.OWNER_MISMATCH)


class Callers:
    def __init__(self, parts: Parts, conversations: Conversations, book: PlanBook) -> None:
        self._parts = parts
        self._conversations = conversations
        self._book = book

    async def of(self, call: ToolCall) -> Caller:
        project, root = await self._parts.projects.called_from(call)
        folder = await asyncio.to_thread(_counterpart, Path(project.folder), Path(root))
        name = call.holder if isinstance(call, ByHolder) else ""
        chat = self._parts.chats[call.caller] if call.caller else None
        return Caller(project.folder, folder, name, chat, is_user=name == USER and not chat)

    async def changing(self, call: ToolCall) -> Caller:
        """For a call that writes to the plan or runs a command."""
        caller = await self.of(call)
        if chat := caller.chat:
            now = self._conversations.running().get(chat.id, chat)
            for is_so, what in (
                (chat.is_private, "A private chat"),
                (chat.worker, "A worker"),
                (now.access is Access.READ_ONLY, "A read-only chat"),
            ):
                if is_so:
                    raise RoostError(
                        f"{what} cannot change the plan or run its checks.", code=Code.PERMISSION_DENIED
                    )
        return caller

    async def user_in(self, folder: str) -> Caller:
        return await self.of(ByHolder(workspace_root=folder, agent=USER))

    def task_of(self, caller: Caller, plan: Plan, task_id: str | None) -> PlanTask:
        if found := work_of(plan, task_id) if task_id else self.own_task(caller, plan):
            return found
        raise RoostError("Name a task: none is claimed here.", code=Code.INVALID_ARGUMENTS)

    def own_task(self, caller: Caller, plan: Plan) -> PlanTask | None:
        if caller.chat:
            link = caller.chat.task
            return plan.task(link.id) if link and link.feature == plan.feature else None
        here = self.tasks_in(caller, plan)
        held = [each for each in here if (claim := self._claim(caller, plan, each)) and caller.holds(claim)]
        return next((found[0] for found in (held, here) if len(found) == 1), None)

    def tasks_in(self, caller: Caller, plan: Plan) -> list[PlanTask]:
        """Those in progress in the caller's folder."""
        claims = ((each, self._claim(caller, plan, each)) for each in rules.in_progress(plan))
        return [
            each for each, claim in claims if (claim.folder if claim else caller.project) == caller.folder
        ]

    async def folder_for(self, caller: Caller, plan: Plan, task: PlanTask) -> str:
        """Where the task's work is."""
        claim, chat = (
            self._claim(caller, plan, task),
            self._book.latest_chats(caller.project, plan).get(task.id),
        )
        folder = claim.folder if claim else folder_of(chat) if chat and not chat.is_landed else caller.folder
        if await asyncio.to_thread(Path(folder).is_dir):
            return folder
        return caller.folder

    def _claim(self, caller: Caller, plan: Plan, task: PlanTask) -> Claim | None:
        return self._book.claim_on(caller.project, plan, task.id, even_lapsed=True)


def folder_of(chat: Chat) -> str:
    """A task's paths are from here."""
    return chat.worktree.counterpart(chat.project) if chat.worktree else chat.project


def _counterpart(project: Path, root: Path) -> str:
    top, own_top = checkout_of(root), checkout_of(project)
    return str(
        project if top == own_top or not (top / ".git").exists() else top / project.relative_to(own_top)
    )
