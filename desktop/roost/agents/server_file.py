"""Changing Roost's entry in a program's configuration file, and nothing else there. It blocks."""

import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from roost.agents.shapes import parse
from roost.host.whole_files import PRIVATE, read_exactly, write_whole
from roost.model.agents import OWN_SERVER
from roost.model.errors import Code, RoostError
from roost.model.registering import ServerEntry

Table = dict[str, Any]

_BOM = "\ufeff"


class ServerFile(ABC):
    """An adapter supplies the format. Its methods raise ValueError for text that they cannot take."""

    servers_key: ClassVar[str]
    options: ClassVar[Table]  # of a new entry. They are the user's from then on

    def __init__(self, file: Path) -> None:
        self.file = file

    @abstractmethod
    def parse(self, text: str) -> Table: ...

    @abstractmethod
    def with_entry(self, text: str, entry: Table | None) -> str: ...

    def read(self) -> ServerEntry | None:
        return _as_entry(self._entry_in(read_exactly(self.file) or ""))

    def change(self, old: ServerEntry | None, new: ServerEntry | None) -> None:
        text = read_exactly(self.file)
        written = self._entry_in(text or "")
        if _as_entry(written) != old:
            raise self._changed_meanwhile()
        target = self.file.resolve()
        backup = target.with_name(f"{target.name}.roost-backup")
        if old and not new and self._is_only_registered(earlier := _read_if_possible(backup), text, old):
            changed = earlier  # with whatever the entry's arrival changed around it
        else:
            changed = self._edited(text or "", self._as_table(new, written) if new else None)
        mode = PRIVATE if text is None else self._writable_mode()
        if text is not None and changed is not None:
            write_whole(backup, text)
        if read_exactly(self.file) != text:
            raise self._changed_meanwhile()
        if changed is None:
            target.unlink()
        else:
            write_whole(self.file, changed, mode)

    def _is_only_registered(self, earlier: str | None, text: str | None, entry: ServerEntry) -> bool:
        with suppress(RoostError):
            if self._entry_in(earlier or "") is None:
                return self._edited(earlier or "", self._as_table(entry, None)) == text
        return False

    def _as_table(self, entry: ServerEntry, written: Table | None) -> Table:
        program, *arguments = entry.command
        table: Table = {"command": program, "args": arguments}
        table = table | self.options if written is None else written | table
        variables = _sorted_out(table.get("env", {}))[1] | dict(entry.place)
        return table | {"env": variables} if variables or "env" in table else table

    def _edited(self, text: str, entry: Table | None) -> str:
        plain = text.removeprefix(_BOM)
        try:
            edited = self.with_entry(plain, entry)
            others, own = self._split(edited)
            if (others, own) != (self._split(plain)[0], entry):
                raise ValueError("The edit would have changed something else.")
            edited.encode()  # a path can hold bytes that are not text
        except ValueError as error:
            raise RoostError(
                f"Roost cannot safely edit {self.file} as it is written, and has left it alone.", str(error)
            ) from error
        return _BOM * text.startswith(_BOM) + edited

    def _entry_in(self, text: str) -> Table | None:
        try:
            return self._split(text.removeprefix(_BOM))[1]
        except (ValueError, RecursionError) as error:
            raise RoostError(f"{self.file} has a mistake: {str(error).rstrip('.')}.") from error

    def _split(self, text: str) -> tuple[Table, Table | None]:
        """Everything else, and the entry."""
        whole = self.parse(text)
        if not isinstance(servers := whole.setdefault(self.servers_key, {}), dict):
            raise ValueError(f"{self.servers_key} does not hold servers by name")
        if not isinstance(own := servers.pop(OWN_SERVER, None), dict | None):
            raise ValueError(f"{self.servers_key}.{OWN_SERVER} is not a server")
        return whole, own

    def _writable_mode(self) -> int:
        """Replacing it would succeed all the same, against its owner's wish."""
        mode = stat.S_IMODE(self.file.stat().st_mode)
        if not (mode & stat.S_IWUSR and os.access(self.file, os.W_OK)):
            raise RoostError(f"{self.file} is read-only, so Roost has left it alone.")
        return mode

    def _changed_meanwhile(self) -> RoostError:
        return RoostError(f"{self.file} has just been changed by something else. Try again.", code=Code.BUSY)


def folder_in(environment: Mapping[str, str], variable: str, under_home: str) -> Path:
    if not (given := environment.get(variable)):
        return Path(environment.get("HOME") or Path.home(), under_home)
    if not Path(given).is_absolute():
        raise RoostError(f"{variable} must be a full path, not {given}.")
    return Path(given)


def _as_entry(written: Table | None) -> ServerEntry | None:
    if written is None:
        return None
    arguments = parse(written.get("args", ()), tuple[str, ...])
    variables = parse(written.get("env", {}), dict[str, str])
    if not isinstance(program := written.get("command"), str) or arguments is None or variables is None:
        return ServerEntry(())
    return ServerEntry((program, *arguments), *_sorted_out(variables), written.get("enabled") is not False)


def _sorted_out(variables: dict[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """Those that say where Roost's folders are, and the user's."""
    names = ("ROOST_HOME",) if "ROOST_HOME" in variables else ("XDG_DATA_HOME", "XDG_CONFIG_HOME")
    place = {name: value for name, value in variables.items() if name in names}
    return place, {name: value for name, value in variables.items() if name not in place}


def _read_if_possible(file: Path) -> str | None:
    try:
        return read_exactly(file)
    except RoostError:
        return None
