"""Workers by their owner."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from roost.model.chats import Chat
from roost.model.workers import Worker


def group_key(chat: Chat) -> str:
    assert chat.worker
    return f"{chat.project}\0workers\0{chat.worker.owner}"


@dataclass
class Group:
    """One owner's workers in one project."""

    key: str
    workers: list[Chat] = field(default_factory=list)  # the newest first
    family: list[Chat] = field(default_factory=list)  # those, and their own workers at any depth
    parent: str | None = None  # the listed chat that it hangs under

    @property
    def terms(self) -> Worker:
        """Those of its newest worker, which has the owner's latest label."""
        assert self.workers[0].worker
        return self.workers[0].worker


class Groups:
    def __init__(self, chats: Iterable[Chat]) -> None:
        """A group whose owner is not among these chats, in its own project, stands alone."""
        listed = {chat.id: chat for chat in chats}
        self.by_key: dict[str, Group] = {}
        self.under: dict[str, Group] = {}  # by its owner's id
        for chat in sorted(listed.values(), key=lambda chat: (-chat.created_at, chat.id)):
            if not chat.worker:
                continue
            if not (group := self.by_key.get(key := group_key(chat))):
                group = self.by_key[key] = Group(key)
                if (parent := listed.get(chat.worker.parent or "")) and parent.project == chat.project:
                    group.parent, self.under[parent.id] = parent.id, group
            group.workers.append(chat)
        for group in self.by_key.values():
            group.family = list(self._family(group))

    def alone(self, project: str) -> list[Group]:
        """The one with the newest worker first."""
        return [
            group
            for group in self.by_key.values()
            if not group.parent and group.workers[0].project == project
        ]

    def _family(self, group: Group) -> Iterator[Chat]:
        for chat in group.workers:
            yield chat
            if own := self.under.get(chat.id):
                yield from self._family(own)


def is_put_away(chat: Chat, chats: Mapping[str, Chat]) -> bool:
    """Archived. A worker that has stopped goes with the chat that owns it."""
    if chat.archived or not chat.worker or chat.status.is_open:
        return chat.archived
    parent = chats.get(chat.worker.parent or "")
    return bool(parent and is_put_away(parent, chats))


def workers_of(chat: Chat, chats: Mapping[str, Chat]) -> list[Chat]:
    """In any project, the newest first."""
    own = (each for each in chats.values() if each.worker and each.worker.parent == chat.id)
    return sorted(own, key=lambda each: -each.created_at)


def with_their_own(workers: Iterable[Chat], chats: Mapping[str, Chat]) -> list[Chat]:
    """These, and then their workers at any depth."""
    found = {chat.id: chat for chat in workers}
    while more := {
        chat.id: chat
        for chat in chats.values()
        if chat.worker and chat.worker.parent in found and chat.id not in found
    }:
        found |= more
    return list(found.values())
