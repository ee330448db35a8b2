"""What the adapters share in reading an account and its usage."""

import asyncio
import hashlib
import json
import time
from collections.abc import Awaitable
from contextlib import suppress
from datetime import datetime

from roost.host.json_lines import Message
from roost.model import limits
from roost.model.errors import RoostError
from roost.model.usage import UsageWindow

_FINGERPRINT_LENGTH = 12
_LARGEST = 2**33  # as a time, the year 2242: a later one is in some other unit than seconds


def fingerprint(*facts: str) -> str:
    """One-way, and short, since a fact may be a secret."""
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:_FINGERPRINT_LENGTH]


async def usage_reply(call: Awaitable[Message]) -> Message:
    """Empty if it fails or is slow. It goes to the provider's service, which nothing else may depend on."""
    with suppress(RoostError, TimeoutError):
        async with asyncio.timeout(limits.USAGE_SECONDS):
            return await call
    return {}


def figure(value: object) -> float | None:
    """A number that is neither negative nor absurd."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value if 0 <= value < _LARGEST else None


def observed(minutes: object, used_percent: object, resets_at: object, scope: str = "") -> list[UsageWindow]:
    """The window, or none if its use cannot be read. A duration or reset that cannot be read is unknown."""
    if (used := figure(used_percent)) is None:
        return []
    duration = int(figure(minutes) or 0) or None
    return [UsageWindow(duration, min(used, 100), _moment(resets_at), time.time(), scope)]


def _moment(value: object) -> float | None:
    """From epoch seconds, or from ISO text that names its time zone."""
    if isinstance(value, str):
        with suppress(ValueError):
            if (moment := datetime.fromisoformat(value)).tzinfo:
                value = moment.timestamp()
    return figure(value) or None
