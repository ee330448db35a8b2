"""One place to reach every action and chat, and to search what was said."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from roost.model.chats import Chat, folder_name
from roost.model.operations.reading import Match, SearchChats
from roost.ui.chat_list import chat_entry
from roost.ui.composer import offers
from roost.ui.navigator import CHAT
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.keys import key_name
from roost.ui.widgets.picker import matching
from roost.ui.workers.words import whose

if TYPE_CHECKING:
    from roost.ui.shell import Shell


class Palette:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._link = shell.link

    def open(self) -> None:
        known = [*self._actions(), *self._chats(self._link.chats.values())]
        commands: list[Entry] = []

        async def source(typed: str) -> AsyncIterator[Sequence[Entry]]:
            if self._shell.navigator.page == CHAT and not commands:
                commands.extend([*self._choices(), *await self._shell.chat_page.composer.slash.entries()])
            yield matching([*known, *commands], typed)

        self._shell.picker.ask("Type an action or a chat", source)

    def _choices(self) -> Iterator[Entry]:
        for source in (offers.modes, offers.efforts, offers.controls):
            heading = ""
            for entry in source(self._shell.current):
                if entry.is_heading:
                    heading = f"{entry.text}: "
                elif entry.choose:
                    yield replace(entry, text=heading + entry.text)

    def search(self) -> None:
        self._shell.picker.ask("Search all chats", self._found)

    def show_archived(self) -> None:
        archived = self._chats(chat for chat in self._link.chats.values() if chat.archived)
        self._shell.picker.pick("Archived chats", archived or [Entry("No chat is archived")])

    async def _found(self, typed: str) -> AsyncIterator[Sequence[Entry]]:
        chats = self._link.chats
        named = matching(
            self._chats(chat for chat in chats.values() if typed.casefold() in chat.title.casefold()), typed
        )
        said = [
            Entry(
                match.excerpt, partial(self._go_to, match, typed), chats[match.chat].title, "message-square"
            )
            for match in await self._link.run(SearchChats(typed))
            if match.chat in chats
        ]
        groups = (("Chats", named), ("Messages", said))
        yield [entry for title, found in groups if found for entry in (Entry(title, is_heading=True), *found)]

    def _go_to(self, match: Match, typed: str) -> None:
        self._shell.navigator.open_chat(match.chat)
        self._shell.chat_page.show_match(match, typed)

    def _actions(self) -> list[Entry]:
        return [
            Entry(action.text(), action.trigger, key_name(action.shortcut()))
            for menu in self._shell.window.menus.values()
            for action in menu.actions()
            if action.text() and action.isEnabled()
        ]

    def _chats(self, chats: Iterable[Chat]) -> list[Entry]:
        return [
            chat_entry(
                chat,
                partial(self._shell.navigator.open_chat, chat.id),
                whose(chat, self._link.chats) or folder_name(chat.project),
            )
            for chat in sorted(chats, key=lambda chat: (bool(chat.worker), -chat.updated_at))
        ]
