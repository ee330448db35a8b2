"""The lines between nodes. Each is short where it can be, so that a frame draws only what it shows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import copysign, inf

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from roost.ui.canvas.faces import Picture
from roost.ui.canvas.layout import INDENT, LOOSEST_PITCH, Box
from roost.ui.theme import look
from roost.ui.theme.colors import Token

WIDEST_BOW = 84
_BEND = 28
_HEAD = 9
_RAILS, _RAIL_GAP, _TURN = 5, 9, 6
_PORT = 9  # arrows leave below a card's middle and arrive above it


@dataclass(frozen=True)
class Stroke:
    tone: Token
    is_dashed: bool = False
    has_head: bool = False


SAME_PROJECT = Stroke("wire", is_dashed=True)
ON_BRANCH = Stroke("wire")
OWNS = Stroke("dim")
WAITS_FOR = Stroke("link", has_head=True)
CONFLICT = Stroke("error")


class Edge(QGraphicsPathItem):
    def __init__(self, stroke: Stroke, path: QPainterPath) -> None:
        super().__init__(path)
        self.stroke = stroke
        pen = QPen(look.color(stroke.tone), 1.5)
        if stroke.is_dashed:
            pen.setDashPattern([3, 3])
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        self.setPen(pen)
        self.setZValue(-0.5 if stroke == CONFLICT else -1)
        if stroke.has_head:
            head = QGraphicsPathItem(_head(path.currentPosition()), self)
            head.setPen(Qt.PenStyle.NoPen)
            head.setBrush(pen.color())


def edges_of(picture: Picture, boxes: Mapping[str, Box]) -> Iterator[Edge]:
    for tree in picture.trees:
        lanes = (tree.checkout, *tree.worktree_lanes)
        held = [key for lane in lanes for key in ((lane.branch,) if lane.branch else lane.cards)]
        fans = [(SAME_PROJECT, tree.project, (*held, *tree.bare))]
        fans += ((ON_BRANCH, lane.branch, lane.cards) for lane in lanes if lane.branch)
        for stroke, hub, leaves in fans:
            yield from (Edge(stroke, path) for path in _fan(boxes[hub], [boxes[key] for key in leaves]))
        for card, twigs in tree.twigs.items():
            yield from (Edge(OWNS, path) for path in _rails(boxes[card], [boxes[twig.key] for twig in twigs]))
    for parent, waiter in picture.waits:
        yield Edge(WAITS_FOR, bow(outlet(boxes[parent]), inlet(boxes[waiter])))
    yield from (Edge(CONFLICT, path) for path in _conflicts(picture, boxes))


def outlet(box: Box) -> QPointF:
    return QPointF(box.x + box.width, box.middle + _PORT)


def inlet(box: Box) -> QPointF:
    return QPointF(box.x + box.width + _HEAD + 1, box.middle - _PORT)


def bow(start: QPointF, end: QPointF) -> QPainterPath:
    """Out to the right and back. A longer one goes further out, so that they nest."""
    reach = max(start.x(), end.x()) + min(22 + abs(end.y() - start.y()) / 7, WIDEST_BOW)
    path = QPainterPath(start)
    path.cubicTo(reach, start.y(), reach, end.y(), end.x(), end.y())
    return path


def _fan(hub: Box, leaves: Sequence[Box]) -> Iterator[QPainterPath]:
    """One trunk up and one down. Each line takes the trunk on from where the one before left it."""
    start = QPointF(hub.x + hub.width, hub.middle)
    trunk = start.x() + _BEND
    forks: dict[bool, QPointF] = {}
    for leaf in sorted(leaves, key=lambda leaf: abs(leaf.middle - hub.middle)):
        drop = leaf.middle - hub.middle
        bend = max(-_BEND, min(_BEND, drop / 2))
        path = QPainterPath(forks.get(drop > 0, start))
        if (drop > 0) not in forks:
            path.quadTo(trunk, hub.middle, trunk, hub.middle + bend)
        path.lineTo(trunk, leaf.middle - bend)
        if drop:
            forks[drop > 0] = path.currentPosition()
        path.quadTo(trunk, leaf.middle, trunk + _BEND, leaf.middle)
        path.lineTo(leaf.x, leaf.middle)
        yield path


def _rails(owner: Box, rows: Sequence[Box]) -> Iterator[QPainterPath]:
    """Down from under each owner's left end, and across to each of its rows."""
    reached = {owner.x + INDENT: float(owner.y + owner.height)}  # how far down, by its rows' left edge
    for row in rows:
        rail = row.x - INDENT / 2
        path = QPainterPath(QPointF(rail, reached[row.x]))
        path.lineTo(rail, row.middle - _TURN)
        path.quadTo(rail, row.middle, rail + _TURN, row.middle)
        path.lineTo(row.x, row.middle)
        reached |= {row.x: row.middle - _TURN, row.x + INDENT: row.y + row.height}
        yield path


def _conflicts(picture: Picture, boxes: Mapping[str, Box]) -> Iterator[QPainterPath]:
    """From each label: straight to the next branch, on the right to others, and on the left to a target."""
    rails = [-inf] * _RAILS  # how far down each is taken
    for flag in picture.flags:
        own, label = boxes[flag.branch], boxes[flag.key]
        start = QPointF(label.x + label.width / 2, label.middle)
        rivals = sorted((boxes[key] for key in flag.rivals), key=lambda box: box.y)
        is_next = bool(rivals) and rivals[0].y - own.y <= LOOSEST_PITCH
        stem = QPainterPath(QPointF(start.x(), own.y + own.height))
        stem.lineTo(start.x(), rivals.pop(0).y if is_next else label.middle)
        yield stem
        if rivals:
            free = (place for place, taken in enumerate(rails) if taken < label.y)
            rail = next(free, rails.index(min(rails)))
            rails[rail] = max(rails[rail], rivals[-1].middle)
            right = own.x + own.width
            for rival in rivals:
                port = QPointF(right, rival.y + 9 + rail * 4)  # each rail has its own
                yield _round(start, right + 12 + rail * _RAIL_GAP, port)
        if flag.target:
            end = boxes[flag.target]
            side = end.x if end.x == own.x else end.x + end.width
            yield _round(start, own.x - 14, QPointF(side, end.middle + 16))


def _round(start: QPointF, rail: float, end: QPointF) -> QPainterPath:
    """Across to a rail, along it, and across to the end."""
    drop = max(-_TURN, min(_TURN, (end.y() - start.y()) / 2))
    path = QPainterPath(start)
    path.lineTo(rail + copysign(_TURN, start.x() - rail), start.y())
    path.quadTo(rail, start.y(), rail, start.y() + drop)
    path.lineTo(rail, end.y() - drop)
    path.quadTo(rail, end.y(), rail + copysign(_TURN, end.x() - rail), end.y())
    path.lineTo(end)
    return path


def _head(base: QPointF) -> QPainterPath:
    path = QPainterPath(base - QPointF(_HEAD, 0))
    path.lineTo(base + QPointF(1, -5))
    path.lineTo(base + QPointF(1, 5))
    path.closeSubpath()
    return path
