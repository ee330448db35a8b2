"""Where everything sits. Only what exists counts, never its state, so a change of state moves nothing.

A project's chats in its own checkout grow upwards and those in worktrees downwards, so a new one of either
kind finds a free row. Workers hang beneath their owner, wherever they work.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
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

    @property
    def right(self) -> int:
        return self.x + self.width


@dataclass(frozen=True)
class Lane:
    branch: str | None  # outside Git, cards hang on the project itself
    cards: tuple[str, ...]  # the oldest first


@dataclass(frozen=True)
class Twig:
    """A row beneath a card: a group, a worker, or what stands for the older ones."""

    key: str
    depth: int  # from 1
    branch: str | None = None  # of a worker in a worktree that no other row shows


@dataclass(frozen=True)
class Tree:
    """The keys of one project's nodes. It has at least one card."""

    project: str
    checkout: Lane
    worktrees: tuple[Lane, ...] = ()
    bare: tuple[str, ...] = ()  # branches with no chat
    fold: str | None = None  # what shows or hides those
    twigs: Mapping[str, tuple[Twig, ...]] = field(default_factory=dict)  # by a lane's card, from the top
    heights: Mapping[str, int] = field(default_factory=dict)  # of the rows that are lower than a card

    @property
    def worktree_lanes(self) -> list[Lane]:
        """With those of workers, from the top."""
        lanes = list(self._twig_lanes(self.checkout.cards[::-1]))
        for lane in self.worktrees:
            lanes += (lane, *self._twig_lanes(lane.cards))
        return lanes

    def rows(self, cards: Sequence[str]) -> list[Twig]:
        return [row for card in cards for row in (Twig(card, 0), *self.twigs.get(card, ()))]

    def _twig_lanes(self, cards: Sequence[str]) -> Iterator[Lane]:
        return (Lane(row.branch, (row.key,)) for row in self.rows(cards) if row.branch)


TIGHTEST_PITCH, LOOSEST_PITCH = 82, 112
GROUP_HEIGHT, FOLD_HEIGHT, INDENT = 54, 26, 24
_CARD_HEIGHT = Column.CARD.value[2]
_LOOSEST_GROUP = 88
_BARE_PITCH = 68
_FOLD_GAP = 8
_PROJECT_GAP = 56
_FLAG_HEIGHT, _FLAG_CLEARANCE = 20, 10


def pitch_for(trees: Sequence[Tree], height: int) -> int:
    """The distance from row to row that fills this height best."""
    rows = sum(len(tree.rows(lane.cards)) for tree in trees for lane in (tree.checkout, *tree.worktrees))
    room = height - _PROJECT_GAP * (len(trees) - 1)
    return max(TIGHTEST_PITCH, min(LOOSEST_PITCH, room // max(rows, 1)))


def arrange(trees: Sequence[Tree], pitch: int) -> dict[str, Box]:
    boxes: dict[str, Box] = {}
    floor: int | None = None
    for tree in trees:
        own = _arrange_tree(tree, pitch)
        shift = 0 if floor is None else floor + _PROJECT_GAP + _height(tree, (tree.checkout,), pitch)
        boxes |= {key: box._replace(y=box.y + shift) for key, box in own.items()}
        floor = shift + _height(tree, tree.worktrees, pitch) + len(tree.bare) * _BARE_PITCH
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
            return (box.right - here.right) * across > 0
        return box.right == here.right and (box.y - here.y) * down > 0

    def distance(other: str) -> int:
        return abs(boxes[other].x - here.x) * abs(across) + abs(boxes[other].middle - here.middle)

    return min((other for other, box in boxes.items() if lies_that_way(box)), key=distance, default=None)


def _arrange_tree(tree: Tree, pitch: int) -> dict[str, Box]:
    boxes: dict[str, Box] = {}
    top = bottom = -_height(tree, (tree.checkout,), pitch)
    for lane in (tree.checkout, *tree.worktrees):
        rows = tree.rows(lane.cards[::-1] if lane is tree.checkout else lane.cards)
        for row in rows:
            step = _step(tree, row, pitch)
            middle, bottom = bottom + step // 2, bottom + step
            x, width, _ = Column.CARD.value
            indent, height = row.depth * INDENT, tree.heights.get(row.key, _CARD_HEIGHT)
            boxes[row.key] = Box(x + indent, middle - height // 2, width - indent, height)
            if row.branch:
                boxes[row.branch] = _box(Column.BRANCH, middle)
        if lane.branch and (middles := [boxes[card].middle for card in lane.cards]):
            middle = (middles[0] + middles[-1]) // 2
            if any(row.branch for row in rows):  # beside a card of its own, where no worker's branch is
                middle = middles[len(middles) // 2]
            boxes[lane.branch] = _box(Column.BRANCH, middle)
    for number, branch in enumerate(tree.bare):
        boxes[branch] = _box(Column.BRANCH, bottom + number * _BARE_PITCH + _BARE_PITCH // 2)
    boxes[tree.project] = hub = _box(Column.PROJECT, (top + bottom) // 2)
    if tree.fold:
        boxes[tree.fold] = hub._replace(y=hub.y + hub.height + _FOLD_GAP, height=FOLD_HEIGHT)
    return boxes


def _height(tree: Tree, lanes: Sequence[Lane], pitch: int) -> int:
    return sum(_step(tree, row, pitch) for lane in lanes for row in tree.rows(lane.cards))


def _step(tree: Tree, row: Twig, pitch: int) -> int:
    """A group's rows stay close together, however much room there is."""
    is_close = (row.depth or row.key in tree.twigs) and not row.branch
    gap = (min(pitch, _LOOSEST_GROUP) if is_close else pitch) - _CARD_HEIGHT
    return tree.heights.get(row.key, _CARD_HEIGHT) + gap


def _box(column: Column, middle: int) -> Box:
    x, width, height = column.value
    return Box(x, middle - height // 2, width, height)
