"""Buttons that wrap onto further lines. One that is still offered stays the same widget, with its focus."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from roost.ui.widgets.button import HEIGHT, Button, cross
from roost.ui.widgets.card import Card
from roost.ui.widgets.layout import Growing, column, order_tabs, row, tab_stops
from roost.ui.widgets.text import Icon, Paragraph

Offers = dict[str, Callable[[], object]]

_GAP = 6


class OfferButtons(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._offers: Offers = {}
        self._buttons: dict[str, Button] = {}

    def offer(self, offers: Offers, *, primary: str = "", subject: str = "") -> None:
        """`subject` tells a screen reader these from the same buttons elsewhere on the page."""
        gone = [button for text, button in self._buttons.items() if text not in offers]
        is_same, self._offers = list(offers) == list(self._offers), offers
        self._buttons = {text: self._buttons.get(text) or self._add(text) for text in offers}
        for text, button in self._buttons.items():
            button.variant = "primary" if text == primary else "outline"
            button.setAccessibleName(f"{text}: {subject}" if subject else "")
            button.update()
        for button in gone:
            if button.hasFocus() and offers:
                self._buttons[next(iter(offers))].setFocus()
            button.hide()
            button.deleteLater()
        self.setVisible(bool(offers))
        if not is_same:
            self._arrange()
            self.updateGeometry()

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(sum(button.sizeHint().width() + _GAP for button in self._buttons.values()), HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return QSize(60, HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _add(self, text: str) -> Button:
        button = Button(text, partial(self._take, text))
        button.setParent(self)
        button.show()
        return button

    def _take(self, text: str) -> None:
        self._offers[text]()

    def _arrange(self) -> None:
        for button, place in self._places(self.width()):
            button.setGeometry(place)

    def _places(self, width: int) -> Iterator[tuple[Button, QRect]]:
        left = top = 0
        for button in self._buttons.values():
            own = min(button.sizeHint().width(), width)
            if left + own > width:
                left, top = 0, top + HEIGHT + _GAP
            yield button, QRect(left, top, own, HEIGHT)
            left += own + _GAP


class OfferCard(Card):
    """Something that waits for the user's choice, or can be dismissed."""

    def __init__(self, *options: QWidget) -> None:
        super().__init__(edge="waiting")
        self._buttons = OfferButtons()
        self._icon, self._said = Icon("info"), Paragraph()
        self._on_dismiss: Callable[[], object] | None = None
        self._dismiss = cross("Dismiss", self._take_dismissal)
        self._said.setMinimumHeight(HEIGHT)
        heading = row(self._icon, Growing(self._said), self._dismiss)
        choices = column(self._buttons, *options, spacing=4, margins=(24, 0, 0, 2))
        self._layout = column(heading, choices, spacing=4, margins=(14, 6, 8, 6))
        self.setLayout(self._layout)

    def ask(
        self, text: str, icon: str, offers: Offers, on_dismiss: Callable[[], object] | None, primary: str = ""
    ) -> None:
        self._on_dismiss = on_dismiss
        self._icon.show_as(icon, "waiting")
        self._said.setText(text)
        self._dismiss.setVisible(on_dismiss is not None)
        self._buttons.offer(offers, primary=primary)
        self.setAccessibleName(text)
        order_tabs(tab_stops(self._layout))  # Qt would put a new button last in the window

    def _take_dismissal(self) -> None:
        if self._on_dismiss:
            self._on_dismiss()
