"""Where everything sits. Only what exists counts, never its state, so a change of state moves nothing.

A project's chats in its own checkout grow upwards and those in worktrees downwards, so a new one of either
kind finds a free row.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple


class Column(Enum):
    """Its left edge, and the width and height of what stands in it."""

    PROJECT = (0, 176, 62)
    BRANCH = (232, 264, 58)
    CARD = (552, 384, 76)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def middle(self) -> int:
        return self.y + self.height // 2


@dataclass(frozen=True)
class Lane:
    branch: str | None  # outside Git, cards hang on the project itself
    cards: tuple[str, ...]  # the oldest first


@dataclass(frozen=True)
class Tree:
    """The keys of one project's nodes. It has at least one card."""

    project: str
    checkout: Lane
    worktrees: tuple[Lane, ...] = ()
    bare: tuple[str, ...] = ()  # branches with no chat
    fold: str | None = None  # what shows or hides those


TIGHTEST_PITCH, LOOSEST_PITCH = 82, 112
_BARE_PITCH = 68
_FOLD_GAP, _FOLD_HEIGHT = 8, 26
_PROJECT_GAP = 56
_FLAG_HEIGHT, _FLAG_CLEARANCE = 20, 10


def pitch_for(trees: Sequence[Tree], height: int) -> int:
    """The distance from row to row that fills this height best."""
    rows = sum(len(lane.cards) for tree in trees for lane in (tree.checkout, *tree.worktrees))
    room = height - _PROJECT_GAP * (len(trees) - 1)
    return max(TIGHTEST_PITCH, min(LOOSEST_PITCH, room // max(rows, 1)))


def arrange(trees: Sequence[Tree], pitch: int) -> dict[str, Box]:
    boxes: dict[str, Box] = {}
    floor: int | None = None
    for tree in trees:
        own = _arrange_tree(tree, pitch)
        shift = 0 if floor is None else floor + _PROJECT_GAP + len(tree.checkout.cards) * pitch
        boxes |= {key: box._replace(y=box.y + shift) for key, box in own.items()}
        rows = sum(len(lane.cards) for lane in tree.worktrees)
        floor = shift + rows * pitch + len(tree.bare) * _BARE_PITCH
    return boxes


def beneath(branch: Box, pitch: int) -> Box:
    """For a label. Where rows are tight it overlaps its own branch's edge, and never the next."""
    spare = pitch - branch.height - _FLAG_HEIGHT
    top = branch.y + branch.height + min(spare // 2, spare - _FLAG_CLEARANCE)
    return branch._replace(y=top, height=_FLAG_HEIGHT)


def neighbour(boxes: Mapping[str, Box], key: str, across: int, down: int) -> str | None:
    """The next one up or down its column, or the nearest one to that side."""
    here = boxes[key]

    def lies_that_way(box: Box) -> bool:
        if across:
            return (box.x - here.x) * across > 0
        return box.x == here.x and (box.y - here.y) * down > 0

    def distance(other: str) -> int:
        return abs(boxes[other].x - here.x) + abs(boxes[other].middle - here.middle)

    return min((other for other, box in boxes.items() if lies_that_way(box)), key=distance, default=None)


def _arrange_tree(tree: Tree, pitch: int) -> dict[str, Box]:
    boxes: dict[str, Box] = {}
    rows = [(tree.checkout, range(-1, -1 - len(tree.checkout.cards), -1))]
    taken = 0
    for lane in tree.worktrees:
        rows.append((lane, range(taken, taken := taken + len(lane.cards))))
    for lane, numbers in rows:
        middles = [number * pitch + pitch // 2 for number in numbers]
        boxes |= {card: _box(Column.CARD, middle) for card, middle in zip(lane.cards, middles, strict=True)}
        if lane.branch and middles:
            boxes[lane.branch] = _box(Column.BRANCH, (middles[0] + middles[-1]) // 2)
    for number, branch in enumerate(tree.bare):
        boxes[branch] = _box(Column.BRANCH, taken * pitch + number * _BARE_PITCH + _BARE_PITCH // 2)
    boxes[tree.project] = hub = _box(Column.PROJECT, (taken - len(tree.checkout.cards)) * pitch // 2)
    if tree.fold:
        boxes[tree.fold] = hub._replace(y=hub.y + hub.height + _FOLD_GAP, height=_FOLD_HEIGHT)
    return boxes


def _box(column: Column, middle: int) -> Box:
    x, width, height = column.value
    return Box(x, middle - height // 2, width, height)
