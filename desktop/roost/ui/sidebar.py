"""The sidebar's frame. The shell connects its rows and puts the chat list and the usage bars in it."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame

from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import text_font, title_font
from roost.ui.theme.icons import paint_icon
from roost.ui.widgets.button import Pressable
from roost.ui.widgets.entry import ROW_HEIGHT, Entry, paint_entry
from roost.ui.widgets.layout import STRETCH, Growing, column, row
from roost.ui.widgets.text import Icon, Label

_TALL = 680  # below this, a row for each page would leave the chats no room


class SidebarRow(Pressable):
    def __init__(self, text: str, icon: str) -> None:
        super().__init__()
        self._entry = Entry(text, self.click, icon=icon, tone="text")
        self._is_lit = self._is_folded = False
        self._badge: tuple[int, Token] = (0, "dim")
        self.setText(text)

    def light(self, is_lit: bool) -> None:
        self._is_lit = is_lit
        self.update()

    def show_count(self, number: int, tone: Token, meaning: str) -> None:
        if ((number, tone), meaning) != (self._badge, self.accessibleDescription()):
            self._badge = (number, tone)
            self.setAccessibleDescription(meaning)
            self._refresh()

    def fold(self, is_folded: bool) -> None:
        """To its icon, with a dot for its count."""
        self._is_folded = is_folded
        self.updateGeometry()
        self._refresh()

    def _refresh(self) -> None:
        lines = (self.text() if self._is_folded else "", self.accessibleDescription())
        self.setToolTip("\n".join(filter(None, lines)))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(24 if self._is_folded else 100, ROW_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            state = {"lit": self._is_lit, "hover": self.underMouse(), "focus": self.hasFocus()}
            if self._is_folded:
                paint_entry(painter, self.rect(), Entry("", self.click), 14, **state)
                self._paint_folded(painter, *self._badge)
                return
            paint_entry(painter, self.rect(), self._entry, 14, **state)
            if self._badge[0]:
                self._paint_badge(painter, *self._badge)

    def _paint_folded(self, painter: QPainter, number: int, tone: Token) -> None:
        box = QRect((self.width() - 16) // 2, (ROW_HEIGHT - 16) // 2, 16, 16)
        paint_icon(painter, self._entry.icon, box, "text")
        if number:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(look.color(tone))
            painter.drawEllipse(box.right() - 2, box.top() - 4, 7, 7)

    def _paint_badge(self, painter: QPainter, number: int, tone: Token) -> None:
        painter.setFont(text_font(11, QFont.Weight.DemiBold))
        width = max(painter.fontMetrics().horizontalAdvance(str(number)) + 12, 20)
        box = QRect(self.width() - width - 8, (ROW_HEIGHT - 18) // 2, width, 18)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.color(tone))
        painter.drawRoundedRect(box, 9, 9)
        painter.setPen(look.color("page"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(number))


class Sidebar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.new_chat = SidebarRow("New chat", "square-pen")
        self.inbox = SidebarRow("Inbox", "inbox")
        self.search = SidebarRow("Search", "search")
        self.open_project = SidebarRow("Open project", "folder-open")
        self.processes = SidebarRow("Processes", "workflow")
        self.board = SidebarRow("Board", "list-checks")
        self.agents = SidebarRow("Agents", "bot")
        self.memory = SidebarRow("Memory", "brain")
        self.settings = SidebarRow("Settings", "settings")
        self.middle = column(STRETCH)
        self._edge = _hidden_edge()
        name = row(Icon("bird", "link", 22), Label("Roost", title_font(24)), STRETCH, margins=(8, 0, 0, 8))
        self._folding = (self.search, self.open_project, self.processes, self.board, self.agents, self.memory)
        self._pages = column(*self._folding, spacing=0)
        layout = column(
            name,
            self.new_chat,
            self.inbox,
            self._pages,
            5,
            self._edge,
            Growing(self.middle),
            6,
            self.settings,
            spacing=0,
            margins=(10, 14, 10, 12),
        )
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()  # or the first row would open with a focus ring

    def follow_scrolling(self, offset: int) -> None:
        """Without their project's name above them, chats would read as further pages."""
        self._edge.setVisible(bool(offset))

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_short, directions = self.height() < _TALL, QBoxLayout.Direction
        direction = directions.LeftToRight if is_short else directions.TopToBottom
        if direction != self._pages.direction():
            self._pages.setDirection(direction)
            for each in self._folding:
                each.fold(is_short)


def _hidden_edge() -> QFrame:
    edge = QFrame()
    edge.setObjectName("edge")
    edge.setFixedHeight(1)
    policy = edge.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    edge.setSizePolicy(policy)
    edge.hide()
    return edge
