"""Undoing changes to files, once the user has seen which."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from roost.model.changes import Hunk, UndoPlan
from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.undoing import PlanUndo, UndoChanges
from roost.ui.link import Link
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.layout import column
from roost.ui.widgets.text import Paragraph, note
from roost.ui.widgets.tick_list import TickList
from roost.ui.work_dialog import WorkDialog

SAFETY = "Edits that you made afterwards are kept, and Redo takes the undo back."

_POSSIBLY_YOURS = (
    "These changed while the agent worked, but none of its edits accounts for that. A command may have "
    "done it, or you. They stay as they are unless you tick them."
)
_BEYOND_REACH = "These stay as they are, since Roost has no record of what they held before:"
_ONLY_COPIES = "These stay as they are, since they may hold the only copy of something older:"


class UndoFiles(QWidget):
    def __init__(self, plan: UndoPlan) -> None:
        super().__init__()
        fates = dict.fromkeys(plan.restored, "restore") | dict.fromkeys(plan.deleted, "delete")
        doubtful = {path: fates.pop(path) for path in plan.possibly_yours}
        rows = 4 if fates and doubtful else 8
        self._agents = TickList("The agent's changes", fates, fates, most_rows=rows)
        self._doubtful = TickList(
            "Possibly yours", doubtful, (), most_rows=rows, tone="waiting", explanation=note(_POSSIBLY_YOURS)
        )
        parts: list[QWidget] = [
            each for each, paths in ((self._agents, fates), (self._doubtful, doubtful)) if paths
        ]
        unrecorded = sorted(set(plan.beyond_reach) - set(plan.only_copies))
        for why, paths in ((_BEYOND_REACH, unrecorded), (_ONLY_COPIES, plan.only_copies)):
            if paths:
                parts += (note(why), CodeCard("Files that stay", "\n".join(paths), 3))
        self.setLayout(column(*parts))

    def as_ticked(self, undo: UndoChanges) -> UndoChanges:
        if not self._agents.ticked and not self._doubtful.ticked:
            raise RoostError("Tick the files to undo.")
        kept = self._agents.unticked + self._doubtful.unticked
        return replace(undo, confirmed=self._doubtful.ticked, kept=kept)


async def undo(
    parent: QWidget,
    link: Link,
    chat: Chat,
    number: int | None,
    path: str | None = None,
    hunk: Hunk | None = None,
    *,
    onwards: bool = False,
) -> None:
    plan = await link.run(PlanUndo(chat.id, number, onwards, path, hunk))
    wanted = UndoChanges(chat.id, number, onwards, path, hunk)
    if path and not plan.possibly_yours and not plan.beyond_reach:
        await link.run(wanted)
        return
    turn = "the last turn's changes" if number is None else f"the changes of turn {number + 1}"
    if onwards:
        turn = "the changes of all turns"
    title = f"Undo {'this hunk' if hunk else 'this file' if path else turn}?"
    dialog = WorkDialog(parent, link, chat.id, title, action="Undo", working="Undoing…")
    files = UndoFiles(plan)
    dialog.fill(Paragraph(SAFETY, tone="dim"), files)
    await dialog.carry_out(lambda: link.run(files.as_ticked(wanted)))
