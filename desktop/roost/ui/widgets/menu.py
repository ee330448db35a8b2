"""Menus that open without a nested event loop."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget


class PopupMenu(QMenu):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def add(self, text: str, act: Callable[[], object] | None = None, checked: bool | None = None) -> None:
        """Without something to do, it is a heading."""
        action = self.addAction(text.replace("&", "&&"))
        action.setEnabled(act is not None)
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        if act:
            action.triggered.connect(lambda: act())

    def popup_above(self, widget: QWidget) -> None:
        self.popup(widget.mapToGlobal(QPoint(0, -self.sizeHint().height() - 4)))
