"""The editor's folders and open documents, and the way between its URIs and real paths."""

import asyncio
import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from lsprotocol import types

from roost.api.lsp.text import Text, lines_of, shared_start
from roost.model import limits
from roost.model.text import decoded, moved_path


@dataclass(frozen=True)
class Document:
    uri: str
    path: str  # with links resolved, as the runtime has it
    version: int
    lines: list[str]
    first_edit: int | None = None  # the topmost line that has changed since it was opened

    @property
    def is_kvx(self) -> bool:
        return self.path.endswith(".kvx")


class Documents:
    """In place of pygls's own, which cut lines at a form feed and keep a future for each keystroke."""

    def __init__(self) -> None:
        self.encoding = "utf-16"
        self.open: dict[str, Document] = {}  # by URI
        self.folders: dict[str, str] = {}  # each real path, and how the editor spells it

    def set_folders(self, uris: list[str]) -> None:
        self.folders = {os.path.realpath(path): path for uri in uris if (path := _path_of(uri))}

    def folder_of(self, path: str) -> str | None:
        return max(filter(Path(path).is_relative_to, self.folders), key=len, default=None)

    def opened(self, params: types.DidOpenTextDocumentParams) -> None:
        given = params.text_document
        if path := real_path(given.uri):
            self.open[given.uri] = Document(given.uri, path, given.version, _lines(given.text))

    def changed(self, params: types.DidChangeTextDocumentParams) -> None:
        if (old := self.open.get(params.text_document.uri)) and params.content_changes:
            lines = _lines(params.content_changes[-1].text)
            edit = min(shared_start(old.lines, lines), len(lines) - 1)
            first = edit if old.first_edit is None else min(edit, old.first_edit)
            self.open[old.uri] = Document(old.uri, old.path, params.text_document.version, lines, first)

    def closed(self, params: types.DidCloseTextDocumentParams) -> None:
        self.open.pop(params.text_document.uri, None)

    def at(self, path: str) -> Document | None:
        return next((each for each in self.open.values() if each.path == path), None)

    def uri_of(self, path: str) -> str:
        """As the editor spells it, or a folder behind a link would get a second tab of the same file."""
        document = self.at(path)
        return document.uri if document else Path(moved_path(path, self.folders) or path).as_uri()

    def text(self, document: Document) -> Text:
        return Text(document.uri, document.lines, self.encoding)

    async def beside_saved(self, path: str) -> Text:
        """Open or not, and able to place what the index says of it."""
        saved = await asyncio.to_thread(_saved_lines, Path(path))
        document = self.at(path)
        return Text(self.uri_of(path), document.lines if document else saved, self.encoding, saved)


def real_path(uri: str) -> str | None:
    return (path := _path_of(uri)) and os.path.realpath(path)


def _path_of(uri: str) -> str | None:
    parts = urlsplit(uri)
    path = os.fsdecode(unquote_to_bytes(parts.path))
    is_local = parts.scheme == "file" and parts.netloc in ("", "localhost")
    return path if is_local and path.startswith("/") and "\0" not in path else None


def _lines(text: str) -> list[str]:
    # Half a surrogate pair can be in a buffer, but not in UTF-8.
    return lines_of(re.sub("[\ud800-\udfff]", "\ufffd", text))


def _saved_lines(file: Path) -> list[str]:
    try:
        if file.is_file() and file.stat().st_size <= limits.GRAPH_FILE_BYTES:
            return lines_of(decoded(file.read_bytes()))
    except OSError:
        pass
    return [""]
