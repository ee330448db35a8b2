"""Messages that wait their turn, or that Stop has held."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.chats import Prompt, Turn, TurnStatus, Wait, WaitReason, first_line
from roost.model.events import TurnRemoved
from roost.model.operations.chatting import Ask, DiscardUnsent
from roost.model.operations.reading import ListUnsent
from roost.model.text import counted
from roost.model.workers import WorkerState
from roost.ui.chat.actions import ChatAction
from roost.ui.chat.consulted import card_text, card_verdict
from roost.ui.open_chat import OpenChat
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.layout import STRETCH, column, holding, replace_contents, row
from roost.ui.widgets.scroller import Scroller
from roost.ui.widgets.text import Icon, Label, note
from roost.ui.workers.actions import WorkerActions, can_resume


class UnsentMessages(Scroller):
    def __init__(
        self, current: OpenChat, workers: WorkerActions, take_back: Callable[[Prompt], None]
    ) -> None:
        cards = column(spacing=4)
        super().__init__(cards, most_height=180)
        self._current, self._link, self._take_back, self._cards = current, current.link, take_back, cards
        self._workers = workers
        self._work = self._link.latest()
        self._shown: list[Turn] = []
        self._leaving: set[str] = set()
        self._wait: Wait | None = None
        self._state: WorkerState | None = None  # of a worker
        self.hide()
        current.switched.connect(self._on_switched)
        current.changed.connect(self._on_changed)
        self._link.turn_changed.connect(self._on_turn)
        workers.discarded.connect(lambda: self._work.start(self._load()))

    def _on_switched(self) -> None:
        self._show([])
        self._work.start(self._load())

    def _on_changed(self) -> None:
        chat = self._current.chat
        wait, state = chat.wait if chat else None, chat.state if chat and chat.worker else None
        if (wait, state) != (self._wait, self._state):
            self._wait, self._state = wait, state
            self._draw()
            self._work.start(self._load())

    def _on_turn(self, event: Turn | TurnRemoved) -> None:
        has_started = isinstance(event, Turn) and event.number is not None
        if event.chat == self._current.id and (not has_started or self._shown or self._work.is_running):
            self._work.start(self._load())

    async def _load(self) -> None:
        if self._current.id:
            unsent = await self._link.run(ListUnsent(self._current.id))
            # A message in an idle chat is queued only for the instant before it starts.
            is_blocked = self._current.require().status is TurnStatus.RUNNING
            waits = is_blocked or self._current.require().wait
            if self._current.id in self._workers.discarding:
                unsent = []
            staying = (turn for turn in unsent if turn.id not in self._leaving)
            self._show([turn for turn in staying if waits or not turn.status.is_open])

    def _show(self, turns: list[Turn]) -> None:
        if turns != self._shown:
            self._shown = turns
            self._draw()

    def _draw(self) -> None:
        heading = [self._worker_heading()] if self._current.is_worker and self._shown else []
        replace_contents(self._cards, *heading, *map(self._card, self._shown))
        self.setVisible(bool(self._shown))

    def _worker_heading(self) -> QWidget:
        chat = self._current.require()
        waiting = Label(f"{counted(len(self._shown), 'message')} not yet started", text_font(12), "dim")
        offers = {"Discard queued": self._workers.discard_queued}
        if not chat.status.is_open and not can_resume(chat):  # or else its notice offers that
            offers["Resume…"] = self._workers.resume
        buttons = (Button(text, partial(self._do, act), style="quiet") for text, act in offers.items())
        return holding(row(waiting, STRETCH, *buttons, margins=(14, 0, 6, 0)))

    def _do(self, act: ChatAction) -> None:
        self._link.do(act(self._current.require()))

    def _card(self, turn: Turn) -> QWidget:
        is_held = not turn.status.is_open
        text = first_line(turn.prompt.text, 200) or ", ".join(each.name for each in turn.prompt.attachments)
        state = Label("Held" if is_held else "Queued", text_font(12), "dim")
        state.setFixedWidth(state.sizeHint().width())
        line = row(
            Icon("circle-pause" if is_held else "clock"),
            state,
            Label(text),
            *card_verdict(turn.prompt.card),
            STRETCH,
            *self._controls(turn),
            spacing=6,
        )
        lines = column(line, spacing=2, margins=(14, 5, 6, 5))
        if card := turn.prompt.card:
            lines.addWidget(card_text(card, 5))
            lines.addSpacing(4)
        is_next = turn is next((each for each in self._shown if each.status.is_open), None)
        if (
            is_next and (wait := self._wait) and wait.reason is not WaitReason.BLOCKED
        ):  # that has its own notice
            lines.addWidget(note(wait.text, "waiting"))
            lines.addSpacing(4)
        return Card(lines)

    def _controls(self, turn: Turn) -> Iterator[QWidget]:
        """A card or an owner's message is not the user's to reword. A worker's held go with a resume."""
        if not (turn.is_from_owner or turn.attempt_of or turn.prompt.card):
            yield Button("Edit", lambda: self._link.do(self._edit(turn)), style="quiet")
        yield Button("Discard", lambda: self._link.do(self._discard(turn)), style="quiet")
        if not turn.status.is_open and not self._current.is_worker:
            yield Button("Send", lambda: self._link.do(self._send(turn)))

    async def _discard(self, turn: Turn) -> None:
        """On its way out it is held for an instant, which is not to be seen."""
        self._leaving.add(turn.id)
        try:
            await self._link.run(DiscardUnsent(turn.id))
        finally:
            self._leaving.discard(turn.id)
            self._work.start(self._load())

    async def _edit(self, turn: Turn) -> None:
        await self._discard(turn)
        self._take_back(turn.prompt)

    async def _send(self, turn: Turn) -> None:
        await self._link.run(Ask.again(turn))
        await self._link.run(DiscardUnsent(turn.id))
