"""The user's TOML file of tasks. These functions block."""

import re
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from roost.model import limits
from roost.model.chats import RequestClass, first_line
from roost.model.errors import RoostError
from roost.model.operations.scoring import Price, TrialTask
from roost.workspace.project_file import parsed_toml, text_of

_NAME_LENGTH = 40

_Table = TypeVar("_Table", bound=Struct)
_Dollars = Annotated[float, Meta(ge=0, le=1e6)]


class _Price(Struct):
    input: _Dollars
    output: _Dollars
    cached: _Dollars | None = None


class _Task(Struct):
    prompt: str
    request_class: str = msgspec.field(name="class")
    check: str
    name: str = ""
    attachment: str = ""


class _Top(Struct):
    tasks: list[Any] = []
    models: list[str] = []
    trials: int = limits.LEAST_TRIALS
    check_seconds: Annotated[float, Meta(gt=0, le=86_400)] = limits.TRIAL_CHECK_SECONDS
    prices: dict[str, Any] = {}


class TasksFile:
    def __init__(self, file: Path) -> None:
        top = _table(parsed_toml(file, text_of(file)), _Top, str(file))
        if not top.tasks:
            raise RoostError(f"{file} has no task. Begin each one with a line [[tasks]].")
        self.models, self.trials, self.check_seconds = top.models, top.trials, top.check_seconds
        self.tasks = tuple(_task(each, file, number) for number, each in enumerate(top.tasks, 1))
        self.prices = {
            name: _price(each, f"{file}, the price of {name}") for name, each in top.prices.items()
        }


def _task(written: object, file: Path, number: int) -> TrialTask:
    task = _table(written, _Task, place := f"{file}, task {number}")
    for key, text in (("prompt", task.prompt), ("check", task.check)):
        if not text.strip():
            raise RoostError(f"{place}: `{key}` is empty.")
    if "\0" in task.check + task.attachment:
        raise RoostError(f"{place} holds a null character.")
    if "\xa0" in task.check:  # it looks like a space, and would fail every trial
        raise RoostError(f"{place}: `check` has a no-break space; type an ordinary one in its place.")
    try:
        request_class = RequestClass(task.request_class.strip().lower())
        given = Path(task.attachment.strip()).expanduser()
    except ValueError as error:
        classes = ", ".join(RequestClass)
        raise RoostError(f"{place}: `class` must be one of {classes}, not {task.request_class!r}.") from error
    except RuntimeError as error:
        raise RoostError(f"{place}: there is no home folder for {task.attachment}.") from error
    name = first_line(task.name.strip() or task.prompt, _NAME_LENGTH)
    attachment = str(file.parent / given) if task.attachment.strip() else None
    return TrialTask(name, task.prompt, request_class, task.check, attachment)


def _price(written: object, place: str) -> Price:
    price = _table(written, _Price, place)
    return Price(price.input, price.input if price.cached is None else price.cached, price.output)


def _table(written: object, kind: type[_Table], place: str) -> _Table:
    """Keys may be in any letter case. A misspelt one must not be passed over, since a run costs money."""
    known = kind.__struct_encode_fields__
    if not isinstance(written, dict):
        raise RoostError(f"{place} must be a table with {', '.join(known)}.")
    table: dict[str, object] = {}
    for key, value in written.items():
        if (name := key.strip().lower()) in table:
            raise RoostError(f"{place}: `{name}` is given twice.")
        if name not in known:
            is_astray = name in _Top.__struct_encode_fields__
            advice = "It must stand above the first table" if is_astray else f"Use {', '.join(known)}"
            raise RoostError(f"{place} cannot have `{key}`. {advice}.")
        table[name] = value
    try:
        return msgspec.convert(table, kind, strict=False)
    except msgspec.ValidationError as error:
        cause = re.sub(r" - at `\$\.", " in `", str(error)).replace(
            "Object missing required field", "It lacks"
        )
        raise RoostError(f"{place}: {cause}.") from error
