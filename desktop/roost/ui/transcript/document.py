"""Text documents that load nothing, and the one way that runs get into them."""

from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QFont, QImage, QTextCharFormat, QTextCursor, QTextDocument

from roost.model.settings import Appearance
from roost.ui.theme import look
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.transcript.targets import Link
from roost.ui.transcript.text.runs import Run, Style

LinkSpan = tuple[int, int, Link]


class SafeDocument(QTextDocument):
    """A plain QTextDocument reads any local file that its HTML names as an image or a style sheet."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.setUndoRedoEnabled(False)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)  # given nothing, Qt would read the file itself
        blank.fill(0)
        return blank


def insert_runs(cursor: QTextCursor, runs: Iterable[Run], size: int) -> list[LinkSpan]:
    links: list[LinkSpan] = []
    for text, style, link in runs:
        if not link:
            cursor.insertText(text, _format(style, size, look.appearance))
            continue
        start = cursor.position()
        cursor.insertText(
            text, _format(style._replace(underline=not look.is_decorated), size, look.appearance)
        )
        if links and links[-1][1:] == (start, link):
            start = links.pop()[0]
        links.append((start, cursor.position(), link))
    return links


def font_of(style: Style, size: int) -> QFont:
    font = code_font(round(size * 0.92)) if style.code else text_font(size)
    if style.bold:
        font.setWeight(QFont.Weight.Bold if style.code or style.italic else QFont.Weight.DemiBold)
    font.setItalic(style.italic)
    font.setUnderline(style.underline)
    font.setStrikeOut(style.struck)
    return font


@lru_cache(maxsize=512)
def _format(style: Style, size: int, _appearance: Appearance) -> QTextCharFormat:
    result = QTextCharFormat()
    result.setFont(font_of(style, size))
    result.setForeground(look.color(style.tone))
    if style.tint:
        result.setBackground(look.color(style.tint, 0.22))
    return result
