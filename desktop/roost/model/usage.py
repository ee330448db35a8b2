"""A subscription's allowance, exactly as its provider reports it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from roost.model.text import counted

_SAME_PERIOD_SECONDS = 120  # a provider's reset time wobbles between two reports
_PACE_SHARE = 0.2  # of a window: its last hour, if it has five
_LEAST_PACE_SHARE = 0.01  # or one percent in two minutes would empty a month by noon
_LEAST_PACE_SECONDS = 120


class Capacity(StrEnum):
    ROOM = "room"
    RESERVE = "reserve"  # only what is kept for interactive work is left
    SPENT = "spent"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class UsageWindow:
    """One observation of one allowance."""

    minutes: int | None  # its duration, if that was reported
    used_percent: float
    resets_at: float | None
    observed_at: float
    scope: str = ""  # the models that it counts, by name; empty for all
    lag: float = 0  # seconds by which it may be older than `observed_at`, as it came through a cache

    @property
    def key(self) -> tuple[str, int]:
        return self.scope.casefold(), self.minutes or 0

    @property
    def left_percent(self) -> float:
        return max(0, 100 - self.used_percent)

    @property
    def label(self) -> str:
        return " · ".join(filter(None, (_span(self.minutes), self.scope)))

    def is_expired(self, now: float) -> bool:
        return now >= (self.resets_at or self.observed_at + (self.minutes or 60) * 60)

    def is_behind(self, earlier: "UsageWindow") -> bool:
        """Whether it shows less use only because it was in truth made before `earlier`."""
        may_be_older = self.observed_at - self.lag < earlier.observed_at - earlier.lag
        is_lower = self.used_percent < earlier.used_percent
        return may_be_older and is_lower and not earlier.is_expired(self.observed_at)


@dataclass(frozen=True)
class Usage:
    windows: tuple[UsageWindow, ...] = ()
    has_extra: bool | None = None  # past a limit it goes on, for money. None: not reported

    def merged(self, other: "Usage") -> "Usage":
        """The newest observation of each window wins."""
        newest: dict[tuple[str, int], UsageWindow] = {}
        for window in sorted((*self.windows, *other.windows), key=lambda window: window.observed_at):
            if not window.is_behind(newest.get(window.key, window)):
                newest[window.key] = window
        has_extra = self.has_extra if other.has_extra is None else other.has_extra
        return Usage(tuple(newest[key] for key in sorted(newest)), has_extra)

    def current(self, now: float) -> list[UsageWindow]:
        return [window for window in self.windows if not window.is_expired(now)]

    def counting(self, model: str, now: float) -> list[UsageWindow]:
        """`model` is any text that names it. Without one, only the windows that count all models."""
        return [window for window in self.current(now) if window.scope.casefold() in model.casefold()]


NO_USAGE = Usage()


def capacity_of(windows: Sequence[UsageWindow], reserve_percent: float = 0) -> Capacity:
    least = min((window.left_percent for window in windows), default=100)
    if not least:
        return Capacity.SPENT
    if least <= reserve_percent:
        return Capacity.RESERVE
    return Capacity.ROOM if any(not window.scope for window in windows) else Capacity.UNKNOWN


def renewed_at(windows: Iterable[UsageWindow], reserve_percent: float = 0) -> float | None:
    """When all those that are used up have reset. None if there is none, or one gives no time."""
    times = [window.resets_at for window in windows if window.left_percent <= reserve_percent]
    return max(filter(None, times)) if times and all(times) else None


def runs_out_at(history: Sequence[UsageWindow], now: float) -> float | None:
    """From one window's observations, oldest first. None if, at its recent pace, it lasts until its reset."""
    if not history or (last := history[-1]).is_expired(now) or not last.resets_at or not last.left_percent:
        return None
    period = [each for each in history if abs((each.resets_at or 0) - last.resets_at) <= _SAME_PERIOD_SECONDS]
    since = last.observed_at - (last.minutes or 0) * 60 * _PACE_SHARE
    first = next((each for each in reversed(period) if each.observed_at <= since), period[0])
    seconds, used = last.observed_at - first.observed_at, last.used_percent - first.used_percent
    if seconds < max(_LEAST_PACE_SECONDS, (last.minutes or 0) * 60 * _LEAST_PACE_SHARE) or used <= 0:
        return None
    end = last.observed_at + last.left_percent * seconds / used
    return end if now < end < last.resets_at else None


def _span(minutes: int | None) -> str:
    if not minutes:
        return "Period not reported"
    units = (("day", 1440), ("hour", 60), ("minute", 1))
    unit, number = next((unit, minutes // size) for unit, size in units if minutes % size == 0)
    return counted(number, unit)
