"""Which workers a project and an owner have, so that no listing looks through every chat."""

from collections import defaultdict
from collections.abc import Sequence

from roost.model.chats import Chat


class WorkerIndex:
    def __init__(self) -> None:
        self._ids: defaultdict[tuple[str, str | None], list[str]] = defaultdict(list)

    def of(self, project: str, owner: str | None = None) -> Sequence[str]:
        """Oldest first. Without an owner, everybody's."""
        return self._ids.get((project, owner), ())

    def add(self, chat: Chat) -> None:
        for owner in (None, chat.worker.owner) if chat.worker else ():
            self._ids[chat.project, owner].append(chat.id)

    def remove(self, chat: Chat) -> None:
        for owner in (None, chat.worker.owner) if chat.worker else ():
            self._ids[chat.project, owner].remove(chat.id)
