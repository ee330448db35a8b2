"""The ranges that a tool's declaration gives its arguments."""

from functools import cache
from typing import get_type_hints

from roost.model.errors import Code, RoostError
from roost.model.text import camel_case


@cache
def notes_of(declared: type) -> dict[str, tuple[str, range | None]]:
    """Each argument's help, and the range of its value or length."""
    hints = get_type_hints(declared, include_extras=True)
    notes = {name: hint.__metadata__ for name, hint in hints.items() if hasattr(hint, "__metadata__")}
    return {name: (text, next(iter(bounds), None)) for name, (text, *bounds) in notes.items()}


def check_bounds(call: object) -> None:
    declared: type = type(call)
    for name, (_, allowed) in notes_of(declared).items():
        value = getattr(call, name)
        if allowed is None or value is None:
            continue
        size = value if isinstance(value, int) else len(value)
        if isinstance(value, str) and allowed.start and not value.strip():
            raise RoostError(f"{camel_case(name)} is empty.", code=Code.INVALID_ARGUMENTS)
        if size not in allowed:
            unit = " characters long" * isinstance(value, str) + " in number" * isinstance(value, tuple)
            said = f"{camel_case(name)} must be from {allowed[0]:,} to {allowed[-1]:,}{unit}, not {size:,}."
            raise RoostError(said, code=Code.INVALID_ARGUMENTS)
