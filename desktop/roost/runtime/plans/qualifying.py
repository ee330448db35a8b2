"""Done is checked, not claimed."""

import asyncio
import hashlib
from contextlib import suppress

from roost.host.tasks import Tasks
from roost.knowledge.plan import rules
from roost.model.errors import Code, RoostError
from roost.model.memory import Source
from roost.model.operations.planning import CheckTask, MarkDone, MarkImplemented
from roost.model.plan_reports import Check, Qualification
from roost.model.plans import Mode, Plan, PlanTask, TaskStatus
from roost.runtime.conversations import Conversations
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.plans import wording
from roost.runtime.plans.book import PlanBook, work_of
from roost.runtime.plans.callers import Caller, Callers
from roost.runtime.plans.evidence import Evidence, is_in_git
from roost.runtime.plans.verifying import require_approval, verify
from roost.runtime.projects import verify_command
from roost.workspace.status import listed


class Qualifying:
    def __init__(
        self, parts: Parts, conversations: Conversations, book: PlanBook, callers: Callers, evidence: Evidence
    ) -> None:
        self.last_refusals: dict[tuple[str, str], Qualification] = {}  # by project and task
        self._parts = parts
        self._conversations = conversations
        self._book = book
        self._callers = callers
        self._evidence = evidence
        self._under_way: dict[
            tuple[str, str, TaskStatus | None], asyncio.Task[Qualification | RoostError]
        ] = {}
        self._tasks = Tasks()

    async def qualify(self, caller: Caller, task_id: str | None, goal: TaskStatus | None) -> Qualification:
        """Without a goal, the status stays. A repeated call, as after a timeout, joins the first."""
        plan = await self._book.sound(caller.project)
        task = self._callers.task_of(caller, plan, task_id)
        if goal:
            self._check_rules(caller, plan, task, goal)
        key = caller.project, task.id, goal
        if key not in self._under_way:
            self._under_way[key] = self._tasks.start(self._attempt(caller, plan, task, goal))
            self._under_way[key].add_done_callback(lambda _: self._under_way.pop(key))
        if isinstance(outcome := await asyncio.shield(self._under_way[key]), RoostError):
            raise outcome
        return outcome

    async def close(self) -> None:
        await self._tasks.close()

    @handles
    async def _check(self, call: CheckTask) -> Qualification:
        return await self.qualify(await self._callers.changing(call), call.id, None)

    @handles
    async def _implemented(self, call: MarkImplemented) -> Qualification:
        return await self.qualify(await self._callers.changing(call), call.id, TaskStatus.IMPLEMENTED)

    @handles
    async def _done(self, call: MarkDone) -> Qualification:
        return await self.qualify(await self._callers.changing(call), call.id, TaskStatus.DONE)

    def _check_rules(self, caller: Caller, plan: Plan, task: PlanTask, goal: TaskStatus) -> None:
        caller.require_unclaimed(claim := self._book.claim_on(caller.project, plan, task.id))
        if goal is TaskStatus.IMPLEMENTED and plan.mode is Mode.STANDARD:
            said = "Only a plan in prod or parallel mode has implemented tasks. Mark this one done."
        elif task.status in (goal, TaskStatus.DONE):
            said = f"Task {task.id} is {task.status.words} already."
        elif task.status is TaskStatus.PENDING and (waiting := rules.unmet(plan, task)):
            said = f"Task {task.id} requires {', '.join(waiting)} first."
        elif claim and not caller.is_user and claim.checks != checks_digest(task):
            said = f"Task {task.id}'s checks changed after it was claimed, so only the user can finish it."
        else:
            return
        raise RoostError(said, code=Code.INVALID_STATE)

    async def _attempt(
        self, caller: Caller, plan: Plan, task: PlanTask, goal: TaskStatus | None
    ) -> Qualification | RoostError:
        try:
            checks = await self._checks(caller, plan, task, with_command=goal is not TaskStatus.IMPLEMENTED)
            passed = all(each.passed for each in checks)
            if passed and goal:
                await self._move(caller.project, plan, task, goal)
        except RoostError as error:
            return error
        said, status = wording.qualification(task, goal, checks), goal if passed and goal else task.status
        outcome = Qualification(said, task.id, status, passed, checks)
        self.last_refusals.pop((caller.project, task.id), None)
        if not passed:
            self.last_refusals[caller.project, task.id] = outcome
        if goal:
            with suppress(RoostError):  # the outcome stands, whatever becomes of its record
                await self._book.remember(
                    caller.project, plan, task, wording.outcome(task, goal, checks), Source.PLAN
                )
        return outcome

    async def _checks(
        self, caller: Caller, plan: Plan, task: PlanTask, *, with_command: bool
    ) -> tuple[Check, ...]:
        folder, checks = await self._callers.folder_for(caller, plan, task), []
        if with_command and (command := verify_command(caller.project, task)):
            asking = (
                each
                for each in self._conversations.live_turns()
                if caller.chat and each.turn.chat == caller.chat.id
            )
            await require_approval(
                self._parts, command, folder, None if caller.is_user else next(asking, None)
            )
            checks.append(await verify(self._parts, command.text, folder))
        for symbol in await self._evidence.symbols(folder, task):
            said = f"is defined at {symbol.path}:{symbol.line}" if symbol.path else "has no definition"
            checks.append(Check(f"symbol {symbol.name}", bool(symbol.path), said))
        nothing = (
            "matches no change" if await is_in_git(folder) else "cannot be checked outside a Git repository"
        )
        for touch in await self._evidence.touches(folder, plan, task):
            said = f"changed {listed(touch.changed)}" if touch.changed else nothing
            checks.append(Check(f"touches {touch.pattern}", bool(touch.changed), said))
        return tuple(checks)

    async def _move(self, project: str, checked: Plan, task: PlanTask, goal: TaskStatus) -> None:
        async with self._book.locks[project]:
            plan = await self._book.sound(project)
            now = work_of(plan, task.id)
            if (plan.feature, checks_digest(now)) != (checked.feature, checks_digest(task)):
                raise RoostError(f"Task {task.id} changed while it was checked. Try again.", code=Code.BUSY)
            if now.status is not TaskStatus.DONE:
                await self._book.set_status(project, plan, now, goal)
                await self._book.set_claim(project, plan, now, None)


def checks_digest(task: PlanTask) -> str:
    return hashlib.sha256(repr((task.verify_cmd, task.symbols, task.touches)).encode()).hexdigest()[:16]
