"""The Memory page."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from roost.model import limits
from roost.model.chats import folder_name
from roost.model.errors import RoostError
from roost.model.memory import Memory, Scope
from roost.model.operations.remembering import ClearMemory, ExportMemory, ListMemories
from roost.model.text import counted
from roost.ui.memory.card import MemoryCard
from roost.ui.memory.form import edit_memory
from roost.ui.open_chat import OpenChat
from roost.ui.pages.frame import Header, ScrollingColumn
from roost.ui.saving import save_text
from roost.ui.theme.fonts import text_font, title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.dialogs import confirm
from roost.ui.widgets.field import Field
from roost.ui.widgets.layout import STRETCH, Growing, TabbedInOrder, column, holding, replace_contents, row
from roost.ui.widgets.placeholder import Placeholder
from roost.ui.widgets.text import Label, note
from roost.ui.widgets.toggles import Segments
from roost.ui.wording import Sign

_AT_ONCE = 40  # cards
_VIEWS = {Scope.CHAT: "This chat", Scope.PROJECT: "This project", Scope.EVERYWHERE: "Everything"}
_HOW = "Add a record here, or with /remember. Whatever bears on a prompt goes to the agent with it."
_BUDGET = (
    f"A prompt takes along the records that bear on it: at most {limits.MEMORY_RECORDS}, "
    f"in {limits.MEMORY_CHARACTERS:,} characters. Its turn shows which."
)


class MemoryPage(TabbedInOrder):
    def __init__(self, current: OpenChat) -> None:
        super().__init__()
        self._current, self._link = current, current.link
        self._view, self._most = Scope.PROJECT, _AT_ONCE
        self._found: list[Memory] | None = None
        self._reading = self._link.latest()
        self._summary = Label(font=text_font(12), tone="dim")
        self._export = Button("Export…", lambda: self._link.do(self._save()), icon="file-output")
        self._clear = Button("Clear…", lambda: self._link.do(self._ask_to_clear()), icon="trash-2")
        add = Button("Add", lambda: self._link.do(edit_memory(self, current)), style="primary", icon="plus")
        self._search, self._views = Field("Search memory"), Segments(_VIEWS, self._show_view)
        self._cards, self._placeholder = column(spacing=8), Placeholder()
        self._placeholder.setMinimumHeight(220)
        self._budget = note(_BUDGET)
        self._budget.hide()
        finding = row(Growing(self._search), self._views)
        layout = column(
            Header(Label("Memory", title_font()), self._summary, STRETCH, self._export, self._clear, add),
            ScrollingColumn(finding, self._cards, self._budget, self._placeholder, STRETCH),
            spacing=0,
        )
        self.setLayout(layout)
        self.setFocusProxy(self._search)
        self._search.textChanged.connect(lambda: self._show_view(self._view))
        for changed in (self._link.memory_changed, current.switched):
            changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        if self._link.proposals:
            self._view = Scope.EVERYWHERE  # they may be of any project
        self._refresh()

    @property
    def _subjects(self) -> dict[Scope, str | None]:
        """Of the views that there are just now."""
        chat, project = self._current.id, self._current.project
        found = {Scope.CHAT: chat, Scope.PROJECT: project if project in self._link.projects else None}
        return {**{view: name for view, name in found.items() if name}, Scope.EVERYWHERE: None}

    @property
    def _filter(self) -> tuple[str | None, str | None]:
        subject = self._subjects[self._view]
        return (None, subject) if self._view is Scope.CHAT else (subject, None)

    def _show_view(self, view: Scope) -> None:
        self._view, self._most = view, _AT_ONCE
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if self._view not in (subjects := self._subjects):
            self._view = Scope.PROJECT if Scope.PROJECT in subjects else Scope.EVERYWHERE
        for view, button in self._views.buttons.items():
            button.setVisible(view in subjects)
        self._views.light(self._view)
        if self._found is None:
            self._placeholder.say(Sign("Reading memory…", "loader-circle"))
        self._reading.start(self._read())

    async def _read(self) -> None:
        try:
            self._found = await self._link.run(ListMemories(self._search.text(), *self._filter))
        except RoostError as error:
            self._found = []
            self._show()
            self._placeholder.fail(error.problem, self._refresh)
        else:
            self._show()

    def _show(self) -> None:
        found, is_search = self._found or [], bool(self._search.text().strip())
        cards: list[QWidget] = [MemoryCard(self, self._current, each) for each in found[: self._most]]
        if len(found) > self._most:
            more = Button(f"Show more ({len(found) - self._most:,} left)", self._show_more)
            cards.append(holding(row(STRETCH, more, STRETCH)))
        replace_contents(self._cards, *cards)
        self._summary.setText(counted(len(found), "record") + " found" * is_search if found else "")
        for button in (self._export, self._clear):  # they act on the whole view, which a search would hide
            button.setEnabled(bool(found) and not is_search)
        self._budget.setVisible(bool(found))
        self._placeholder.setVisible(not found)
        if is_search:
            self._placeholder.say(Sign("Nothing found", "search"), "No record here has all of these words.")
        else:
            self._placeholder.say(Sign("Nothing remembered yet", "brain"), _HOW)

    def _show_more(self) -> None:
        self._most += _AT_ONCE
        self._show()

    async def _save(self) -> None:
        read = partial(self._link.run, ExportMemory(*self._filter))
        await save_text(self, "Export memory", Path.home() / "roost-memory.json", read)

    async def _ask_to_clear(self) -> None:
        view, subject = self._view, self._subjects[self._view]
        title, said = {
            Scope.CHAT: ("Clear this chat's memory?", "Every record that came from it is deleted for good."),
            Scope.PROJECT: (
                f"Clear the memory of {folder_name(subject or '')}?",
                "Its records are deleted for good. Those that hold everywhere stay.",
            ),
            Scope.EVERYWHERE: ("Clear all memory?", "Every record of every project is deleted for good."),
        }[view]
        detected = ["Detected facts that go are not detected again."] * (view is not Scope.CHAT)
        if await confirm(self, title, said, *detected, action="Clear"):
            await self._link.run(ClearMemory(view, subject))
