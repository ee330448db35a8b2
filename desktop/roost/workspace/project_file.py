"""A project's `.roost.toml`."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.worktrees import FILE_COMMANDS, CommandName, ProjectCommand
from roost.workspace.checkouts import checkout_of

FILE_NAME = ".roost.toml"

_Key = tuple[str, ...]


def commands_of(folder: Path) -> list[ProjectCommand]:
    """Those of the nearest file, from this folder up to the top of its checkout."""
    if not (file := _nearest(folder)):
        return []
    text = text_of(file)
    found: dict[CommandName, str] = {}
    for name, key, value in _named(parsed_toml(file, text)):
        if problem := _problem(name, key, value, is_repeated=name in found):
            raise RoostError(f"{file}, line {_line_of(key, text)}: {problem}.")
        found[name] = value
    return [
        ProjectCommand(name, found[name], str(file.parent))
        for name in FILE_COMMANDS
        if found.get(name, "").strip()
    ]


def unknown_keys(folder: Path) -> list[str]:
    file = _nearest(folder)
    keys = parsed_toml(file, text_of(file)) if file else {}
    return [key for key in keys if key.strip().lower() not in FILE_COMMANDS]


def _nearest(folder: Path) -> Path | None:
    top = checkout_of(folder)
    files = (each / FILE_NAME for each in (folder, *folder.parents) if each.is_relative_to(top))
    return next((each for each in files if each.is_symlink() or each.exists()), None)


def text_of(file: Path) -> str:
    """Of a small file that people write by hand, with plain line ends."""
    try:
        if not file.is_file():
            raise RoostError(f"{file} is not a file.")
        if file.stat().st_size > limits.PROJECT_FILE_BYTES:
            raise RoostError(f"{file} is larger than {limits.PROJECT_FILE_BYTES // 1024} KiB.")
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise RoostError(f"{file}, line {line}: the file must be saved as UTF-8.", str(error)) from error
    except OSError as error:
        raise RoostError(f"{file} cannot be read.", str(error)) from error


def parsed_toml(file: Path, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        number = re.match(r"line (\d+)", place)
        line = int(number[1]) if number else _unfinished_line(text)
        raise RoostError(f"{file}, line {line}: this is not valid TOML ({cause}).", str(error)) from error
    except RecursionError as error:
        raise RoostError(f"{file} is nested too deeply.") from error


def _named(value: object, within: _Key = ()) -> Iterator[tuple[CommandName, _Key, Any]]:
    """Every key that looks meant as a command, wherever it stands."""
    if isinstance(value, list):
        for each in value:
            yield from _named(each, within)
    elif isinstance(value, dict):
        for key, inner in value.items():
            if name := next((each for each in FILE_COMMANDS if each == key.strip().lower()), None):
                yield name, (*within, key), inner
            else:
                yield from _named(inner, (*within, key))


def _problem(name: CommandName, key: _Key, value: object, is_repeated: bool) -> str | None:
    if len(key) > 1:
        return f"{name} must stand at the top of the file, not under [{'.'.join(key[:-1])}]"
    if not isinstance(value, str):
        return f'{name} must be one command in quotes, such as {name} = "make {name}"'
    if "\0" in value:
        return f"{name} holds a null character"
    return f"{name} is given twice" if is_repeated else None


def _beginnings(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each count of lines that is a whole document, with its content: tomllib keeps no positions."""
    lines = text.split("\n")
    for count in range(len(lines) + 1):
        with suppress(tomllib.TOMLDecodeError):
            yield count, tomllib.loads("\n".join(lines[:count]))


def _line_of(key: _Key, text: str) -> int:
    before = 0
    for count, document in _beginnings(text):
        if any(each == key for _, each, _ in _named(document)):
            break
        before = count
    return before + 1


def _unfinished_line(text: str) -> int:
    return max(count for count, _ in _beginnings(text)) + 1
