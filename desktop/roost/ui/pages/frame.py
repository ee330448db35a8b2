"""What pages share: a header bar, and a scrolling column."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from roost.ui.widgets.layout import Part, centred, column, holding, row, tab_stops


class Header(QFrame):
    def __init__(self, *parts: Part) -> None:
        super().__init__()
        self.setObjectName("header")
        self.setFixedHeight(50)
        self.setLayout(row(*parts, margins=(20, 0, 16, 0)))


class ScrollingColumn(QScrollArea):
    def __init__(self, *parts: Part, spacing: int = 12) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(holding(centred(holding(column(*parts, spacing=spacing, margins=(0, 24, 0, 24))))))

    def bring_to_top(self, part: QWidget) -> None:
        """Its first control takes the focus, so that Tab goes on from there."""
        stops = tab_stops(layout) if (layout := part.layout()) else ()
        if first := next((each for each in stops if each.isVisible() and each.isEnabled()), None):
            first.setFocus()
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + part.mapTo(self, QPoint()).y() - 16)
