"""Finding the records that have some words, also in the scripts that put no space between words."""

from collections import Counter
from collections.abc import Sequence
from sqlite3 import Connection

from roost.model.memory import Scope
from roost.runtime.memory.relevance import UNSPACED
from roost.store import memories
from roost.store.memories import Candidate


def candidates(
    db: Connection, words: Sequence[str], project: str | None, chat: str | None
) -> tuple[list[Candidate], Counter[str], int]:
    """As the store's, whose index takes a whole Chinese or Japanese clause for one word."""
    indexed, spread, total = memories.candidates(db, words, project, chat)
    if not any(map(UNSPACED.search, words)):
        return indexed, spread, total
    found = {each.memory.id: each for each in indexed}
    for memory in memories.listed(db, "", project, None):
        is_in_reach = memory.project in (None, project) and (
            memory.scope is not Scope.CHAT or memory.chat == chat
        )
        if is_in_reach and UNSPACED.search(text := memory.text.lower()):
            known = found[memory.id].words if memory.id in found else ()
            if more := [word for word in words if word in text and word not in known]:
                found[memory.id] = Candidate(memory, (*known, *more))
                spread.update(more)
    return list(found.values()), spread, total
