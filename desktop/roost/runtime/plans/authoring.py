"""Making a plan, and adding to it."""

import asyncio
from pathlib import Path

from roost.host.folders import bundled
from roost.knowledge.plan import writing
from roost.model.chats import Card, Prompt, Turn
from roost.model.errors import RoostError
from roost.model.operations.chatting import Ask
from roost.model.operations.planning import AddTask, CreatePlan, DraftPlan
from roost.model.plan_reports import Moved, Report
from roost.model.plans import TaskStatus
from roost.runtime.handlers import handles
from roost.runtime.intake import Intake
from roost.runtime.plans.book import PlanBook
from roost.runtime.plans.callers import Callers


class Authoring:
    def __init__(self, intake: Intake, book: PlanBook, callers: Callers) -> None:
        self._intake = intake
        self._book = book
        self._callers = callers

    @handles
    async def _create(self, call: CreatePlan) -> Report:
        project = (await self._callers.changing(call)).project
        async with self._book.locks[project]:
            plan = await self._book.read(project)
            if plan and any(self._book.claim_on(project, plan, each.id) for each in plan.work):
                raise RoostError(f"Tasks of {plan.feature} are claimed. Finish or release them first.")
            path = await asyncio.to_thread(writing.create, Path(project), call)
            await self._book.read(project)
        return Report(f"Made {path}, which is now the active feature.")

    @handles
    async def _add(self, call: AddTask) -> Moved:
        project = (await self._callers.changing(call)).project
        async with self._book.locks[project]:
            task_id = await asyncio.to_thread(
                writing.add, Path(project), await self._book.sound(project), call
            )
            await self._book.read(project)
        return Moved(f"Added task {task_id}.", task_id, TaskStatus.PENDING)

    @handles
    async def _draft(self, call: DraftPlan) -> Turn:
        if not call.goal.strip():
            raise RoostError("Say what the plan is to achieve.")
        project = (await self._callers.user_in(call.folder)).project
        guide = await asyncio.to_thread((bundled("resources") / "drafting-a-plan.md").read_text, "utf-8")
        prompt = Prompt(f"Draft a plan: {call.goal.strip()}", card=Card("How to draft a plan", guide))
        (turn,) = await self._intake.accept(Ask(prompt, folder=project, choice=call.choice))
        return turn
