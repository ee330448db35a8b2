"""A button that lists what can be chosen."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint

from roost.ui.widgets.button import Button
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.menu import PopupMenu
from roost.ui.widgets.picker import Picker

CHOSEN = "check"

_LONGEST_MENU = 26  # a longer list is searched instead


class Dropdown(Button):
    def __init__(self, name: str, entries: Callable[[], Iterable[Entry]], picker: Picker) -> None:
        super().__init__(name, self._open, trailing_icon="chevron-down", tip=name)
        self._name, self._entries, self._picker = name, entries, picker
        self.setAccessibleDescription(name)

    def _open(self) -> None:
        if len(entries := list(self._entries())) > _LONGEST_MENU:
            self._picker.pick(self._name, entries)
            return
        menu = PopupMenu(self)
        for entry in entries:
            if entry.is_heading and not menu.isEmpty():
                menu.addSeparator()
            menu.add(entry.text, entry.choose, entry.end_icon == CHOSEN if entry.choose else None)
        room = self.window().width() - self.mapTo(self.window(), QPoint()).x()
        width = menu.sizeHint().width()
        below = QPoint(0 if width <= room else min(self.width() - width, 0), self.height() + 4)
        if self.mapTo(self.window(), below).y() > self.window().height() * 0.75:
            menu.popup_above(self)
        else:
            menu.popup(self.mapToGlobal(below))
