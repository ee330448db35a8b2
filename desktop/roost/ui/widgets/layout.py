"""Layouts written as expressions."""

import sys
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget


class Growing(NamedTuple):
    """It takes the room that is left."""

    part: QWidget | QLayout


Part = QWidget | QLayout | Growing | int | None  # a number is a gap; None is a stretch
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


def keep_whole(*widgets: QWidget, up_to: int = sys.maxsize) -> None:
    """So that their neighbours give way first. Call it again when their text changes."""
    for widget in widgets:
        widget.setMinimumWidth(min(widget.sizeHint().width(), up_to))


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
    for part in _parts_of(layout):
        if isinstance(part, QLayout):
            yield from tab_stops(part)
            continue
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
            continue
        holder = part.widget() if isinstance(part, QScrollArea) else part
        if holder and (inner := holder.layout()):
            yield from tab_stops(inner)
        elif holder:  # it places its children itself
            stops = (
                each for each in holder.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus
            )
            yield from sorted(stops, key=lambda each: (each.y(), each.x()))


class TabbedInOrder(QWidget):
    """Tab follows its layout, though its parts come and go, and Qt would put each new one last."""

    def focusNextPrevChild(self, forward: bool) -> bool:
        if layout := self.layout():
            order_tabs(tab_stops(layout))
        return super().focusNextPrevChild(forward)


def _parts_of(layout: QLayout) -> list[QWidget | QLayout]:
    """Never by `itemAt`: PySide keeps its wrapper after Qt has freed the item, which corrupts the heap."""
    owner = layout.parentWidget()
    children = (*(owner.children() if owner else ()), *layout.children())
    places = {layout.indexOf(each): each for each in children if isinstance(each, QWidget | QLayout)}
    return [places[place] for place in sorted(places) if place >= 0]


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
        elif isinstance(part, Growing):
            _add(layout, (part.part,))
            layout.setStretchFactor(part.part, 1)
        elif part is STRETCH:
            layout.addStretch(1)
        else:
            layout.addSpacing(part)
