"""What Codex says of its account, models and modes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from roost.agents.accounts import fingerprint
from roost.agents.channel import Refused
from roost.agents.codex import wire
from roost.agents.codex.about import COMMANDS
from roost.agents.codex.connection import Connection
from roost.agents.codex.usage import read_usage
from roost.agents.shapes import parse_each, text_at
from roost.host.json_lines import Message
from roost.model.agents import Account, Offer, Probe, Standing
from roost.model.chats import Billing, Choice
from roost.model.usage import NO_USAGE

DEFAULT_MODE = "default"
_METHODS = {
    "chatgpt": ("ChatGPT", Billing.SUBSCRIPTION),
    "apiKey": ("API key", Billing.KEY),
    "amazonBedrock": ("Amazon Bedrock", Billing.KEY),
    "gcp": ("Google Cloud", Billing.KEY),
}


@dataclass(frozen=True)
class Configuration:
    defaults: Choice  # a thread remembers its last choice, so going back means sending these
    mcp_servers: Mapping[str, Message]
    answering_hooks: tuple[str, ...] = ()


async def standing_of(connection: Connection) -> Standing:
    """A process keeps the sign-in that it began with, so it is asked once."""
    connection.standing = connection.standing or await _read_account(connection)
    return connection.standing


async def _read_account(connection: Connection) -> Standing:
    try:
        result = await connection.call("account/read")
    except Refused:
        # Only a ChatGPT sign-in is checked with the service, so only that can fail, as it does offline.
        return Standing(True, Billing.SUBSCRIPTION)
    if not (kind := text_at(result, "account", "type")):
        return Standing(result.get("requiresOpenaiAuth") is False, Billing.UNKNOWN)
    method, billing = _METHODS.get(kind, (kind, Billing.UNKNOWN))
    email, plan = text_at(result, "account", "email"), text_at(result, "account", "planType")
    # One address can be in several workspaces, each with an allowance of its own.
    workspace = text_at(result, "workspaceRouting", "chatgptAccountId")
    plan = "" if plan == "unknown" else plan.replace("_", " ").title()
    return Standing(True, billing, Account(method, email, plan, fingerprint(kind, email, workspace)))


async def read_configuration(connection: Connection, folder: str | None) -> Configuration:
    config = (await connection.call("config/read", cwd=folder)).get("config")
    model = text_at(config, "model") or next((m.id for m in await _models(connection) if m.is_default), None)
    defaults = Choice(
        model=model, effort=text_at(config, "model_reasoning_effort") or None, mode=DEFAULT_MODE
    )
    servers = config.get("mcp_servers") if isinstance(config, dict) else None
    return Configuration(defaults, servers if isinstance(servers, dict) else {})


async def answering_hooks(connection: Connection, folder: str) -> tuple[str, ...]:
    """The keys of the hooks that can answer a request before Roost sees it."""
    found = parse_each((await connection.call("hooks/list", cwds=[folder])).get("data"), dict)
    hooks = (hook for each in found for hook in parse_each(each.get("hooks"), dict))
    return tuple(text_at(hook, "key") for hook in hooks if hook.get("eventName") == "permissionRequest")


async def read_probe(connection: Connection) -> Probe:
    connection.standing = standing = await _read_account(connection)
    default = (await read_configuration(connection, None)).defaults.model
    models = [_offer(model, default) for model in await _models(connection)]
    if default and all(model.id != default for model in models):
        models.insert(0, Offer(default, default, "Set in Codex's configuration", is_default=True))
    modes: list[wire.Mode] = []
    with suppress(Refused):  # an experimental method
        modes = parse_each((await connection.call("collaborationMode/list")).get("data"), wire.Mode)
    offers = tuple(Offer(mode.mode, mode.name) for mode in modes if mode.mode != DEFAULT_MODE)
    has_windows = standing.account and standing.billing is Billing.SUBSCRIPTION
    return Probe(
        connection.version,
        standing.signed_in,
        standing.billing,
        tuple(models),
        offers,
        COMMANDS,
        account=standing.account,
        usage=await read_usage(connection) if has_windows else NO_USAGE,
    )


async def _models(connection: Connection) -> list[wire.Model]:
    return parse_each(await connection.call_for_all("model/list"), wire.Model)


def _offer(model: wire.Model, default: str | None) -> Offer:
    return Offer(
        model.id,
        model.display_name or model.id,
        model.description,
        efforts=tuple(effort.reasoning_effort for effort in model.supported_reasoning_efforts),
        takes_images=model.input_modalities is None or "image" in model.input_modalities,
        is_default=model.id == default,
    )
