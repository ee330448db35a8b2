"""Picking one of the conversations that the agents' own programs hold."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from datetime import datetime

from roost.model.agents import AgentStatus, Capability, PastConversation
from roost.model.errors import RoostError
from roost.model.operations.chatting import ListPast, ResumePast
from roost.ui.navigator import Navigator
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.picker import Picker, matching


class PastPicker:
    """Each agent's part shows as it arrives, since some take seconds to start."""

    def __init__(self, current: OpenChat, navigator: Navigator, picker: Picker) -> None:
        self._link, self._folder, self._navigator, self._picker = (
            current.link,
            current.folder,
            navigator,
            picker,
        )
        self._found: list[PastConversation] = []
        self._failures: list[Entry] = []
        self._listings = {
            agent.info.name: self._link.do(self._list(agent))
            for agent in self._link.agents.values()
            if agent.is_usable and Capability.HISTORY in agent.info.capabilities
        }

    def open(self, typed: str) -> None:
        self._picker.ask("Resume a conversation begun in a terminal", self._entries, typed)

    async def _list(self, agent: AgentStatus) -> None:
        try:
            found = await self._link.run(ListPast(self._folder, agent.info.id))
        except RoostError as error:
            self._failures.append(Entry(error.problem.message, icon="triangle-alert", tone="error"))
        else:
            self._found = sorted([*self._found, *found], key=lambda past: -past.updated_at)

    async def _entries(self, typed: str) -> AsyncIterator[Sequence[Entry]]:
        while True:
            waiting = {name: task for name, task in self._listings.items() if not task.done()}
            notes = [*self._failures, *(Entry(f"Asking {name}…", icon="loader-circle") for name in waiting)]
            none = [] if self._found else [Entry("No terminal conversation was found for this folder")]
            yield [*matching(map(self._entry, self._found), typed), *notes] or none
            if not waiting:
                return
            await asyncio.wait(waiting.values(), return_when=asyncio.FIRST_COMPLETED)

    def _entry(self, past: PastConversation) -> Entry:
        when = f" · {datetime.fromtimestamp(past.updated_at):%d %b, %H:%M}" if past.updated_at else ""
        detail = self._link.agents[past.agent].info.name + when
        return Entry(past.title or "Untitled", lambda: self._link.do(self._adopt(past)), detail, "terminal")

    async def _adopt(self, past: PastConversation) -> None:
        self._picker.pick("", [Entry(f"Reading “{past.title}”…", icon="loader-circle")])
        try:
            chat = await self._link.run(ResumePast(self._folder, past))
        finally:
            self._picker.dismiss()
        self._navigator.open_chat(chat.id)
