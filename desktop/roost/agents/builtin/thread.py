"""One conversation with a model. It only ever grows: a summary changes what the model is shown of it."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from itertools import takewhile

import msgspec

from roost.agents.builtin.entries import (
    Call,
    Entry,
    Message,
    Replied,
    Result,
    Said,
    Started,
    Summary,
    tokens_in,
)
from roost.host.tasks import to_the_end
from roost.model.items import ItemStatus

_SUMMARY = "A summary of the earlier part of this conversation, which you no longer see:"
_NEVER_TRIED = "The turn ended before this was tried."
_UNCERTAIN = "This was started, and then cut short. It may have had its effect: check before you repeat it."


class Thread:
    def __init__(self, store: Callable[[Sequence[str]], Awaitable[None]], stored: Sequence[str] = ()) -> None:
        decoder = msgspec.json.Decoder(Entry)
        self.entries: list[Entry] = [decoder.decode(each) for each in stored]
        self._store = store

    async def add(self, entry: Entry) -> None:
        """What is stored and what is here stay the same, also if this is cancelled or the disk refuses."""

        async def add() -> None:
            await self._store([msgspec.json.encode(entry).decode()])
            self.entries.append(entry)

        await to_the_end(add())

    @property
    def summary(self) -> Summary:
        return next((each for each in reversed(self.entries) if isinstance(each, Summary)), Summary("", 0))

    @property
    def readable(self) -> set[str]:
        return {path for each in self.entries if isinstance(each, Said) for path in each.readable}

    def shown(self) -> list[Message]:
        """As the model gets it."""
        summary = self.summary
        kept = list(self.messages(summary.keeps_from, len(self.entries)))
        if not summary.text:
            return kept
        opening = [Said(f"{_SUMMARY}\n\n{summary.text}")]
        if kept and not isinstance(kept[0], Said):  # cut within a turn, whose request must stay word for word
            opening += [each for each in self.entries[: summary.keeps_from] if isinstance(each, Said)][-1:]
        return [*opening, *kept]

    def messages(self, start: int, stop: int) -> Iterator[Message]:
        """Every call has a result, since an API refuses a conversation in which one has none."""
        unanswered: list[Call] = []
        has_started = False
        for entry in self.entries[start:stop]:
            match entry:
                case Started():
                    has_started = True
                case Result():
                    unanswered, has_started = unanswered[1:], False
                    yield entry
                case Said() | Replied():
                    yield from _closing(unanswered, has_started)
                    unanswered, has_started = list(entry.calls) if isinstance(entry, Replied) else [], False
                    yield entry
        yield from _closing(unanswered, has_started)

    def tokens(self, overhead: int) -> int:
        """The provider's last count where it still holds, and an estimate of the rest."""
        since = 0
        for entry in reversed(self.entries):
            if isinstance(entry, Summary):
                break
            if isinstance(entry, Replied) and entry.context_tokens:
                return entry.context_tokens + since
            since += 0 if isinstance(entry, Started) else tokens_in(entry)
        return overhead + sum(map(tokens_in, self.shown()))

    def awaits_answer_to(self, text: str) -> bool:
        latest = takewhile(lambda each: not isinstance(each, Replied), reversed(self.entries))
        return any(isinstance(each, Said) and each.text.startswith(text) for each in latest)

    def version_of(self, path: str) -> str | None:
        """Of a file, as the model last read or wrote it."""
        results = (each for each in reversed(self.entries) if isinstance(each, Result))
        return next((each.versions[path] for each in results if path in each.versions), None)


def _closing(calls: Sequence[Call], first_has_started: bool) -> Iterator[Result]:
    for place, call in enumerate(calls):
        if first_has_started and not place:
            yield Result(call.id, call.tool, ItemStatus.UNCERTAIN, _UNCERTAIN)
        else:
            yield Result(call.id, call.tool, ItemStatus.SKIPPED, _NEVER_TRIED)
