"""The canvas's items, brought into line with each new picture."""

from functools import reduce

from PySide6.QtCore import QObject, QPointF, QRectF, Qt
from PySide6.QtWidgets import QGraphicsScene

from roost.ui.canvas.edges import WAITS_FOR, WIDEST_BOW, Edge, Stroke, bow, edges_of, inlet, outlet
from roost.ui.canvas.faces import Picture
from roost.ui.canvas.layout import LOOSEST_PITCH, Box, arrange, beneath
from roost.ui.canvas.node import Node
from roost.ui.theme import look

_LOOSE_END = Stroke("link", is_dashed=True, has_head=True)


class CanvasScene(QGraphicsScene):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.picture = Picture()
        self.pitch = LOOSEST_PITCH
        self.boxes: dict[str, Box] = {}
        self.extent = QRectF()
        self.nodes: dict[str, Node] = {}
        self.edges: list[Edge] = []
        self.tether: Edge | None = None
        look.changed.connect(self._restyle)

    def show_picture(self, picture: Picture) -> None:
        boxes = arrange(picture.trees, self.pitch)
        boxes |= {flag.key: beneath(boxes[flag.branch], self.pitch) for flag in picture.flags}
        wiring = (self.boxes, self.picture.waits, self.picture.flags)
        is_rewired = (boxes, picture.waits, picture.flags) != wiring
        self.picture, self.boxes = picture, boxes
        # A worker whose owner is deleted moves to another depth, and so changes its width.
        resized = (
            key
            for key, box in boxes.items()
            if key in self.nodes and self.nodes[key].area.width() != box.width
        )
        for key in (self.nodes.keys() - boxes.keys()).union(resized):
            self.removeItem(self.nodes.pop(key))
        for key, box in boxes.items():
            if key not in self.nodes:
                self.nodes[key] = Node(key, picture.faces[key], box)
                self.addItem(self.nodes[key])
            self.nodes[key].show_face(picture.faces[key])
            self.nodes[key].setPos(box.x, box.y)
        if is_rewired:
            areas = (QRectF(*box) for box in boxes.values())
            self.extent = reduce(QRectF.united, areas, QRectF()).adjusted(0, 0, WIDEST_BOW * 0.8, 0)
            self._rewire()

    def node_at(self, point: QPointF) -> Node | None:
        found = self.items(point, Qt.ItemSelectionMode.IntersectsItemBoundingRect)
        return next(
            (each for each in found if isinstance(each, Node) and each.scene_area.contains(point)), None
        )

    def can_wait(self, waiter: str, parent: str) -> bool:
        is_new = waiter != parent and (parent, waiter) not in self.picture.waits
        return is_new and self.picture.faces[waiter].can_wait

    def pull_tether(self, parent: str, point: QPointF) -> str | None:
        """Draw the arrow that is being dragged, and give the chat that it has caught."""
        under = self.node_at(point)
        caught = under.key if under and self.can_wait(under.key, parent) else None
        self._cut_tether()
        path = bow(outlet(self.boxes[parent]), inlet(self.boxes[caught]) if caught else point)
        self.tether = Edge(WAITS_FOR if caught else _LOOSE_END, path)
        self.tether.setZValue(1)
        self.addItem(self.tether)
        for key, node in self.nodes.items():
            node.setOpacity(1 if key == parent or self.can_wait(key, parent) else 0.4)
        return caught

    def drop_tether(self) -> None:
        self._cut_tether()
        for node in self.nodes.values():
            node.setOpacity(1)

    def _cut_tether(self) -> None:
        if self.tether:
            self.removeItem(self.tether)
        self.tether = None

    def _rewire(self) -> None:
        for edge in self.edges:
            self.removeItem(edge)
        self.edges = list(edges_of(self.picture, self.boxes))
        for edge in self.edges:
            self.addItem(edge)
        self.update()  # the backdrop follows the extent

    def _restyle(self) -> None:
        self._rewire()
        for node in self.nodes.values():
            node.update()
