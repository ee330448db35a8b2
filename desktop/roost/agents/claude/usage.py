"""Claude Code's usage windows. A read gives percent and ISO text; a turn, fractions and seconds."""

from dataclasses import replace

from roost.agents.accounts import figure, observed, usage_reply
from roost.agents.claude.connection import Connection
from roost.agents.shapes import parse_each, text_at, value_at
from roost.host.json_lines import Message
from roost.model.usage import NO_USAGE, Usage

_CACHE_SECONDS = 90  # it answers a read from its last one for about a minute
_WEEK = 7 * 24 * 60
# A window's name is the only report of its duration, and of the models that it counts.
_WINDOWS = {
    "five_hour": (5 * 60, ""),
    "seven_day": (_WEEK, ""),
    "seven_day_opus": (_WEEK, "Opus"),
    "seven_day_sonnet": (_WEEK, "Sonnet"),
}
_OVERAGE_GOES_ON = {"allowed": True, "allowed_warning": True, "rejected": False}


async def cost_so_far(connection: Connection) -> float | None:
    """A resumed or forked session counts on from the total of the one that it came from."""
    return figure(value_at(await _ask(connection), "session", "total_cost_usd"))


async def read_usage(connection: Connection) -> Usage:
    if not isinstance(limits := (await _ask(connection)).get("rate_limits"), dict):
        return NO_USAGE
    entries = [(limits.get(name), minutes, scope) for name, (minutes, scope) in _WINDOWS.items()]
    for entry in parse_each(limits.get("model_scoped"), dict):
        if model := text_at(entry, "display_name"):
            entries.append((entry, _WEEK, model))
    windows = [
        replace(window, lag=_CACHE_SECONDS)
        for entry, minutes, scope in entries
        for window in observed(minutes, value_at(entry, "utilization"), value_at(entry, "resets_at"), scope)
    ]
    is_enabled = value_at(limits, "extra_usage", "is_enabled")
    is_spent = (figure(value_at(limits, "extra_usage", "utilization")) or 0) >= 100
    has_extra = is_enabled and not is_spent if isinstance(is_enabled, bool) else None
    return NO_USAGE.merged(Usage(tuple(windows), has_extra))


def usage_of_turn(message: Message, model: str) -> Usage:
    """From a `rate_limit_event`, or from a refusal: the event does not come for a repeat."""
    refusal = message.get("api_error_params")
    if not isinstance(info := value_at(refusal or message, "rate_limit_info"), dict):
        return NO_USAGE
    entries = {name: value_at(info, "unifiedWindows", name) for name in _WINDOWS}
    known, named = dict(_WINDOWS), text_at(info, "rateLimitType")
    is_of_this_model = refusal and not message.get("parent_tool_use_id")
    family = model.removeprefix("claude-").partition("-")[0].title() if is_of_this_model else ""
    if owner := text_at(refusal, "limit_model") or family:  # only a refusal shows whose window this one is
        known["seven_day_overage_included"] = (_WEEK, owner)
    if info.get("status") == "rejected":
        resets_at = info.get("resetsAt") or value_at(entries.get(named), "resetsAt")
        entries[named] = {"utilization": 1, "resetsAt": resets_at}
    else:
        entries[named] = entries.get(named) or info
    windows = []
    for name, (minutes, scope) in known.items():
        if (share := figure(value_at(entries, name, "utilization"))) is not None:
            windows += observed(minutes, round(share * 100, 6), value_at(entries, name, "resetsAt"), scope)
    return Usage(tuple(windows), _has_extra(info))


async def _ask(connection: Connection) -> Message:
    return await usage_reply(connection.call("get_usage", skip_behaviors=True))


def _has_extra(info: Message) -> bool | None:
    if info.get("isUsingOverage") is True:
        return True
    unsaid = False if info.get("overageDisabledReason") else None
    return _OVERAGE_GOES_ON.get(text_at(info, "overageStatus"), unsaid)
