"""Roost's entry at user scope, in Claude Code's .claude.json.

Not through `claude mcp`: that cannot change an entry in one step, drops options that it does not know, and
would show the entry's variables to everybody who lists processes.
"""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import ClassVar

from roost.agents.server_file import ServerFile, Table, folder_in
from roost.model.agents import OWN_SERVER
from roost.model.errors import Code, RoostError
from roost.model.registering import ServerEntry

_STALE_SECONDS = 10  # after which Claude Code itself takes a lock for abandoned
_RETRY_SECONDS = 0.05


class ClaudeServers(ServerFile):
    servers_key = "mcpServers"
    options: ClassVar[Table] = {"type": "stdio"}

    def __init__(self, environment: Mapping[str, str]) -> None:
        older = folder_in(environment, "CLAUDE_CONFIG_DIR", ".claude") / ".config.json"
        usual = folder_in(environment, "CLAUDE_CONFIG_DIR", "") / ".claude.json"
        super().__init__(older if older.exists() else usual)

    def parse(self, text: str) -> Table:
        if not isinstance(whole := json.loads(text.strip() or "{}"), dict):
            raise ValueError("it is not a JSON object")
        return whole

    def with_entry(self, text: str, entry: Table | None) -> str:
        whole = self.parse(text)
        servers = whole.setdefault(self.servers_key, {})
        if entry is None:
            del servers[OWN_SERVER]
        else:
            servers[OWN_SERVER] = entry
        # As Claude Code writes it, which can be with half of a surrogate pair where it cut a text.
        edited = json.dumps(whole, indent=2, ensure_ascii=False).encode(errors="backslashreplace").decode()
        return (edited + "\n" * text.endswith("\n")).replace("\n", "\r\n" if "\r\n" in text else "\n")

    def change(self, old: ServerEntry | None, new: ServerEntry | None) -> None:
        with _locked(self.file):
            super().change(old, new)


@contextmanager
def _locked(file: Path) -> Iterator[None]:
    """A running Claude Code rewrites the file often, and makes this folder while it does."""
    lock, deadline = file.with_name(f"{file.name}.lock"), time.monotonic() + _STALE_SECONDS + 1
    while True:
        try:
            lock.mkdir(parents=True)
            break
        except FileExistsError:
            if time.monotonic() > deadline:
                raise RoostError(f"Claude Code is holding {lock}. Try again.", code=Code.BUSY) from None
            with suppress(OSError):
                if time.time() - lock.stat().st_mtime > _STALE_SECONDS:
                    lock.rmdir()
            time.sleep(_RETRY_SECONDS)
        except OSError as error:
            raise RoostError(f"{file} cannot be saved: {error.strerror}.") from error
    try:
        yield
    finally:
        with suppress(OSError):
            lock.rmdir()
