"""/remember."""

from PySide6.QtWidgets import QWidget

from roost.model.chats import first_line, folder_name
from roost.model.errors import RoostError
from roost.model.memory import Scope
from roost.model.operations.remembering import Remember
from roost.ui.memory.form import edit_memory
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.fact import Fact


async def remember(parent: QWidget, current: OpenChat, text: str) -> None:
    """Without a text, it asks for one."""
    link = current.link
    if current.is_private and not (text and current.id):  # otherwise the runtime refuses, and notes that
        raise RoostError("Nothing was stored: this chat is private.")
    if not text:
        await edit_memory(parent, current)
        return
    memory = await link.run(Remember(text, folder=current.folder, chat=current.id))
    reach = "this chat" if memory.scope is Scope.CHAT else folder_name(memory.project or "")
    said = f"Remembered for {reach}: {first_line(memory.text, 120)}"
    offers = {"Edit…": lambda: link.do(edit_memory(parent, current, memory))}
    link.told.emit(Fact(said, offers, "brain", "ok"))
