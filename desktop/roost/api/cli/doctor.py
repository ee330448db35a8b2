"""`roost doctor`: what Roost found on this computer, and what is wrong."""

import asyncio
import platform
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import roost
from roost.api.cli.verbs import Call, Outcome, table, verb
from roost.host import processes
from roost.host.settings_file import read_settings
from roost.model.agents import AgentStatus, restart_advice
from roost.model.errors import Problem, RoostError
from roost.model.operations.accounts import CheckKeyring
from roost.model.operations.reading import ListChats
from roost.model.operations.system import CheckAgents, Greet, ListAgents, ReadSettings
from roost.model.operations.writing import ReadDraft
from roost.model.settings import AgentSettings, key_source


@verb("doctor")
async def doctor(call: Call) -> Outcome:
    """Show versions, folders and the state of each agent. No model is called."""
    folders = call.starter.folders
    facts = {
        "roost": roost.__version__,
        "python": platform.python_version(),
        "qt": version("pyside6-essentials"),
        "git": await asyncio.to_thread(_git_version, call.starter.environment),
        "system": platform.platform(),
        "data": str(folders.data),
        "settings": str(folders.settings),
        "log": str(folders.log),
        "socket": str(folders.socket),
    }
    problems: list[Problem] = []
    agents: list[AgentStatus] = []
    endpoints: dict[str, AgentSettings] = {}
    try:
        read_settings(folders.settings)
    except RoostError as error:
        problems.append(error.problem)
    try:
        runtime = await call.runtime()
        greeting = await runtime.run(Greet())
        facts["runtime"] = f"{greeting.version}, process {greeting.pid}"
        facts["chats"] = str(len(await runtime.run(ListChats())))
        await runtime.run(ReadDraft(""))  # the chats come from memory; this is refused by a damaged database
        with suppress(RoostError):  # reported above
            own = (await runtime.run(ReadSettings())).agents
            endpoints = {agent: each for agent, each in own.items() if each.url}
        if endpoints:
            lack = await runtime.run(CheckKeyring())
            facts["keyring"] = f"none. {lack.diagnostic or lack.message}" if lack else "found"
        await runtime.run(CheckAgents())
        # An endpoint has no program to look for: only asking it for its models tells anything.
        await asyncio.gather(*(runtime.run(CheckAgents(each, fully=True)) for each in endpoints))
        agents = await runtime.run(ListAgents())
    except RoostError as error:
        problems.append(error.problem)
    described = (_described(each, endpoints.get(each.info.id)) for each in agents)
    text = "\n\n".join([table(facts.items(), ""), *described])
    value = {**facts, "agents": list(map(_summary, agents)), "problems": problems}
    failure = Problem(
        "\n".join(each.message for each in problems), "\n".join(each.diagnostic for each in problems)
    )
    return Outcome(value, text, failure if problems else None)


def _git_version(environment: Mapping[str, str]) -> str:
    try:
        said = processes.output_of(["git", "version"], environment, seconds=10)
    except RoostError:
        return "none that starts. Worktrees and undo need it."
    return said.strip().removeprefix("git version ")


def _summary(agent: AgentStatus) -> dict[str, Any]:
    return {
        "id": agent.info.id,
        "state": agent.readiness,
        "path": agent.path,
        "version": agent.probe and agent.probe.version,
        "billing": agent.probe and agent.probe.billing,
        "problem": agent.problem,
    }


def _described(agent: AgentStatus, endpoint: AgentSettings | None) -> str:
    lines = [f"{agent.info.name}: {agent.readiness}", *([agent.path] if agent.path else [])]
    if endpoint:
        lines.append(
            f"{endpoint.api} API, model {endpoint.model or 'not chosen'}, with {key_source(endpoint)}"
        )
    elif agent.probe:
        lines.append(f"version {agent.probe.version}, billing: {agent.probe.billing}")
    if agent.problem:
        lines += [agent.problem.message, *agent.problem.diagnostic.splitlines()]
    if agent.hung:
        lines.append(f"It has stopped responding. {restart_advice(agent.info)}")
    if not agent.path and agent.info.install_command:
        lines.append(f"Install it with: {agent.info.install_command}")
    return "\n  ".join(lines)


VERBS = (doctor,)
