"""Commands and queries, each declared once.

A declaration is at once a call on the runtime, a method of the local socket, a line of the manual and,
where it names a verb, a command.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, TypeVar, dataclass_transform, get_args

from roost.model.events import Event

Result = TypeVar("Result")

METHODS: dict[str, type["Operation[Any]"]] = {}


@dataclass_transform(frozen_default=True, eq_default=False)
class Operation(Generic[Result]):
    method: ClassVar[str]
    verb: ClassVar[str | None]
    result_type: ClassVar[Any]

    def __init_subclass__(cls, method: str, verb: str | None = None, is_local: bool = False) -> None:
        """A local one holds something that no socket can carry, and is no method there."""
        cls.method, cls.verb = method, verb
        (cls.result_type,) = get_args(vars(cls)["__orig_bases__"][0])
        dataclass(frozen=True, eq=False, repr=False)(cls)
        if not is_local:
            METHODS[method] = cls


class Runtime(Protocol):
    """All that a view knows of the runtime, whether it is in this process or behind the socket."""

    async def run(self, operation: Operation[Result]) -> Result:
        """Raises RoostError for a refusal or a failure."""

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        """Returns the function that ends the subscription."""
