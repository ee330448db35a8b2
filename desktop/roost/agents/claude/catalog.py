"""What Claude Code says of its account, models and commands."""

from collections.abc import Mapping
from contextlib import suppress

from roost.agents.accounts import fingerprint
from roost.agents.channel import Refused
from roost.agents.claude import wire
from roost.agents.claude.about import MODES, TERMINAL_COMMANDS
from roost.agents.claude.connection import Connection
from roost.agents.claude.usage import read_usage
from roost.agents.shapes import parse_each, text_at
from roost.host.json_lines import Message
from roost.model.agents import Account, Offer, Probe, Standing
from roost.model.chats import Billing
from roost.model.usage import NO_USAGE

_SUBSCRIPTION_METHODS = {"claude.ai": "Claude account", "CLAUDE_CODE_OAUTH_TOKEN": "Subscription token"}
_PROVIDERS = {"bedrock": "Amazon Bedrock", "vertex": "Google Cloud", "foundry": "Microsoft Foundry"}


async def configured_model(connection: Connection, environment: Mapping[str, str]) -> str:
    """The model that the user's settings name. Asking for `default` would pass over them."""
    if model := environment.get("ANTHROPIC_MODEL"):
        return model
    with suppress(Refused):
        if model := text_at(await connection.call("get_settings"), "effective", "model"):
            return model
    return "default"


async def read_probe(connection: Connection, greeting: Message, environment: Mapping[str, str]) -> Probe:
    default_model = await configured_model(connection, environment)
    models = tuple(
        Offer(
            model.value,
            model.display_name or model.value,
            model.description,
            efforts=tuple(model.supported_effort_levels),
            is_default=model.value == default_model,
            resolves_to=model.resolved_model if model.resolved_model != model.value else "",
        )
        for model in parse_each(greeting.get("models"), wire.Model)
    )
    listed = parse_each(greeting.get("commands"), wire.Command)
    commands = {c.name: Offer(c.name, c.name, c.description) for c in listed if not c.name.startswith("_")}
    commands |= {offer.id: offer for offer in TERMINAL_COMMANDS if offer.id not in commands}
    standing = standing_of(greeting, environment)
    return Probe(
        text_at(greeting, "claude_code_version"),
        standing.signed_in,
        standing.billing,
        models,
        MODES,
        tuple(commands.values()),
        account=standing.account,
        usage=await read_usage(connection) if standing.billing is Billing.SUBSCRIPTION else NO_USAGE,
    )


def standing_of(greeting: Message, environment: Mapping[str, str]) -> Standing:
    told = greeting.get("account")
    provider, key, token = (text_at(told, name) for name in ("apiProvider", "apiKeySource", "tokenSource"))
    plan = text_at(told, "subscriptionType").removeprefix("Claude ")
    if provider not in ("", "firstParty"):  # a cloud provider, which bills by use
        billing, method, source = Billing.KEY, _PROVIDERS.get(provider, provider), provider
    elif key not in ("", "none"):
        billing, method, source = Billing.KEY, "API key", key
    elif token in _SUBSCRIPTION_METHODS or plan:
        source = token or "claude.ai"
        billing, method = Billing.SUBSCRIPTION, _SUBSCRIPTION_METHODS.get(source, "Claude account")
    elif token not in ("", "none"):
        billing, method, source = Billing.UNKNOWN, "Bearer token", token
    else:
        return Standing(False, Billing.UNKNOWN)
    email = text_at(told, "email")
    # A bare token or key comes with no address. Its source is the name of the variable that holds it.
    identity = fingerprint(source, email, text_at(told, "organization"), environment.get(source, ""))
    return Standing(
        True, billing, Account(method, email, plan if billing is Billing.SUBSCRIPTION else "", identity)
    )
