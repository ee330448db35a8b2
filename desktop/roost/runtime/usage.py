"""What each agent's provider has said of its usage, for as long as the sign-in stays the same."""

import time
from collections.abc import Iterable
from dataclasses import replace

from roost.model import limits
from roost.model.agents import Account
from roost.model.operations.accounts import ReadUsageHistory
from roost.model.usage import NO_USAGE, Usage, UsageWindow
from roost.runtime.handlers import handles
from roost.runtime.journal import Journal
from roost.store import Store, queries
from roost.store.changes import Observation, ObservationsDropped

_REPEAT_SECONDS = 300  # an unchanged figure is stored no more often


class UsageBook:
    def __init__(self, store: Store, journal: Journal, latest: Iterable[Observation]) -> None:
        self._store = store
        self._journal = journal
        self._accounts: dict[str, Account | None] = {}
        self._usage: dict[str, Usage] = {}
        self._stored: dict[tuple[str, object], UsageWindow] = {}  # by agent and window
        for each in latest:
            self._accounts[each.agent] = each.account
            self._usage[each.agent] = self.of(each.agent).merged(Usage((each.window,)))
            if each.window.observed_at < _oldest_kept():  # that agent may never report again
                journal.save(ObservationsDropped(each.agent, _oldest_kept()))

    def of(self, agent: str) -> Usage:
        return self._usage.get(agent, NO_USAGE)

    def signed_in_as(self, agent: str, account: Account | None) -> None:
        """None is a sign-in that could not be told, as when offline. It changes nothing."""
        if account and self._accounts.get(agent) not in (None, account):
            self._usage.pop(agent, None)
            self._stored = {key: window for key, window in self._stored.items() if key[0] != agent}
            self._journal.save(ObservationsDropped(agent))
        self._accounts[agent] = account or self._accounts.get(agent)

    def observe(self, agent: str, usage: Usage) -> None:
        # One from the future was made before the clock was put back, and would outrank all that follow.
        known, heard, soon = (
            self.of(agent),
            {each.key for each in usage.windows},
            time.time() + _REPEAT_SECONDS,
        )
        past = tuple(each for each in known.windows if each.key not in heard or each.observed_at < soon)
        self._usage[agent] = merged = replace(known, windows=past).merged(usage)
        for window in usage.windows:
            if window in merged.windows and _is_news(window, self._stored.get((agent, window.key))):
                self._stored[agent, window.key] = window
                too_old = ObservationsDropped(agent, _oldest_kept())
                self._journal.save(Observation(agent, self._accounts.get(agent), window), too_old)

    @handles
    async def _history(self, read: ReadUsageHistory) -> list[UsageWindow]:
        await self._journal.settled()
        stored = await self._store.run(queries.usage_history, read.agent)
        return [each for each in stored if each.observed_at >= _oldest_kept()]


def _oldest_kept() -> float:
    return time.time() - limits.USAGE_HISTORY_DAYS * 86_400


def _is_news(window: UsageWindow, last: UsageWindow | None) -> bool:
    return (
        not last
        or window.used_percent != last.used_percent
        or last.is_expired(window.observed_at)
        or abs(window.observed_at - last.observed_at) >= _REPEAT_SECONDS
    )
