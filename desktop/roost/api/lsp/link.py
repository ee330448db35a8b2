"""The runtime as the language server sees it: there or not, and trusting a folder or not."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from roost.api.client import Client
from roost.api.lsp.documents import Documents
from roost.api.reaching import Starter
from roost.api.reconnecting import Reconnecting
from roost.model.chats import Project
from roost.model.code import Root
from roost.model.errors import Code, RoostError
from roost.model.events import Event, ProjectRemoved
from roost.model.operations import Operation, Result
from roost.model.operations.exploring import FindRoot

_RETRY_SECONDS = 1


class Link:
    def __init__(self, starter: Starter, documents: Documents, warn: Callable[[str], None]) -> None:
        # Each gets the runtime's events, and None when it comes or goes: all that it said is then stale.
        self.listeners: list[Callable[[Event | None], None]] = []
        self._line = Reconnecting(starter, self._on_connected)
        self._documents = documents
        self._warn = warn
        self._roots: dict[str, Root] = {}  # by folder
        self._untrusted: set[str] = set()  # the editor's folders that the user has been told of

    @property
    def is_an_agents(self) -> bool:
        return bool(self._line.caller)

    async def wake(self) -> None:
        """The only call that starts a Roost."""
        try:
            await self._line.client()
        except RoostError as error:
            self._warn(error.problem.message)

    async def run(self, operation: Operation[Result]) -> Result:
        return await (await self._line.client(may_start=False)).run(operation)

    async def follow(self) -> None:
        """Takes up with each Roost that somebody else starts, until it is cancelled."""
        try:
            while True:
                with suppress(RoostError):
                    await asyncio.wait([(await self._line.client(may_start=False)).connection])
                await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self.listeners.clear()
            await self._line.close()

    async def root_of(self, path: str) -> Root:
        """Of a file or a folder, which need not be on the disk yet."""
        folder = await asyncio.to_thread(_nearest_folder, Path(path))
        if root := self._roots.get(folder):
            return root
        try:
            root = self._roots[folder] = await self.run(FindRoot(workspace_root=folder))
        except RoostError as error:
            if error.problem.code is Code.FOREIGN_ROOT:
                await self._tell_untrusted(path, folder)
            raise
        return root

    async def roots(self) -> list[Root]:
        """The trusted ones of the editor's folders and open files."""
        found = []
        for path in [*self._documents.folders, *(each.path for each in self._documents.open.values())]:
            with suppress(RoostError):
                found.append(await self.root_of(path))
        return list(dict.fromkeys(found))

    async def _tell_untrusted(self, path: str, folder: str) -> None:
        """Not of a library's file that the user has only jumped to, in the editor's folders or outside."""
        if not (own := self._documents.folder_of(path)) or own in self._untrusted:
            return
        if folder != own:
            await self.root_of(own)
            return
        self._untrusted.add(own)
        self._warn(
            f"Roost does not trust {own}, so it gives no code navigation or scope warnings there. "
            "Open the folder in Roost, or run in it: roost trust ."
        )

    def _on_connected(self, client: Client) -> None:
        client.subscribe(self._announce)
        client.connection.add_done_callback(lambda _: self._announce(None))
        self._announce(None)

    def _announce(self, event: Event | None) -> None:
        if isinstance(event, Project | ProjectRemoved | None):
            self._roots.clear()
        for listener in self.listeners:
            listener(event)


def _nearest_folder(path: Path) -> str:
    return str(next(filter(os.path.isdir, (path, *path.parents))))
