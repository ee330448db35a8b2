"""`roost plan`. Run by an agent of Roost's, it acts for that chat and never for the user."""

import asyncio
import sys
from typing import Any

import click

from roost.api.cli.placing import offer_command, trusted_project
from roost.api.cli.verbs import Call, Outcome, tell, verb, verb_group
from roost.model.chats import Choice
from roost.model.errors import Problem, RoostError
from roost.model.events import BoardChanged
from roost.model.operations import Operation, planning
from roost.model.plan_reports import Qualification, Report
from roost.model.plans import USER, Mode

TASK = click.Argument(["task"], metavar="ID")
OWN_TASK = click.Argument(["task"], metavar="[ID]", required=False)
AGENT = click.Option(["--agent"], metavar="ID", help="Default: automatic.")
MODEL = click.Option(["--model"], help="One of that agent's.")
FORCE = click.Option(["--force"], is_flag=True, help="Overrule the plan. You must type the id at a terminal.")


async def asked(call: Call, declared: Any, *arguments: object, **options: object) -> Any:
    runtime = await call.runtime()
    if not call.agents_chat:
        await trusted_project(call, runtime)
    if issubclass(declared, planning.ByHolder):
        options.setdefault("agent", USER)
    operation: Operation[Any] = declared(
        *arguments, **options, workspace_root=call.folder, caller=call.agents_chat
    )
    return await runtime.run(operation)


def told(report: Report) -> Outcome:
    if isinstance(report, Qualification) and not report.passed:
        verdict, _, rest = report.text.partition("\n")
        return Outcome({**vars(report), "error": verdict}, failure=Problem(verdict, rest))
    return Outcome(report, report.text)


def plain_verb(name: str, declared: Any, *parameters: click.Parameter) -> click.Command:
    async def carry_out(call: Call, **arguments: object) -> Outcome:
        return told(await asked(call, declared, *arguments.values()))

    return verb(name, parameters, declared.__doc__)(carry_out)


@verb("plan", help=planning.PlanStatus.__doc__)
async def status(call: Call) -> Outcome:
    said = await asked(call, planning.PlanStatus)
    board = await (await call.runtime()).run(planning.ReadBoard(call.folder))
    tasks = [
        {name: getattr(task, name) for name in ("id", "title", "status", "wave", "requires")}
        | {"holder": claim.holder if (claim := board.claims.get(task.id)) else None}
        for task in (board.plan.work if board.plan else ())
    ]
    return Outcome(tasks, said.text)


@verb("lint", help=planning.LintPlan.__doc__)
async def lint(call: Call) -> Outcome:
    linted = await asked(call, planning.LintPlan)
    if any(each.is_error for each in linted.findings):
        return Outcome(linted.findings, failure=Problem("The plan has errors.", linted.text))
    return Outcome(linted.findings, linted.text)


@verb("next", help=planning.FindNext.__doc__)
async def next_task(call: Call) -> Outcome:
    found = await asked(call, planning.FindNext)
    return Outcome(found.task and {"id": found.task.id, "title": found.task.title}, found.text)


@verb("start", [TASK, FORCE], planning.StartTask.__doc__)
async def start(call: Call, task: str, force: bool) -> Outcome:
    return told(await (_forced(call, task, done=False) if force else asked(call, planning.StartTask, task)))


@verb("done", [OWN_TASK, FORCE], planning.MarkDone.__doc__)
async def done(call: Call, task: str | None, force: bool) -> Outcome:
    if force:
        return told(await _forced(call, task, done=True))
    await offer_verify(call, task)
    return told(await asked(call, planning.MarkDone, task))


@verb("check", [OWN_TASK], planning.CheckTask.__doc__)
async def check(call: Call, task: str | None) -> Outcome:
    await offer_verify(call, task)
    return told(await asked(call, planning.CheckTask, task))


@verb("guard", [click.Option(["--strict"], is_flag=True, help="Exit with 1 if there is any.")])
async def guard(call: Call, strict: bool) -> Outcome:
    """List the changed paths that lie outside the `touches` of the tasks in progress here."""
    found = await asked(call, planning.Guard)
    return Outcome(found, failure=Problem(found.text)) if strict and found.paths else told(found)


@verb(
    "handoff",
    [
        OWN_TASK,
        click.Option(["--done"], default="", help="What is finished."),
        click.Option(["--next"], default="", help="What is left."),
        click.Option(["--blocked"], default="", help="What is in the way."),
    ],
    planning.HandOff.__doc__,
)
async def handoff(call: Call, task: str | None, **notes: str) -> Outcome:
    return told(await asked(call, planning.HandOff, task, **notes))


@verb(
    "new",
    [
        click.Argument(["feature"]),
        click.Option(["--intro"], default="", help="Its goal, in a sentence."),
        click.Option(
            ["--mode"], type=click.Choice([*map(str, Mode)]), default="standard", help="For a new workflow."
        ),
    ],
    planning.CreatePlan.__doc__,
)
async def new(call: Call, feature: str, intro: str, mode: str) -> Outcome:
    return told(await asked(call, planning.CreatePlan, feature, intro, Mode(mode)))


@verb(
    "add",
    [
        click.Argument(["title"]),
        click.Option(["--id"], help="Default: the next number."),
        click.Option(["--wave"], type=int, help="Default: after what it requires."),
        click.Option(
            ["--requires"], metavar="ID", multiple=True, help="Like those below, it may be repeated."
        ),
        click.Option(["--symbol", "symbols"], multiple=True, help="A name that must be defined afterwards."),
        click.Option(
            ["--touches"], metavar="PATH", multiple=True, help="A path, folder or glob that it changes."
        ),
        click.Option(["--do"], metavar="STEP", multiple=True, help="One of its steps."),
        click.Option(["--criterion", "criteria"], multiple=True, help="A new acceptance criterion."),
        click.Option(["--verify", "verify_cmd"], metavar="COMMAND", default="", help="What must pass."),
    ],
    planning.AddTask.__doc__,
)
async def add(call: Call, **fields: object) -> Outcome:
    return told(await asked(call, planning.AddTask, **fields))


@verb(
    "agent",
    [TASK, AGENT, MODEL, click.Option(["--worktree"], is_flag=True, help="Work in a worktree.")],
    planning.StartAgent.__doc__,
)
async def start_agent(call: Call, task: str, agent: str | None, model: str | None, worktree: bool) -> Outcome:
    call.require_the_user("start an agent on a task")
    project = await trusted_project(call, runtime := await call.runtime())
    turn = await runtime.run(planning.StartAgent(project, task, Choice(agent, model), worktree))
    return Outcome({"chat": turn.chat, "status": turn.status}, turn.chat)


@verb("run", [AGENT, MODEL], planning.RunPlan.__doc__)
async def run(call: Call, agent: str | None, model: str | None) -> Outcome:
    call.require_the_user("run the plan")
    project = await trusted_project(call, runtime := await call.runtime())
    for command in (await runtime.run(planning.ReadBoard(project))).unapproved:
        await offer_command(call, runtime, project, command)
    changed, said = asyncio.Event(), ""
    runtime.subscribe(lambda event: changed.set() if isinstance(event, BoardChanged) else None)
    runtime.connection.add_done_callback(lambda _: changed.set())
    await runtime.run(planning.RunPlan(project, Choice(agent, model)))
    while (board := await runtime.run(planning.ReadBoard(project))).run and board.run.is_at_work:
        if said != (said := board.run.text):
            tell(said)
        await changed.wait()
        changed.clear()
    assert board.run
    if board.run.is_running:
        await runtime.run(planning.StopPlan(project))
    value = {"text": board.run.text, "troubles": board.run.troubles}
    if board.run.is_running or (board.plan and any(each.status != "done" for each in board.plan.work)):
        causes = "\n".join(f"{task}: {why}" for task, why in board.run.troubles.items())
        return Outcome(value, failure=Problem(board.run.text, causes))
    return Outcome(value, board.run.text)


@verb("stop", help=planning.StopPlan.__doc__)
async def stop(call: Call) -> Outcome:
    call.require_the_user("stop the plan")
    await (await call.runtime()).run(planning.StopPlan(call.folder))
    return Outcome({"stopped": True}, "Stopped.")


async def offer_verify(call: Call, task: str | None) -> None:
    """An agent's chat asks the user by itself."""
    if call.agents_chat:
        return
    project = await trusted_project(call, runtime := await call.runtime())
    if not (board := await runtime.run(planning.ReadBoard(project))).unapproved or not board.plan:
        return
    wanted = board.plan.task(task) if task else (await asked(call, planning.TraceTask)).task
    for command in board.unapproved:
        if wanted and command.text == wanted.verify_cmd:
            await offer_command(call, runtime, project, command)


async def _forced(call: Call, task: str | None, *, done: bool) -> Report:
    """`--yes` does not do, since an agent that Roost does not run could pass it."""
    call.require_the_user("force a task")
    if not task or not sys.stdin.isatty():
        raise RoostError("To force a task, name it and confirm at a terminal, or use the Board.")
    deed = "marks it done without its checks" if done else "starts it against the plan's rules"
    if (
        click.prompt(f"This {deed}. Type the task's id to confirm", default="", show_default=False, err=True)
        != task
    ):
        raise RoostError("Nothing was forced.")
    return await (await call.runtime()).run(planning.ForceTask(call.folder, task, done))


def group(*others: click.Command) -> click.Group:
    return verb_group(
        status,
        *(lint, next_task, start, done, check, guard, handoff, new, add, start_agent, run, stop, *others),
        click.Command("status", callback=status.callback, params=status.params, help=status.help),
        plain_verb("task", planning.TraceTask, OWN_TASK),
        plain_verb("brief", planning.Brief, OWN_TASK),
        plain_verb("implemented", planning.MarkImplemented, OWN_TASK),
        plain_verb("release", planning.ReleaseTask, OWN_TASK),
    )
