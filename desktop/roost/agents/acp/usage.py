"""Token counts and cost."""

from roost.agents.acp import wire
from roost.agents.shapes import parse, text_at, value_at
from roost.model.chats import Tokens


def tokens_of(reported: object) -> Tokens | None:
    if not (usage := parse(reported, wire.Usage)):
        return None
    read = usage.cached_read_tokens or 0
    cached = read + (usage.cached_write_tokens or 0)
    # Agents differ on whether the input includes the cached tokens. The total tells.
    is_apart = usage.total_tokens >= usage.input_tokens + usage.output_tokens + cached
    return Tokens(usage.input_tokens + (cached if is_apart else 0), read, usage.output_tokens)


def dollars_of(update: object) -> object:
    """The session's total, unless it is in another currency."""
    return value_at(update, "cost", "amount") if text_at(update, "cost", "currency") == "USD" else None
