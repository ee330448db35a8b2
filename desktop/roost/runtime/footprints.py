"""The memory of chats' processes."""

import asyncio

from roost.host.memory import resident_bytes
from roost.model.agents import Capability
from roost.model.operations.parallel import Footprint, MeasureChats
from roost.runtime.conversations import Conversations
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts


class Footprints:
    def __init__(self, parts: Parts, conversations: Conversations) -> None:
        self._parts = parts
        self._conversations = conversations

    @handles
    async def _measure(self, _: MeasureChats) -> list[Footprint]:
        if not (sessions := self._conversations.open_sessions()):
            return []
        roster = self._parts.roster
        servers = {
            agent: roster.program(agent.info.id).pids
            for agent in roster
            if Capability.SHARED_PROCESS in agent.info.capabilities
        }
        markers = {chat: self._parts.launcher.chat_marker(chat) for chat in sessions}
        sizes = await asyncio.to_thread(resident_bytes, markers, set().union(*servers.values()))
        return [
            Footprint(chat, sizes[chat], sum(sizes[pid] for pid in servers.get(agent, ())))
            for chat, agent in sessions.items()
        ]
