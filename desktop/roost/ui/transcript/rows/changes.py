"""What a turn did to the files, and what can be done about it."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF

from roost.model.chats import Chat, Turn
from roost.model.text import counted
from roost.ui.checkouts import has_lost_worktree
from roost.ui.transcript.rows.base import GAP, Row
from roost.ui.transcript.rows.lines import HEADER, INDENT
from roost.ui.transcript.sheet import PADDING, SMALL, Sheet, Spot, px
from roost.ui.transcript.targets import Key, RedoTurn, ReviewTurn, UndoTurn
from roost.ui.transcript.text.runs import DIM, Run, Style, text_of

_BUTTON_PADDING = 9


def changes_rows(key: Key, turn: Turn, chat: Chat) -> list[Row]:
    if turn.status.is_open or not turn.step or not turn.step.files:
        return []
    files, added, removed = (
        counted(turn.step.files, "file"),
        f" +{turn.step.added:,}",
        f" −{turn.step.removed:,}",
    )
    can_change = not has_lost_worktree(chat)
    if undo := next((each for each in reversed(chat.undos) if turn.id in each.whole_turns), None):
        return [
            ChangesLine(key, 0, (Run("Undone"), Run(f"  {files}{added}{removed}", DIM)), undo.id, can_change)
        ]
    runs = (Run(files), Run(added, Style("ok")), Run(removed, Style("error")))
    return [ChangesLine(key, 0, runs, None, can_change)]


@dataclass(slots=True)
class ChangesLine(Row):
    runs: tuple[Run, ...]
    undo: str | None  # the one that undid the turn
    can_change: bool  # its files are still there to undo or redo

    def estimate(self) -> int:
        return HEADER + GAP

    def plain(self) -> str:
        return text_of(self.runs)

    def draw(self, sheet: Sheet) -> None:
        box = QRectF(sheet.left, px(GAP), sheet.right - sheet.left, px(HEADER))
        sheet.height = round(box.bottom())
        sheet.panel(box, "card")
        sheet.icon("undo-2" if self.undo else "file-diff", box.left() + PADDING, box.center().y())
        number, free, spots = self.key[0], box.adjusted(0, 4, -PADDING, -4), []
        last = ("Redo", RedoTurn(self.undo)) if self.undo else ("Undo", UndoTurn(number))
        for text, target in (*[last] * self.can_change, ("Review", ReviewTurn(number))):
            width = sheet.label(text, free, "link", at_right=True) + 2 * _BUTTON_PADDING
            button = QRectF(free.right() + _BUTTON_PADDING - width, free.top(), width, free.height())
            spots.append(Spot([button], target, f"{text} turn {number + 1}"))
            free.setRight(free.right() - width)
        sheet.spots += reversed(spots)
        sheet.text(self.runs, box.left() + PADDING + px(INDENT), box.top() + px(8), free.right(), SMALL)
