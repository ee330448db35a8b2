"""Which rows belong to a private chat, and so never reach the disk."""

from collections.abc import Sequence

from roost.model.chats import Chat, Turn
from roost.model.operations.writing import is_private_draft
from roost.store.changes import Change

# The fields by which a row names its chat or turn. Going by name also covers new kinds of row.
_OWNER_FIELDS = ("chat", "turn", "key", "source", "target")


class PrivateOwners:
    """The private chats and their turns. None is forgotten, since a row may follow its chat's deletion."""

    def __init__(self) -> None:
        self._ids: set[str] = set()

    def __contains__(self, owner: str) -> bool:
        """`owner` is the id of a chat or a turn, or the key of a draft."""
        # A fork's copy of a turn has the id CHAT-NUMBER.
        return owner in self._ids or owner.partition("-")[0] in self._ids or is_private_draft(owner)

    def claim(self, rows: Sequence[Change]) -> bool:
        """Whether rows that are stored together are private. If one is, all are."""
        if not any(map(self._is_private, rows)):
            return False
        self._ids.update(row.id for row in rows if isinstance(row, Chat | Turn))
        return True

    def _is_private(self, row: Change) -> bool:
        if isinstance(row, Chat):
            return row.is_private
        owners = (getattr(row, name, None) for name in _OWNER_FIELDS)
        return any(isinstance(owner, str) and owner in self for owner in owners)
