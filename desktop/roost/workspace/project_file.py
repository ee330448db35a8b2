"""A project's `.roost.toml`."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.worktrees import FILE_COMMANDS, CommandName, ProjectCommand
from roost.workspace.checkouts import checkout_of

FILE_NAME = ".roost.toml"

# What decides where a TOML statement ends: strings, which may be left open, comments, brackets and line ends.
_TOKEN = re.compile(
    r'"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\.|[^\\"\n])*"?'
    r"|'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?|#[^\n]*|[][{}\n]",
    re.DOTALL,
)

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
        line = int(number[1]) if number else _line_at(_statement_starts(text)[-1], text)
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


def _statement_starts(text: str) -> list[int]:
    """The offsets of the lines that are not inside a value. tomllib keeps no positions."""
    starts, depth = [0], 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "\n" and not depth:
            starts.append(token.end())
    return starts


def _line_of(key: _Key, text: str) -> int:
    def is_set_before(offset: int) -> bool:
        return any(each == key for _, each, _ in _named(tomllib.loads(text[:offset])))

    starts = _statement_starts(text)
    return _line_at(starts[bisect_left(starts, True, key=is_set_before) - 1], text)


def _line_at(offset: int, text: str) -> int:
    return text.count("\n", 0, offset) + 1
