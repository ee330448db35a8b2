"""A declared operation as an MCP tool: its schema, its arguments and its result. Names are in camel case."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from typing import Any

import mcp_types
import msgspec

from roost.api import wire
from roost.model.code import Answer
from roost.model.code_text import as_text
from roost.model.errors import Code, Problem, RoostError
from roost.model.operations import Operation, ToolGroup
from roost.model.operations.bounds import check_bounds, notes_of
from roost.model.operations.declared import TOOLS
from roost.model.operations.planning import ByHolder
from roost.model.plan_reports import Qualification, Report
from roost.model.plans import USER
from roost.model.text import camel_case

_SET_BY_ROOST = ("caller", "by_user")
_BOUNDS = {
    "string": ("minLength", "maxLength"),
    "integer": ("minimum", "maximum"),
    "array": ("minItems", "maxItems"),
}


def names_in(group: ToolGroup) -> list[str]:
    return [name for name, declared in TOOLS.items() if declared.method.startswith(f"{group}.")]


def described(name: str) -> mcp_types.Tool:
    declared: Any = TOOLS[name]
    _, shapes = msgspec.json.schema_components([declared], ref_template="{name}")
    given, properties = shapes[declared.__name__]["properties"], {}
    for argument, field in _arguments(declared).items():
        # An optional argument is one that may be left out. Not every model API takes a union with null.
        (shape,) = (each for each in given[field].get("anyOf", [given[field]]) if each.get("type") != "null")
        shape = {"type": "string", "enum": shapes[shape["$ref"]]["enum"]} if "$ref" in shape else dict(shape)
        shape.pop("default", None)
        shape["description"], allowed = notes_of(declared)[field]
        if allowed:
            shape |= dict(zip(_BOUNDS[shape["type"]], (allowed[0], allowed[-1]), strict=True))
        if (default := given[field].get("default")) not in (None, ""):
            shape["default"] = default
        properties[argument] = shape
    required = [camel_case(each.name) for each in fields(declared) if each.default is MISSING]
    schema = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
    hints = mcp_types.ToolAnnotations(read_only_hint=declared.only_reads)
    return mcp_types.Tool(name=name, description=declared.__doc__, input_schema=schema, annotations=hints)


def to_operation(
    name: str, arguments: Mapping[str, object], caller: str | None, folder: str
) -> Operation[Any]:
    known = _arguments(declared := TOOLS[name])
    if unknown := arguments.keys() - known.keys():
        said = f"{name} has no argument {min(unknown)[:80]!r}. It has: {', '.join(known)}."
        raise RoostError(said, code=Code.INVALID_ARGUMENTS)
    # Some models send null for each argument that they mean to leave out.
    given = {known[argument]: _whole(value) for argument, value in arguments.items() if value is not None}
    given |= {"workspace_root": given.get("workspace_root") or folder, "caller": caller}
    try:
        operation = wire.to_operation(declared.method, given)
    except RoostError as error:
        cause = str(error.__cause__)
        for argument, field in known.items():
            cause = cause.replace(field, argument)
        raise RoostError(
            f"The arguments of {name} are wrong: {cause}.", code=Code.INVALID_ARGUMENTS
        ) from error
    check_bounds(operation)  # already here, since what is far too long could not even be sent
    if isinstance(operation, ByHolder) and operation.holder == USER:  # who may finish anybody's task
        raise RoostError(f"An agent cannot go by the name “{USER}”.", code=Code.INVALID_ARGUMENTS)
    return operation


def as_json(result: object) -> str:
    return msgspec.json.encode(_renamed(result)).decode()


def success(result: object) -> mcp_types.CallToolResult:
    """What has words of its own is given in those, which cost a model less than JSON."""
    if isinstance(result, Qualification) and not result.passed:
        return failure(Problem(result.text, code=Code.CHECKS_FAILED))
    if isinstance(result, Answer):
        text = as_text(result)
    else:
        text = result.text if isinstance(result, Report) else as_json(result)
    return mcp_types.CallToolResult(content=[mcp_types.TextContent(text=text)])


def failure(problem: Problem) -> mcp_types.CallToolResult:
    error = {"code": problem.code, "message": problem.message, "retryable": problem.code.is_retryable}
    text = as_json({"error": error | ({"diagnostic": problem.diagnostic} if problem.diagnostic else {})})
    return mcp_types.CallToolResult(content=[mcp_types.TextContent(text=text)], is_error=True)


def _arguments(declared: Any) -> dict[str, str]:
    """Each with its field, and the root last."""
    own = sorted(fields(declared), key=lambda each: bool(each.kw_only))
    return {camel_case(each.name): each.name for each in own if each.name not in _SET_BY_ROOST}


def _whole(value: object) -> object:
    """To JSON Schema, 60.0 is an integer."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _renamed(value: object) -> object:
    if is_dataclass(value):
        return {camel_case(name): _renamed(each) for name, each in vars(value).items()}
    return [_renamed(each) for each in value] if isinstance(value, list | tuple) else value
