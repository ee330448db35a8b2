"""Codex's rate limits, as usage windows."""

from functools import reduce

from roost.agents.accounts import observed, usage_reply
from roost.agents.codex.connection import Connection
from roost.agents.shapes import text_at, value_at
from roost.model.usage import NO_USAGE, Usage

_LIMIT_OF_ALL_MODELS = "codex"


async def read_usage(connection: Connection) -> Usage:
    reply = await usage_reply(connection.call("account/rateLimits/read"))
    by_id = reply.get("rateLimitsByLimitId")
    snapshots = [reply.get("rateLimits"), *(by_id.values() if isinstance(by_id, dict) else ())]
    return reduce(Usage.merged, map(usage_of, snapshots), NO_USAGE)


def usage_of(snapshot: object) -> Usage:
    limit = text_at(snapshot, "limitId")
    # A model's own limit has an opaque id, and is named after the model.
    scope = "" if limit in ("", _LIMIT_OF_ALL_MODELS) else text_at(snapshot, "limitName") or limit
    windows = []
    for place in ("primary", "secondary"):
        if isinstance(window := value_at(snapshot, place), dict):
            minutes, used = window.get("windowDurationMins"), window.get("usedPercent")
            windows += observed(minutes, used, window.get("resetsAt"), scope)
    answers = [value_at(snapshot, "credits", name) for name in ("hasCredits", "unlimited")]
    given = [answer for answer in answers if isinstance(answer, bool)]
    return Usage(tuple(windows), any(given) if given else None)
