"""A block that is as tall as its contents, and scrolls past a limit or when the window is short."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSizePolicy

from roost.ui.widgets.layout import holding


class Scroller(QScrollArea):
    def __init__(self, contents: QLayout, most_height: int) -> None:
        super().__init__()
        self._contents = contents
        self._most_height = most_height
        self.setWidget(holder := holding(contents))
        holder.setAutoFillBackground(False)
        if contents.hasHeightForWidth():
            holder.setMinimumHeight(1)  # or Qt takes the height that its text needs when very narrow
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)

    def sizeHint(self) -> QSize:
        contents = self._contents
        wraps = contents.hasHeightForWidth()
        # As if the bar were there: once it shows, it wraps the text and so keeps itself needed.
        width = self.width() - self.verticalScrollBar().sizeHint().width()
        height = contents.totalHeightForWidth(width) if wraps else contents.totalSizeHint().height()
        return QSize(200, min(height, self._most_height))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(60, 38))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().event(event)
