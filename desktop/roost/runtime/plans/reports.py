"""The questions that can be put to a plan."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from roost.knowledge.plan.reading import inspect
from roost.model import limits
from roost.model.code_text import as_text
from roost.model.errors import RoostError
from roost.model.kvx import KvxFile
from roost.model.memory import Source
from roost.model.operations import Runtime
from roost.model.operations.exploring import PackContext
from roost.model.operations.planning import (
    Brief,
    FindNext,
    InspectKvx,
    LintPlan,
    PlanStatus,
    ReadBoard,
    TraceTask,
)
from roost.model.plan_reports import Linted, NextTask, Report, TaskTrace
from roost.model.plans import Board, Criterion, Plan, PlanTask, TaskStatus, commit_tag
from roost.model.text import counted
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.plans import wording
from roost.runtime.plans.book import PlanBook
from roost.runtime.plans.callers import Caller, Callers
from roost.runtime.plans.evidence import Evidence

_MEMORIES_IN_A_BRIEF = 10


class Reports:
    def __init__(
        self, parts: Parts, runtime: Runtime, book: PlanBook, callers: Callers, evidence: Evidence
    ) -> None:
        self._parts = parts
        self._runtime = runtime
        self._book = book
        self._callers = callers
        self._evidence = evidence

    async def brief(self, caller: Caller, plan: Plan, task: PlanTask, *, memory: bool = True) -> str:
        """It names no folder, since the task may go on in a worktree that is yet to be made."""
        reader = caller.chat.id if caller.chat else None
        may_read = memory and (reader or new_chats_read_memory(self._parts, caller.project))
        known = await self._evidence.memories(caller.project, plan, task, reader) if may_read else ()
        handoffs = [each.text for each in known if each.source is Source.HANDOFF]
        others = [each for each in known if each.source is not Source.HANDOFF]
        checks = [
            *([f"this command passes: {task.verify_cmd}"] if task.verify_cmd else []),
            *(f"{each} is defined" for each in task.symbols),
            *(f"{each} has changed" for each in task.touches),
        ]
        return wording.paragraphs(
            f"Task {task.name}",
            f"It is part of the feature {plan.feature}. {plan.intro}".strip(),
            wording.terms(task, _criteria(plan, task)),
            wording.listing("It counts as done once:", checks),
            "Change no other paths than those." if task.touches else "",
            wording.listing("The project's rules:", plan.rules),
            f"The last handoff:\n{handoffs[-1]}" if handoffs else "",
            wording.memories(others[-_MEMORIES_IN_A_BRIEF:]),
            await self._code_for(await self._callers.folder_for(caller, plan, task), task),
            f"When you have finished, call Roost's spec_done tool, or run `roost plan done {task.id}`, and "
            "mend what it refuses. If you cannot finish, call handoff. Do not edit the plan's files. End the "
            f"subject of any commit with {commit_tag(plan.feature, task.id)}.",
        )

    @handles
    async def _board(self, read: ReadBoard) -> Board:
        return await self._book.board((await self._callers.user_in(read.folder)).project)

    @handles
    async def _inspect(self, call: InspectKvx) -> KvxFile:
        if len(call.text) > limits.PLAN_FILE_BYTES:
            raise RoostError(f"A kvx file can have at most {limits.PLAN_FILE_BYTES // limits.MIB} MiB.")
        file = Path(call.path)
        top = next((each.parent for each in file.parents[:2] if each.name == "spec"), file.parent)
        return await asyncio.to_thread(inspect, top, str(file.relative_to(top)), call.text)

    @handles
    async def _status(self, call: PlanStatus) -> Report:
        return await self._standing((await self._callers.of(call)).project)

    @handles
    async def _lint(self, call: LintPlan) -> Linted:
        plan = await self._book.present((await self._callers.of(call)).project)
        errors, warnings = len(plan.errors), len(plan.findings) - len(plan.errors)
        total = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}."
        return Linted("\n".join([*(each.text for each in plan.findings), total]), plan.findings)

    @handles
    async def _next(self, call: FindNext) -> NextTask:
        project = (await self._callers.of(call)).project
        plan, board = await self._book.sound(project), await self._book.board(project)
        if not (task := plan.task(board.eligible[0]) if board.eligible else None):
            is_over = all(each.status is TaskStatus.DONE for each in plan.work)
            return NextTask("Every task is done." if is_over and plan.work else "No task is eligible.", None)
        terms = wording.terms(task, _criteria(plan, task))
        return NextTask(wording.paragraphs(task.name, terms, board.obstacles.get(task.id, "")), task)

    @handles
    async def _trace(self, call: TraceTask) -> TaskTrace:
        caller, evidence = await self._callers.of(call), self._evidence
        plan = await self._book.present(caller.project)
        task = self._callers.task_of(caller, plan, call.id)
        folder = await self._callers.folder_for(caller, plan, task)
        found = TaskTrace(
            *("", task, folder, self._book.claim_on(caller.project, plan, task.id), _criteria(plan, task)),
            await evidence.symbols(folder, task),
            await evidence.touches(folder, plan, task),
            await evidence.tagged_commits(folder, plan, task),
            await evidence.memories(caller.project, plan, task, call.caller) if call.memory else (),
        )
        return replace(found, text=wording.trace(found))

    @handles
    async def _brief(self, call: Brief) -> Report:
        caller = await self._callers.of(call)
        plan = await self._book.present(caller.project)
        if not (call.id or self._callers.own_task(caller, plan)):
            return await self._standing(caller.project)
        task = self._callers.task_of(caller, plan, call.id)
        return Report(await self.brief(caller, plan, task, memory=call.memory))

    async def _standing(self, project: str) -> Report:
        plan = await self._book.present(project)
        return Report(wording.standing(await self._book.board(project), plan))

    async def _code_for(self, folder: str, task: PlanTask) -> str:
        query = " ".join([*task.symbols, *task.touches, task.title])[:4000]
        with suppress(RoostError):  # the agent can look for itself
            pack = await self._runtime.run(PackContext(query, workspace_root=folder))
            return f"Code that may matter:\n{as_text(pack)}" if pack.excerpts else ""
        return ""


def _criteria(plan: Plan, task: PlanTask) -> tuple[Criterion, ...]:
    return tuple(each for each in plan.criteria if each.id in task.reqs)


def new_chats_read_memory(parts: Parts, folder: str) -> bool:
    project = parts.projects.get(folder)
    return bool(project and project.memory.reads_memory and not project.memory.is_isolated)
