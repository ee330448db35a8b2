"""A conversation with an agent's process: calls with deadlines, one reader, and one way to end."""

import asyncio
import itertools
import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

from roost.host.child import Child
from roost.host.json_lines import Message, Oversized
from roost.host.tasks import Tasks
from roost.model import limits
from roost.model.errors import AgentUnresponsive, Problem, RoostError

log = logging.getLogger(__name__)

# Stopped before it has recorded the prompt, an agent forgets it. Stop waits this long for the record.
PROMPT_RECORD_SECONDS = 0.8


class Refused(RoostError):
    """The agent answered a call with an error."""


class Channel(ABC):
    def __init__(self, child: Child, name: str) -> None:
        self.problem: Problem | None = None  # set once the process is gone, or on its way
        self._child = child
        self._name = name
        self._numbers = itertools.count(1)
        self._calls: dict[str, asyncio.Future[Message | RoostError]] = {}
        self._tasks = Tasks()
        self._tasks.start(self._read())

    def in_background(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        """For work whose failure changes nothing, or shows in another way. It ends with the process."""

        async def quietly() -> None:
            with suppress(RoostError):
                await work

        task = self._tasks.start(quietly())
        task.add_done_callback(lambda _: work.close())  # it may be cancelled before it starts
        return task

    async def close(self, problem: Problem | None = None) -> None:
        """Safe to repeat. The first problem given is the one that callers and listeners get."""
        self._give_up(problem)
        try:
            await self._child.end()
        finally:
            await self._tasks.close()

    @asynccontextmanager
    async def deadline(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(limits.AGENT_REPLY_SECONDS):
                yield
        except TimeoutError:
            message = f"{self._name} did not answer within {limits.AGENT_REPLY_SECONDS:g} seconds."
            raise AgentUnresponsive(message, await self._child.diagnostic()) from None

    def _give_up(self, problem: Problem | None) -> None:
        if not self.problem:
            self.problem = problem or Problem(f"{self._name} was shut down.")
            for call in list(self._calls):
                self._settle(call, RoostError(self.problem.message, self.problem.diagnostic))
            self._on_lost(self.problem)

    @abstractmethod
    async def _on_message(self, message: Message) -> None: ...

    @abstractmethod
    async def _on_oversized(self, line: Oversized, problem: Problem) -> None: ...

    @abstractmethod
    def _on_lost(self, problem: Problem) -> None: ...

    async def _call(self, envelope: Callable[[str], Message]) -> Message:
        if self.problem:
            raise RoostError(self.problem.message, self.problem.diagnostic)
        call = f"roost-{next(self._numbers)}"
        reply: asyncio.Future[Message | RoostError] = asyncio.get_running_loop().create_future()
        self._calls[call] = reply
        try:
            self._child.send(envelope(call))
            async with self.deadline():
                outcome = await reply
        finally:
            del self._calls[call]
        if isinstance(outcome, RoostError):
            raise outcome
        return outcome

    def _settle(self, call: object, outcome: object) -> None:
        if (reply := self._calls.get(str(call))) and not reply.done():
            reply.set_result(outcome if isinstance(outcome, dict | RoostError) else {})

    async def _read(self) -> None:
        async for line in self._child.messages():
            if self.problem:
                continue  # the pipe is still drained, so that the process can exit
            try:
                if isinstance(line, Oversized):
                    await self._on_oversized(line, self._too_long(line))
                else:
                    await self._on_message(line)
            except Exception:
                log.exception("A message from %s could not be handled", self._name)
        if not self.problem:
            await self.close(Problem(f"{self._name} stopped unexpectedly.", await self._child.diagnostic()))

    def _too_long(self, line: Oversized) -> Problem:
        size = f"{limits.AGENT_LINE_BYTES / limits.MIB:g} MiB"
        return Problem(
            f"{self._name} sent a message of more than {size}.", line.head.decode(errors="replace")
        )
