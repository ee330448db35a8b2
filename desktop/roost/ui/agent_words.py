"""How the window words an agent's state, its limits and its cost."""

import time
from collections.abc import Sequence

from roost.model.agents import Readiness
from roost.model.chats import Billing, Stall, StallReason
from roost.model.operations.accounts import Spending
from roost.model.settings import AgentSettings, Api
from roost.ui.theme.colors import Token
from roost.ui.wording import Sign, when

NEVER_ASKS = "never asks permission"
UNREPORTED = "not reported"
NOTIONAL = "A notional cost is what a subscription's turns would have cost with a key. It is not billed."
BILLING = {
    Billing.SUBSCRIPTION: "subscription",
    Billing.KEY: "API key",
    Billing.NONE: "no cost",
    Billing.UNKNOWN: "billing unknown",
}
BILLS = {
    Billing.SUBSCRIPTION: "",
    Billing.NONE: "",
    Billing.KEY: " (bills an API key)",
    Billing.UNKNOWN: " (billing unknown)",
}
APIS = {Api.OPENAI: "OpenAI-compatible", Api.ANTHROPIC: "Anthropic", Api.GEMINI: "Gemini"}
ADD_ENDPOINT = "Add a model endpoint"
TEST_TIP = "The model calls an inert tool, then answers. No file is touched; a key is billed for both."
READINESS: dict[Readiness, tuple[str, str, Token]] = {
    Readiness.CHECKING: ("Looking for it…", "loader-circle", "dim"),
    Readiness.FOUND: ("Found, not started yet", "circle-dot", "link"),
    Readiness.READY: ("Ready", "circle-check", "ok"),
    Readiness.MISSING: ("Not found", "circle-question-mark", "dim"),
    Readiness.BROKEN: ("Not working", "circle-x", "error"),
    Readiness.AWAY: ("Out of reach", "circle-pause", "waiting"),
    Readiness.SIGNED_OUT: ("Signed out", "key-round", "waiting"),
    Readiness.REMOVED: ("Removed", "ban", "dim"),
}
_STALLS = {
    StallReason.LIMIT: Sign("Stopped at a usage limit", "hourglass", "waiting"),
    StallReason.UNKNOWN_CAPACITY: Sign("Not sent: capacity unknown", "circle-question-mark", "waiting"),
    StallReason.SIGN_IN: Sign("Stopped for a sign-in", "key-round", "waiting"),
}


def state_word(readiness: Readiness, own: AgentSettings) -> str:
    """An endpoint has no program to find or to start."""
    is_unasked = readiness in (Readiness.CHECKING, Readiness.FOUND)
    return "Not checked yet" if own.url and is_unasked else READINESS[readiness][0]


def stall_sign(stall: Stall) -> Sign:
    if stall.is_resuming and stall.resets_at:
        return Sign(f"Resumes {when(stall.resets_at, time.time())}", "alarm-clock", "link")
    return _STALLS[stall.reason]


def cost(spent: Sequence[Spending]) -> str:
    """Empty where none was reported."""
    kinds = {
        "billed": [each.billed for each in spent if each.billed is not None],
        "notional": [each.notional for each in spent if each.notional is not None],
    }
    return " + ".join(f"{_dollars(sum(amounts))} {kind}" for kind, amounts in kinds.items() if amounts)


def _dollars(amount: float) -> str:
    return "under $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"
