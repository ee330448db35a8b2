"""Running commands, or an agent's own program, in a terminal for the user."""

import asyncio
from collections.abc import Sequence
from itertools import starmap

from roost.host import desktop
from roost.host.program import Program
from roost.model.agents import Capability
from roost.model.chats import Billing
from roost.model.editor_calls import RunScript
from roost.model.errors import RoostError
from roost.runtime.parts import Parts


async def own_program(
    parts: Parts, agent_id: str, session: str | None, command: str | None
) -> list[list[str]]:
    """The commands that open an agent's own interface in a terminal."""
    await parts.preferences.reload()
    agent, program = parts.roster[agent_id], parts.roster.program(agent_id)
    if Capability.TERMINAL not in agent.info.capabilities:
        raise RoostError(f"{agent.info.name} has no terminal program that Roost knows of.")
    is_subscribed = parts.roster.status(agent_id).billing is Billing.SUBSCRIPTION
    without = agent.info.key_variables if is_subscribed else ()
    return agent_command(
        program, [await program.locate(), *agent.terminal_arguments(session, command)], without
    )


async def run_near(parts: Parts, commands: list[list[str]], *folders: str) -> None:
    """In the integrated terminal of an editor on one of these folders, or else in the system's."""
    if parts.editors.line_to(*folders):
        environment = await parts.launcher.environment()
        script = await asyncio.to_thread(desktop.write_script, commands, parts.folders.data, environment)
        if await parts.editors.try_call(RunScript(str(script)), *folders):
            return
        await asyncio.to_thread(script.unlink, missing_ok=True)
    await run_in_terminal(parts, commands)


async def run_in_terminal(parts: Parts, commands: list[list[str]]) -> None:
    settings, environment = await parts.preferences.reload(), await parts.launcher.environment()
    await asyncio.to_thread(
        desktop.open_in_terminal, settings.terminal, commands, parts.folders.data, environment
    )


def agent_command(program: Program, command: list[str], without: Sequence[str]) -> list[list[str]]:
    """With the agent's own variables, which may say where its sign-in is kept."""
    unset = [["unset", *without]] if without else []
    return [*unset, *starmap(desktop.export, program.settings.environment.items()), command]
