"""The `name: value` lines between two rows of dashes at the top of a Markdown file."""

import re

_BLOCK = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n+[ \t-].*)*)", re.MULTILINE)
_LIST_ITEM = re.compile(r"\n\s*- ")


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """The fields by their names in lower case, and the rest. A list becomes one value, with commas."""
    if not (block := _BLOCK.match(text := text.strip())):
        return {}, text
    fields = {name.lower(): _value(written) for name, written in _FIELD.findall(block[1])}
    return fields, text[block.end() :].strip()


def _value(written: str) -> str:
    unfolded = _LIST_ITEM.sub(", ", re.sub(r"^\s*[>|][+-]?[ \t]*\n", "", written))
    return " ".join(unfolded.split()).lstrip(", ").strip("\"'")
