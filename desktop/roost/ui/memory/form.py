"""The dialog that adds or changes a record."""

from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.chats import folder_name
from roost.model.memory import WRITTEN_KINDS, Memory, MemoryKind, Scope, is_standing
from roost.model.operations.remembering import EditMemory, Remember
from roost.ui.composer.editor import Editor, framed
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.dropdown import CHOSEN, Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.field import Field
from roost.ui.widgets.form import FormDialog, line
from roost.ui.widgets.layout import STRETCH, row
from roost.ui.widgets.text import note
from roost.ui.widgets.toggles import Segments


async def edit_memory(parent: QWidget, current: OpenChat, old: Memory | None = None) -> None:
    form = _Form(parent, current, old)
    await form.is_carried_out(form.save)


class _Form(FormDialog):
    def __init__(self, parent: QWidget, current: OpenChat, old: Memory | None) -> None:
        link = current.link
        super().__init__(parent, "Edit this record" if old else "Remember", link.latest(), action="Save")
        self._link, self._old = link, old
        self._chat = link.chats.get(old.chat or "") if old else current.chat
        self._project = current.project if current.project in link.projects else None
        scopes = self._scopes()
        self._scope = old.scope if old else Scope.PROJECT if self._project else Scope.EVERYWHERE
        self._kind = old.kind if old else MemoryKind.FACT
        self._text, self._file = Editor("Text", least_lines=3), Field("Optional, such as src/app.py", "File")
        self._text.setPlaceholderText("What should agents know? Shift+Enter starts a new line")
        self._text.set_text(old.text if old else "")
        self._file.setText((old and old.path) or "")
        self._kinds = Dropdown("Kind", self._kind_entries, self.picker)
        self._reach, self._when = Segments(scopes, self._choose_scope), note()
        self.fill(
            framed(self._text),
            line("Kind", row(self._kinds, STRETCH)),
            line("For", self._reach),
            line("File", self._file),
            self._when,
        )
        self._text.submitted.connect(self.accept)
        self._text.textChanged.connect(lambda: self.refuse(None))
        self._file.returnPressed.connect(self.accept)
        self._file.textChanged.connect(self._refresh)
        self._text.setFocus()
        self._refresh()

    async def save(self) -> None:
        given = (self._text.text(), self._kind, self._scope, self._path)
        if self._old:
            await self._link.run(
                EditMemory(self._old.id, *given, None if self._old.project else self._project)
            )
        else:
            chat = self._chat.id if self._chat and self._scope is Scope.CHAT else None
            await self._link.run(Remember(*given, self._project, chat))

    @property
    def _path(self) -> str:
        return "" if self._scope is Scope.EVERYWHERE else self._file.text().strip()

    def _scopes(self) -> dict[Scope, str]:
        project = (self._old and self._old.project) or self._project
        names = {
            Scope.CHAT: self._chat
            and not self._chat.is_private
            and ("Its chat" if self._old else "This chat"),
            Scope.PROJECT: project and folder_name(project),
            Scope.EVERYWHERE: "Every project",
        }
        return {scope: name for scope, name in names.items() if name}

    def _kind_entries(self) -> list[Entry]:
        kinds = dict.fromkeys([*WRITTEN_KINDS, *([self._old.kind] if self._old else [])])
        return [
            Entry(kind.capitalize(), partial(self._choose_kind, kind), end_icon=CHOSEN * (kind is self._kind))
            for kind in kinds
        ]

    def _choose_kind(self, kind: MemoryKind) -> None:
        self._kind = kind
        self._refresh()

    def _choose_scope(self, scope: Scope) -> None:
        self._scope = scope
        self._refresh()

    def _refresh(self) -> None:
        self._kinds.setText(self._kind.capitalize())
        self._reach.light(self._scope)
        self._file.setEnabled(self._scope is not Scope.EVERYWHERE)
        if is_standing(self._kind, self._path):
            self._when.setText("Agents get it in every chat that may read it, whatever the prompt.")
        else:
            named = ", or names its file" * bool(self._path)
            self._when.setText(f"Agents get it with a prompt that shares its words{named}.")
