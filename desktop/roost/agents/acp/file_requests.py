"""Reading and writing files for an agent, inside its chat's folder. An editor's unsaved text comes first."""

import asyncio
import os
from pathlib import Path

from roost.agents.acp import wire
from roost.agents.acp.connection import INVALID, NOT_FOUND, RpcError
from roost.agents.files import read_if_modest
from roost.agents.shapes import parse
from roost.host.json_lines import Message
from roost.host.whole_files import replace_whole
from roost.model import limits
from roost.model.agents import SessionSpec
from roost.model.chats import Access
from roost.model.errors import RoostError
from roost.workspace.edits import confined

READ, WRITE = "fs/read_text_file", "fs/write_text_file"


class FileRequests:
    def __init__(self, spec: SessionSpec, *, missing_is_empty: bool) -> None:
        self.attached: set[str] = set()  # outside the folder, but attaching them was the permission
        self._spec = spec
        self._missing_is_empty = missing_is_empty
        self._buffers_seen: dict[Path, str] = {}  # unsaved text, as the agent last had it

    async def serve(self, method: str, params: Message) -> Message:
        if not (request := parse(params, wire.FileRequest)):
            raise RpcError(INVALID, "This request is not understood.")
        try:
            return await (self._read(request) if method == READ else self._write(request))
        except RpcError:  # a RoostError too, but with a code of its own
            raise
        except UnicodeError:
            raise RpcError(INVALID, f"{request.path} is not UTF-8 text.") from None
        except (OSError, ValueError, RoostError) as error:
            raise RpcError(INVALID, f"{request.path} cannot be used: {error}") from None

    async def _read(self, request: wire.FileRequest) -> Message:
        is_attached, buffers = request.path in self.attached, self._spec.buffers
        file = Path(request.path) if is_attached else await asyncio.to_thread(self._confined, request.path)
        self._buffers_seen.pop(file, None)
        if buffers and (unsaved := await buffers.read(str(file))) is not None:
            self._buffers_seen[file], content = unsaved, unsaved.encode()
        else:
            content = await asyncio.to_thread(self._on_disk, file, request)
        return {"content": await asyncio.to_thread(_lines_wanted, content, request)}

    async def _write(self, request: wire.FileRequest) -> Message:
        if self._spec.access is Access.READ_ONLY:
            raise RpcError(INVALID, "This chat is read-only.")
        if request.content is None:
            raise RpcError(INVALID, "The content is missing.")
        file, buffers = await asyncio.to_thread(self._writable, request), self._spec.buffers
        seen = self._buffers_seen.get(file)
        # Only an edit of the buffer's own text goes there: any other would wipe out what the user typed.
        if buffers and seen is not None and await buffers.edit(str(file), seen, request.content):
            self._buffers_seen[file] = request.content
        else:
            await asyncio.to_thread(replace_whole, file, request.content.encode())
        return {}

    def _on_disk(self, file: Path, request: wire.FileRequest) -> bytes:
        if not file.exists():
            if self._missing_is_empty:
                return b""
            raise RpcError(NOT_FOUND, f"Resource not found: {request.path}")
        if (content := read_if_modest(str(file))) is None:
            size = f"{limits.ATTACHMENT_BYTES / limits.MIB:g} MiB"
            raise RpcError(INVALID, f"{request.path} is not a readable file of up to {size}.")
        return content

    def _writable(self, request: wire.FileRequest) -> Path:
        file = self._confined(request.path)
        inside = file.relative_to(os.path.realpath(self._spec.folder))
        if ".git" in (part.casefold() for part in inside.parts):
            raise RpcError(INVALID, "Git's own files may not be written.")
        if os.path.lexists(file) and not (file.is_file() and os.access(file, os.W_OK)):
            raise RpcError(INVALID, f"{request.path} is not a writable file.")
        return file

    def _confined(self, path: str) -> Path:
        try:
            return confined(self._spec.folder, path)
        except RoostError as error:
            raise RpcError(INVALID, str(error)) from None


def _lines_wanted(content: bytes, request: wire.FileRequest) -> str:
    lines = content.splitlines(keepends=True)[max((request.line or 1) - 1, 0) :]
    return b"".join(lines[: request.limit]).decode()
