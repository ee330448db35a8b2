"""Long-term memory as the rest of the runtime meets it."""

from collections.abc import Callable

from roost.model.memory import MemoryDecision
from roost.runtime.chats import Chats
from roost.runtime.memory.chat_memory import ChatMemory
from roost.runtime.memory.records import Records
from roost.runtime.roster import Roster
from roost.store import Store


class MemoryBank:
    def __init__(self, records: Records, store: Store, chats: Chats, roster: Roster) -> None:
        self.records = records
        self.witnesses: dict[str, Callable[[MemoryDecision], None]] = {}  # the running turns, by chat
        self._store = store
        self._chats = chats
        self._roster = roster

    def for_chat(self, chat_id: str) -> ChatMemory:
        """It follows the chat's switches and turns, so a session may keep it."""
        return ChatMemory(chat_id, self.records, self._store, self._chats, self._roster, self.witnesses)
