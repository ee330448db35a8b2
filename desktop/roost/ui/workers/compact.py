"""The dialog that shortens a stopped worker's context."""

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.delegating import CompactWorker
from roost.ui.composer.editor import Editor, framed
from roost.ui.link import Link
from roost.ui.widgets.form import line
from roost.ui.widgets.text import Paragraph, note
from roost.ui.widgets.toggles import Segments
from roost.ui.work_dialog import WorkDialog
from roost.ui.workers.calls import as_owner
from roost.ui.workers.words import short

_MEANING = (
    "From here on, the worker knows only a summary of what came before. The transcript keeps all of it."
)


class Compact(WorkDialog):
    def __init__(self, parent: QWidget, link: Link, chat: Chat) -> None:
        title = f"Compact “{short(chat.title)}”?"
        super().__init__(parent, link, chat.id, title, action="Compact", working="Compacting…")
        self._chat = chat  # as the user saw it: a summary must not stand for a turn that came since
        self._authors = Segments({False: "Automatic", True: "I write it"}, self._choose)
        self._spends = note("Its agent writes it, in the background. For one that cannot, Roost does.")
        self._summary = Editor("Summary", least_lines=6)
        self._summary.setPlaceholderText("The task, what is done, and what is left")
        self._box = framed(self._summary)
        self.fill(Paragraph(_MEANING, tone="dim"), line("Summary", self._authors, self._spends, self._box))
        self._choose(False)

    async def ask(self) -> None:
        await self.carry_out(self._compact)

    def _choose(self, is_by_user: bool) -> None:
        self._is_by_user = is_by_user
        self._authors.light(is_by_user)
        self._spends.setVisible(not is_by_user)
        self._box.setVisible(is_by_user)
        if is_by_user:
            self._summary.setFocus()

    async def _compact(self) -> None:
        chat, summary = self._chat, self._summary.text().strip() if self._is_by_user else None
        if summary == "":
            raise RoostError("Write the summary, or choose Automatic.")
        if self._link.chats.get(chat.id, chat).revision != chat.revision:
            raise RoostError("This worker has worked since you opened this. Read what it did, and try again.")
        await self._link.run(CompactWorker(chat.id, chat.revision, summary=summary, **as_owner(chat)))
