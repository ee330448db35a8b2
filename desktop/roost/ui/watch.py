"""Follows something of one chat that an event tells to read again, such as a command's output."""

from collections.abc import Callable
from typing import Generic, TypeVar

from roost.model.events import CommentsChanged, Event, LandingLogged, RunChanged
from roost.model.operations import Operation
from roost.ui.link import Link
from roost.ui.widgets.soon import Soon

T = TypeVar("T")

_PAUSE_MILLISECONDS = 50


class Watch(Generic[T]):
    def __init__(
        self,
        link: Link,
        change: type[RunChanged | LandingLogged | CommentsChanged],
        read: Callable[[str], Operation[T]],
        show: Callable[[T | None], None],
    ) -> None:
        self._link, self._change, self._operation, self._show = link, change, read, show
        self._chat: str | None = None
        self._reading = link.latest()
        self._read_soon = Soon(None, lambda: self._reading.start(self._read()), _PAUSE_MILLISECONDS)
        self._unsubscribe = link.runtime.subscribe(self._on_event)

    def follow(self, chat: str | None) -> None:
        self._chat = chat
        self._show(None)
        self._reading.start(self._read())

    def close(self) -> None:
        self._unsubscribe()
        self._read_soon.stop()
        self._reading.cancel()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, self._change) and event.chat == self._chat:
            self._read_soon.ask()

    async def _read(self) -> None:
        if self._chat and self._chat in self._link.chats:
            self._show(await self._link.run(self._operation(self._chat)))
