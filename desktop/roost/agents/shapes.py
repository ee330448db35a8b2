"""Reading an agent's JSON, which may have any shape."""

import base64
import json
import logging
from typing import TypeVar

import msgspec

from roost.model.errors import RoostError

log = logging.getLogger(__name__)

T = TypeVar("T")


def parse(value: object, shape: type[T]) -> T | None:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        log.debug("Skipping an unexpected %s: %s", shape.__name__, error)
        return None


def parse_each(values: object, shape: type[T]) -> list[T]:
    """An entry that does not fit costs only itself."""
    entries = (parse(value, shape) for value in values) if isinstance(values, list) else ()
    return [entry for entry in entries if entry is not None]


def require(value: object, shape: type[T], agent: str) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise RoostError(f"{agent} gave an answer that Roost does not understand.", str(error)) from error


def value_at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: object, *keys: str) -> str:
    """The string at the end of these keys, or an empty one."""
    return found if isinstance(found := value_at(value, *keys), str) else ""


def as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def text_and_images(content: object) -> tuple[str, tuple[bytes, ...]]:
    """Splits a string, or a list of MCP or Anthropic content blocks."""
    if not isinstance(content, list):
        return text_at(content), ()
    texts = [text for block in content if (text := text_at(block, "text"))]
    pictures = [block for block in content if text_at(block, "type") == "image"]
    images = [_decode(text_at(block, "data") or text_at(block, "source", "data")) for block in pictures]
    return "\n".join(texts), tuple(filter(None, images))


def _decode(data: str) -> bytes:
    try:
        return base64.b64decode(data)
    except ValueError:
        return b""
