"""The selected row in full: its chat so far, and the card if it is a request."""

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.decisions import Decision
from roost.ui.chat.actions import ChatActions
from roost.ui.chat.deck import Deck
from roost.ui.chat.reading import ChatTranscript
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.layout import Growing, centred, column
from roost.ui.widgets.placeholder import Placeholder
from roost.ui.wording import Sign


class InboxPane(QWidget):
    def __init__(self, current: OpenChat, actions: ChatActions, return_to: QWidget) -> None:
        super().__init__()
        self._current = current
        self._has_room = True
        self.transcript = ChatTranscript(current, actions)
        self.deck = Deck(current.link, return_to, is_under_its_chat=False)
        self._unselected = Placeholder()
        self.deck.setContentsMargins(0, 8, 0, 12)
        self.setLayout(
            column(Growing(self.transcript), Growing(self._unselected), centred(self.deck), spacing=0)
        )

    def present(self, chat: Chat | None, decision: Decision | None) -> None:
        if chat:
            self._current.show(chat)
            self._unselected.say(Sign("That one no longer waits", "check"), "Press Down for the next.")
        else:
            self._current.show_new("")
        self.deck.turn_to(decision.id if decision else None)
        self._unselected.setVisible(not chat)
        self.set_roomy(self._has_room)

    def await_choice(self) -> None:
        self._unselected.say(Sign("An agent is waiting", "hand"), "Press Down to see what it asks.")

    def set_roomy(self, has_room: bool) -> None:
        """Where there is room for only one, the card comes before the chat."""
        self._has_room = has_room
        self.transcript.setVisible(bool(self._current.id) and (has_room or not self.deck.shown))
