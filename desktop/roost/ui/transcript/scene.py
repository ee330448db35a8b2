"""All that the transcript shows of one chat, and the ways to move about in it."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPointF

from roost.host.tasks import Tasks
from roost.model.chats import Chat
from roost.model.operations import Runtime
from roost.ui.transcript.pager import Pager
from roost.ui.transcript.rows.base import Row
from roost.ui.transcript.rows.prompt import Bubble
from roost.ui.transcript.rows.prose import BlockRow
from roost.ui.transcript.scroller import Placed, Scroller
from roost.ui.transcript.selection import END, Place, Selection
from roost.ui.transcript.sheet import Spot
from roost.ui.transcript.sheets import Sheets
from roost.ui.transcript.targets import Key, Target, Toggle
from roost.ui.widgets.layout import COLUMN_WIDTH, PAGE_MARGIN

_FRAME_SECONDS = 1 / 60
_MARK_SECONDS = 1.5
_PATIENCE_SECONDS = 0.2


@dataclass(frozen=True)
class _Jump:
    number: int
    index: int
    opens_item: bool
    occurrence: int


class Scene:
    def __init__(
        self, runtime: Runtime, chat: Chat, tasks: Tasks, sheets: Sheets, on_arranged: Callable[[], None]
    ) -> None:
        self.sheets = sheets
        self.scroller = Scroller(sheets)
        self.pager = Pager(runtime, chat, tasks, self.refresh_soon, self.scroller.hold)
        self.left = 0  # of the column
        self.width = 0
        self.query = ""
        self.selection: Selection | None = None
        self.shows_caret = False
        self.hovered: Target | None = None
        self.focused: tuple[Key, Target] | None = None
        self.marked: Key | Target | None = None  # the rows that were jumped to, or the button that was used
        self._on_arranged = on_arranged
        self._jump: _Jump | None = None
        self._refreshed_at = 0.0
        self._frame: asyncio.TimerHandle | None = None
        self._unmark: asyncio.TimerHandle | None = None
        self._is_closed = False
        self.is_slow = False  # to open; saying so at once would flash at every switch of chat
        self._patience = asyncio.get_event_loop().call_later(_PATIENCE_SECONDS, self._lose_patience)
        self._take_rows()

    def close(self) -> None:
        self._is_closed = True
        self.pager.stop()
        for timer in filter(None, (self._frame, self._unmark, self._patience)):
            timer.cancel()
        self.sheets.clear()
        self.scroller.placed = []

    def resize(self, width: int, height: int) -> None:
        self.width = max(120, min(COLUMN_WIDTH, width - 2 * PAGE_MARGIN))
        self.left = (width - self.width) // 2
        self.sheets.set_width(self.width)
        self.scroller.height = height
        self.arrange()

    def refresh_soon(self) -> None:
        """However many changes arrive, they are drawn once a frame."""
        if not self._frame and not self._is_closed:
            wait = max(0, self._refreshed_at + _FRAME_SECONDS - time.monotonic())
            self._frame = asyncio.get_event_loop().call_later(wait, self._on_frame)

    def _lose_patience(self) -> None:
        self.is_slow = True
        self._on_arranged()

    def _on_frame(self) -> None:
        self._frame, self._refreshed_at = None, time.monotonic()
        self._refresh()

    def _refresh(self) -> None:
        self._take_rows()
        if self._jump:
            self._go_on_jumping(self._jump)
        self.arrange()

    def _take_rows(self) -> None:
        self.scroller.set_rows(self.pager.rows(), self.pager.numbers, self.pager.chat.turn_count)

    def arrange(self) -> None:
        self.scroller.place()
        if self.scroller.placed or self.pager.problem or not self.pager.chat.turn_count:
            self.is_slow = False
            self._patience.cancel()
        if self._jump:
            self.pager.want(self._jump.number, self._jump.number)
        else:
            self.pager.want(*self.scroller.wanted_turns())
        self._on_arranged()

    def scroll_by(self, pixels: int) -> None:
        self.move(lambda: self.scroller.scroll_by(pixels))

    def follow(self) -> None:
        self.move(self.scroller.follow)

    def move(self, change: Callable[[], None]) -> None:
        """The reader's own move ends a jump that is still loading."""
        self._jump = None
        change()
        self.arrange()

    def bring_into_view(self, row: Row, top: float, bottom: float) -> None:
        """Scrolls as little as shows that part of the row."""
        scroller = self.scroller
        placed = next((each for each in scroller.placed if each.row.key == row.key), None)
        if placed.top + top < 0 if placed else bool(scroller.placed) and row.key < scroller.placed[0].row.key:
            scroller.go_to(row.key, round(8 - top))
        elif not placed or placed.top + bottom > scroller.height:
            scroller.go_to(row.key, round(scroller.height - 8 - bottom))
        self.arrange()

    def toggle(self, toggle: Toggle) -> None:
        if loaded := self.pager.loaded(toggle.number):
            self.pager.set_open(loaded, toggle.fold, toggle.fold not in loaded.opened)
            self.scroller.hold()
            self._refresh()

    def jump_to(self, number: int, index: int, opens_item: bool = False, occurrence: int = 0) -> None:
        self._jump = _Jump(number, index, opens_item, occurrence)
        self.pager.want(number, number)
        self._refresh()

    def _go_on_jumping(self, jump: _Jump) -> None:
        if not 0 <= jump.number < self.pager.chat.turn_count:
            self._jump = None
        if not (loaded := self.pager.loaded(jump.number)):
            return
        for fold in loaded.folds_around(jump.index, jump.opens_item or bool(self.query)):
            self.pager.set_open(loaded, fold, True)
        if loaded.is_outdated:
            self._take_rows()
        if loaded.is_outdated or self.pager.is_reading:
            return  # its text, or the turns around it, are still to come
        self._jump = None
        key = loaded.keys.get(jump.index, (jump.number,))
        rows = [row for row in loaded.rows if row.key[: len(key)] == key] or loaded.rows
        match = self._match(rows, jump.occurrence)
        if match:
            self.scroller.go_to(match[0].key, self.scroller.height // 3 - match[1])
        else:
            self.scroller.go_to(rows[0].key, PAGE_MARGIN)
        self.mark(match[0].key if match else key)

    def _match(self, rows: list[Row], occurrence: int) -> tuple[Row, int] | None:
        query = self.query.casefold()
        for row in rows if query else ():
            # Counted in the source: laying out every block of a huge reply would take seconds.
            here = row.markdown().casefold().count(query)
            passage = self.sheets.of(row).passage if here > max(occurrence, 0) else None
            if passage and (spans := passage.matches(self.query)):
                span = spans[min(max(occurrence, 0), len(spans) - 1)]
                self.selection = Selection(Place(row.key, span[0]), Place(row.key, span[1]))
                return row, round(passage.boxes(*span)[0].top())
            occurrence -= here
        return None

    def mark(self, marked: Key | Target | None) -> None:
        if self._unmark:
            self._unmark.cancel()
        self.marked = marked
        self._unmark = asyncio.get_event_loop().call_later(_MARK_SECONDS, self.mark, None) if marked else None
        self._on_arranged()

    def local(self, placed: Placed, point: QPointF) -> QPointF:
        return point - QPointF(self.left, placed.top)

    def spot_at(self, point: QPointF) -> Spot | None:
        placed = next((each for each in self.scroller.placed if each.top <= point.y() < each.bottom), None)
        return placed.sheet.spot_at(self.local(placed, point)) if placed else None

    def message_at(self, y: int) -> Selection | None:
        """All of the prompt or Markdown text that is drawn there."""
        row = next((each.row for each in self.scroller.placed if each.top <= y < each.bottom), None)
        if not isinstance(row, BlockRow | Bubble):
            return None
        return Selection(Place(row.key[:-1], 0), Place((*row.key[:-1], END), 0))
