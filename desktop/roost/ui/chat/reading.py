"""The transcript of whichever chat is open, with its links and buttons at work."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from roost.model.operations.system import OpenInEditor
from roost.ui.chat.actions import ChatActions
from roost.ui.open_chat import OpenChat
from roost.ui.transcript.targets import RedoTurn, ReviewTurn, TurnDeed, UndoTurn
from roost.ui.transcript.view import TranscriptView


class ChatTranscript(TranscriptView):
    def __init__(self, current: OpenChat, actions: ChatActions) -> None:
        super().__init__(current.link.runtime)
        self._current, self._link, self._actions = current, current.link, actions
        current.switched.connect(lambda: self.show_chat(current.chat))
        self.link_clicked.connect(lambda address: QDesktopServices.openUrl(QUrl(address)))
        self.file_clicked.connect(self._open_file)
        self.deed_chosen.connect(self._do_deed)

    def _do_deed(self, deed: TurnDeed) -> None:
        chat, actions = self._current.require(), self._actions
        match deed:
            case ReviewTurn(number):
                actions.navigator.show_changes(chat.id, number)
            case UndoTurn(number):
                self._link.do(actions.work.undo(chat, number))
            case RedoTurn(undo):
                self._link.do(actions.work.redo(chat, undo))

    def _open_file(self, path: str, line: int) -> None:
        self._link.do(OpenInEditor(self._current.require().id, path, line))
