"""A prompt's bubble."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from roost.model.items import Attachment
from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import text_font
from roost.ui.transcript.rows.base import GAP, LINE, Row
from roost.ui.transcript.sheet import PADDING, SMALL, Sheet, px
from roost.ui.transcript.text.pieces import estimate_lines
from roost.ui.transcript.text.runs import Run

_WIDEST = 0.84  # of the column


@dataclass(slots=True)
class Bubble(Row):
    """A prompt, or one piece of a long one. Its key ends with the piece's place."""

    text: str
    attachments: tuple[Attachment, ...]
    is_last: bool
    continues_line: bool
    is_users: bool = True  # or else a worker was given it, and it lies across the column

    def estimate(self) -> int:
        return (estimate_lines(self.text) + len(self.attachments) + 1) * LINE

    def plain(self) -> str:
        lines = (self.text.removesuffix("\n"), *(each.name for each in self.attachments))
        return "\n".join(lines if self.text else lines[1:])

    def separator(self) -> str:
        return "\n\n" if not self.key[-1] else "" if self.continues_line else "\n"

    def draw(self, sheet: Sheet) -> None:
        is_first = not self.key[-1]
        top = px(GAP if self.is_users else 6) if is_first else 0
        y = top + (px(9) if is_first else 0)
        room = width = round((sheet.right - sheet.left) * (_WIDEST if self.is_users else 1)) - 2 * PADDING
        passage = sheet.text([Run(self.text.removesuffix("\n"))], 0, y, room) if self.text else None
        if is_first and self.is_last and self.is_users:
            metrics = QFontMetricsF(text_font(px(SMALL)))
            names = [metrics.horizontalAdvance(each.name) + px(24) for each in self.attachments]
            width = min(room, math.ceil(max([passage.natural_width if passage else 0, *names])))
        left = sheet.right - PADDING - width
        if passage:
            passage.origin += QPointF(left, 0)
            y += passage.height
        sheet.height = y + len(self.attachments) * px(LINE) + (px(9) if self.is_last else 0)
        box = QRectF(left - PADDING, top, width + 2 * PADDING, sheet.height - top)
        edge: Token | None = None if look.is_decorated and self.is_users else "line"
        sheet.panel(box, "user" if self.is_users else "card", edge, is_first, self.is_last)
        for attachment in self.attachments:
            line = QRectF(left + px(22), y + 1, width - px(22), px(LINE))
            sheet.icon("image" if attachment.is_image else "paperclip", left, line.center().y(), "link")
            sheet.label(attachment.name, line, "link")
            y += px(LINE)
