"""Reading and writing files for an agent, inside its chat's folder. This blocks, so it runs off the loop."""

import os
import secrets
import shutil
from pathlib import Path

from roost.agents.acp import wire
from roost.agents.acp.connection import INVALID, NOT_FOUND, RpcError
from roost.agents.files import read_if_modest
from roost.agents.shapes import parse
from roost.host.json_lines import Message
from roost.model import limits
from roost.model.agents import SessionSpec
from roost.model.chats import Access

READ, WRITE = "fs/read_text_file", "fs/write_text_file"


class FileRequests:
    def __init__(self, spec: SessionSpec, *, missing_is_empty: bool) -> None:
        self.attached: set[str] = set()  # outside the folder, but attaching them was the permission
        self._spec = spec
        self._missing_is_empty = missing_is_empty

    def serve(self, method: str, params: Message) -> Message:
        if not (request := parse(params, wire.FileRequest)):
            raise RpcError(INVALID, "This request is not understood.")
        try:
            return self._read(request) if method == READ else self._write(request)
        except UnicodeError:
            raise RpcError(INVALID, f"{request.path} is not UTF-8 text.") from None
        except (OSError, ValueError) as error:
            raise RpcError(INVALID, f"{request.path} cannot be used: {error}") from None

    def _read(self, request: wire.FileRequest) -> Message:
        file = Path(request.path) if request.path in self.attached else self._confined(request.path)
        if not file.exists():
            if self._missing_is_empty:
                return {"content": ""}
            raise RpcError(NOT_FOUND, f"Resource not found: {request.path}")
        if (content := read_if_modest(str(file))) is None:
            size = f"{limits.ATTACHMENT_BYTES / limits.MIB:g} MiB"
            raise RpcError(INVALID, f"{request.path} is not a readable file of up to {size}.")
        lines = content.splitlines(keepends=True)[max((request.line or 1) - 1, 0) :]
        return {"content": b"".join(lines[: request.limit]).decode()}

    def _write(self, request: wire.FileRequest) -> Message:
        if self._spec.access is Access.READ_ONLY:
            raise RpcError(INVALID, "This chat is read-only.")
        if request.content is None:
            raise RpcError(INVALID, "The content is missing.")
        file = self._confined(request.path)
        inside = file.relative_to(os.path.realpath(self._spec.folder))
        if ".git" in (part.casefold() for part in inside.parts):
            raise RpcError(INVALID, "Git's own files may not be written.")
        if os.path.lexists(file) and not (file.is_file() and os.access(file, os.W_OK)):
            raise RpcError(INVALID, f"{request.path} is not a writable file.")
        _replace_whole(file, request.content.encode())
        return {}

    def _confined(self, path: str) -> Path:
        folder = os.path.realpath(self._spec.folder)
        file = Path(os.path.realpath(Path(folder, path)))
        if not file.is_relative_to(folder):
            raise RpcError(INVALID, f"{path} is outside this chat's folder.")
        return file


def _replace_whole(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".roost-{secrets.token_hex(6)}")
    try:
        with draft.open("xb") as stream:
            if file.exists():
                shutil.copymode(file, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
