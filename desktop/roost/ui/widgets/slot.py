"""A part of a page that is made anew only when what it shows has changed, so that it keeps the focus."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QApplication, QWidget

from roost.ui.widgets.layout import Margins, column, replace_contents


class Slot(QWidget):
    def __init__(self, heir: QWidget, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> None:
        """`heir` gets the focus from a part that goes, or Qt would pass it to some other button."""
        super().__init__()
        self._heir = heir
        self._shown: object = None
        self._parts = column(spacing=spacing, margins=margins)
        self.setLayout(self._parts)
        self.hide()

    def present(self, subject: object, make: Callable[[], Iterable[QWidget]] = tuple) -> None:
        if subject == self._shown:
            return
        if (focused := QApplication.focusWidget()) and self.isAncestorOf(focused):
            self._heir.setFocus()
        self._shown = subject
        replace_contents(self._parts, *make())
        self.setVisible(bool(self._parts.count()))
