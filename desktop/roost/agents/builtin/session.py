"""One chat's conversation with the built-in agent."""

import asyncio
import logging
import uuid
from collections.abc import Callable, Coroutine, Sequence
from typing import Any

import msgspec

from roost.agents.builtin.compaction import compact_on_request
from roost.agents.builtin.endpoint.terms import Interruption
from roost.agents.builtin.prompting import as_said
from roost.agents.builtin.rounds import Worker
from roost.agents.builtin.thread import Thread
from roost.agents.builtin.tools.servers import ToolServers
from roost.agents.builtin.turn import TurnState
from roost.agents.builtin.workplace import Workplace
from roost.agents.wording import forgotten
from roost.host.tasks import Tasks
from roost.model.agents import AgentInfo
from roost.model.chats import Bookmark, Choice, Prompt, TurnStatus
from roost.model.decisions import Answer
from roost.model.errors import Problem, RoostError
from roost.model.reports import Report, SessionLost, SessionSaved, TurnEnded

log = logging.getLogger(__name__)


class BuiltinSession:
    def __init__(
        self,
        place: Workplace,
        info: AgentInfo,
        report: Callable[[Report], None],
        on_close: Callable[["BuiltinSession"], None],
    ) -> None:
        self._place = place
        self._info = info
        self._report: Callable[[Report], None] | None = report
        self._on_close = on_close
        self._id = str(uuid.uuid4())
        self._inherited: list[str] = []  # by a fork, and stored with its first entry
        self._is_saved = False
        self._thread = Thread(self._store)
        self._servers = ToolServers(place)
        self._told: set[str] = set()
        self._turn: TurnState | None = None
        self._work: asyncio.Task[None] | None = None
        self._tasks = Tasks()

    async def open(self) -> None:
        if bookmark := self._place.spec.bookmark:
            await self._restore(bookmark)
        try:
            await self._servers.start_own()
        except asyncio.CancelledError:
            await self._servers.close()
            raise

    async def _restore(self, bookmark: Bookmark) -> None:
        stored = await self._place.diary.read(bookmark.session)
        kept = stored[: int(bookmark.point)] if bookmark.point else stored
        if not kept:
            raise forgotten(self._info, f"Roost has no record of the session {bookmark.session}.")
        try:
            self._thread = await asyncio.to_thread(Thread, self._store, kept)
        except msgspec.DecodeError as error:
            raise forgotten(self._info, str(error)) from error
        self._place.readable |= self._thread.readable
        if len(kept) == len(stored):
            self._id = bookmark.session
        else:
            self._inherited = kept

    async def send(self, prompt: Prompt, choice: Choice, *, was_refused: bool = False) -> None:
        if not (model := choice.model or self._place.endpoint.settings.model):
            raise RoostError(f"{self._info.name} has no default model. Pick one, or set it in Settings.")
        turn = TurnState(self._place, model, choice.effort, self._tell, self._told)
        if prompt.is_command:
            name, *summary = prompt.text.split(maxsplit=1)
            if name.lower() != "/compact":
                raise RoostError(f"{self._info.name} has no command {name}.")
            self._begin(turn, lambda: compact_on_request(turn, self._thread, "".join(summary)))
            return
        worker = Worker(turn, self._thread, self._servers)
        said = await worker.briefed(await as_said(prompt))
        if not (was_refused and self._thread.awaits_answer_to(prompt.text)):
            await self._thread.add(said)
        turn.takes_steering = True
        self._begin(turn, worker.work)

    async def steer(self, prompt: Prompt) -> bool:
        turn, said = self._turn, await as_said(prompt)
        if not (turn and turn.takes_steering) or prompt.is_command:
            return False
        turn.steered.append(said)
        return True

    def answer(self, key: str, answer: Answer) -> None:
        if self._turn:
            self._turn.answer(key, answer)

    async def interrupt(self) -> None:
        if self._turn and self._work:
            self._turn.takes_steering = False
            self._work.cancel()

    async def lose(self) -> None:
        self._tell(SessionLost(Problem(f"{self._info.name} was shut down.")))
        await self.close()

    async def close(self) -> None:
        self._report = None
        await self._tasks.close()
        await self._servers.close()
        self._on_close(self)

    def _begin(self, turn: TurnState, work: Callable[[], Coroutine[Any, Any, object]]) -> None:
        async def see_through() -> None:
            try:
                await work()
                self._end(TurnStatus.COMPLETED)
            except Interruption as interruption:
                self._end(TurnStatus.INTERRUPTED, interruption.problem)
            except RoostError as error:
                self._end(TurnStatus.FAILED, error.problem)
            except Exception as error:
                # Only its type, since its text may quote the chat.
                log.error("The built-in agent crashed: %s", type(error).__name__)
                self._end(TurnStatus.FAILED, Problem("The built-in agent failed unexpectedly.", repr(error)))

        def on_done(task: asyncio.Task[None]) -> None:
            if task.cancelled():  # perhaps before its first line
                self._end(TurnStatus.INTERRUPTED)

        self._turn, self._work = turn, self._tasks.start(see_through())
        self._work.add_done_callback(on_done)

    def _end(self, status: TurnStatus, problem: Problem | None = None) -> None:
        if self._turn:
            self._turn.takes_steering, self._turn = False, None
        is_stored = self._thread.entries and not self._inherited
        bookmark = Bookmark(self._id, str(len(self._thread.entries))) if is_stored else None
        self._tell(TurnEnded(status, problem, bookmark))

    async def _store(self, entries: Sequence[str]) -> None:
        await self._place.diary.append(self._id, [*self._inherited, *entries])
        self._inherited = []
        if not self._is_saved:
            self._is_saved = True
            self._tell(SessionSaved(self._id))

    def _tell(self, report: Report) -> None:
        if self._report:
            self._report(report)
