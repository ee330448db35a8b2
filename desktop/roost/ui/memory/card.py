"""One record on the Memory page."""

import time

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QWidget

from roost.model.chats import first_line, folder_name
from roost.model.memory import Memory, Scope, Source
from roost.model.operations.remembering import DismissProposal, Forget
from roost.model.text import moment
from roost.ui.link import Link
from roost.ui.memory.form import edit_memory
from roost.ui.open_chat import OpenChat
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.dialogs import confirm
from roost.ui.widgets.layout import STRETCH, Growing, Part, column, keep_whole, row
from roost.ui.widgets.prose import Prose
from roost.ui.widgets.text import KEEP_ENDS, Icon, Label


class MemoryCard(Card):
    def __init__(self, page: QWidget, current: OpenChat, memory: Memory) -> None:
        link, name = current.link, first_line(memory.text, 60)
        edit = Button(style="quiet", icon="square-pen", tip="Edit")
        delete = Button(style="quiet", icon="trash-2", tip="Delete")
        edit.clicked.connect(lambda: link.do(edit_memory(page, current, memory)))
        delete.clicked.connect(lambda: link.do(_ask_to_delete(page, link, memory)))
        edit.setAccessibleName(f"Edit: {name}")
        delete.setAccessibleName(f"Delete: {name}")
        kind = Label(memory.kind.capitalize(), text_font(12, QFont.Weight.DemiBold), "link")
        keep_whole(kind)
        facts = Label(_facts(memory, link), text_font(12), "dim")
        lines: list[Part] = [row(kind, facts, STRETCH, row(edit, delete, spacing=0)), Prose(memory.text)]
        if memory.path:
            path = Label(memory.path, code_font(12), "dim")
            path.cut = KEEP_ENDS
            lines += (2, row(Icon("file-text", size=14), path, STRETCH, spacing=6))
        if proposal := memory.proposal:
            words = f"{proposal.author} proposes to delete this. {proposal.reason}".strip()
            said = Prose(words, text_font(12), "waiting")
            keep = Button("Keep it", lambda: link.do(DismissProposal(memory.id)))
            accept = Button("Delete it", lambda: link.do(Forget(memory.id)), tone="error")
            lines += (6, row(Icon("hand", "waiting"), Growing(said), keep, accept, margins=(0, 0, 4, 0)))
        super().__init__(column(*lines, spacing=2, margins=(14, 6, 6, 12)), "waiting" if proposal else "line")
        self.setAccessibleName(f"{memory.kind.capitalize()}: {name}")


def _facts(memory: Memory, link: Link) -> str:
    chat = link.chats.get(memory.chat or "")
    reach = {
        Scope.CHAT: f"only in “{first_line(chat.title, 30)}”" if chat else "only in its chat",
        Scope.PROJECT: folder_name(memory.project or ""),
        Scope.EVERYWHERE: "everywhere",
    }[memory.scope]
    origin = "from you" if memory.source is Source.USER else memory.origin
    return " · ".join((reach, origin, moment(memory.updated_at, time.time())))


async def _ask_to_delete(page: QWidget, link: Link, memory: Memory) -> None:
    detected = ["It is not detected again."] * (memory.source is Source.DETECTED)
    if await confirm(page, "Delete this record?", first_line(memory.text, 300), *detected, action="Delete"):
        await link.run(Forget(memory.id))
