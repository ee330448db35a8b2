"""The tray's menu. A request opens the place where all of it can be read; nothing is approved from here."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from roost.model.chats import Chat
from roost.model.operations.system import Show
from roost.ui.accounts.readings import readings
from roost.ui.chat_list import chat_sign
from roost.ui.inbox.letters import waiting_decisions
from roost.ui.navigator import AGENTS
from roost.ui.tray.overview import Overview, one_line
from roost.ui.widgets.menu import PopupMenu
from roost.ui.wording import in_a_line

if TYPE_CHECKING:
    from roost.ui.shell import Shell

_MOST_ROWS = 6  # of a section
_LONGEST_TITLE = 32


@dataclass(frozen=True)
class _Row:
    text: str
    act: Callable[[], object] | None = field(default=None, compare=False)
    state: object = None  # what else tells it from the row that it replaces


class TrayMenu(PopupMenu):
    def __init__(self, shell: Shell, overview: Overview) -> None:
        super().__init__(shell.window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self._shell, self._link, self._overview = shell, shell.link, overview
        self._sections: list[list[_Row]] = []

    def refresh(self) -> None:
        """Never while it is open: Stop All or Quit could slide under the pointer."""
        sections = [
            each for each in (self._waiting(), self._working(), self._usage(), *self._commands()) if each
        ]
        if sections == self._sections or self.isVisible():
            return
        self._sections = sections
        self.clear()
        for section in sections:
            if self.actions():
                self.addSeparator()
            for row in section:
                self.add(row.text, row.act)

    def _waiting(self) -> list[_Row]:
        chats = self._link.chats
        rows = [
            self._chat_row(chats[decision.chat], decision.title) for decision in waiting_decisions(self._link)
        ]
        rows += (self._chat_row(chat, chat_sign(chat).word) for chat in self._overview.stuck)
        return self._section("Waiting for you", rows, Show(inbox=True))

    def _working(self) -> list[_Row]:
        listed = {each.chat for each in self._link.decisions.values()} | {c.id for c in self._overview.stuck}
        chats = (chat for chat in self._overview.busy if chat.id not in listed)
        rows = [
            self._chat_row(chat, "Landing" if chat.is_landing else chat_sign(chat).word) for chat in chats
        ]
        return self._section("Running", rows, Show())

    def _usage(self) -> list[_Row]:
        def open_agents() -> None:
            self._shell.navigator.show(AGENTS)
            self._show(Show())

        now, reserve = time.time(), self._link.settings.reserve_percent
        lines = [
            in_a_line(agent.info.name, reading.label if reading.window else "", reading.brief)
            for agent in self._link.agents.values()
            for reading in readings(agent, now, reserve)
        ]
        return [_Row("Usage"), *(_Row(one_line(line), open_agents) for line in lines)] if lines else []

    def _commands(self) -> list[list[_Row]]:
        def stop_all() -> None:
            self._link.do(self._overview.stop_all())

        can_stop = bool(self._overview.stoppable)
        return [
            [
                _Row("Quick Ask", partial(self._show, Show(quick=True))),
                _Row("Open Roost", partial(self._show, Show())),
            ],
            [_Row("Stop All", stop_all if can_stop else None, can_stop), _Row("Quit", self._shell.quit)],
        ]

    def _section(self, heading: str, rows: list[_Row], rest: Show) -> list[_Row]:
        if len(rows) > _MOST_ROWS:
            shown = rows[: _MOST_ROWS - 1]
            rows = [*shown, _Row(f"{len(rows) - len(shown)} more…", partial(self._show, rest))]
        return rows and [_Row(heading), *rows]

    def _chat_row(self, chat: Chat, state: str) -> _Row:
        text = f"{one_line(chat.title, _LONGEST_TITLE)} · {one_line(state, 44)}"
        return _Row(text, partial(self._show, Show(chat.id)), chat.id)

    def _show(self, target: Show) -> None:
        self._link.do(self._shell.window.present(target))
