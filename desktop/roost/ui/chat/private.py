"""The mark of a private chat, and what it means."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from roost.ui.open_chat import OpenChat
from roost.ui.widgets.dialogs import inform
from roost.ui.widgets.fact import Fact
from roost.ui.widgets.layout import Growing, column, holding, row
from roost.ui.widgets.text import Icon, Paragraph

_MARK = "Private: Roost saves nothing of this chat, and it ends when Roost quits."
_MEANING = (
    ("lock", "It is in no file, log or search of Roost's. Quitting or a crash ends it; Export keeps a copy."),
    ("sparkles", "It reads no saved memory, and adds none."),
    ("undo-2", "It has no worktree or checkpoints, so no Changes or Undo. Edits to your files are real."),
    ("globe", "The model's provider still receives it, and keeps it by its own terms."),
)


def private_facts(current: OpenChat, parent: QWidget) -> Iterator[Fact]:
    if not current.is_private:
        return
    yield Fact(_MARK, {"What this means": lambda: current.link.do(_explain(current, parent))}, "lock", "dim")
    if (agent := current.agent) and agent.info.keeps_private_chats:
        yield Fact(agent.info.private_traces, tone="waiting")


async def _explain(current: OpenChat, parent: QWidget) -> None:
    if agent := current.agent:
        kept = agent.info.private_traces or f"{agent.info.name} is told to save nothing of it either."
    else:
        kept = "Auto picks only an agent that can be told to save no transcript."
    meanings = (*_MEANING, ("bot", kept))
    lines = (row(Icon(icon, "dim"), Growing(Paragraph(text)), spacing=12) for icon, text in meanings)
    await inform(parent, "A private chat", holding(column(*lines, spacing=12)), width=500)
