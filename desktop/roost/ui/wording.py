"""How every page words a state, a count, a size and a time."""

from collections.abc import Sequence
from typing import NamedTuple

from roost.model.limits import MIB
from roost.model.text import moment
from roost.ui.theme.colors import Token


class Sign(NamedTuple):
    word: str
    icon: str
    tone: Token = "dim"


def byte_size(size: int) -> str:
    if size < 1000 * 1024:
        return f"{size / 1024:.0f} KB"
    return f"{size / MIB / 1024:.1f} GB" if size >= 1000 * MIB else f"{size / MIB:.0f} MB"


def duration(seconds: float) -> str:
    if seconds < 0.95:
        return f"{max(seconds, 0.1):.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def short_number(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{number / 1000:.1f}k" if number < 999_950 else f"{number / 1_000_000:.1f}M"


def when(at: float, now: float) -> str:
    said = moment(at, now)
    return f"on {said}" if " " in said else f"at {said}"


def chevron(is_open: bool) -> str:
    return "chevron-down" if is_open else "chevron-right"


def and_more(number: int) -> str:
    """What follows the few that are named, if any are left."""
    return f" and {number:,} more" * (number > 0)


def some_of(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + and_more(len(names) - most)


def in_a_line(*facts: str | None) -> str:
    """Without the empty ones."""
    return " · ".join(filter(None, facts))
