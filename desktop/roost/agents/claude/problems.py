"""Why a Claude Code turn failed, in plain words."""

from roost.agents.claude.about import INFO
from roost.agents.shapes import as_json, text_at
from roost.agents.wording import explain
from roost.host.json_lines import Message
from roost.model.errors import Failure, Problem

_FAILURES = {
    "usage_limit_reached": Failure.USAGE,
    "credits_required": Failure.CREDITS,
    "model_requires_usage_credits": Failure.CREDITS,
    "billing_error": Failure.CREDITS,
    "oauth_org_not_allowed": Failure.SIGN_IN,
    "authentication_failed": Failure.SIGN_IN,
    "rate_limit": Failure.RATE,
    "model_not_found": Failure.MODEL,
    "server_error": Failure.SERVER,
    "overloaded": Failure.SERVER,
    "prompt_too_long": Failure.CONTEXT,
}
# The most exact first.
_CAUSES = ("api_error_code", "api_error", "error", "terminal_reason")


def problem_of(message: Message, said: str) -> Problem:
    causes = (text_at(message, name) for name in _CAUSES)
    failure = next((_FAILURES[cause] for cause in causes if cause in _FAILURES), Failure.OTHER)
    facts = {name: message[name] for name in (*_CAUSES, "error_status", "errors") if message.get(name)}
    return explain(INFO, failure, said, f"{said}\n{as_json(facts)}".strip())
