"""settings.toml, which people also edit by hand."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from roost.host.whole_files import read_exactly, write_whole
from roost.model.errors import RoostError
from roost.model.settings import Appearance, Settings

_CASE_SENSITIVE_TABLES = ("environment", "folders", "models")  # of an agent or a server
_ANY_CASE_VALUES = ("appearance", "api", "effort")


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
    *sections, last = _steps(name)
    try:
        for depth, section in enumerate(sections):
            key = _as_written(table, sections[:depth], section)
            table = table.setdefault(key, tomlkit.table(is_super_table=None))
        if value is None:
            table.pop(_as_written(table, sections, last), None)
        else:
            table[_as_written(table, sections, last)] = value
    except (AttributeError, TypeError, ValueError) as error:
        raise RoostError(f"{name} cannot be set to {value!r}.", str(error)) from error
    text = tomlkit.dumps(document)
    settings = _parse(text, f"{name} was not changed")
    if check:
        check(settings)
    write_whole(file, text)
    return settings


def _read(file: Path) -> str:
    return (read_exactly(file) or "").removeprefix("\ufeff").replace("\r\n", "\n")


def _parse(text: str, complaint: str) -> Settings:
    import msgspec

    try:
        written = _written(text)
        settings = msgspec.convert(written, Settings, strict=False)
        _refuse_unknown(written, msgspec.to_builtins(settings))
        _refuse_keys(settings)
    except (ValueError, msgspec.ValidationError) as error:
        cause = re.sub(r" - at `\$\.?(.*?)(?:\[\.\.\.\])?`$", r", in \1", str(error))
        raise RoostError(f"{complaint}: {cause}.") from error
    return settings


def _written(text: str) -> dict[str, Any]:
    return _normalised(tomllib.loads(text), [])


def _normalised(table: dict[str, Any], sections: list[str]) -> dict[str, Any]:
    result, is_data = {}, _holds_names(sections)
    for written, value in table.items():
        if (key := written if is_data else written.lower()) in result:
            raise ValueError(f"{written} is set twice")
        if isinstance(value, dict):
            value = _normalised(value, [*sections, key])
        elif isinstance(value, str) and key in _ANY_CASE_VALUES and not is_data:
            value = value.strip().lower().replace(" ", "-")
        result[key] = value
    return result


def _holds_names(sections: list[str]) -> bool:
    return len(sections) == 3 and sections[-1] in _CASE_SENSITIVE_TABLES


def _refuse_keys(settings: Settings) -> None:
    for agent in settings.agents.values():
        if (value := agent.environment.get(agent.key_env)) and not re.fullmatch(r"\$(\w+|\{\w+\})", value):
            raise ValueError(f"{agent.key_env} holds a key, so it cannot be given its value in this file")


def _refuse_unknown(written: dict[str, Any], understood: dict[str, Any], section: str = "") -> None:
    for key, value in written.items():
        if key not in understood:
            raise ValueError(f"there is no setting named {section}{key}")
        if isinstance(value, dict):
            _refuse_unknown(value, understood[key], f"{section}{key}.")


def _steps(name: str) -> list[str]:
    """As in TOML, a step that has dots of its own is quoted: agents.local.models."qwen2.5".effort"""
    return [step.strip('"') for step in re.split(r'\.(?=(?:[^"]*"[^"]*")*[^"]*$)', name)]


def _as_written(table: dict[str, Any], sections: list[str], key: str) -> str:
    if _holds_names(sections):
        return key
    return next((written for written in table if written.lower() == key), key)
