"""`roost agents`: list, add, change and remove."""

import time
from typing import Any

import click

from roost.api.cli import endpoints
from roost.api.cli.verbs import Call, Outcome, full_path, table, verb, verb_group
from roost.model.agents import AgentStatus, Readiness
from roost.model.chats import Billing
from roost.model.errors import RoostError
from roost.model.operations.accounts import RemoveAgent
from roost.model.operations.system import ChangeSetting, CheckAgents, ReadSettings
from roost.model.settings import NO_AGENT_SETTINGS, AgentSettings, as_written, assignments, key_source
from roost.model.text import moment


@verb("agents")
async def listing(call: Call) -> Outcome:
    """List the agents, with their account and usage brought up to date. No model is called."""
    runtime = await call.runtime()
    own = (await runtime.run(ReadSettings())).agents
    agents = await runtime.run(CheckAgents(fully=True))
    rows = (_row(each, own.get(each.info.id, NO_AGENT_SETTINGS)) for each in agents)
    return Outcome(list(map(_summary, agents)), table(rows, ""))


@verb(
    "add",
    [
        click.Argument(["agent"], metavar="ID"),
        click.Option(["--acp"], metavar="COMMAND", help="The command of an agent that speaks ACP."),
        click.Option(["--like"], metavar="ID", help="In place of --acp: a second set-up of a known agent."),
        *endpoints.OPTIONS,
        click.Option(["--name"], help="What it is called in the window."),
        click.Option(["--arguments"], metavar="WORDS", help="Extra arguments, quoted as in a shell."),
        click.Option(["--env"], metavar="NAME=VALUE", multiple=True, help="An extra environment variable."),
        click.Option(
            ["--context-size"], type=click.IntRange(0), metavar="TOKENS", help="Its context's size."
        ),
        click.Option(["--prefix"], metavar="COMMAND", help="Start it through this, as in a container."),
        click.Option(
            ["--map", "folders"], metavar="HERE=THERE", multiple=True, help="A folder, and its path there."
        ),
        click.Option(["--never-asks"], is_flag=True, default=None, help="It acts without asking permission."),
    ],
)
async def add(
    call: Call, agent: str, env: tuple[str, ...], folders: tuple[str, ...], **given: Any
) -> Outcome:
    """Add an agent, or change the given settings of one that is there."""
    runtime, agent = await call.runtime(), agent.lower()
    if "." in agent:
        raise RoostError(f"{agent!r} is not an id: use letters, digits, - and _.")
    present = (await runtime.run(ReadSettings())).agents.get(agent, NO_AGENT_SETTINGS)
    given["environment"] = present.environment | assignments(env)
    given["folders"] = present.folders | {
        full_path(here): there for here, there in assignments(folders).items()
    }
    given["removed"] = False
    changes = {name: value for name, value in given.items() if value is not None}
    if present.url or changes.keys() & {each.name for each in endpoints.OPTIONS}:
        await endpoints.save(call, agent, present, changes)
    else:
        written = {name: value for name, value in (as_written(present) | changes).items() if value}
        await runtime.run(ChangeSetting(f"agents.{agent}", written))
    own = (await runtime.run(ReadSettings())).agents.get(agent, NO_AGENT_SETTINGS)
    status = next(
        each for each in await runtime.run(CheckAgents(agent, with_absent=True)) if each.info.id == agent
    )
    return Outcome(_summary(status), table([_row(status, own)], ""))


@verb("remove", [click.Argument(["agent"], metavar="ID")])
async def remove(call: Call, agent: str) -> Outcome:
    """Stop using an agent, keeping its chats. A program stays signed in; an endpoint's key is deleted."""
    runtime, agent = await call.runtime(), agent.lower()
    try:
        await runtime.run(ReadSettings())
    except RoostError:  # this very agent may be what is wrong with the settings
        await runtime.run(ChangeSetting(f"agents.{agent}", None))
    else:
        await runtime.run(RemoveAgent(agent))
    return Outcome({"id": agent}, "Removed.")


def _summary(agent: AgentStatus) -> dict[str, Any]:
    account = agent.probe.account if agent.probe else None
    return {
        "id": agent.info.id,
        "name": agent.info.name,
        "ready": agent.readiness is Readiness.READY,
        "state": agent.readiness,
        "models": [model.id for model in agent.probe.models if model.is_available] if agent.probe else [],
        "usage": agent.usage.current(time.time()),
        "billing": agent.billing,
        "account": account and {"email": account.email, "plan": account.plan, "method": account.method},
        "asks_permission": agent.asks_permission,
    }


def _row(agent: AgentStatus, own: AgentSettings) -> list[str]:
    notes = ["Never asks permission."] * (not agent.asks_permission)
    notes += [f"{own.model or 'No default model'} at {own.url}, with {key_source(own)}."] if own.url else []
    notes += [agent.problem.message] if agent.problem else _allowance(agent)
    return [agent.info.id, agent.info.name, agent.readiness, " ".join(notes)]


def _allowance(agent: AgentStatus) -> list[str]:
    now = time.time()
    windows = [
        f"{window.label}: {window.left_percent:.0f}% left"
        + (f" until {moment(window.resets_at, now)}." if window.resets_at else ".")
        for window in agent.usage.current(now)
    ]
    if agent.billing is Billing.SUBSCRIPTION:
        return ["Subscription.", *(windows or [f"Usage unknown: {agent.info.usage_page}"])]
    return ["Bills a key."] * (agent.billing is Billing.KEY) + windows


VERBS = (verb_group(listing, add, remove, *endpoints.VERBS),)
