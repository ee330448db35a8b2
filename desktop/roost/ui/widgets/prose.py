"""Wrapping text that shows Markdown's code and bold."""

import html
import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

from roost.model.text import printable
from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import code_font
from roost.ui.widgets.text import Paragraph

# Nothing else of Markdown, which would take the stars of *.py and the underscores of __init__.
_MARKED = re.compile(
    r"^```\w*\n(?P<block>.*?)\n```$"
    r"|(?<!`)`(?P<code>[^`\n]+)`(?!`)"
    r"|(?<![\w/])\*\*(?P<bold>\w[^*`\n]*)(?<! )\*\*",
    re.MULTILINE | re.DOTALL,
)


class Prose(Paragraph):
    def __init__(self, text: str = "", font: QFont | None = None, tone: Token = "text") -> None:
        super().__init__("", font, tone)
        self.show_text(text)
        look.changed.connect(self._render)

    def show_text(self, text: str) -> None:
        self._source = printable(text)
        self._render()

    def _render(self) -> None:
        # Escaped first, so that the text itself never becomes markup.
        marked, spans = _MARKED.subn(_styled, html.escape(self._source))
        self.setTextFormat(Qt.TextFormat.RichText if spans else Qt.TextFormat.PlainText)
        self.setText(f'<span style="white-space: pre-wrap">{marked}</span>' if spans else self._source)


def _styled(found: re.Match[str]) -> str:
    if found["bold"]:
        return f"<b>{found['bold']}</b>"
    style = f"font-family: '{code_font().family()}'; font-size: 12px; color: {look.color('code').name()}"
    return f'<span style="{style}">{found["code"] or found["block"]}</span>'
