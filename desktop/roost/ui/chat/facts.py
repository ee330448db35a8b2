"""What is known of a chat, and only that."""

from datetime import datetime

from PySide6.QtWidgets import QGridLayout, QWidget

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.accounts import ReadSpending
from roost.ui.agent_words import BILLING, NOTIONAL, UNREPORTED, cost
from roost.ui.link import Link
from roost.ui.widgets.dialogs import inform
from roost.ui.widgets.text import Label, Paragraph, note


async def show_info(parent: QWidget, link: Link, chat: Chat) -> None:
    last = await link.last_turn(chat)
    facts = {
        "Chat": chat.id,
        "Folder": chat.folder,
        "Branch": chat.branch or "none",
        "Access": chat.access,
        "Agent": (last and last.agent_name) or "none yet",
        "Model": (last and last.model) or UNREPORTED,
        "Agent's session": chat.bookmark.session if chat.bookmark else "none yet",
        "Started": f"{datetime.fromtimestamp(chat.created_at):%d %b %Y, %H:%M}",
    }
    await inform(parent, chat.title, _table(facts), width=520)


async def show_usage(parent: QWidget, link: Link, chat: Chat) -> None:
    last, spent = await link.last_turn(chat), await link.run(ReadSpending(chat.id))
    tokens = spent[0].tokens if spent else None
    facts = {
        "Spends": BILLING[last.billing] if last else "nothing yet",
        "Turns": f"{chat.turn_count:,}",
        "Tokens in": f"{tokens.input:,} ({tokens.cached:,} cached)" if tokens else UNREPORTED,
        "Tokens out": f"{tokens.output:,}" if tokens else UNREPORTED,
        "Cost": cost(spent) or UNREPORTED,
        "Context": f"{chat.context.used:,} of {chat.context.size:,} tokens" if chat.context else UNREPORTED,
    }
    notes = [note(NOTIONAL) for each in spent if each.notional is not None]
    await inform(parent, "This chat's use", _table(facts), *notes)


async def show_last_trace(parent: QWidget, link: Link, chat: Chat) -> None:
    from roost.ui.transcript.trace import show_trace

    if not (last := await link.last_turn(chat)):
        raise RoostError("No turn has started in this chat yet.")
    await show_trace(parent, link.runtime, last.id)


def _table(facts: dict[str, str]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(18)
    grid.setColumnStretch(1, 1)
    for line, (name, value) in enumerate(facts.items()):
        grid.addWidget(Label(name, tone="dim"), line, 0)
        grid.addWidget(Paragraph(value), line, 1)
    return grid
