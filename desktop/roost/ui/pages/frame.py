"""What pages share: a header bar, and a scrolling column."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea

from roost.ui.widgets.layout import Part, centred, column, holding, row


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
