"""Taking a task, giving it up, and the user's right to overrule the plan."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from roost.knowledge.plan import rules
from roost.knowledge.plan.files import require_writable
from roost.model.errors import Code, RoostError
from roost.model.memory import Source
from roost.model.operations.planning import ForceTask, HandOff, ReleaseTask, StartTask
from roost.model.plan_reports import Moved
from roost.model.plans import Claim, Plan, PlanTask, TaskStatus
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.plans.book import PlanBook, held_by, link_to, work_of
from roost.runtime.plans.callers import Caller, Callers
from roost.runtime.plans.qualifying import checks_digest


class Claiming:
    def __init__(self, parts: Parts, book: PlanBook, callers: Callers) -> None:
        self._parts = parts
        self._book = book
        self._callers = callers

    def require_free(self, project: str, plan: Plan, task: PlanTask, caller: Caller | None = None) -> None:
        """Somebody else's claim is never taken, not even by the user, who can release it first."""
        if (claim := self._book.claim_on(project, plan, task.id)) and not (caller and caller.holds(claim)):
            raise RoostError(held_by(claim), code=Code.OWNER_MISMATCH)
        if obstacle := rules.obstacle(plan, task, rules.in_progress(plan)):
            raise RoostError(obstacle, code=Code.INVALID_STATE)

    async def take(self, caller: Caller, plan: Plan, task: PlanTask) -> Moved:
        """Under the project's lock."""
        book, chat = self._book, caller.chat
        earlier = book.claim_on(caller.project, plan, task.id, even_lapsed=True)
        checks = earlier.checks if earlier and caller.holds(earlier) else checks_digest(task)
        await book.set_status(caller.project, plan, task, TaskStatus.IN_PROGRESS)
        if chat and not (chat.task and chat.task.tag == link_to(plan, task).tag):
            self._parts.chats.update(chat.id, task=link_to(plan, task))
        claim = Claim(
            plan.feature, task.id, caller.name, caller.folder, time.time(), chat.id if chat else None, checks
        )
        await book.set_claim(caller.project, plan, task, claim)
        return Moved(f"Task {task.name} is in progress.", task.id, TaskStatus.IN_PROGRESS)

    async def give_up(
        self, caller: Caller, task_id: str | None, notes: dict[str, str] | None = None
    ) -> Moved:
        async with self._book.locks[caller.project]:
            plan = await self._book.sound(caller.project)
            task = self._callers.task_of(caller, plan, task_id)
            claim = self._book.claim_on(caller.project, plan, task.id, even_lapsed=True)
            caller.require_unclaimed(self._book.claim_on(caller.project, plan, task.id))
            if not claim and task.status is not TaskStatus.IN_PROGRESS:
                raise RoostError(
                    f"Task {task.id} is {task.status.words}, and nobody holds it.", code=Code.INVALID_STATE
                )
            chat = self._parts.chats[claim.chat] if claim and claim.chat else None
            if chat and caller.is_user:
                self._parts.chats.stopped(chat.id)
            if task.status is TaskStatus.IN_PROGRESS:  # or a refused handoff would leave its notes
                await asyncio.to_thread(require_writable, Path(caller.project), plan.path)
            if notes is not None:
                await self._leave_notes(
                    caller, plan, task, notes, chat.branch if chat and chat.worktree else None
                )
            if chat and (link := self._parts.chats[chat.id].task):
                self._parts.chats.update(chat.id, task=replace(link, was_handed_off=notes is not None))
            status = TaskStatus.PENDING if task.status is TaskStatus.IN_PROGRESS else task.status
            await self._book.set_status(caller.project, plan, task, status)
            await self._book.set_claim(caller.project, plan, task, None)
        return Moved(f"Task {task.name} is {'released' if notes is None else 'handed off'}.", task.id, status)

    @handles
    async def _start(self, call: StartTask) -> Moved:
        caller = await self._callers.changing(call)
        async with self._book.locks[caller.project]:
            plan = await self._book.sound(caller.project)
            self.require_free(caller.project, plan, task := work_of(plan, call.id), caller)
            link = self._parts.chats[caller.chat.id].task if caller.chat else None
            if link and link.is_claimed and link.id != task.id:
                raise RoostError(f"Finish or release task {link.id} first.", code=Code.INVALID_STATE)
            return await self.take(caller, plan, task)

    @handles
    async def _release(self, call: ReleaseTask) -> Moved:
        return await self.give_up(await self._callers.changing(call), call.id)

    @handles
    async def _hand_off(self, call: HandOff) -> Moved:
        notes = {"Done": call.done, "Next": call.next, "Blocked by": call.blocked}
        return await self.give_up(await self._callers.changing(call), call.id, notes)

    @handles
    async def _force(self, call: ForceTask) -> Moved:
        caller = await self._callers.user_in(call.folder)
        async with self._book.locks[caller.project]:
            plan = await self._book.sound(caller.project)
            task = work_of(plan, call.id)
            if not call.done:
                if (claim := self._book.claim_on(caller.project, plan, task.id)) and not caller.holds(claim):
                    raise RoostError(held_by(claim), code=Code.OWNER_MISMATCH)
                return await self.take(caller, plan, task)
            if task.status in (TaskStatus.IMPLEMENTED, TaskStatus.DONE):
                said = f"Task {task.id} is {task.status.words}, so it cannot be forced."
                raise RoostError(said, code=Code.INVALID_STATE)
            await self._book.set_status(caller.project, plan, task, TaskStatus.DONE)
            await self._book.set_claim(caller.project, plan, task, None)
        said = f"The user forced task {task.name} to done, without its checks."
        with suppress(RoostError):
            await self._book.remember(caller.project, plan, task, said, Source.PLAN)
        return Moved(said, task.id, TaskStatus.DONE)

    async def _leave_notes(
        self, caller: Caller, plan: Plan, task: PlanTask, notes: dict[str, str], branch: str | None
    ) -> None:
        lines = [f"{name}: {' '.join(text.split())}" for name, text in notes.items() if text.strip()]
        if not lines:
            raise RoostError(
                "A handoff needs some notes. Without any, release the task.", code=Code.INVALID_ARGUMENTS
            )
        opening = f"Task {task.id} was handed off{f', with its work on {branch}' if branch else ''}."
        await self._book.remember(caller.project, plan, task, "\n".join([opening, *lines]), Source.HANDOFF)
