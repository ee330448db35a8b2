"""Layouts written as expressions."""

from typing import TypeVar

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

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
