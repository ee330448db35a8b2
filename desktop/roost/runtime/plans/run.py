"""Run plan: eligible tasks go to the queue, and those that qualify go on to land."""

import asyncio
from dataclasses import dataclass, field

from roost.host.tasks import Tasks
from roost.knowledge.plan import rules
from roost.model.chats import Chat, Choice, TurnStatus
from roost.model.errors import RoostError
from roost.model.events import BoardChanged, ChatRemoved, Event
from roost.model.kvx import KVX_FILES
from roost.model.operations import Runtime
from roost.model.operations.landing import Land
from roost.model.operations.parallel import ProposeWorktree
from roost.model.operations.planning import RunPlan, StartAgent, StopPlan
from roost.model.plans import Plan, PlanRun, PlanTask, TaskStatus, covers
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.plans.book import PlanBook
from roost.runtime.plans.callers import Caller, Callers, folder_of
from roost.runtime.plans.evidence import Evidence
from roost.runtime.plans.qualifying import Qualifying
from roost.runtime.plans.starting import Starting, has_worktree
from roost.workspace.status import listed

_DELETED = "Its chat was deleted before its work landed. To go on without that, stop and run the plan again."
_REWORKED = "Its work has changed since it was sent to land. Land it when it is ready."


@dataclass
class _Run:
    project: str
    feature: str
    choice: Choice
    wake: asyncio.Event = field(default_factory=asyncio.Event)
    tasks: Tasks = field(default_factory=Tasks)
    started: set[str] = field(default_factory=set)  # none starts twice, or a release would begin a loop
    refusals: dict[str, str] = field(default_factory=dict)  # by task
    to_land: set[str] = field(default_factory=set)  # done tasks whose work was last seen in a worktree
    # By the step and the chat's revision, so that each is tried once for each turn. Gives why it failed.
    steps: dict[tuple[str, str, int], asyncio.Task[str | None]] = field(default_factory=dict)


class PlanRunner:
    def __init__(
        self,
        parts: Parts,
        runtime: Runtime,
        book: PlanBook,
        callers: Callers,
        evidence: Evidence,
        qualifying: Qualifying,
        starting: Starting,
    ) -> None:
        self._parts = parts
        self._runtime = runtime
        self._book = book
        self._callers = callers
        self._evidence = evidence
        self._qualifying = qualifying
        self._starting = starting
        self._runs: dict[str, _Run] = {}
        self._last_seen: dict[str, tuple[bool, ...]] = {}  # by chat: what a round goes by
        self._tasks = Tasks()
        self._unsubscribe = parts.journal.subscribe(self._on_event)

    async def close(self) -> None:
        self._unsubscribe()
        self._runs.clear()
        await self._tasks.close()

    @handles
    async def _start(self, call: RunPlan) -> None:
        project = (await self._callers.user_in(call.folder)).project
        plan, board = await self._book.sound(project), await self._book.board(project)
        if board.unapproved:
            said = "The plan has commands that are new or have changed. Approve them first."
            raise RoostError(said, "\n".join(each.text for each in board.unapproved))
        if (await self._runtime.run(ProposeWorktree(project))).is_detached:
            raise RoostError("No branch is checked out, so the tasks would have nowhere to land.")
        await self._require_committed(project, plan)
        if project in self._runs:
            raise RoostError("This plan is running already.")
        run = self._runs[project] = _Run(project, plan.feature, call.choice)
        self._book.show_run(project, PlanRun(True, "Starting.", is_at_work=True))
        self._tasks.start(self._follow(run))

    @handles
    async def _stop(self, call: StopPlan) -> None:
        project = (await self._callers.user_in(call.folder)).project
        if not (run := self._runs.pop(project, None)):
            raise RoostError("This plan is not running.")
        run.wake.set()  # not cancelled, since it may be halfway through a claim
        self._book.show_run(project, PlanRun(False, "Stopped. The chats that were at work go on."))

    async def _require_committed(self, project: str, plan: Plan) -> None:
        """A task can pass in the project's own folder on changes that no worktree would have."""
        needed = {each for task in plan.work if task.status is TaskStatus.PENDING for each in task.requires}
        chats = self._book.latest_chats(project, plan)
        changed = [each for each in await self._evidence.changed(project) if not covers(KVX_FILES, each)]
        for task in plan.work:
            is_finished = task.status in (TaskStatus.DONE, TaskStatus.IMPLEMENTED)
            if task.id not in needed or not is_finished or (task.id in chats and chats[task.id].worktree):
                continue
            paths = [each for each in changed if any(covers(pattern, each) for pattern in task.touches)]
            if paths and not await self._evidence.tagged_commits(project, plan, task):
                raise RoostError(
                    f"Commit {listed(paths)} first. Other tasks build on task {task.id}, "
                    "and their worktrees start from the last commit."
                )

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Chat) and event.task:
            now = _is_busy(event), bool(event.landing), event.is_landed, bool(event.archived)
            is_news, self._last_seen[event.id] = now != self._last_seen.get(event.id), now
        else:
            is_news = isinstance(event, BoardChanged | ChatRemoved)
        for run in self._runs.values() if is_news else ():
            run.wake.set()

    async def _follow(self, run: _Run) -> None:
        try:
            while self._runs.get(run.project) is run:
                run.wake.clear()
                try:
                    state = await self._advance(run)
                except RoostError as error:  # as while somebody edits the plan
                    state = PlanRun(True, f"Waits: {error}")
                if self._runs.get(run.project) is not run:
                    return
                self._book.show_run(run.project, state)
                if not state.is_running:
                    return
                await run.wake.wait()
        finally:
            if self._runs.get(run.project) is run:
                del self._runs[run.project]
            await run.tasks.close()

    async def _advance(self, run: _Run) -> PlanRun:
        plan = await self._book.sound(run.project)
        if plan.feature != run.feature:
            return PlanRun(False, f"Stopped, since the active feature is now {plan.feature}.")
        at_work, troubles, chats = [], {}, self._book.latest_chats(run.project, plan)
        for task in (each for each in plan.work if each.id in chats):
            outcome = await self._see_to(run, task, self._parts.chats[chats[task.id].id])
            if outcome is True:
                at_work.append(task)
            elif outcome:
                troubles[task.id] = outcome
        done = {each.id for each in plan.work if each.status is TaskStatus.DONE}
        troubles |= dict.fromkeys(sorted((run.to_land & done) - chats.keys()), _DELETED)
        unlanded = [each for each in plan.work if each in at_work or each.id in troubles]
        run.to_land = done & {each.id for each in unlanded}
        if task_id := self._startable(run, plan, at_work, unlanded):
            run.started.add(task_id)
            try:
                await self._starting.start_agent(StartAgent(run.project, task_id, run.choice, worktree=True))
            except RoostError as error:
                run.refusals[task_id] = f"It could not start. {error}"
            run.wake.set()
            return PlanRun(True, f"Starting task {task_id}.", troubles, is_at_work=True)
        troubles |= {
            each.id: run.refusals[each.id] for each in rules.eligible(plan) if each.id in run.refusals
        }
        return _state(plan, at_work, troubles)

    def _startable(
        self, run: _Run, plan: Plan, at_work: list[PlanTask], unlanded: list[PlanTask]
    ) -> str | None:
        """A new worktree has only what has landed, so a task keeps its place until then."""
        running = [*dict.fromkeys(rules.in_progress(plan) + at_work)]
        for task in rules.eligible(plan) if self._runs.get(run.project) is run else ():
            builds_on = any(each.id in task.requires for each in unlanded)
            is_held_up = (
                builds_on
                or rules.overlapping(task, running + unlanded)
                or rules.obstacle(plan, task, running)
            )
            if (
                not is_held_up
                and task.id not in run.started
                and not self._book.claim_on(run.project, plan, task.id)
            ):
                return task.id
        return None

    async def _see_to(self, run: _Run, task: PlanTask, chat: Chat) -> bool | str:
        """True while it is under way, False if nothing is left to do, or else why it needs the user."""
        assert chat.task
        if task.status is TaskStatus.PENDING or (
            task.status is TaskStatus.IN_PROGRESS and not chat.task.is_claimed
        ):
            return False
        if _is_busy(chat):
            return True
        if task.status is TaskStatus.DONE and not await self._has_work_to_land(chat):
            return False
        if chat.status is not TurnStatus.COMPLETED:
            return f"Its chat {'failed' if chat.status is TurnStatus.FAILED else 'was stopped'}."
        key = "land" if task.status is TaskStatus.DONE else "check", chat.id, chat.revision
        if key not in run.steps and self._runs.get(run.project) is run:
            run.steps[key] = run.tasks.start(
                self._land(chat) if key[0] == "land" else self._check(chat, task)
            )
            run.steps[key].add_done_callback(lambda _: run.wake.set())
        if key not in run.steps or not run.steps[key].done():
            return True
        if (said := run.steps[key].result()) or key[0] == "check":
            return said or True  # it has just passed, and the next round will see that
        if not (landing := self._parts.chats[chat.id].landing):  # as after an undo, or a commit
            return _REWORKED
        return landing.problem.message if landing.problem else True

    async def _has_work_to_land(self, chat: Chat) -> bool:
        if not has_worktree(chat) or not await self._starting.is_unlanded(chat):
            return False
        return bool(await self._evidence.changed(folder_of(chat)))

    async def _check(self, chat: Chat, task: PlanTask) -> str | None:
        """An agent is judged by the checks, not by what it says."""
        try:
            caller = Caller(chat.project, folder_of(chat), chat=chat, is_user=not chat.is_unqualified)
            outcome = await self._qualifying.qualify(caller, task.id, TaskStatus.DONE)
        except RoostError as error:
            return str(error)
        failed = [each.name for each in outcome.checks if not each.passed]
        return f"{len(failed)} of {len(outcome.checks)} checks failed: {listed(failed)}." if failed else None

    async def _land(self, chat: Chat) -> str | None:
        try:
            await self._runtime.run(Land(chat.id))
        except RoostError as error:
            return str(error)
        return None


def _is_busy(chat: Chat) -> bool:
    return chat.status.is_open or chat.is_landing or chat.is_resuming


def _state(plan: Plan, at_work: list[PlanTask], troubles: dict[str, str]) -> PlanRun:
    done = sum(each.status is TaskStatus.DONE for each in plan.work)
    progress = f"{done} of {len(plan.work)} tasks are done."
    if at_work:
        named = f"task{'s' * (len(at_work) > 1)} {', '.join(each.id for each in at_work)}"
        return PlanRun(True, f"{progress} Under way: {named}.", troubles, True)
    if troubles:
        return PlanRun(True, f"{progress} Waits for you at {', '.join(troubles)}.", troubles)
    if done == len(plan.work):
        return PlanRun(False, progress)
    return PlanRun(False, f"{progress} No other can start. {_why_none_starts(plan)}".strip())


def _why_none_starts(plan: Plan) -> str:
    if running := rules.in_progress(plan):
        return f"In progress, but in no chat: {', '.join(each.id for each in running)}."
    if eligible := rules.eligible(plan):
        return f"Run the plan again to start {', '.join(each.id for each in eligible)}."
    left = next(each for each in plan.work if each.status is not TaskStatus.DONE)
    return rules.obstacle(plan, left, []) or ""
