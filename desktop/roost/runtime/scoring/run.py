"""A whole run: each model works through its trials, and the result is saved after every one."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from roost.host.tasks import to_the_end
from roost.model import limits
from roost.model.chats import Prompt, RequestClass, new_id
from roost.model.errors import RoostError
from roost.model.operations.scoring import Entrant, ScorecardPlan
from roost.model.scorecard import FORMAT, InputType, Score, Scorecard, ScorecardRun, Trial, Verdict
from roost.runtime.parts import Parts
from roost.runtime.routing.evidence import inputs_of
from roost.runtime.scoring.files import write_json
from roost.runtime.scoring.trial import Examiner
from roost.runtime.scoring.trial_chats import Ticket, TrialChats

LATEST = "latest-run"  # beside the results, for the next start to name the last one
CUT_SHORT = "Roost ended during it."

_UNCOUNTED_IN_A_ROW = 3

_Counted = list[tuple[Trial, Prompt]]


class Run:
    def __init__(
        self, parts: Parts, chats: TrialChats, plan: ScorecardPlan, on_change: Callable[[ScorecardRun], None]
    ) -> None:
        self._folder = parts.folders.scorecards
        self._chats = chats
        self._plan = plan
        self._on_change = on_change
        self._examiner = Examiner(parts, chats, plan)
        self._counted: defaultdict[tuple[Entrant, RequestClass], _Counted] = defaultdict(list)
        self._stops: list[str] = []  # why trials are missing
        self._saving = asyncio.Lock()
        name = f"{time.strftime('%Y-%m-%d-%H%M')}-{new_id()[:4]}.json"
        self.progress = ScorecardRun(str(self._folder / name), plan.turns)

    async def work(self, prompts: Sequence[Prompt]) -> None:
        """Models work side by side, so that one that waits for quota holds up no other."""
        await self.save(CUT_SHORT)
        async with asyncio.TaskGroup() as models:
            for entrant in self._plan.entrants:
                models.create_task(self._work_through(entrant, prompts))

    async def save(self, *stops: str) -> Scorecard:
        async with self._saving:
            tried = ((each, kind) for each in self._plan.entrants for kind in RequestClass)
            scores = tuple(_score(*key, self._counted[key]) for key in tried if key in self._counted)
            now, unfinished = time.time(), " ".join([*self._stops, *stops])
            card = Scorecard(FORMAT, now, now + limits.SCORECARD_DAYS * 86_400, scores, unfinished)
            if scores:
                await asyncio.to_thread(write_json, Path(self.progress.file), card)
            await asyncio.to_thread(write_json, self._folder / LATEST, self.progress)
            return card

    async def _work_through(self, entrant: Entrant, prompts: Sequence[Prompt]) -> None:
        uncounted, places = 0, entrant.tasks * self._plan.trials
        try:
            for at in places:
                trial = await self._try(entrant, at, prompts[at])
                uncounted = uncounted + 1 if trial.verdict is Verdict.UNCOUNTED else 0
                if trial.stops_model or uncounted == _UNCOUNTED_IN_A_ROW:
                    raise RoostError(trial.why)
                places = places[1:]
        except RoostError as error:
            self._stops.append(stop := f"{entrant.name} was stopped. {error}")
            self._update(total=self.progress.total - len(places[1:]), notes=(*self.progress.notes, stop))

    async def _try(self, entrant: Entrant, at: int, prompt: Prompt) -> Trial:
        task, own = self._plan.tasks[at], []

        def on_chat(chat: str) -> None:
            own.append(chat)
            self._update(chats=(*self.progress.chats, chat))

        ticket = await self._chats.issue(prompt)
        try:
            try:
                trial = await self._examiner.examine(ticket, entrant, task, prompt, on_chat)
            except RoostError as error:
                trial = Trial(entrant.name, task.name, Verdict.UNCOUNTED, error.problem.message)
            if counts := trial.verdict is not Verdict.UNCOUNTED:
                self._counted[entrant, task.request_class].append((trial, prompt))
            self._update(done=self.progress.done + 1, counted=self.progress.counted + counts, last=trial)
            await to_the_end(self.save(CUT_SHORT))
            return trial
        finally:
            await to_the_end(self._clear(ticket, own))

    async def _clear(self, ticket: Ticket, own: Sequence[str]) -> None:
        note = await self._chats.remove(ticket)
        chats = tuple(chat for chat in self.progress.chats if chat not in own)
        self._update(chats=chats, notes=(*self.progress.notes, *filter(None, [note])))

    def _update(self, **changes: Any) -> None:
        self.progress = replace(self.progress, **changes)
        self._on_change(self.progress)


def _score(entrant: Entrant, request_class: RequestClass, counted: _Counted) -> Score:
    trials = [trial for trial, _ in counted]
    passed = [prompt for trial, prompt in counted if trial.verdict is Verdict.PASSED]
    verified = {kind for prompt in passed for kind in inputs_of(prompt)}
    tokens = _mean(trial.tokens for trial in trials)
    return Score(
        *(entrant.agent, entrant.model, request_class, len(trials), len(passed)),
        round(sum(trial.seconds for trial in trials) / len(trials), 2),
        None if tokens is None else round(tokens),
        _mean(trial.cost for trial in trials),
        tuple(kind for kind in InputType if kind in verified),
    )


def _mean(values: Iterable[float | None]) -> float | None:
    """Of those that were reported."""
    known = [value for value in values if value is not None]
    return round(sum(known) / len(known), 8) if known else None
