"""What a usage bar says, on a card and in the sidebar alike."""

from dataclasses import dataclass

from roost.model.agents import AgentStatus
from roost.model.chats import Billing
from roost.model.text import moment
from roost.model.usage import UsageWindow
from roost.ui.theme.colors import Token
from roost.ui.wording import in_a_line, when

_LOW_PERCENT = 20


@dataclass(frozen=True)
class Reading:
    window: UsageWindow | None  # None if the agent has reported none
    now: float
    reserve: int

    @property
    def key(self) -> tuple[str, int] | None:
        return self.window.key if self.window else None

    @property
    def label(self) -> str:
        return self.window.label if self.window else "Usage"

    @property
    def left(self) -> float | None:
        return self.window.left_percent if self.window and not self.window.is_expired(self.now) else None

    @property
    def tone(self) -> Token:
        if self.left is None:
            return "dim"
        return "ok" if self.left > max(self.reserve, _LOW_PERCENT) else "waiting" if self.left else "error"

    @property
    def brief(self) -> str:
        return "unknown" if self.left is None else f"{round(self.left, 1):g}% left"

    @property
    def figures(self) -> str:
        if not self.window or self.left is None:
            return self.brief
        return f"{self.brief} · {round(self.window.used_percent, 1):g}% used"

    @property
    def warning(self) -> str:
        if self.left is None or self.left > self.reserve:
            return ""
        return "In the reserve" if self.left else "Used up"

    @property
    def times(self) -> str:
        if not (window := self.window):
            return ""
        observed = f"observed {moment(window.observed_at, self.now)}"
        if self.left is None:
            reset = f"Reset {when(window.resets_at, self.now)}" if window.resets_at else "Too old to trust"
            return f"{reset} · last {observed}"
        reset = f"Resets {when(window.resets_at, self.now)}" if window.resets_at else "No reset time reported"
        return f"{reset} · {observed}"

    @property
    def in_words(self) -> str:
        return in_a_line(self.label, self.figures, self.warning, self.times)


def readings(agent: AgentStatus, now: float, reserve: int) -> list[Reading]:
    """Only a subscription has any. Without a window for all its models, its usage as a whole is unknown."""
    if not agent.is_usable or agent.billing is not Billing.SUBSCRIPTION:
        return []
    windows = agent.usage.windows
    missing = [None] * all(window.scope for window in windows)
    return [Reading(window, now, reserve) for window in (*missing, *windows)]
