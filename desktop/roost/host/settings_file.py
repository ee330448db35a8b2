"""settings.toml, which people also edit by hand."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from roost.model.errors import RoostError
from roost.model.settings import Appearance, Settings

_CASE_SENSITIVE_TABLES = ("environment", "folders")


def read_settings(file: Path) -> Settings:
    return _parse(_read(file), f"{file} has a mistake")


def read_appearance(file: Path) -> Appearance:
    """All that the first paint needs, without the imports that checking the whole file takes."""
    try:
        return Appearance(_written(_read(file)).get("appearance", Appearance.SYSTEM))
    except (RoostError, ValueError):
        return Appearance.SYSTEM  # the window reports the mistake once it has its runtime


def change_setting(
    file: Path, name: str, value: object, check: Callable[[Settings], object] | None = None
) -> Settings:
    """Comments and the order of the other settings stay. A bad value leaves the file as it was."""
    import tomlkit

    text = _read(file)
    _parse(text, f"{file} has a mistake")
    table: Any = (document := tomlkit.parse(text))
    *sections, last = name.split(".")
    try:
        for section in sections:
            table = table.setdefault(_as_written(table, section), tomlkit.table(is_super_table=None))
        if value is None:
            table.pop(_as_written(table, last), None)
        else:
            table[_as_written(table, last)] = value
    except (AttributeError, TypeError, ValueError) as error:
        raise RoostError(f"{name} cannot be set to {value!r}.", str(error)) from error
    text = tomlkit.dumps(document)
    settings = _parse(text, f"{name} was not changed")
    if check:
        check(settings)
    target = file.resolve()  # it may be a link into somebody's dotfiles
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        written = target.with_name(f".{target.name}.new")
        written.touch(0o600)  # it can hold an agent's variables
        written.write_text(text, encoding="utf-8")
        written.replace(target)
    except OSError as error:
        raise RoostError(f"{file} cannot be saved: {error.strerror}.") from error
    return settings


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeError as error:
        raise RoostError(f"{file} must be saved as UTF-8.", str(error)) from error
    except OSError as error:
        raise RoostError(f"{file} cannot be read: {error.strerror}.") from error


def _parse(text: str, complaint: str) -> Settings:
    import msgspec

    try:
        written = _written(text)
        settings = msgspec.convert(written, Settings, strict=False)
        _refuse_unknown(written, msgspec.to_builtins(settings))
    except (ValueError, msgspec.ValidationError) as error:
        cause = re.sub(r" - at `\$\.?(.*?)(?:\[\.\.\.\])?`$", r", in \1", str(error))
        raise RoostError(f"{complaint}: {cause}.") from error
    return settings


def _written(text: str) -> dict[str, Any]:
    written = _normalised(tomllib.loads(text))
    if isinstance(written.get("appearance"), str):
        written["appearance"] = written["appearance"].strip().lower().replace(" ", "-")
    return written


def _normalised(table: dict[str, Any]) -> dict[str, Any]:
    result = {}
    for key, value in table.items():
        if key.lower() in result:
            raise ValueError(f"{key} is set twice")
        is_data = key.lower() in _CASE_SENSITIVE_TABLES
        result[key.lower()] = _normalised(value) if isinstance(value, dict) and not is_data else value
    return result


def _refuse_unknown(written: dict[str, Any], understood: dict[str, Any], section: str = "") -> None:
    for key, value in written.items():
        if key not in understood:
            raise ValueError(f"there is no setting named {section}{key}")
        if isinstance(value, dict):
            _refuse_unknown(value, understood[key], f"{section}{key}.")


def _as_written(table: dict[str, Any], key: str) -> str:
    return next((written for written in table if written.lower() == key), key)
