"""Roost's entry in Codex's config.toml.

Not through `codex mcp add`, which cannot set time-outs. The file is edited one table at a time, because
tomlkit reorders a whole document's split tables, and deletes the comments below a table along with it.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, ClassVar

import tomlkit
from tomlkit.exceptions import TOMLKitError

from roost.agents.server_file import ServerFile, Table, folder_in
from roost.agents.shapes import value_at
from roost.model import limits
from roost.model.agents import OWN_SERVER

_OWN = ("mcp_servers", OWN_SERVER)
# Codex withholds these, and a Roost that the server starts would have no tray, keyring or SSH agent.
_OF_THE_DESKTOP = (
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
    "DBUS_SESSION_BUS_ADDRESS",
    "SSH_AUTH_SOCK",
)


class CodexServers(ServerFile):
    servers_key = _OWN[0]
    options: ClassVar[Table] = {
        "startup_timeout_sec": limits.MCP_START_SECONDS,
        "tool_timeout_sec": limits.MCP_CALL_SECONDS,
        "env_vars": list(_OF_THE_DESKTOP),
    }

    def __init__(self, environment: Mapping[str, str]) -> None:
        super().__init__(folder_in(environment, "CODEX_HOME", ".codex") / "config.toml")

    def parse(self, text: str) -> Table:
        return _parse(text)

    def with_entry(self, text: str, entry: Table | None) -> str:
        written = value_at(_parse(text), *_OWN)
        if entry is None:
            return _without_entry(text)
        if not isinstance(written, dict):
            return _with_new_entry(text, entry)
        for path, value in _differences(_OWN, written, entry):
            text = _with_value(text, path, value)
        return text


def _parse(text: str) -> Table:
    """Not by tomllib, which refuses the TOML 1.1 that Codex takes."""
    try:
        return tomlkit.parse(text).unwrap()
    except TOMLKitError as error:
        raise ValueError(str(error)) from error


def _with_new_entry(text: str, entry: Table) -> str:
    lines = "".join(f"{key} = {_inline(value).as_string()}\n" for key, value in entry.items())
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    top = tomlkit.parse(next(_sections(text)))
    if isinstance(top.get(_OWN[0]), tomlkit.items.InlineTable):  # which nothing outside it can add to
        return _with_value(text, _OWN, entry)
    return text + _with_line_ends_of(text, f"{gap}[{'.'.join(_OWN)}]\n{lines}")


def _without_entry(text: str) -> str:
    kept = ""
    for section in _sections(text):
        if value_at(_parse(section), *_OWN) is None:
            kept += section
        elif value_at(_parse(_header(section)), *_OWN) is None:
            kept += _with_value(section, _OWN, None)
        else:  # the table goes with the gap above it. What follows its last value introduces the next one
            below = re.search(r"(?m)(?:^[ \t]*(?:#.*)?\r?(?:\n|\Z))*\Z", section)
            kept = re.sub(r"(?m)^\r?\n\Z", "", kept) + (below[0] if below else "")
    return kept


def _with_value(text: str, path: tuple[str, ...], value: object) -> str:
    """In the section that has the most of the path. None removes it."""

    def depth(section: str) -> tuple[int, bool]:
        whole, opened = _parse(section), _parse(_header(section))
        found = sum(value_at(whole, *path[:end]) is not None for end in range(1, len(path) + 1))
        parent = value_at(opened, *path[:found])
        return found, not parent  # rather a table's own section than that of one inside it

    sections = list(_sections(text))
    at = sections.index(max(sections, key=depth))
    table: Any = (document := tomlkit.parse(sections[at]))
    for key in path[:-1]:
        table = table[key]
    if value is None:
        del table[path[-1]]
    else:
        table[path[-1]] = _inline(value)
    sections[at] = _with_line_ends_of(sections[at], document.as_string())
    return "".join(sections)


def _differences(path: tuple[str, ...], old: Table, new: Table) -> Iterator[tuple[tuple[str, ...], object]]:
    for key in new | old:
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from _differences((*path, key), old[key], new[key])
        elif old.get(key) != new.get(key):
            yield (*path, key), new.get(key)


def _sections(text: str) -> Iterator[str]:
    """What comes before the first header, then each header with its lines."""
    section = ""
    for piece in re.split(r"(?m)^(?=[ \t]*\[)", text):
        section += piece
        with suppress(ValueError):  # the bracket was inside a string or an array
            _parse(section)
            yield section
            section = ""


def _header(section: str) -> str:
    found = re.match(r"[ \t]*\[.*\n?", section)
    return found[0] if found else ""


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update({key: _inline(each) for key, each in value.items()})
    return table


def _with_line_ends_of(model: str, text: str) -> str:
    is_crlf = 0 < model.count("\r\n") == model.count("\n")
    return re.sub(r"\r?\n", "\r\n", text) if is_crlf else text
