"""Checkpoints of the chats' checkouts."""

from pathlib import Path

from roost.host.folders import Folders
from roost.host.launcher import Launcher
from roost.model.changes import Checkpoint
from roost.runtime.chats import Chats
from roost.runtime.journal import Journal
from roost.store import Store


class Checkpoints:
    def __init__(
        self, folders: Folders, launcher: Launcher, store: Store, journal: Journal, chats: Chats
    ) -> None:
        pass

    async def start(self) -> None:
        pass

    async def now(self, checkout: Path) -> Checkpoint:
        """The files as they are. No ref keeps it."""
        raise NotImplementedError

    async def as_committed(self, checkout: Path) -> str:
        """The tree that committing everything would give, with line ends and filters applied."""
        raise NotImplementedError

    async def forget(self, chat: str, checkout: Path) -> None:
        pass

    async def close(self) -> None:
        pass
