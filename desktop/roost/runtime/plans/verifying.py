"""Running a task's `verify_cmd`."""

import asyncio
import re
from typing import Any

from roost.host import processes
from roost.host.shell import run_shell
from roost.host.tasks import to_the_end
from roost.model import limits
from roost.model.chats import new_id
from roost.model.decisions import Request, RequestKind
from roost.model.errors import Code, RoostError
from roost.model.plan_reports import Check
from roost.model.text import printable
from roost.model.worktrees import ProjectCommand
from roost.runtime.live_turn import LiveTurn
from roost.runtime.own_action import OwnAction
from roost.runtime.parts import Parts

_SHORTEST_SECRET = 4  # a shorter value would be found in ordinary output


async def require_approval(parts: Parts, command: ProjectCommand, folder: str, live: LiveTurn | None) -> None:
    """An agent may have written the command. In a running turn, the user is asked there."""
    if parts.projects.is_approved(command.folder, command):
        return
    if live:
        why = "This verify_cmd of the plan is new or has changed since you trusted the project."
        request = Request(
            RequestKind.COMMAND, command.text, folder=folder, reason=why, is_project_command=True
        )
        with OwnAction(live, "Ask about the task's verify_cmd") as action:
            answer = asyncio.ensure_future(action.ask(request))
            either: list[asyncio.Future[Any]] = [answer, live.halted, live.ended]
            try:
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            finally:
                answer.cancel()
        if answer.done() and answer.result():
            parts.projects.approve(command.folder, command)
            return
    said = "The task's verify_cmd is new or has changed, and the user has not approved it."
    raise RoostError(said, command.text, code=Code.PERMISSION_DENIED)


async def verify(parts: Parts, command: str, folder: str) -> Check:
    """Afterwards, nothing that it started is alive."""
    output, worktree = "", parts.chats.worktree_holding(folder)
    marker = parts.launcher.run_marker(new_id())

    def take(text: str) -> None:
        nonlocal output
        output = (output + text)[-2 * limits.DIAGNOSTIC_BYTES :]

    try:
        async with asyncio.timeout(limits.VERIFY_SECONDS):
            variables = marker | (worktree.variables if worktree else {})
            status = await run_shell(parts.launcher, command, folder, variables, take)
        said = "passed" if status == 0 else f"failed with exit status {status}"
    except TimeoutError:
        status, said = None, f"did not end within {limits.VERIFY_SECONDS:g} seconds"
    finally:
        await to_the_end(asyncio.to_thread(processes.end_marked, marker))
    output = await _without_secrets(parts, command, output)
    return Check("verify_cmd", status == 0, said, printable(output[-limits.DIAGNOSTIC_BYTES :]).strip())


async def _without_secrets(parts: Parts, command: str, output: str) -> str:
    """The shell does expand `${NAME}`, and the output goes into the window and to an agent."""
    environment = await parts.launcher.environment()
    hidden = dict.fromkeys(await parts.memories.records.keys(), "[left out]")
    hidden |= {environment.get(name, ""): f"${{{name}}}" for name in re.findall(r"\$\{(\w+)", command)}
    for value in sorted(hidden, key=len, reverse=True):
        if len(value) >= _SHORTEST_SECRET:
            output = output.replace(value, hidden[value])
    return output
