"""What Claude Code says of its account, models and commands."""

from collections.abc import Mapping
from contextlib import suppress

from roost.agents.channel import Refused
from roost.agents.claude import wire
from roost.agents.claude.about import MODES, TERMINAL_COMMANDS
from roost.agents.claude.connection import Connection
from roost.agents.shapes import parse_each, text_at
from roost.host.json_lines import Message
from roost.model.agents import Offer, Probe
from roost.model.chats import Billing

_SUBSCRIPTION_SOURCES = ("claude.ai", "CLAUDE_CODE_OAUTH_TOKEN")


async def configured_model(connection: Connection, environment: Mapping[str, str]) -> str:
    """The model that the user's settings name. Asking for `default` would pass over them."""
    if model := environment.get("ANTHROPIC_MODEL"):
        return model
    with suppress(Refused):
        if model := text_at(await connection.call("get_settings"), "effective", "model"):
            return model
    return "default"


def read_probe(greeting: Message, default_model: str) -> Probe:
    models = tuple(
        Offer(
            model.value,
            model.display_name or model.value,
            model.description,
            efforts=tuple(model.supported_effort_levels),
            is_default=model.value == default_model,
        )
        for model in parse_each(greeting.get("models"), wire.Model)
    )
    listed = parse_each(greeting.get("commands"), wire.Command)
    commands = {c.name: Offer(c.name, c.name, c.description) for c in listed if not c.name.startswith("_")}
    commands |= {offer.id: offer for offer in TERMINAL_COMMANDS if offer.id not in commands}
    billing = _billing(greeting.get("account"))
    version = text_at(greeting, "claude_code_version")
    return Probe(
        version, billing is not None, billing or Billing.UNKNOWN, models, MODES, tuple(commands.values())
    )


def _billing(account: object) -> Billing | None:
    """None when signed out."""
    token = text_at(account, "tokenSource")
    if text_at(account, "apiProvider") not in ("", "firstParty"):
        return Billing.KEY  # a cloud provider, which bills by use
    if text_at(account, "apiKeySource") not in ("", "none"):
        return Billing.KEY
    if token in _SUBSCRIPTION_SOURCES or text_at(account, "subscriptionType"):
        return Billing.SUBSCRIPTION
    return None if token in ("", "none") else Billing.UNKNOWN
