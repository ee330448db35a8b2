"""The language server on standard input and output. It builds the parts and routes requests to them."""

import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

import roost
from roost.api.lsp.diagnostics import Diagnostics
from roost.api.lsp.documents import Document, Documents
from roost.api.lsp.hovering import Hovering
from roost.api.lsp.kvx import Kvx
from roost.api.lsp.kvx_completion import TRIGGERS, KvxCompletion
from roost.api.lsp.link import Link
from roost.api.lsp.navigation import Navigation
from roost.api.lsp.notices import Notices
from roost.api.lsp.symbols import SHOW_REFERENCES, Symbols, flattened
from roost.api.reaching import Starter
from roost.host.tasks import Tasks
from roost.model.errors import Code, RoostError

Answering = Callable[[Document, Any], Awaitable[object]]


class LspServer:
    def __init__(self, starter: Starter, folder: str) -> None:
        self._server = server = LanguageServer("Roost", roost.__version__, types.TextDocumentSyncKind.Full)
        self._folder = folder
        self._starts_roost = True
        self._is_shut_down = False
        self._status = 0
        self._tasks = Tasks()  # without a shutdown, they end with pygls's loop
        self._documents = documents = Documents()
        self._notices = notices = Notices(server, self._tasks)
        self._link = link = Link(starter, documents, notices.show)
        self._navigation = navigation = Navigation(link, documents, notices)
        self._symbols = Symbols(link, documents, navigation)
        self._hovering = Hovering(link, documents, navigation, notices)
        self._kvx = kvx = Kvx(link, documents, navigation, self._hovering)
        self._completion = KvxCompletion(link, documents, kvx)
        self._diagnostics = Diagnostics(link, documents, kvx, server.text_document_publish_diagnostics)
        link.listeners.append(notices.on_event)
        self._follow_the_editor()
        self._route_requests()

    def serve(self) -> int:
        """Gives the exit status that the protocol asks for."""
        logging.getLogger("pygls").setLevel(logging.ERROR)  # it warns of each cancellation that comes late
        self._server.start_io()
        return self._status

    def _follow_the_editor(self) -> None:
        documents, feature = self._documents, self._server.feature

        def editing(change: Callable[[Any], None]) -> Callable[[Any], None]:
            def take(params: Any) -> None:
                change(params)
                self._diagnostics.after_edit()

            return take

        for method, change in (
            (types.TEXT_DOCUMENT_DID_OPEN, documents.opened),
            (types.TEXT_DOCUMENT_DID_CHANGE, documents.changed),
            (types.TEXT_DOCUMENT_DID_CLOSE, documents.closed),
        ):
            self._server.protocol.fm.add_builtin_feature(method, editing(change))
        # pygls sets attributes on a handler, which a bound method does not take.
        feature(types.INITIALIZE)(lambda params: self._initialize(params))
        feature(types.INITIALIZED)(lambda _: self._begin())
        feature(types.TEXT_DOCUMENT_DID_SAVE)(lambda _: self._saved())
        feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(lambda _: self._read_folders())
        feature(types.EXIT)(lambda _: self._exit())

        @feature(types.SHUTDOWN)
        async def shut_down(_: None) -> None:
            self._is_shut_down = True
            await self._tasks.close()

    def _route_requests(self) -> None:
        # An editor sends the others by itself, all day, so they must not bring back a Roost that was quit.
        self._route(types.TEXT_DOCUMENT_DEFINITION, self._definition, is_deliberate=True)
        self._route(types.TEXT_DOCUMENT_REFERENCES, self._references, is_deliberate=True)
        self._route(types.TEXT_DOCUMENT_HOVER, self._hover)
        self._route(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, self._outline)
        self._route(types.TEXT_DOCUMENT_CODE_LENS, self._lenses)
        self._route(types.TEXT_DOCUMENT_COMPLETION, self._complete, types.CompletionOptions(TRIGGERS))

        @self._server.feature(types.WORKSPACE_SYMBOL)
        async def search(params: types.WorkspaceSymbolParams) -> object:
            query = params.query.strip()
            return await self._answer(lambda: self._symbols.search(query), True) if query else []

        @self._server.command(SHOW_REFERENCES)
        async def list_references(uri: str, at: types.Position) -> object:
            if not (document := self._documents.open.get(uri)):
                return None
            return await self._answer(lambda: self._navigation.list_references(document, at), True)

    def _route(
        self, method: str, answer: Answering, options: object = None, is_deliberate: bool = False
    ) -> None:
        @self._server.feature(method, options)
        async def handle(params: Any) -> object:
            if not (document := self._documents.open.get(params.text_document.uri)):
                return None
            return await self._answer(lambda: answer(document, params), is_deliberate)

    async def _answer(self, answer: Callable[[], Awaitable[object]], is_deliberate: bool) -> object:
        """A refusal is an empty answer: an editor would raise an error at each move of the mouse."""
        if is_deliberate:
            await self._link.wake()
        try:
            return await answer()
        except RoostError as error:
            if error.problem.code not in (Code.UNAVAILABLE, Code.FOREIGN_ROOT):
                (self._notices.show if is_deliberate else self._notices.log)(error.problem.message)
            return None

    def _initialize(self, params: types.InitializeParams) -> None:
        options = params.initialization_options
        self._starts_roost = not isinstance(options, dict) or options.get("startRoost") is not False
        encoding = self._server.workspace.position_encoding
        self._documents.encoding = types.PositionEncodingKind(encoding).value
        first = [each.uri for each in params.workspace_folders or ()]
        self._documents.set_folders(first or [self._server.workspace.root_uri or Path(self._folder).as_uri()])

    def _begin(self) -> None:
        if self._starts_roost:
            self._tasks.start(self._link.wake())
        self._tasks.start(self._link.follow())
        self._tasks.start(self._diagnostics.keep_up())

    def _read_folders(self) -> None:
        self._documents.set_folders([each.uri for each in self._server.workspace.folders.values()])
        self._diagnostics.afresh()

    def _saved(self) -> None:
        self._diagnostics.afresh()
        self._notices.refresh_lenses()

    def _exit(self) -> None:
        self._status = 0 if self._is_shut_down else 1

    async def _definition(self, document: Document, params: types.DefinitionParams) -> object:
        return await (self._kvx if document.is_kvx else self._navigation).definition(
            document, params.position
        )

    async def _references(self, document: Document, params: types.ReferenceParams) -> object:
        return await self._navigation.references(
            document, params.position, params.context.include_declaration
        )

    async def _hover(self, document: Document, params: types.HoverParams) -> object:
        tip = await self._kvx.tip(document, params.position) if document.is_kvx else None
        if not tip and not (document.is_kvx and params.position.line):
            tip = await self._hovering.tip(document, params.position)
        formats = self._notices.capability("text_document.hover.content_format")
        return tip and tip.as_hover(types.MarkupKind.Markdown in (formats or ()))

    async def _outline(self, document: Document, _: object) -> object:
        nodes = await (self._kvx if document.is_kvx else self._symbols).outline(document)
        takes_tree = self._notices.capability(
            "text_document.document_symbol.hierarchical_document_symbol_support"
        )
        return nodes if takes_tree else list(flattened(document.uri, nodes))

    async def _lenses(self, document: Document, _: object) -> object:
        return None if document.is_kvx else await self._symbols.lenses(document)

    async def _complete(self, document: Document, params: types.CompletionParams) -> object:
        return await self._completion.complete(document, params.position) if document.is_kvx else None
