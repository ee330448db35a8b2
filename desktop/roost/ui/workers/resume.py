"""The dialog that has a failed, cancelled or interrupted worker go on."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat, new_id
from roost.model.operations.delegating import ListModels, ResumeWorker
from roost.model.operations.reading import ListUnsent
from roost.model.text import counted
from roost.model.worker_views import WorkerModel
from roost.ui.agent_words import BILLS
from roost.ui.composer.editor import Editor, framed
from roost.ui.link import Link
from roost.ui.widgets.dropdown import CHOSEN, Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.form import line
from roost.ui.widgets.layout import STRETCH, row
from roost.ui.widgets.text import Paragraph
from roost.ui.wording import in_a_line
from roost.ui.work_dialog import WorkDialog
from roost.ui.workers.calls import as_owner
from roost.ui.workers.words import short


class Resume(WorkDialog):
    def __init__(self, parent: QWidget, link: Link, chat: Chat) -> None:
        title = f"Resume “{short(chat.title)}”?"
        super().__init__(parent, link, chat.id, title, action="Resume", working="Resuming…")
        self._chat = chat
        self._models: tuple[WorkerModel, ...] = ()
        self._model: WorkerModel | None = None
        self._dropdown = Dropdown("Model", self._entries, self.picker)
        self._message = Editor("Further directions", least_lines=3)
        self._message.setPlaceholderText("Further directions, if any")
        self._message.submitted.connect(self.accept)
        self._choose(None)

    async def ask(self) -> None:
        held = len(await self._link.run(ListUnsent(self._chat.id)))
        is_cut_short = bool(self._chat.turn_count and self._chat.state.is_resumable)
        left = ["the request that was cut short"] * is_cut_short + [counted(held, "held message")] * bool(
            held
        )
        said = (
            f"It takes up {', and then '.join(left)}"
            if left
            else "It has nothing left to do but your message"
        )
        self.fill(
            Paragraph(f"{said}.", tone="dim"),
            line("Model", row(self._dropdown, STRETCH)),
            line("Message", framed(self._message)),
        )
        self._message.setFocus()
        listing = self._link.do(self._list_models())
        try:
            await self.carry_out(self._resume)
        finally:
            listing.cancel()

    async def _list_models(self) -> None:
        root = as_owner(self._chat)["workspace_root"]
        self._dropdown.setEnabled(False)  # a menu that opened now would lack them
        self._models = (await self._link.run(ListModels(workspace_root=root))).models
        self._dropdown.setEnabled(True)

    def _entries(self) -> Iterator[Entry]:
        for model in (None, *self._models):
            is_chosen = model == self._model
            yield Entry(self._name(model), partial(self._choose, model), end_icon=CHOSEN * is_chosen)

    def _name(self, model: WorkerModel | None) -> str:
        if model:
            return model.name + BILLS[model.billing]
        agent = self._link.agent_name(self._chat.next_agent or "") or "Auto"
        return in_a_line(f"As before: {agent}", self._chat.choice.model)

    def _choose(self, model: WorkerModel | None) -> None:
        self._model = model
        self._dropdown.setText(self._name(model))

    async def _resume(self) -> None:
        model, message = self._model.id if self._model else None, self._message.text().strip() or None
        chat, owner = self._chat.id, as_owner(self._chat)
        await self._link.run(
            ResumeWorker(chat, new_id(), model=model, message=message, by_user=True, **owner)
        )
