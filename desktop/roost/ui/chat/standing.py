"""What holds for the chat just now: an agent that acts unasked, or a failed prompt to send again."""

from PySide6.QtWidgets import QWidget

from roost.model.chats import TurnStatus
from roost.model.errors import Problem
from roost.model.operations.chatting import AlwaysAllow, Ask
from roost.model.operations.reading import ReadTurns
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import column
from roost.ui.widgets.notice import Notice


class StandingNotices(QWidget):
    def __init__(self, current: OpenChat) -> None:
        super().__init__()
        self._current = current
        link = current.link
        revoke = Button("Revoke", lambda: link.do(AlwaysAllow(current.require().id, on=False)))
        allowing = Problem("Always allow is on: this chat's requests run without asking, until Stop.")
        self._allowing = Notice(allowing, revoke, icon="shield-check", tone="waiting")
        again = Button("Send again", lambda: link.do(self._send_again()), icon="refresh-cw")
        self._failed = Notice(
            Problem("The last turn failed. Its prompt is kept."), again, icon="info", tone="dim"
        )
        unasking = Problem("This agent never asks permission: it runs commands and changes files at once.")
        self._unasking = Notice(unasking, tone="waiting")
        self.setLayout(column(self._failed, self._unasking, self._allowing, spacing=6))
        self.hide()
        current.changed.connect(self._refresh)

    def _refresh(self) -> None:
        chat = self._current.chat
        is_allowing, has_failed = (
            bool(chat and chat.always_allow),
            bool(chat and chat.status is TurnStatus.FAILED),
        )
        self._allowing.setVisible(is_allowing)
        self._failed.setVisible(has_failed)
        agent = self._current.agent
        is_unwarned = bool(agent and not agent.asks_permission and not (chat and chat.bookmark))
        self._unasking.setVisible(is_unwarned)
        self.setVisible(is_allowing or has_failed or is_unwarned)

    async def _send_again(self) -> None:
        chat, run = self._current.require(), self._current.link.run
        for last in await run(ReadTurns(chat.id, chat.turn_count - 1, chat.turn_count)):
            await run(Ask.again(last.turn))
