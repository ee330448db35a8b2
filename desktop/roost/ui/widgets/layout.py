"""Layouts written as expressions."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

Part = QWidget | QLayout | int | None  # a number is a gap; None is a stretch
Margins = tuple[int, int, int, int]
Box = TypeVar("Box", bound=QBoxLayout)

STRETCH = None
COLUMN_WIDTH = 740
PAGE_MARGIN = 20


def row(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def centred(content: QWidget, outset: int = 0) -> QHBoxLayout:
    """In the reading column. `outset` widens it for a widget that draws a glow around itself."""
    content.setMaximumWidth(COLUMN_WIDTH + 2 * outset)
    side = PAGE_MARGIN - outset
    layout = row(STRETCH, content, STRETCH, spacing=0, margins=(side, 0, side, 0))
    layout.setStretchFactor(content, 10_000)
    return layout


def replace_contents(layout: QBoxLayout, *parts: Part) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
    _add(layout, parts)


def order_tabs(stops: Iterable[QWidget]) -> None:
    """Qt's own order is that of creation."""
    for earlier, later in pairwise(stops):
        QWidget.setTabOrder(earlier, later)


def tab_stops(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        widget = item.widget()
        if widget and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
            continue
        holder = widget.widget() if isinstance(widget, QScrollArea) else widget
        if inner := holder.layout() if holder else item.layout():
            yield from tab_stops(inner)
        elif holder:  # it places its children itself
            stops = (
                each for each in holder.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus
            )
            yield from sorted(stops, key=lambda each: (each.y(), each.x()))


def _filled(layout: Box, parts: tuple[Part, ...], spacing: int, margins: Margins) -> Box:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    _add(layout, parts)
    return layout


def _add(layout: QBoxLayout, parts: tuple[Part, ...]) -> None:
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        elif part is STRETCH:
            layout.addStretch(1)
        else:
            layout.addSpacing(part)
