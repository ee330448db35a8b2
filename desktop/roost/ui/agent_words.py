"""How the window words an agent's state."""

from roost.model.agents import Readiness
from roost.model.chats import Billing
from roost.ui.theme.colors import Token

NEVER_ASKS = "never asks permission"
BILLING = {Billing.SUBSCRIPTION: "subscription", Billing.KEY: "API key", Billing.UNKNOWN: "billing unknown"}
READINESS: dict[Readiness, tuple[str, str, Token]] = {
    Readiness.CHECKING: ("Looking for it…", "loader-circle", "dim"),
    Readiness.FOUND: ("Found, not started yet", "circle-dot", "link"),
    Readiness.READY: ("Ready", "circle-check", "ok"),
    Readiness.MISSING: ("Not found", "circle-question-mark", "dim"),
    Readiness.BROKEN: ("Not working", "circle-x", "error"),
    Readiness.SIGNED_OUT: ("Signed out", "key-round", "waiting"),
}
