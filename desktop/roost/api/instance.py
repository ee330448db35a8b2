"""This process as the owner of a data folder: it serves the socket and knows when to end."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import cast

import roost
from roost.api.server import SocketServer
from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.events import BoardChanged, ChatRemoved, Event
from roost.model.operations import Operation, Result, Runtime
from roost.model.operations.system import Greet, Greeting, Quit, Show
from roost.model.scorecard import ScorecardState

_SCORING = "scorecard"  # among the ids of chats
_LINGER_SECONDS = 3  # so that a script's next verb finds it still running
_PRIVATE_LINGER_SECONDS = 600  # a private chat ends with this process, so there is time for a follow-up


class Instance:
    def __init__(
        self,
        socket: Path,
        runtime: Runtime,
        quitting: asyncio.Event,
        show: Callable[[Show], Awaitable[None]] | None = None,
    ) -> None:
        self.subscribe = runtime.subscribe
        self._runtime = runtime
        self._quitting = quitting
        self._show = show
        self._working: dict[str, str] = {}  # titles by chat
        self._private: dict[str, str] = {}  # the same
        self._ends_when_idle = False
        self._idle_timer: asyncio.TimerHandle | None = None
        self.server = SocketServer(socket, self, self._watch_idleness)
        runtime.subscribe(self._on_event)

    def end_when_idle(self, on: bool) -> None:
        self._ends_when_idle = on
        self._watch_idleness()

    async def run(self, operation: Operation[Result]) -> Result:
        result: object = None
        match operation:
            case Greet():
                private = {chat: f"{title} (private)" for chat, title in self._private.items()}
                result = Greeting(
                    *(roost.__version__, os.getpid(), bool(self._show)),
                    working=tuple((self._working | private).values()),
                    is_temporary=self._ends_when_idle,
                    has_private=bool(private),
                )
            case Show() if self._show:
                await self._show(operation)
            case Show():
                raise RoostError("This Roost has no window.")
            case Quit():
                self._quitting.set()
            case _:
                result = await self._runtime.run(operation)
        return cast(Result, result)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Chat) and event.is_private:
            self._private[event.id] = event.title
        elif isinstance(event, ChatRemoved):
            self._private.pop(event.chat, None)
        if isinstance(event, Chat) and (event.status.is_open or event.is_landing or event.is_resuming):
            self._working[event.id] = event.title
        elif isinstance(event, Chat | ChatRemoved):
            self._working.pop(event.id if isinstance(event, Chat) else event.chat, None)
        elif isinstance(event, BoardChanged) and event.is_at_work:
            self._working[event.project] = "Running a plan"
        elif isinstance(event, BoardChanged):
            self._working.pop(event.project, None)
        elif isinstance(event, ScorecardState) and event.run and event.run.is_running:
            self._working[_SCORING] = "Making a scorecard"
        elif isinstance(event, ScorecardState):
            self._working.pop(_SCORING, None)
        else:
            return
        self._watch_idleness()

    def _watch_idleness(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
            self._idle_timer = None
        if self._ends_when_idle and not (self._working or self.server.has_clients or self._quitting.is_set()):
            seconds = _PRIVATE_LINGER_SECONDS if self._private else _LINGER_SECONDS
            self._idle_timer = asyncio.get_running_loop().call_later(seconds, self._quitting.set)
