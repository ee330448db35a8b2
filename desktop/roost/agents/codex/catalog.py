"""What Codex says of its account, models and modes."""

from contextlib import suppress
from dataclasses import dataclass

from roost.agents.channel import Refused
from roost.agents.codex import wire
from roost.agents.codex.about import COMMANDS
from roost.agents.codex.connection import Connection
from roost.agents.shapes import parse_each, text_at
from roost.model.agents import Offer, Probe
from roost.model.chats import Billing, Choice

DEFAULT_MODE = "default"


@dataclass(frozen=True)
class Account:
    signed_in: bool
    billing: Billing


@dataclass(frozen=True)
class Configuration:
    defaults: Choice  # a thread remembers its last choice, so going back means sending these
    mcp_servers: tuple[str, ...]


async def read_account(connection: Connection) -> Account:
    try:
        result = await connection.call("account/read")
    except Refused:
        # Only a ChatGPT sign-in is checked with the service, so only that can fail, as it does offline.
        return Account(True, Billing.SUBSCRIPTION)
    kind = text_at(result, "account", "type")
    billing = {"chatgpt": Billing.SUBSCRIPTION, "apiKey": Billing.KEY}.get(kind, Billing.UNKNOWN)
    return Account(bool(kind) or result.get("requiresOpenaiAuth") is False, billing)


async def read_configuration(connection: Connection, folder: str | None) -> Configuration:
    config = (await connection.call("config/read", cwd=folder)).get("config")
    model = text_at(config, "model") or next((m.id for m in await _models(connection) if m.is_default), None)
    defaults = Choice(
        model=model, effort=text_at(config, "model_reasoning_effort") or None, mode=DEFAULT_MODE
    )
    servers = config.get("mcp_servers") if isinstance(config, dict) else None
    return Configuration(defaults, tuple(servers) if isinstance(servers, dict) else ())


async def read_probe(connection: Connection) -> Probe:
    account = await read_account(connection)
    default = (await read_configuration(connection, None)).defaults.model
    models = [_offer(model, default) for model in await _models(connection)]
    if default and all(model.id != default for model in models):
        models.insert(0, Offer(default, default, "Set in Codex's configuration", is_default=True))
    modes: list[wire.Mode] = []
    with suppress(Refused):  # an experimental method
        modes = parse_each((await connection.call("collaborationMode/list")).get("data"), wire.Mode)
    offers = tuple(Offer(mode.mode, mode.name) for mode in modes if mode.mode != DEFAULT_MODE)
    return Probe(connection.version, account.signed_in, account.billing, tuple(models), offers, COMMANDS)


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
