"""Following one turn from a terminal: its reply on standard output, all else on standard error."""

import asyncio
import signal
import sys
from contextlib import suppress

import click

from roost.api.cli.terminal_answers import TerminalAnswers
from roost.api.cli.verbs import tell
from roost.api.client import Client, Disconnected
from roost.model.chats import Activity, Chat, Turn, TurnStatus
from roost.model.decisions import Decision
from roost.model.errors import Problem, RoostError
from roost.model.events import Event, TextAppended
from roost.model.items import Item, ItemKind
from roost.model.operations.chatting import DiscardUnsent, ListDecisions, StopChat
from roost.model.operations.reading import ListChats, ReadTurn
from roost.model.text import printable


class News:
    """Roost's events from now on, in order with Ctrl+C and with the end of the connection."""

    def __init__(self, runtime: Client) -> None:
        self._queue: asyncio.Queue[Event | KeyboardInterrupt | Disconnected] = asyncio.Queue()
        runtime.subscribe(self._queue.put_nowait)
        runtime.connection.add_done_callback(lambda _: self._queue.put_nowait(Disconnected()))

    def interrupt_on(self, *signals: signal.Signals) -> None:
        for number in signals:
            asyncio.get_running_loop().add_signal_handler(number, self._queue.put_nowait, KeyboardInterrupt())

    async def next(self) -> Event | KeyboardInterrupt | Disconnected:
        return await self._queue.get()


class Follower:
    turn: Turn
    chat: Chat

    def __init__(self, runtime: Client, *, is_quiet: bool) -> None:
        self.obstacle: Problem | None = None  # what blocked the turn, which was then given up
        self._runtime = runtime
        self._is_quiet = is_quiet
        self.news = News(runtime)
        self._messages: dict[int, str] = {}
        self._announced: set[object] = set()
        self._printing: int | None = None  # the message whose line is not yet ended
        self._answers = TerminalAnswers(runtime)

    @property
    def text(self) -> str:
        return "\n\n".join(text for text in self._messages.values() if text)

    async def follow(self, turn: Turn, *, until_accepted: bool) -> None:
        self.turn = turn
        await self._catch_up()
        try:
            while self.turn.status.is_open and not (until_accepted and self._is_accepted):
                if self.chat.wait and self.chat.is_blocked and not self.obstacle:
                    # Nobody may be there to lift the block, and a script must not hang on it.
                    self.obstacle = Problem(self.chat.wait.text, self.chat.wait.diagnostic)
                    await self._runtime.run(StopChat(self.chat.id))
                await self._take(await self.news.next())
        finally:
            self._end_line()
            await self._answers.close()

    @property
    def _is_accepted(self) -> bool:
        return self.turn.status is TurnStatus.QUEUED or self.turn.choice.agent is not None

    async def _catch_up(self) -> None:
        """The turn of a repeated request began before this command did."""
        exchange = await self._runtime.run(ReadTurn(self.turn.id))
        self.chat = next(chat for chat in await self._runtime.run(ListChats()) if chat.id == self.turn.chat)
        events: list[Event] = [*exchange.items, *await self._runtime.run(ListDecisions())]
        for event in (*events, exchange.turn, self.chat):
            await self._take(event)

    async def _take(self, event: Event | KeyboardInterrupt | Disconnected) -> None:
        match event:
            case Disconnected():
                raise event
            case KeyboardInterrupt():
                is_unsent = self.turn.number is None
                with suppress(RoostError):
                    await self._runtime.run(
                        DiscardUnsent(self.turn.id) if is_unsent else StopChat(self.chat.id)
                    )
            case Turn() if event.id == self.turn.id and not _is_older(event, self.turn):
                self.turn = event
                if event.request_class and not self._is_quiet:
                    self._note(
                        f"{event.agent_name} {event.choice.model or ''}".strip() + f" · {event.reason}"
                    )
            case Chat() if event.id == self.chat.id:
                self.chat = event
                if event.activity is Activity.RECONNECTING:
                    self._note("Reconnecting…")
                elif event.wait and not event.is_blocked:
                    self._note(event.wait.text)
            case Item() if event.turn == self.turn.id:
                self._take_item(event)
            case TextAppended() if event.turn == self.turn.id and event.index in self._messages:
                if event.offset == len(self._messages[event.index]):
                    self._grow(event.index, event.text)
            case Decision() if event.turn == self.turn.id:
                self._end_line()
                self._answers.take(event)
            case Problem():
                self._note(event.message)

    def _take_item(self, item: Item) -> None:
        if item.kind is ItemKind.MESSAGE and item.parent is None:
            so_far = self._messages.setdefault(item.index, "")
            if item.text.startswith(so_far):
                self._grow(item.index, item.text[len(so_far) :])
            elif not item.status.is_open:
                self._messages[item.index] = item.text
        elif item.kind is ItemKind.NOTICE and not item.status.is_open:
            self._note(item.text, item.index)
        elif item.kind is ItemKind.ACTION and not item.status.is_open and not self._is_quiet:
            self._note(f"[{item.status}] {item.text}", item.index)

    def _grow(self, index: int, text: str) -> None:
        self._messages[index] += text
        if text and not self._is_quiet:
            if self._printing != index:
                self._end_line()
            self._printing = index
            click.echo(printable(text) if sys.stdout.isatty() else text, nl=False)

    def _note(self, text: str, key: object = None) -> None:
        if (text, key) not in self._announced:
            self._announced.add((text, key))
            self._end_line()
            tell(text)

    def _end_line(self) -> None:
        if self._printing is not None:
            self._printing = None
            click.echo()


def _is_older(turn: Turn, known: Turn) -> bool:
    return turn.status is TurnStatus.QUEUED and known.status is not TurnStatus.QUEUED
