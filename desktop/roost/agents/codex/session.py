"""One conversation on the shared Codex process."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from roost.agents.channel import PROMPT_RECORD_SECONDS, Refused
from roost.agents.codex import items, mount_points, policy, wire
from roost.agents.codex.connection import Connection
from roost.agents.codex.requests import Asking, read_request
from roost.agents.codex.translator import OpenTurn, Translator
from roost.agents.files import read_if_modest
from roost.agents.shapes import parse, text_at
from roost.host.json_lines import Message
from roost.model import limits
from roost.model.agents import SessionSpec
from roost.model.chats import Access, Choice, Prompt
from roost.model.decisions import Answer
from roost.model.errors import Problem, RoostError
from roost.model.items import ActionKind
from roost.model.reports import Asked, Heard, Report, SessionLost, Withdrawn

_CLOSE_SECONDS = 0.4
_TURN_END_SECONDS = 1


@dataclass(frozen=True)
class _Waiting:
    message: Message
    asking: Asking
    item: str | None


class CodexSession:
    def __init__(
        self,
        connection: Connection,
        opened: wire.OpenedThread,
        spec: SessionSpec,
        defaults: Choice,
        report: Callable[[Report], None],
        release: Callable[[], Awaitable[None]],
    ) -> None:
        self._connection = connection
        self._thread = opened.thread.id
        self._spec = spec
        self._defaults = defaults
        self._report = report
        self._release = release
        self._translator = Translator(
            self._thread, spec.folder, opened.model, spec.bookmark is not None, is_ephemeral=spec.is_private
        )
        self._waiting: dict[str, _Waiting] = {}
        self._absent_before_turn: list[Path] = []
        self._last_turn: OpenTurn | None = None
        self._was_stopped = False
        self._changed = asyncio.Event()
        self._stopping: asyncio.Task[None] | None = None
        self._problem: Problem | None = None
        self._closing: asyncio.Task[None] | None = None
        connection.listeners[self._thread] = self

    async def send(self, prompt: Prompt, choice: Choice, *, was_refused: bool = False) -> None:
        if self._problem:
            raise RoostError(self._problem.message, self._problem.diagnostic)
        if prompt.is_command and prompt.text.split()[:1] != ["/compact"]:
            raise RoostError(f"Codex cannot run {prompt.text.strip()} from Roost.")
        content = await asyncio.to_thread(policy.user_input, prompt)
        kept = self._last_turn if was_refused and not await self._take_back_refused() else None
        self._last_turn = kept
        if self._spec.access is Access.WRITE:
            self._absent_before_turn = await asyncio.to_thread(mount_points.absent_in, self._spec.folder)
        # The turn is expected from here on, so that it is still stopped if this is cancelled.
        turn = self._last_turn = self._translator.begin()
        if kept:
            content = []  # the model then answers the prompt that is there
            turn.has_prompt = turn.is_kept = True
        try:
            if prompt.is_command:
                turn.has_prompt = True
                await self._call("thread/compact/start")
            else:
                settings = policy.turn_settings(self._spec, choice, self._defaults)
                started = await self._call("turn/start", input=content, **settings)
                turn.id = turn.id or text_at(started, "turn", "id")
        except Refused:
            self._translator.turn = None
            self._last_turn = kept
            self._changed.set()
            raise

    async def steer(self, prompt: Prompt) -> bool:
        if not (turn := self._translator.turn) or prompt.is_command:
            return False
        await self._until(lambda: bool(turn.running) or self._is_over(turn), limits.AGENT_REPLY_SECONDS)
        if turn.is_stopping or self._thread not in turn.running:
            return False
        turn.is_kept = True
        return await self._steer(self._thread, turn.running[self._thread], prompt)

    def answer(self, key: str, answer: Answer) -> None:
        if not (waiting := self._waiting.pop(key, None)):
            return
        if not answer.allow and waiting.item and self._translator.turn:
            self._translator.turn.denied.add(waiting.item)
        if answer.allow or not answer.reason:
            self._connection.reply(waiting.message["id"], waiting.asking.result(answer))
        else:
            self._connection.in_background(self._decline_with_reason(waiting, answer))

    async def interrupt(self) -> None:
        self._begin_stopping()
        # The turn may not be ready to be interrupted, so the sign of life is a call of its own.
        with suppress(Refused):
            await self._connection.call("thread/loaded/list", limit=1)

    async def close(self) -> None:
        self._problem = self._problem or Problem("This conversation is closed.")
        self._closing = self._closing or asyncio.ensure_future(self._close())
        await asyncio.shield(self._closing)

    def lose(self, problem: Problem) -> None:
        if not self._problem:
            self._problem = problem
            self._closing = asyncio.ensure_future(self._close())
            self._changed.set()
            self._report(SessionLost(problem))

    async def receive(self, message: Message) -> None:
        method, params = text_at(message, "method"), message["params"]
        reports: list[Report]
        if "id" in message:
            reports = [self._on_request(message)]
        elif method == "serverRequest/resolved":
            key = str(params.get("requestId"))
            reports = [Withdrawn(key) if self._waiting.pop(key, None) else Heard()]
        else:
            reports = self._translator.feed(method, params, await _images(method, params))
        for thread in self._translator.subagents.cards.keys() - self._connection.listeners.keys():
            self._connection.adopt(thread, self)
        if not self._translator.turn:
            self._refuse_waiting()
        self._changed.set()
        for report in reports:
            if not self._problem:
                self._report(report)

    def _on_request(self, message: Message) -> Report:
        params = message["params"]
        if (turn := self._translator.turn) and not self._problem:
            key = self._translator.key(params["threadId"], text_at(params, "itemId"))
            item = turn.items.get(key)
            if server := text_at(params, "serverName"):  # such a request does not name its call
                calls = [each for each in turn.items.values() if each.action is ActionKind.TOOL]
                calls = [each for each in calls if (each.text or "").startswith(f"{server}:")]
                item = calls[0] if len(calls) == 1 else None
            changes = item.detail.changes if item and item.detail else ()
            if asking := read_request(text_at(message, "method"), params, self._spec.folder, changes):
                self._waiting[str(message["id"])] = waiting = _Waiting(
                    message, asking, item.key if item else None
                )
                return Asked(str(message["id"]), asking.request, waiting.item)
        self._connection.refuse(message)
        return Heard()

    def _refuse_waiting(self) -> None:
        while self._waiting:
            self._connection.refuse(self._waiting.popitem()[1].message)

    async def _call(self, method: str, **params: object) -> Message:
        return await self._connection.call(method, threadId=self._thread, **params)

    async def _take_back_refused(self) -> bool:
        """Whether the conversation is now free of the last turn's prompt.

        Left in, it can make Codex compact for the next model, by asking the one that has just refused.
        """
        if not (turn := self._last_turn) or not turn.has_prompt:
            return True
        with suppress(Refused):
            if not turn.is_kept:
                await self._call("thread/revert", beforeTurnId=turn.id)
                return True
        return False

    async def _steer(self, thread: str, turn: str, prompt: Prompt) -> bool:
        content = await asyncio.to_thread(policy.user_input, prompt)
        try:
            await self._connection.call("turn/steer", threadId=thread, expectedTurnId=turn, input=content)
        except Refused:
            return False
        return True

    async def _decline_with_reason(self, waiting: _Waiting, answer: Answer) -> None:
        """A decline carries no reason. A message steered in first is read right after it."""
        params = waiting.message["params"]
        note = Prompt(f"I declined that request. The reason: {answer.reason}")
        try:
            await self._steer(params["threadId"], text_at(params, "turnId"), note)
        finally:
            self._connection.reply(waiting.message["id"], waiting.asking.result(answer))

    def _is_over(self, turn: OpenTurn) -> bool:
        return self._translator.turn is not turn or self._connection.problem is not None

    async def _until(self, condition: Callable[[], bool], seconds: float | None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self._changed.clear()
                    await self._changed.wait()

    def _begin_stopping(self) -> None:
        if (turn := self._translator.turn) and not turn.is_stopping:
            turn.is_stopping = self._was_stopped = True
            self._stopping = self._connection.in_background(self._stop(turn))

    async def _stop(self, turn: OpenTurn) -> None:
        """Interrupt each of Codex's turns once, as soon as it has started. A second try gets no reply."""
        await self._until(lambda: turn.has_prompt or self._is_over(turn), PROMPT_RECORD_SECONDS)
        told: set[tuple[str, str]] = set()
        while not self._is_over(turn):
            for thread, turn_id in turn.running.items() - told:
                told.add((thread, turn_id))
                call = self._connection.call("turn/interrupt", threadId=thread, turnId=turn_id)
                self._connection.in_background(call)
            await self._until(lambda: bool(turn.running.items() - told) or self._is_over(turn), None)

    async def _close(self) -> None:
        connection = self._connection
        if not connection.problem:
            leaving = connection.leaving[self._thread] = connection.in_background(self._leave())
            await asyncio.wait([leaving], timeout=_CLOSE_SECONDS)
        await self._release()
        if self._was_stopped:  # only then: later, they may be the mounts of another chat's command
            await asyncio.to_thread(mount_points.remove_if_empty, self._absent_before_turn)

    async def _leave(self) -> None:
        """Goes on after `close` has returned, for as long as other chats keep the process alive."""
        connection = self._connection
        try:
            if turn := self._translator.turn:
                self._begin_stopping()
                await self._until(
                    lambda: bool(turn.running) or self._is_over(turn), limits.AGENT_REPLY_SECONDS
                )
                await self._until(lambda: self._is_over(turn), PROMPT_RECORD_SECONDS + _TURN_END_SECONDS)
            self._refuse_waiting()
            for thread in [*self._translator.subagents.cards, self._thread]:
                # An interrupt leaves running commands alive.
                for method in ("thread/backgroundTerminals/clean", "thread/unsubscribe"):
                    with suppress(Refused):
                        await connection.call(method, threadId=thread)
        finally:
            if self._stopping:
                self._stopping.cancel()
            connection.listeners = {k: each for k, each in connection.listeners.items() if each is not self}
            del connection.leaving[self._thread]


async def _images(method: str, params: Message) -> tuple[bytes, ...]:
    item = parse(params.get("item"), wire.Item) if method == "item/completed" else None
    path = items.image_path(item) if item else None
    image = await asyncio.to_thread(read_if_modest, path) if path else None
    return (image,) if image else ()
