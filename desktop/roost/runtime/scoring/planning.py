"""What a run would do and spend. Whatever can be refused beforehand is refused here."""

import asyncio
import hashlib
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from roost.host.program import Program
from roost.model import limits
from roost.model.agents import AgentStatus, Offer, Readiness
from roost.model.chats import Choice, Prompt, RequestClass, Turn
from roost.model.errors import RoostError
from roost.model.operations.scoring import Entrant, PlanScorecard, ScorecardPlan, TrialTask
from roost.runtime.parts import Parts
from roost.runtime.refusals import check_agent
from roost.runtime.routing.rules import names_of
from roost.runtime.scoring.tasks_file import TasksFile
from roost.store.attachments import snapshot
from roost.workspace.branches import resolve_base, tip_of
from roost.workspace.git import Git


async def plan_run(parts: Parts, wish: PlanScorecard) -> ScorecardPlan:
    written = await asyncio.to_thread(TasksFile, Path(wish.file))
    trials = written.trials if wish.trials is None else wish.trials
    if trials < 1:
        raise RoostError(f"The number of trials must be 1 or more, not {trials}.")
    await parts.preferences.reload()
    _, folder = await parts.projects.require(wish.folder)
    if parts.chats.worktree_holding(folder):
        raise RoostError("A scorecard is made from your own checkout, not from a chat's worktree.")
    base, _ = await resolve_base(git := Git(parts.launcher, folder), "")
    prompts = [await _checked_prompt(parts, task) for task in written.tasks]
    prices = {name.strip().lower(): price for name, price in written.prices.items()}
    if unused := prices.keys() - {name.strip().lower() for name in (*written.models, *wish.models)}:
        raise RoostError(f"{wish.file} has a price for {min(unused)}, which is not among its models.")
    entrants: list[Entrant] = []
    warnings: list[str] = []
    for agent, offer in await _chosen(parts, wish.models or written.models):
        turn = Turn("", "", Prompt(), Choice(agent.info.id, offer.id), 0, approve=wish.approve)
        refusals = [_refusal(replace(turn, prompt=prompt), folder, agent) for prompt in prompts]
        if all(refusals):
            raise RoostError(refusals[0])
        windows = agent.usage.counting(names_of(offer), time.time())
        entrant = Entrant(
            *(agent.info.id, offer.id, agent.billing, replace(agent.usage, windows=tuple(windows))),
            tuple(at for at, refusal in enumerate(refusals) if not refusal),
        )
        entrants.append(replace(entrant, price=prices.get(entrant.name.lower())))
        left_out = ((task, why) for task, why in zip(written.tasks, refusals, strict=True) if why)
        warnings += (f"{entrant.name} skips “{task.name}”. {why}" for task, why in left_out)
        if not agent.asks_permission:
            warnings.append(f"{agent.info.name} never asks permission: it acts at once.")
    spent = [(each.name, each.billing, each.tasks) for each in entrants]
    plan = ScorecardPlan(
        *(wish.file, folder, await tip_of(git, base) or base, written.tasks, tuple(entrants), trials),
        *(wish.approve, written.check_seconds),
        tuple(dict.fromkeys([*warnings, *_shortfalls(written.tasks, entrants, trials)])),
        hashlib.sha256(ascii((folder, written.tasks, spent, trials, wish.approve)).encode()).hexdigest(),
    )
    if plan.turns > limits.SCORECARD_TURNS:
        raise RoostError(f"That is {plan.turns:,} trials. A run can have {limits.SCORECARD_TURNS:,}.")
    return plan


async def _checked_prompt(parts: Parts, task: TrialTask) -> Prompt:
    """Its attachment is only described: the snapshot is gone again."""
    parser = await Program(parts.launcher, "sh").start("-nc", task.check)
    try:
        await parser.wait()
        if parser.exit_code:
            raise RoostError(f"The shell cannot read the check of “{task.name}”.", await parser.diagnostic())
    finally:
        await parser.end()

    def attached(file: str) -> Prompt:
        with TemporaryDirectory(dir=parts.folders.data) as folder:
            try:
                return Prompt(task.prompt, (snapshot(Path(folder), Path(file), None),))
            except RoostError as error:
                raise RoostError(f"“{task.name}” needs {file}. {error}") from error

    return await asyncio.to_thread(attached, task.attachment) if task.attachment else Prompt(task.prompt)


async def _chosen(parts: Parts, names: Sequence[str]) -> list[tuple[AgentStatus, Offer]]:
    if not names:
        raise RoostError('No model is chosen. Write models = ["AGENT/MODEL"] in the file, or give --model.')
    if len(names) > limits.AGENTS_PER_PROMPT:
        raise RoostError(f"A run can have at most {limits.AGENTS_PER_PROMPT} models.")
    wanted = []
    for name in names:
        agent, _, model = map(str.strip, name.partition("/"))
        if not (agent and model):
            raise RoostError(f"{name!r} is not AGENT/MODEL. `roost agents --json` lists both.")
        wanted.append((agent.lower(), model))
    await asyncio.wait([parts.roster.check(agent, fully=True) for agent, _ in wanted])
    chosen = {}
    for agent, model in wanted:
        offer = _offer(status := parts.roster.status(agent), model)
        chosen[agent, offer.id] = status, offer
    return list(chosen.values())


def _offer(agent: AgentStatus, model: str) -> Offer:
    if agent.readiness is not Readiness.READY or not agent.probe:
        raise RoostError(agent.problem.message if agent.problem else f"{agent.info.name} is not ready.")
    offers = [offer for offer in agent.probe.models if offer.is_available]
    for offer in sorted(offers, key=lambda offer: offer.id != model):
        if offer.id.lower() == model.lower():
            return offer
    listed = ", ".join(offer.id for offer in offers) or "none"
    raise RoostError(f"{agent.info.name} has no model {model}. It offers: {listed}.")


def _refusal(turn: Turn, folder: str, agent: AgentStatus) -> str:
    try:
        check_agent(turn, folder, agent)
    except RoostError as error:
        return error.problem.message
    return ""


def _shortfalls(tasks: Sequence[TrialTask], entrants: Sequence[Entrant], trials: int) -> Iterator[str]:
    counts = Counter((each.name, tasks[at].request_class) for each in entrants for at in each.tasks)
    if (fewest := min(counts.values()) * trials) < limits.LEAST_TRIALS:
        yield (
            f"The result will be saved but not used: a model needs {limits.LEAST_TRIALS} trials "
            f"in each of its classes, and one gets {fewest}."
        )
    elif gaps := [each for each in RequestClass if all(each is not tried for _, tried in counts)]:
        yield f"No task is {' or '.join(gaps)}. While the result is in use, Auto refuses such requests."
