"""A kvx file's findings, and warnings of edits outside the `touches` of the tasks in progress."""

import asyncio
import os
import posixpath
import time
from collections.abc import Callable
from contextlib import suppress

from lsprotocol import types

from roost.api.lsp.documents import Document, Documents
from roost.api.lsp.kvx import Kvx
from roost.api.lsp.link import Link
from roost.api.lsp.text import TOP
from roost.model.chats import Project, Turn
from roost.model.code import Root
from roost.model.errors import Code, RoostError
from roost.model.events import BoardChanged, Event, ProjectRemoved
from roost.model.kvx import Finding
from roost.model.operations.planning import Guard
from roost.model.plan_reports import Strays
from roost.model.plans import in_scope
from roost.model.text import printable

_SOURCE = "Roost"
_SETTLE_SECONDS = 0.15  # a burst of keys is looked at once
_FRESH_SECONDS = 5  # nothing announces a commit, or an edit of the plan in another program
_MOST_CLOSED_FILES, _NAMED_TOUCHES = 100, 8
_NO_SCOPE = Strays("", (), (), ())
_Severity = types.DiagnosticSeverity


class Diagnostics:
    def __init__(
        self,
        link: Link,
        documents: Documents,
        kvx: Kvx,
        publish: Callable[[types.PublishDiagnosticsParams], None],
    ) -> None:
        self._link = link
        self._documents = documents
        self._kvx = kvx
        self._publish = publish
        self._due = asyncio.Event()
        self._shown: dict[str, list[types.Diagnostic]] = {}  # by URI
        self._scopes: dict[Root, tuple[float, Strays]] = {}  # each with when it was read
        self._findings: dict[str, tuple[Document, list[types.Diagnostic]]] = {}  # by URI
        link.listeners.append(self._on_event)

    def after_edit(self) -> None:
        self._due.set()

    def afresh(self) -> None:
        """New tables, so that an answer that is on its way lands in the old ones."""
        self._scopes, self._findings = {}, {}
        self._due.set()

    async def keep_up(self) -> None:
        while True:
            has_strays = any(each.code for shown in self._shown.values() for each in shown)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._due.wait(), _FRESH_SECONDS if has_strays else None)
            await asyncio.sleep(_SETTLE_SECONDS)
            self._due.clear()
            await self._update()

    async def _update(self) -> None:
        documents, found = dict(self._documents.open), dict[str, list[types.Diagnostic]]()
        for root in await self._link.roots():
            scope = await self._scope(root)
            paths = [posixpath.join(root.folder, each) for each in scope.paths[:_MOST_CLOSED_FILES]]
            for path in await asyncio.to_thread(list, filter(os.path.isfile, paths)):
                found[self._documents.uri_of(path)] = [_stray(scope, TOP)]
        for uri, document in documents.items():
            found[uri] = [*await self._of_kvx(document), *await self._of_scope(document)]
        for uri in found.keys() | self._shown.keys():
            if self._documents.open.get(uri) is not documents.get(uri):
                continue  # it was edited meanwhile, and another round is due
            if (now := found.get(uri, [])) != self._shown.pop(uri, []):
                version = documents[uri].version if uri in documents else None
                self._publish(types.PublishDiagnosticsParams(uri, now, version))
            if now:
                self._shown[uri] = now

    async def _of_kvx(self, document: Document) -> list[types.Diagnostic]:
        if not document.is_kvx:
            return []
        known = self._findings
        if document.uri in known and known[document.uri][0] is document:
            return known[document.uri][1]
        text = self._documents.text(document)
        try:
            findings = (await self._kvx.parsed(document)).findings
        except RoostError as error:
            if error.problem.code is Code.UNAVAILABLE:
                return []
            findings = (Finding(document.path, 1, error.problem.message),)
        found = [
            types.Diagnostic(
                text.whole_line(each.line - 1),
                printable(each.message),
                _Severity.Error if each.is_error else _Severity.Warning,
                source=_SOURCE,
            )
            for each in findings
        ]
        known[document.uri] = document, found
        return found

    async def _of_scope(self, document: Document) -> list[types.Diagnostic]:
        try:
            root = await self._link.root_of(document.path)
        except RoostError:
            return []
        scope, path = await self._scope(root), posixpath.relpath(document.path, root.folder)
        if in_scope(scope.touches, path) or ".git" in path.split("/"):  # such as a commit's message
            return []
        text = await self._documents.beside_saved(document.path)
        if path not in scope.paths and (document.first_edit is None or not text.is_unsaved):
            return []
        return [_stray(scope, text.whole_line(document.first_edit or 0))]

    async def _scope(self, root: Root) -> Strays:
        known = self._scopes
        if root not in known or time.monotonic() >= known[root][0] + _FRESH_SECONDS:
            try:
                scope = await self._link.run(Guard(workspace_root=root.folder))
            except RoostError:  # most projects have no plan
                scope = _NO_SCOPE
            known[root] = time.monotonic(), scope
        return known[root][1]

    def _on_event(self, event: Event | None) -> None:
        has_ended = isinstance(event, Turn) and not event.status.is_open
        if has_ended or isinstance(event, BoardChanged | Project | ProjectRemoved | None):
            self.afresh()


def _stray(scope: Strays, at: types.Range) -> types.Diagnostic:
    tasks = f"task{'s' * (len(scope.tasks) > 1)} {', '.join(scope.tasks)}"
    touches = ", ".join(scope.touches[:_NAMED_TOUCHES]) + ", …" * (len(scope.touches) > _NAMED_TOUCHES)
    said = printable(f"This file is outside what {tasks} may touch: {touches}")
    return types.Diagnostic(at, said, _Severity.Warning, "scope", source=_SOURCE)
