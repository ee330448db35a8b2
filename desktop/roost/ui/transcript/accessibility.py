"""Shows the rows on screen to screen readers, as a list."""

from functools import cache, partial

from PySide6.QtCore import QObject, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QAccessibleEvent, QAccessibleInterface
from PySide6.QtWidgets import QAbstractScrollArea, QAccessibleWidget, QWidget
from shiboken6 import isValid

from roost.ui.transcript.scene import Scene
from roost.ui.transcript.scroller import Placed

_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


class SceneArea(QAbstractScrollArea):
    """A scroll area whose scene a screen reader can read."""

    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.setAccessibleName("Conversation")
        _install_factory()

    def readable_rows(self) -> list[tuple[Placed, str]]:
        placed = self.scene.scroller.placed if self.scene else []
        for each in placed:
            if each.sheet.plain is None:
                each.sheet.plain = each.row.plain()
        return [(each, each.sheet.plain) for each in placed if each.sheet.plain]

    def current_row(self) -> int | None:
        """The place among the readable rows of the one that the keyboard is in."""
        if not (scene := self.scene):
            return None
        key = scene.focused[0] if scene.focused else scene.selection and scene.selection.caret.key
        return next((n for n, (placed, _) in enumerate(self.readable_rows()) if placed.row.key == key), None)

    def announce_row(self) -> None:
        if QAccessible.isActive() and (place := self.current_row()) is not None:
            for kind in (QAccessible.Event.NameChanged, QAccessible.Event.Focus):
                event = QAccessibleEvent(self, kind)
                event.setChild(place)
                QAccessible.updateAccessibility(event)

    def announce(self, text: str) -> None:
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))


class _List(QAccessibleWidget):
    def __init__(self, area: SceneArea) -> None:
        super().__init__(area, QAccessible.Role.List)
        self._area = area
        self._items: list[_Item] = []  # one for each place on the screen, whatever row is there
        area.destroyed.connect(partial(_unregister, self._items))

    def childCount(self) -> int:
        return len(self._area.readable_rows()) + len(self._overlays())

    def child(self, index: int) -> QAccessibleInterface | None:  # type: ignore[override]
        rows, overlays = len(self._area.readable_rows()), self._overlays()
        if not 0 <= index < rows:
            return overlays[index - rows] if 0 <= index - rows < len(overlays) else None
        while len(self._items) <= index:
            self._items.append(_Item(self._area, len(self._items)))
            QAccessible.registerAccessibleInterface(self._items[-1])
        return self._items[index]

    def indexOfChild(self, child: QAccessibleInterface) -> int:
        return next((index for index in range(self.childCount()) if self.child(index) is child), -1)

    def _overlays(self) -> list[QAccessibleInterface]:
        shown = [
            child
            for child in self._area.viewport().findChildren(QWidget, options=_DIRECT)
            if child.isVisible()
        ]
        return [QAccessible.queryAccessibleInterface(child) for child in shown]


class _Item(QAccessibleInterface):
    def __init__(self, area: SceneArea, place: int) -> None:
        super().__init__()
        self._area = area
        self._place = place

    def isValid(self) -> bool:
        return isValid(self._area) and self._place < len(self._area.readable_rows())

    def role(self) -> QAccessible.Role:
        return QAccessible.Role.ListItem

    def text(self, kind: QAccessible.Text) -> str:
        is_named = kind == QAccessible.Text.Name and self.isValid()
        return self._area.readable_rows()[self._place][1] if is_named else ""

    def rect(self) -> QRect:
        if not self.isValid():
            return QRect()
        placed, viewport = self._area.readable_rows()[self._place][0], self._area.viewport()
        return QRect(
            viewport.mapToGlobal(QPoint(0, placed.top)), QSize(viewport.width(), placed.sheet.height)
        )

    def state(self) -> QAccessible.State:
        state = QAccessible.State()
        state.readOnly = state.focusable = True
        is_current = self.isValid() and self._area.hasFocus() and self._area.current_row() == self._place
        state.focused = is_current
        return state

    def parent(self) -> QAccessibleInterface:
        return QAccessible.queryAccessibleInterface(self._area)

    def object(self) -> QObject | None:  # type: ignore[override]
        return None

    def childCount(self) -> int:
        return 0

    def child(self, index: int) -> None:  # type: ignore[override]
        return None

    def childAt(self, x: int, y: int) -> None:  # type: ignore[override]
        return None

    def indexOfChild(self, child: QAccessibleInterface) -> int:
        return -1

    def setText(self, kind: QAccessible.Text, text: str) -> None:
        """A row cannot be edited."""


def _unregister(items: list[_Item], *_: object) -> None:
    """Qt deletes what is registered with it, so Python must not be the first to let go."""
    for item in filter(isValid, items):
        QAccessible.deleteAccessibleInterface(QAccessible.uniqueId(item))


def _interface_for(class_name: str, target: QObject) -> QAccessibleInterface | None:
    return _List(target) if isinstance(target, SceneArea) else None


@cache
def _install_factory() -> None:
    QAccessible.installFactory(_interface_for)
