"""Commands and queries, each declared once.

A declaration is at once a call on the runtime, a method of the local socket, a line of the manual and,
where it names a verb or a tool, a command or a tool of `roost mcp`. A field's annotation has its help and
then, for a tool, the range of its value or length.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    Protocol,
    TypeVar,
    dataclass_transform,
    get_args,
)

if TYPE_CHECKING:  # the indexer has no use for what that would load
    from roost.model.events import Event

Result = TypeVar("Result")

METHODS: dict[str, type["Operation[Any]"]] = {}
TOOLS: dict[str, type["Operation[Any]"]] = {}
TOOLS_VARIABLE = "ROOST_TOOLS"  # the groups that `roost mcp` offers, with spaces between


class ToolGroup(StrEnum):
    """Each is the first part of its tools' methods."""

    WORKERS = "workers"
    PLAN = "plan"
    CODE = "code"
    MEMORY = "memory"


@dataclass_transform(frozen_default=True, eq_default=False)
class Operation(Generic[Result]):
    method: ClassVar[str]
    verb: ClassVar[str | None]
    result_type: ClassVar[Any]
    only_reads: ClassVar[bool]

    def __init_subclass__(
        cls, method: str, verb: str | None = None, is_local: bool = False, tool: str = "", reads: bool = False
    ) -> None:
        """A local one holds something that no socket can carry, and is no method there."""
        cls.method, cls.verb, cls.only_reads = method, verb, reads
        (cls.result_type,) = get_args(vars(cls)["__orig_bases__"][0])
        dataclass(frozen=True, eq=False, repr=False)(cls)
        if not is_local:
            METHODS[method] = cls
        if tool:
            TOOLS[tool] = cls


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ToolCall:
    """What every operation that is a tool has: where it is called from, and by whom."""

    workspace_root: Annotated[str, "The full path of a trusted project, or of one of its worktrees."] = ""
    caller: Annotated[str | None, "The chat whose agent calls, if Roost runs it."] = None


class Runtime(Protocol):
    """All that a view knows of the runtime, whether it is in this process or behind the socket."""

    async def run(self, operation: Operation[Result]) -> Result:
        """Raises RoostError for a refusal or a failure."""

    def subscribe(self, listener: Callable[["Event"], None]) -> Callable[[], None]:
        """Returns the function that ends the subscription."""
