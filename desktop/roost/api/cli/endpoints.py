"""The part of `roost agents` that is about model endpoints: their options, keys, models and test."""

import sys
from dataclasses import replace
from typing import Any

import click

from roost.api.cli.verbs import Call, Outcome, verb
from roost.host.endpoint_presets import preset_at
from roost.model.endpoints import origin_of
from roost.model.errors import RoostError
from roost.model.operations.accounts import CheckKeyring, ListEndpointModels, SaveEndpoint, TryModel
from roost.model.operations.system import ReadSettings
from roost.model.settings import NO_AGENT_SETTINGS, AgentSettings, Api, refusing

_AGENT = click.Argument(["agent"], metavar="ID")
_KEY_WAYS = "--key-env NAME, --keyring or --no-key"

OPTIONS = (
    click.Option(["--url"], metavar="URL", help="In place of --acp: a model API, for the built-in agent."),
    click.Option(["--model"], metavar="MODEL", help="With --url: its default model."),
    click.Option(
        ["--api"],
        type=click.Choice([each.value for each in Api], case_sensitive=False),
        help="The API that it speaks. Default: that of a preset's address, or else openai.",
    ),
    click.Option(["--key-env"], metavar="NAME", help="The environment variable that holds its key."),
    click.Option(["--keyring"], is_flag=True, default=None, help="Ask for its key, as `agents key` does."),
    click.Option(["--no-key"], is_flag=True, default=None, help="It no longer needs a key."),
)


async def save(call: Call, agent: str, present: AgentSettings, changes: dict[str, Any]) -> None:
    """`changes` has the options that were given, by the names of their settings."""
    ways = changes.keys() & {"key_env", "keyring", "no_key"}
    if len(ways) > 1:
        raise click.UsageError(f"Give only one of {_KEY_WAYS}.")
    if not all(changes.get(name, getattr(present, name)) for name in ("url", "model")):
        raise click.UsageError("A model endpoint needs both --url and --model.")
    if "api" in changes:
        changes["api"] = Api(changes["api"])
    elif preset := preset_at(changes.get("url", "")):
        changes["api"] = preset.api
    changes.pop("no_key", None)
    with refusing():
        own = replace(replace(present, key_env="", keyring=False) if ways else present, **changes)
    if not ways and (own.key_env or own.keyring) and origin_of(own.url) != origin_of(present.url):
        raise RoostError(
            f"Its key is for {origin_of(present.url)}. Say which goes to {origin_of(own.url)}: {_KEY_WAYS}."
        )
    typed = await _typed_key(call, own) if "keyring" in ways else ""
    await (await call.runtime()).run(SaveEndpoint(agent, own, typed))


@verb("key", [_AGENT])
async def key(call: Call, agent: str) -> Outcome:
    """Put an endpoint's key in the keyring. It is asked for without echo, or read from standard input."""
    settings, agent = await (await call.runtime()).run(ReadSettings()), agent.lower()
    if not (present := settings.agents.get(agent, NO_AGENT_SETTINGS)).url:
        raise RoostError(f"{agent} is not a model endpoint. Add one with: roost agents add ID --url URL")
    await save(call, agent, present, {"keyring": True})
    return Outcome({"id": agent}, "The key is in the keyring.")


@verb("models", [_AGENT])
async def models(call: Call, agent: str) -> Outcome:
    """List the models that an endpoint has. No model is called."""
    names = [each.id for each in await (await call.runtime()).run(ListEndpointModels(agent.lower()))]
    return Outcome(names, "\n".join(names) or "It lists no models.")


@verb("test", [_AGENT, click.Option(["--model"], metavar="MODEL", help="In place of its default.")])
async def trial(call: Call, agent: str, model: str | None) -> Outcome:
    """Have an endpoint's model call an inert tool and then answer. It touches no file; a key is billed."""
    said = await (await call.runtime()).run(TryModel(agent.lower(), model or ""))
    return Outcome({"id": agent.lower(), "text": said}, said)


async def _typed_key(call: Call, own: AgentSettings) -> str:
    """Never an argument, which the shell's history and other users' `ps` would show."""
    if lack := await (await call.runtime()).run(CheckKeyring()):
        raise RoostError(f"{lack.message} Use: --key-env NAME", lack.diagnostic)
    if sys.stdin.isatty():
        typed: str = click.prompt(f"Key for {origin_of(own.url)}", hide_input=True, err=True)
    else:
        typed = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    if not typed.strip():
        raise RoostError("No key was given on standard input.")
    return typed


VERBS = (key, models, trial)
