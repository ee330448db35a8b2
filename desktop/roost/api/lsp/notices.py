"""What the server tells the editor unasked: warnings, the index's progress, and that lenses are stale."""

import asyncio
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from roost.host.tasks import Tasks
from roost.model.chats import Project, Turn
from roost.model.code import IndexProgress
from roost.model.events import Event, ProjectRemoved
from roost.model.text import printable


class Notices:
    def __init__(self, server: LanguageServer, tasks: Tasks) -> None:
        self._server = server
        self._tasks = tasks
        self._indexing: dict[str, asyncio.Queue[IndexProgress | None]] = {}  # by root

    def capability(self, path: str) -> Any:
        """One of the editor's, or None."""
        start: Any = self._server.client_capabilities
        return reduce(lambda held, name: getattr(held, name, None), path.split("."), start)

    def is_indexing(self, root: str) -> bool:
        return root in self._indexing

    def show(self, text: str, kind: types.MessageType = types.MessageType.Warning) -> None:
        self._server.window_show_message(types.ShowMessageParams(kind, _plain(text)))

    def log(self, text: str) -> None:
        self._server.window_log_message(types.LogMessageParams(types.MessageType.Warning, printable(text)))

    def on_event(self, event: Event | None) -> None:
        if isinstance(event, IndexProgress) and not event.is_over:
            if event.root not in self._indexing:
                self._indexing[event.root] = asyncio.Queue()
                self._tasks.start(self._show_progress(event.root, self._indexing[event.root]))
            self._indexing[event.root].put_nowait(event)
        elif isinstance(event, IndexProgress | None):
            for root in [each for each in self._indexing if not event or each == event.root]:
                self._indexing.pop(root).put_nowait(None)
            self.refresh_lenses()
        elif isinstance(event, Project | ProjectRemoved) or (
            isinstance(event, Turn) and not event.status.is_open
        ):
            self.refresh_lenses()

    def refresh_lenses(self) -> None:
        if self.capability("workspace.code_lens.refresh_support"):
            self._server.workspace_code_lens_refresh(None)

    async def _show_progress(self, root: str, reports: asyncio.Queue[IndexProgress | None]) -> None:
        bar, token, is_shown = self._server.work_done_progress, str(uuid4()), False
        if self.capability("window.work_done_progress"):
            with suppress(JsonRpcException):
                await bar.create_async(token)
                title = _plain(f"Roost is indexing {Path(root).name}")
                bar.begin(token, types.WorkDoneProgressBegin(title=title, percentage=0))
                is_shown = True
        while report := await reports.get():
            if is_shown:
                said, share = f"{report.done:,} of {report.total:,} files", 100 * report.done // report.total
                bar.report(token, types.WorkDoneProgressReport(message=said, percentage=share))
        if is_shown:
            bar.end(token, types.WorkDoneProgressEnd())


def _plain(text: str) -> str:
    """VS Code makes a link of `[text](command:...)`, and a file can have such a name."""
    return printable(text).replace("](", "] (")
