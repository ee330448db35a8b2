"""`roost scorecard`: show it, make one, and put one in or out of use."""

import signal
import time
from collections.abc import Iterator
from contextlib import suppress
from textwrap import indent
from typing import Any

import click

from roost.api.cli.following import News
from roost.api.cli.placing import offer_setup, trusted_project
from roost.api.cli.terminal_answers import TerminalAnswers
from roost.api.cli.verbs import Call, Outcome, full_path, table, tell, verb, verb_group
from roost.api.client import Client, Disconnected
from roost.model.chats import Approve, Billing, Chat
from roost.model.decisions import Decision
from roost.model.errors import Problem, RoostError
from roost.model.operations.scoring import (
    CancelScorecard,
    DropScorecard,
    Entrant,
    PlanScorecard,
    ReadScorecard,
    RunScorecard,
    ScorecardPlan,
    UseScorecard,
)
from roost.model.scorecard import HEADINGS, ScorecardRun, ScorecardState

_BILLS = {
    Billing.SUBSCRIPTION: "a subscription",
    Billing.KEY: "a key",
    Billing.NONE: "nothing",
    Billing.UNKNOWN: "unknown",
}
_APPROVALS = {
    Approve.ASK: "Each approval waits for your answer, here or in the inbox.",
    Approve.ALL: "Every approval is given. A question still waits for you.",
    Approve.NONE: "Every approval is declined.",
}


@verb("scorecard", help=ReadScorecard.__doc__)
async def show(call: Call) -> Outcome:
    state = await (await call.runtime()).run(ReadScorecard())
    if not (run := state.run):
        return Outcome(_value(state), _text(state))
    latest = f"A run is going: {run.done} of {run.total} trials are done." if run.is_running else run.outcome
    return Outcome(_value(state), f"{_text(state)}\n{latest}")


@verb(
    "run",
    [
        click.Argument(["file"]),
        click.Option(
            ["--model", "models"],
            metavar="AGENT/MODEL",
            multiple=True,
            help="In place of the file's. Repeatable.",
        ),
        click.Option(["--trials"], type=click.IntRange(1), metavar="N", help="Of each task by each model."),
        click.Option(
            ["--approve"],
            type=click.Choice([each.value for each in Approve], case_sensitive=False),
            default=Approve.ASK.value,
            help="As for `ask`.",
        ),
    ],
)
async def run(call: Call, file: str, models: tuple[str, ...], trials: int | None, approve: str) -> Outcome:
    """Try models on the tasks of a file, after showing what that spends. A valid result is put in use."""
    runtime, file = await call.runtime(), full_path(file)
    project = await trusted_project(call, runtime)
    plan = await runtime.run(PlanScorecard(file, call.folder, models, trials, Approve(approve)))
    tell("\n".join(_bill(plan)))
    await offer_setup(call, runtime, project)
    if not call.confirm(f"Spend {plan.turns:,} turns?"):
        refusal = Problem("Nothing was run." + " Confirm it with --yes." * (not call.can_confirm))
        return Outcome({"error": refusal.message, "plan": plan}, failure=refusal)
    state, ended = await _follow(
        runtime, RunScorecard(file, call.folder, plan.key, models, trials, plan.approve)
    )
    if ended.fault:
        return Outcome({**_value(state), "error": ended.outcome}, failure=Problem(ended.outcome))
    return Outcome(_value(state), f"{_text(state)}\n{ended.outcome}")


@verb("cancel", help=CancelScorecard.__doc__)
async def cancel(call: Call) -> Outcome:
    await (runtime := await call.runtime()).run(CancelScorecard())
    state = await runtime.run(ReadScorecard())
    return Outcome(_value(state), state.run.outcome if state.run else "")


@verb("use", [click.Argument(["file"])], UseScorecard.__doc__)
async def use(call: Call, file: str) -> Outcome:
    state = await (await call.runtime()).run(UseScorecard(full_path(file)))
    return Outcome(_value(state), _text(state))


@verb("off", help=DropScorecard.__doc__)
async def off(call: Call) -> Outcome:
    state = await (await call.runtime()).run(DropScorecard())
    return Outcome(_value(state), _text(state))


def _value(state: ScorecardState) -> dict[str, Any]:
    return {"in_use": state.is_in_use, **vars(state)}


def _text(state: ScorecardState) -> str:
    scores = state.card.scores if state.card else ()
    rows = [(*score.figures, "yes" if score in state.good else "no") for score in scores]
    figures = table([(*HEADINGS, "Good enough"), *rows], "") if rows else ""
    return f"{figures}\n{state.summary(time.time())}".strip()


def _bill(plan: ScorecardPlan) -> Iterator[str]:
    rows = (
        (each.name, f"{len(each.tasks) * plan.trials:,}", _BILLS[each.billing], _usage_left(each))
        for each in plan.entrants
    )
    yield table([("Model", "Turns", "Bills", "Usage left"), *rows], "")
    yield "What a turn costs is not known beforehand."
    yield f"Each runs in a worktree of {plan.commit[:10]}, which is then deleted. These checks run there:"
    yield from (indent(f"{task.name}: {task.check.strip()}", "  ") for task in plan.tasks)
    yield _APPROVALS[plan.approve]
    yield from plan.warnings


def _usage_left(entrant: Entrant) -> str:
    if entrant.billing is Billing.KEY:
        return "no windows"
    left = ", ".join(f"{window.left_percent:.0f}% of {window.label}" for window in entrant.usage.windows)
    return (left or "unknown") + ", then paid extra usage" * bool(entrant.usage.has_extra)


async def _follow(runtime: Client, start: RunScorecard) -> tuple[ScorecardState, ScorecardRun]:
    """Prints its progress. Ctrl+C cancels it, and so does a terminal that is closed."""
    news = News(runtime)
    news.interrupt_on(signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    seen, answers, waits = await runtime.run(start), TerminalAnswers(runtime), dict[str, str]()
    try:
        while True:
            match await news.next():
                case Disconnected():
                    raise RoostError("Roost quit during the run. `roost scorecard` names what was saved.")
                case KeyboardInterrupt():
                    with suppress(RoostError):  # it has just ended
                        await runtime.run(CancelScorecard())
                case Decision() as decision if decision.chat in seen.chats:
                    answers.take(decision)
                case Chat(wait=wait) as chat if wait and waits.get(chat.id) != wait.text:
                    if chat.id in seen.chats:
                        waits[chat.id] = wait.text
                        tell(f"{chat.title}: {wait.text}")
                case ScorecardState(run=ScorecardRun() as now) as state if now.file == seen.file:
                    _tell_news(seen, seen := now)
                    if not now.is_running:
                        return state, now
    finally:
        await answers.close()


def _tell_news(before: ScorecardRun, now: ScorecardRun) -> None:
    if now.done > before.done and (trial := now.last):
        said = (
            f"[{now.done}/{now.total}] {trial.model}, {trial.task}: {trial.verdict}, {trial.seconds:.1f} s."
        )
        tell(f"{said} {trial.why}\n{indent(trial.output, '  ')}".rstrip())
    for note in now.notes[len(before.notes) :]:
        tell(note)


VERBS = (verb_group(show, run, cancel, use, off),)
