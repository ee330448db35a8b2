"""`roost plan work`: a task in this terminal, with an agent's own program."""

import asyncio
import os
import signal
import sys
from contextlib import suppress

import click

from roost.api.cli import plan
from roost.api.cli.verbs import Call, Outcome, tell, verb
from roost.model import limits
from roost.model.errors import Problem, RoostError
from roost.model.operations import planning
from roost.model.plans import TaskStatus


@verb(
    "work", [plan.TASK, click.Option(["--agent"], metavar="ID", required=True, help="`codex` or `claude`.")]
)
async def work(call: Call, task: str, agent: str) -> Outcome:
    """Claim a task, and run an agent's own program on its brief in this terminal."""
    call.require_the_user("start an agent on a task")
    holder = f"{agent} in a terminal ({os.getpid()})"
    task = (await plan.asked(call, planning.StartTask, task, agent=holder)).id
    try:
        script = await (await call.runtime()).run(planning.ScriptForTask(call.folder, task, agent))
    except RoostError:
        await plan.asked(call, planning.ReleaseTask, task, agent=holder)
        raise
    # The program takes Ctrl+C for itself.
    asyncio.get_running_loop().add_signal_handler(signal.SIGINT, lambda: None)
    ending = asyncio.create_task((await asyncio.create_subprocess_exec(script)).wait())
    while not (await asyncio.wait([ending], timeout=limits.CLAIM_SECONDS / 6))[0]:
        with suppress(RoostError):  # nothing may be printed over the program
            if await _holds(call, task, holder):
                await plan.asked(call, planning.StartTask, task, agent=holder)
    asyncio.get_running_loop().remove_signal_handler(signal.SIGINT)
    return await _settle(call, task, holder)


async def _holds(call: Call, task: str, holder: str) -> bool:
    claim = (await (await call.runtime()).run(planning.ReadBoard(call.folder))).claims.get(task)
    return bool(claim and claim.holder == holder)


async def _settle(call: Call, task: str, holder: str) -> Outcome:
    board = await (await call.runtime()).run(planning.ReadBoard(call.folder))
    if not (found := board.plan and board.plan.task(task)):
        raise RoostError(f"The plan no longer has task {task}.")
    value, said = {"id": task, "status": found.status}, f"Task {found.name} is {found.status.words}."
    if found.status is not TaskStatus.IN_PROGRESS or not await _holds(call, task, holder):
        return Outcome(value, said)
    if not sys.stdin.isatty():
        return Outcome(value, failure=Problem(f"{said} Use `roost plan handoff` or `roost plan release`."))
    tell(f"Task {found.name} has not qualified.")
    deed = click.prompt(
        "Its claim", type=click.Choice(["handoff", "release", "keep"]), default="keep", err=True
    )
    if deed == "handoff":
        notes = click.prompt("What is left", err=True)
        return plan.told(await plan.asked(call, planning.HandOff, task, next=notes))
    return (
        plan.told(await plan.asked(call, planning.ReleaseTask, task))
        if deed == "release"
        else Outcome(value, said)
    )


VERBS = (plan.group(work),)
