"""What is known of a chat, and only that."""

from datetime import datetime

from PySide6.QtWidgets import QGridLayout, QWidget

from roost.model.chats import Chat, Turn
from roost.model.operations.reading import CountTokens, ReadTurns
from roost.ui.agent_words import BILLING
from roost.ui.link import Link
from roost.ui.widgets.dialogs import inform
from roost.ui.widgets.text import Label, Paragraph

_UNREPORTED = "not reported"


async def show_info(parent: QWidget, link: Link, chat: Chat) -> None:
    last = await _last_turn(link, chat)
    facts = {
        "Chat": chat.id,
        "Folder": chat.folder,
        "Branch": chat.branch or "none",
        "Access": chat.access,
        "Agent": (last and last.agent_name) or "none yet",
        "Model": (last and last.model) or _UNREPORTED,
        "Agent's session": chat.bookmark.session if chat.bookmark else "none yet",
        "Started": f"{datetime.fromtimestamp(chat.created_at):%d %b %Y, %H:%M}",
    }
    await inform(parent, chat.title, _table(facts), width=520)


async def show_usage(parent: QWidget, link: Link, chat: Chat) -> None:
    last, tokens = await _last_turn(link, chat), await link.run(CountTokens(chat.id))
    facts = {
        "Spends": BILLING[last.billing] if last else "nothing yet",
        "Turns": f"{chat.turn_count:,}",
        "Tokens in": f"{tokens.input:,} ({tokens.cached:,} cached)" if tokens else _UNREPORTED,
        "Tokens out": f"{tokens.output:,}" if tokens else _UNREPORTED,
        "Context": f"{chat.context.used:,} of {chat.context.size:,} tokens" if chat.context else _UNREPORTED,
    }
    await inform(parent, "This chat's use", _table(facts))


async def _last_turn(link: Link, chat: Chat) -> Turn | None:
    last = await link.run(ReadTurns(chat.id, chat.turn_count - 1, chat.turn_count))
    return last[0].turn if last else None


def _table(facts: dict[str, str]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(18)
    grid.setColumnStretch(1, 1)
    for line, (name, value) in enumerate(facts.items()):
        grid.addWidget(Label(name, tone="dim"), line, 0)
        grid.addWidget(Paragraph(value), line, 1)
    return grid
