"""Buttons that hold a choice: on or off, or one of a few."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, row
from roost.ui.wording import chevron

T = TypeVar("T")


class Tick(Button):
    def __init__(self, text: str, is_on: bool = False) -> None:
        super().__init__(text, style="quiet", icon="square", tone="text")
        self.setCheckable(True)
        self.toggled.connect(self._show_state)
        self.setChecked(is_on)

    def _show_state(self, is_on: bool) -> None:
        self.icon_name = "square-check" if is_on else "square"


class FoldButton(Button):
    """Shows and hides what it stands above."""

    def __init__(self, contents: QWidget) -> None:
        super().__init__(style="quiet", icon=chevron(False))
        self._contents = contents
        self.setCheckable(True)
        self.toggled.connect(self._reveal)
        contents.hide()

    def _reveal(self, is_open: bool) -> None:
        self.icon_name = chevron(is_open)
        self._contents.setVisible(is_open)


class Segments(QWidget, Generic[T]):
    """A click only asks. What is lit is whatever `light` was last given."""

    def __init__(self, names: Mapping[T, str], choose: Callable[[T], object]) -> None:
        super().__init__()
        self.buttons = {value: Button(name, partial(choose, value)) for value, name in names.items()}
        for button in self.buttons.values():
            button.setCheckable(True)
        self.setLayout(row(*self.buttons.values(), STRETCH, spacing=6))

    def light(self, chosen: T) -> None:
        for value, button in self.buttons.items():
            button.setChecked(value == chosen)
