"""The operations on scorecards."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from roost.host.tasks import Tasks, to_the_end
from roost.model.agents import Readiness
from roost.model.chats import Prompt
from roost.model.errors import Problem, RoostError
from roost.model.operations.scoring import (
    CancelScorecard,
    DropScorecard,
    PlanScorecard,
    ReadScorecard,
    RunScorecard,
    ScorecardPlan,
    TrialTask,
    UseScorecard,
)
from roost.model.scorecard import InputType, Scorecard, ScorecardRun, ScorecardState
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.routing.evidence import catalogs_of, fault_of, is_good_enough
from roost.runtime.scoring.files import read_card, write_json
from roost.runtime.scoring.installed import InstalledScorecard
from roost.runtime.scoring.planning import plan_run
from roost.runtime.scoring.run import CUT_SHORT, LATEST, Run
from roost.runtime.scoring.trial_chats import Ticket, TrialChats

_CRASHED = "Roost failed unexpectedly; the log has the cause."


class ScorecardDesk:
    def __init__(self, parts: Parts, installed: InstalledScorecard, chats: TrialChats) -> None:
        self._parts = parts
        self._installed = installed
        self._chats = chats
        self._snapshots = parts.store.snapshots
        self._latest: ScorecardRun | None = None
        self._latest_file = parts.folders.scorecards / LATEST
        self._working: asyncio.Task[None] | None = None  # the trials
        self._concluding: asyncio.Task[None] | None = None  # waits for them, and is never cancelled
        self._interruption = CUT_SHORT
        self._tasks = Tasks()

    async def start(self) -> None:
        """Before the queue is restored."""
        with suppress(OSError, msgspec.DecodeError):
            run = msgspec.json.decode(
                await asyncio.to_thread(self._latest_file.read_bytes), type=ScorecardRun
            )
            self._latest = _ended(run, f"Its run did not finish. {CUT_SHORT}") if run.is_running else run
        left_over = await self._chats.left_over()

        async def sweep() -> None:
            await to_the_end(self._sweep(left_over))

        self._tasks.start(sweep())

    async def close(self) -> None:
        await self._interrupt(CUT_SHORT)
        await self._tasks.close()

    @handles
    async def _read(self, _: ReadScorecard) -> ScorecardState:
        await self._installed.load()
        await self._ask_agents(self._installed.card, afresh=False)
        return self._state()

    @handles
    async def _use(self, use: UseScorecard) -> ScorecardState:
        if fault := await self._put_in_use(await asyncio.to_thread(read_card, Path(use.file))):
            raise RoostError(f"{use.file} is refused. {fault}")
        return self._announce()

    @handles
    async def _drop(self, _: DropScorecard) -> ScorecardState:
        await self._installed.replace(None)
        return self._announce()

    @handles
    async def _plan(self, wish: PlanScorecard) -> ScorecardPlan:
        self._refuse_if_running()
        return await plan_run(self._parts, wish)

    @handles
    async def _run(self, wish: RunScorecard) -> ScorecardRun:
        plan = await self._plan(PlanScorecard(wish.file, wish.folder, wish.models, wish.trials, wish.approve))
        if plan.key != wish.key:
            raise RoostError("The tasks, the models or their billing have changed since the plan was shown.")
        prompts = [await self._prompt(task) for task in plan.tasks]
        await self._installed.load()
        self._refuse_if_running()
        run = Run(self._parts, self._chats, plan, self._show)
        self._working = self._tasks.start(run.work(prompts))
        self._concluding = self._tasks.start(self._conclude(run, self._working))
        self._show(run.progress)
        return run.progress

    @handles
    async def _cancel(self, _: CancelScorecard) -> None:
        if not (self._latest and self._latest.is_running):
            raise RoostError("No scorecard is being made.")
        await self._interrupt("It was cancelled.")

    async def _interrupt(self, why: str) -> None:
        if self._working and self._concluding:
            if not self._working.cancelling():
                self._interruption = why
                self._working.cancel()
            await asyncio.wait([self._concluding])

    async def _conclude(self, run: Run, working: asyncio.Task[None]) -> None:
        await asyncio.wait([working])
        stops = [self._interruption] if working.cancelled() else [_CRASHED] if working.exception() else []
        try:
            fault = await self._put_in_use(await run.save(*stops))
            await asyncio.to_thread(write_json, self._latest_file, _ended(run.progress, fault))
        except RoostError as error:
            fault = error.problem.message
        self._show(_ended(run.progress, fault))

    async def _put_in_use(self, card: Scorecard) -> str | None:
        """Gives its fault instead, if it has one."""
        if not fault_of(card, None, time.time()):
            await self._ask_agents(card, afresh=True)
        if not (fault := self._fault_of(card)):
            await self._installed.replace(card)
        return fault

    async def _ask_agents(self, card: Scorecard | None, *, afresh: bool) -> None:
        roster = self._parts.roster
        named = {score.agent for score in (card.scores if card else ())} & {each.info.id for each in roster}
        unsure = (each for each in named if afresh or roster.status(each).readiness is Readiness.CHECKING)
        if checks := [roster.check(each, fully=afresh) for each in unsure]:
            await asyncio.wait(checks)

    def _fault_of(self, card: Scorecard) -> str | None:
        statuses = (self._parts.roster.status(agent.info.id) for agent in self._parts.roster)
        return fault_of(card, catalogs_of(statuses), time.time())

    def _state(self) -> ScorecardState:
        if not (card := self._installed.card):
            return ScorecardState(fault=self._installed.fault, run=self._latest)
        good = tuple(score for score in card.scores if is_good_enough(score, [InputType.TEXT]))
        return ScorecardState(card, self._fault_of(card), good, self._latest)

    def _announce(self) -> ScorecardState:
        self._parts.journal.announce(state := self._state())
        return state

    def _show(self, run: ScorecardRun) -> None:
        self._latest = run
        self._announce()

    def _refuse_if_running(self) -> None:
        if self._latest and self._latest.is_running:
            raise RoostError("A scorecard is being made already. End that with: roost scorecard cancel")

    async def _prompt(self, task: TrialTask) -> Prompt:
        if not task.attachment:
            return Prompt(task.prompt)
        return Prompt(
            task.prompt, (await self._snapshots.take(Path(task.attachment), None, is_private=False),)
        )

    async def _sweep(self, tickets: Sequence[Ticket]) -> None:
        for ticket in tickets:
            if note := await self._chats.remove(ticket):
                self._parts.journal.announce(Problem(note))


def _ended(run: ScorecardRun, fault: str | None) -> ScorecardRun:
    return replace(run, is_running=False, chats=(), fault=fault)
