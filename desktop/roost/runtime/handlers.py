"""How a concern says which operations it carries out."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from roost.model.operations import Operation

Handler = Callable[[Any], Awaitable[Any]]
Method = TypeVar("Method", bound=Callable[[Any, Any], Awaitable[Any]])


def handles(method: Method) -> Method:
    """Mark a method as the one that carries out the operation that it takes."""
    vars(method)["handles"] = next(iter(method.__annotations__.values()))
    return method


def handlers_of(concern: object) -> dict[type[Operation[Any]], Handler]:
    members = vars(type(concern)).items()
    return {member.handles: getattr(concern, name) for name, member in members if hasattr(member, "handles")}
