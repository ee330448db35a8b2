"""The window calls a worker's operations as its owner would."""

from typing import TypedDict

from roost.model.chats import Chat


class AsOwner(TypedDict):
    workspace_root: str
    owner_id: str | None


def as_owner(chat: Chat) -> AsOwner:
    assert chat.worker
    return {"workspace_root": chat.worker.root, "owner_id": chat.worker.owner or None}
