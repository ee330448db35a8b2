"""The local socket's messages: operations and events as JSON lines."""

import re
from typing import Any, get_args

import msgspec

from roost.model.errors import RoostError
from roost.model.events import Event
from roost.model.operations import Operation
from roost.model.operations.declared import METHODS

SUBSCRIBE = "events.subscribe"


def wire_name(kind: type) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", kind.__name__).lower()


EVENT_NAMES: dict[type, str] = {kind: wire_name(kind) for kind in get_args(Event)}
EVENT_TYPES = {name: kind for kind, name in EVENT_NAMES.items()}


def to_operation(method: object, params: object) -> Operation[Any]:
    if not isinstance(method, str):
        raise RoostError("A request needs a method, as a string.")
    if method not in METHODS:
        raise RoostError(f"There is no method {method[:80]!r}.")
    declared = METHODS[method]
    # A misspelt `read_only` must not quietly give write access.
    if isinstance(params, dict) and (
        unknown := params.keys() - vars(declared)["__dataclass_fields__"].keys()
    ):
        raise RoostError(f"{method} has no parameter {min(unknown)[:80]!r}.")
    try:
        operation: Operation[Any] = msgspec.convert({} if params is None else params, declared)
    except msgspec.ValidationError as error:
        raise RoostError(f"The parameters of {method} are wrong: {error}.") from error
    return operation
