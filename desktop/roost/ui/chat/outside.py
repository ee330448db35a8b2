"""The warning on a request that reaches beyond its chat's folder."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.widgets.code_view import CodeView
from roost.ui.widgets.layout import column, holding, row
from roost.ui.widgets.text import Icon, Paragraph


def outside_warning(paths: Sequence[str], chat: Chat, chats: Iterable[Chat]) -> QWidget:
    places = _places(chat, chats)
    found = (next((name for top, name in places if PurePath(path).is_relative_to(top)), "") for path in paths)
    names = [name for name in dict.fromkeys(found) if name]
    said = "This may write outside the chat's folder" + (f", in {' and in '.join(names)}:" if names else ":")
    listing = CodeView("Paths outside the chat's folder", 4, code_font(12))
    listing.show_text("\n".join(paths))
    heading = row(
        Icon("triangle-alert", "error"), Paragraph(said, text_font(13, QFont.Weight.Medium), "error")
    )
    return holding(column(heading, row(listing, margins=(24, 0, 0, 0)), spacing=3))


def _places(chat: Chat, chats: Iterable[Chat]) -> list[tuple[str, str]]:
    """The deepest first, since one may lie within another."""
    main = chat.worktree.source if chat.worktree else chat.project
    places = {main: "the main checkout"}
    for other in chats:
        if worktree := other.worktree:
            is_sibling = other.project == chat.project or worktree.source == main
            places[worktree.path] = f"{'the sibling' if is_sibling else 'the'} worktree of {worktree.branch}"
    if chat.worktree:
        places[chat.worktree.path] = "another part of its own worktree"
    return sorted(places.items(), key=lambda place: -len(place[0]))
