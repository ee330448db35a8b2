"""Roost's one button."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFocusEvent, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QApplication, QSizePolicy

from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import text_font
from roost.ui.theme.icons import paint_icon
from roost.ui.widgets.field import is_enter
from roost.ui.widgets.text import plain_tip

Style = Literal["primary", "outline", "quiet"]

HEIGHT = 27

_ICON = 15
_GAP = 6
_PADDING = 10


class Pressable(QAbstractButton):
    """It takes Enter as well as Space, and a click leaves the focus where the user is typing."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._pressed_at: int | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.timestamp()
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """If the first click was on something else, this came under the pointer only since."""
        first = self._pressed_at
        if first is not None and event.timestamp() - first <= QApplication.doubleClickInterval():
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event) and not event.isAutoRepeat():
            self.click()
        else:
            super().keyPressEvent(event)


class Button(Pressable):
    """A button whose text is shortened when it must be. One with only an icon is named by its tip."""

    def __init__(
        self,
        text: str = "",
        on_click: Callable[[], object] | None = None,
        *,
        style: Style = "outline",
        icon: str = "",
        trailing_icon: str = "",
        tone: Token | None = None,
        tip: str = "",
    ) -> None:
        super().__init__()
        self.variant = style
        self.tone = tone
        self.icon_name = icon
        self.trailing_icon = trailing_icon
        self.cut = Qt.TextElideMode.ElideRight
        self._shows_focus = False
        self.setText(text)
        self.setFont(text_font(12, QFont.Weight.Medium if style == "primary" else QFont.Weight.Normal))
        self.setToolTip(plain_tip(tip))
        self.setAccessibleName("" if text else tip)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setShortcut("")  # an & in a label is text, never a key that presses the button

    def sizeHint(self) -> QSize:
        if not self.text():
            return QSize(HEIGHT, HEIGHT)
        icons = (bool(self.icon_name) + bool(self.trailing_icon)) * (_ICON + _GAP)
        return QSize(self.fontMetrics().horizontalAdvance(self.text()) + icons + 2 * _PADDING + 2, HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(72, HEIGHT))

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._shows_focus = event.reason() != Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            self._paint_frame(painter)
            self._paint_label(painter)

    def _paint_frame(self, painter: QPainter) -> None:
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        is_primary = self.variant == "primary"
        painter.setPen(Qt.PenStyle.NoPen)
        if is_primary or self.isChecked():
            painter.setBrush(look.color("accent" if is_primary else "user"))
            painter.drawRoundedRect(box, 7, 7)
        strength = 0.14 if self.isDown() else 0.07 if self.underMouse() and self.isEnabled() else 0
        painter.setBrush(look.color("on_accent" if is_primary else "text", strength))
        if self.hasFocus() and self._shows_focus:
            painter.setPen(QPen(look.color("text" if is_primary else "link"), 2))
            box.adjust(0.5, 0.5, -0.5, -0.5)
        elif self.variant == "outline":
            painter.setPen(look.color("link" if self.isChecked() else "line"))
        painter.drawRoundedRect(box, 7, 7)

    def _paint_label(self, painter: QPainter) -> None:
        usual: dict[Style, Token] = {"primary": "on_accent", "outline": "text", "quiet": "dim"}
        tone = self.tone or usual[self.variant]
        top = (self.height() - _ICON) // 2
        if not self.text():
            paint_icon(painter, self.icon_name, QRect((self.width() - _ICON) // 2, top, _ICON, _ICON), tone)
            return
        area = self.rect().adjusted(_PADDING, 0, -_PADDING, 0)
        if self.icon_name:
            paint_icon(painter, self.icon_name, QRect(area.left(), top, _ICON, _ICON), tone)
            area.adjust(_ICON + _GAP, 0, 0, 0)
        if self.trailing_icon:
            paint_icon(painter, self.trailing_icon, QRect(area.right() - _ICON + 2, top, _ICON, _ICON), tone)
            area.adjust(0, 0, -_ICON - _GAP, 0)
        painter.setPen(look.color(tone))
        label = self.fontMetrics().elidedText(self.text(), self.cut, area.width())
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, label)


def cross(tip: str, on_click: Callable[[], object] | None = None) -> Button:
    """The one that dismisses or removes what it stands beside."""
    return Button(on_click=on_click, style="quiet", icon="x", tip=tip)


class CopyButton(Button):
    def __init__(self, read: Callable[[], str], tip: str = "") -> None:
        super().__init__(on_click=self._copy, style="quiet", icon="copy", tip=tip)
        self._read = read

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._read())
        self.icon_name = "check"
        self.update()
