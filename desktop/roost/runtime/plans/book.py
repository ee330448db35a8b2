"""Each project's plan and claims. The plan is read from the project's own folder whenever it matters."""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from roost.knowledge.plan import rules, writing
from roost.knowledge.plan.reading import read_plan
from roost.model import limits
from roost.model.chats import Chat, new_id
from roost.model.errors import Code, RoostError
from roost.model.events import BoardChanged
from roost.model.kvx import WORKFLOW
from roost.model.memory import Memory, MemoryKind, Scope, Source
from roost.model.plans import (
    Board,
    ChatTask,
    Claim,
    Plan,
    PlanRun,
    PlanTask,
    TaskStatus,
    commit_tag,
    in_scope,
)
from roost.model.worktrees import CommandName
from roost.runtime.parts import Parts
from roost.runtime.projects import verify_command


class PlanBook:
    def __init__(self, parts: Parts) -> None:
        # Held from reading a plan until its change is written.
        self.locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._parts = parts
        self._last_read: dict[str, Plan | None] = {}
        self._runs: dict[str, PlanRun] = {}

    async def read(self, project: str) -> Plan | None:
        plan = await asyncio.to_thread(read_plan, Path(project))
        if plan and not plan.errors:
            self._update_chats(project, plan)
        if self._last_read.setdefault(project, plan) != plan:
            self._last_read[project] = plan
            self._announce(project)
        return plan

    async def present(self, project: str) -> Plan:
        if plan := await self.read(project):
            return plan
        said = (
            f"{project} has no plan: there is no {WORKFLOW}. Make one on the Board, or with: roost plan new"
        )
        raise RoostError(said, code=Code.NOT_FOUND)

    async def sound(self, project: str) -> Plan:
        """With an error in it, a plan may not mean what it seems to."""
        if errors := (plan := await self.present(project)).errors:
            raise RoostError(errors[0].text, "\n".join(each.text for each in errors[1:]))
        return plan

    async def board(self, project: str) -> Board:
        if not (plan := await self.read(project)):
            return Board(project, None)
        projects, running = self._parts.projects, rules.in_progress(plan)
        claims = {task.id: claim for task in plan.work if (claim := self.claim_on(project, plan, task.id))}
        commands = [verify_command(project, each) for each in plan.work if each.status is not TaskStatus.DONE]
        with suppress(RoostError):  # a landing says what is wrong with the file
            commands += [
                await projects.command(project, each) for each in (CommandName.SETUP, CommandName.CHECK)
            ]
        obstacles = {each.id: why for each in plan.work if (why := rules.obstacle(plan, each, running))}
        return Board(
            project,
            plan,
            claims,
            {task: chat.id for task, chat in self.latest_chats(project, plan).items()},
            () if plan.errors else tuple(each.id for each in rules.eligible(plan)),
            obstacles | {task: held_by(claim) for task, claim in claims.items()},
            tuple(
                each for each in dict.fromkeys(commands) if each and not projects.is_approved(project, each)
            ),
            self._runs.get(project),
        )

    def claim_on(self, project: str, plan: Plan, task: str, *, even_lapsed: bool = False) -> Claim | None:
        """A chat's renews itself for as long as that chat is at work."""
        found = (each for each in self._claims(project) if (each.feature, each.task) == (plan.feature, task))
        chats, known = self._parts.chats, plan.task(task)
        if not (claim := next(found, None)) or not known or known.status is TaskStatus.DONE:
            return None
        if claim.chat:
            if claim.chat not in chats:
                return None
            chat = chats[claim.chat]
            seen = time.time() if chat.status.is_open or chat.is_resuming else chat.updated_at
            claim = replace(claim, holder=chat.title, renewed_at=max(claim.renewed_at, seen))
        return claim if even_lapsed or time.time() < claim.renewed_at + limits.CLAIM_SECONDS else None

    def latest_chats(self, project: str, plan: Plan) -> dict[str, Chat]:
        linked = [each for each in self._parts.chats if each.task and each.project == project]
        linked.sort(key=lambda chat: bool(chat.task and chat.task.is_claimed))
        return {each.task.id: each for each in linked if each.task and each.task.feature == plan.feature}

    async def set_status(self, project: str, plan: Plan, task: PlanTask, status: TaskStatus) -> None:
        if task.status is not status:
            await asyncio.to_thread(writing.set_status, Path(project), plan, task.id, status)

    async def set_claim(self, project: str, plan: Plan, task: PlanTask, claim: Claim | None) -> None:
        """It ends each change, and so also tells of a new status."""
        others = (
            each for each in self._claims(project) if (each.feature, each.task) != (plan.feature, task.id)
        )
        self._parts.projects.update(project, claims=(*others, *filter(None, [claim])))
        await self.read(project)
        self._announce(project)
        await self._parts.journal.commit()

    async def remember(self, project: str, plan: Plan, task: PlanTask, text: str, source: Source) -> None:
        memory = Memory(new_id(), MemoryKind.OUTCOME, text, Scope.PROJECT, source, time.time(), project)
        await self._parts.memories.records.add(replace(memory, task=commit_tag(plan.feature, task.id)))

    def show_run(self, project: str, run: PlanRun) -> None:
        if self._runs.get(project) != run:
            self._runs[project] = run
            self._announce(project)

    def _claims(self, project: str) -> tuple[Claim, ...]:
        return found.claims if (found := self._parts.projects.get(project)) else ()

    def _update_chats(self, project: str, plan: Plan) -> None:
        for chat in [each for each in self._parts.chats if each.task and each.project == project]:
            assert chat.task
            if chat.task.feature == plan.feature and (task := plan.task(chat.task.id)):
                claim = self.claim_on(project, plan, task.id, even_lapsed=True)
                link = replace(
                    link_to(plan, task),
                    strays=tuple(each for each in chat.task.strays if not in_scope(task.touches, each)),
                    is_claimed=bool(claim and claim.chat == chat.id),
                    was_handed_off=chat.task.was_handed_off,
                )
                self._parts.chats.update(chat.id, task=link)
            else:
                self._parts.chats.update(chat.id, task=replace(chat.task, is_claimed=False))

    def _announce(self, project: str) -> None:
        run = self._runs.get(project)
        self._parts.journal.announce(BoardChanged(project, bool(run and run.is_at_work)))


def link_to(plan: Plan, task: PlanTask) -> ChatTask:
    return ChatTask(plan.feature, task.id, task.title, task.status, task.touches)


def work_of(plan: Plan, task_id: str) -> PlanTask:
    if not (task := plan.task(task_id.strip())):
        raise RoostError(f"{plan.path} has no task {task_id[:80]}.", code=Code.NOT_FOUND)
    if task.wave is None:
        raise RoostError(f"Task {task.id} has no wave, so it is only a heading.", code=Code.INVALID_STATE)
    return task


def held_by(claim: Claim) -> str:
    return f"Task {claim.task} is claimed by {f'“{claim.holder}”' if claim.chat else claim.holder}."
