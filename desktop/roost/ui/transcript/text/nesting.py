"""The quote and list markers at the start of a Markdown line."""

import re

DEEPEST = 12  # deeper markers are shown as text

QUOTE = 0  # any other container is a list item, known by the indent of its content
Containers = tuple[int, ...]

# How a block shows each container that it lies in. The first block of a list item has its marker instead.
NEW_QUOTE, SAME_QUOTE, SAME_ITEM = ">", "|", ""
BULLET, OPEN_TASK, DONE_TASK = "-", "- [ ]", "- [x]"

RULE = re.compile(r" {0,3}([-*_])(?:[ \t]*\1){2,}\s*$")
_QUOTE = re.compile(r" {0,3}> ?")
_ITEM = re.compile(r" {0,3}([-*+]|\d{1,9}[.)])( {1,4}(?! )|[ \t]|(?=\n|$))")
_TASK = re.compile(r"\[([ xX])\] +")


def dedent(line: str, width: int) -> str | None:
    """The line without that much indent, or None if it has less."""
    spaces = len(line) - len(line.lstrip(" "))
    if spaces >= width:
        return line[width:]
    if line[spaces : spaces + 1] == "\t":
        return dedent(" " * (spaces + 4 - spaces % 4) + line[spaces + 1 :], width)
    return None


def stay_in(line: str, containers: Containers) -> tuple[str, int]:
    """The rest of the line, and how many of the open containers it continues."""
    for depth, container in enumerate(containers):
        if container == QUOTE:
            rest = line[quote.end() :] if (quote := _QUOTE.match(line)) else None
        else:
            rest = dedent(line, container)
            if rest is None and not line.strip():
                rest = line.lstrip(" \t")
        if rest is None:
            return line, depth
        line = rest
    return line, len(containers)


def enter(line: str, depth: int, in_paragraph: bool) -> tuple[str, Containers, tuple[str, ...]]:
    """The rest of the line, with the containers that it opens and their markers."""
    containers: Containers = ()
    markers: tuple[str, ...] = ()
    while depth + len(containers) < DEEPEST:
        if quote := _QUOTE.match(line):
            line, container, marker = line[quote.end() :], QUOTE, NEW_QUOTE
        elif (item := _ITEM.match(line)) and not RULE.match(line):
            rest, number = line[item.end() :], item[1][:-1]
            if in_paragraph and not containers and (number not in ("", "1") or not rest.strip()):
                break
            container, marker = item.end() + (not item[2]), f"{number}." if number else BULLET
            if task := _TASK.match(rest):
                rest, marker = rest[task.end() :], OPEN_TASK if task[1] == " " else DONE_TASK
            line = rest
        else:
            break
        containers += (container,)
        markers += (marker,)
    return line, containers, markers


def continued(containers: Containers) -> tuple[str, ...]:
    return tuple(SAME_QUOTE if container == QUOTE else SAME_ITEM for container in containers)
