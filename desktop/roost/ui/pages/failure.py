"""Shown in place of everything else when the runtime cannot start."""

import asyncio
import time
from dataclasses import dataclass, replace
from enum import Enum, auto

from PySide6.QtGui import QKeySequence, QShortcut

from roost.host.folders import Folders
from roost.model.errors import AFTER_DAMAGE, Problem
from roost.ui.pages.about import open_folder
from roost.ui.pages.frame import ScrollingColumn
from roost.ui.theme.fonts import title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, Part, row
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.text import Label, Paragraph


class Remedy(Enum):
    RETRY = auto()
    RESTORE = auto()
    START_EMPTY = auto()


@dataclass(frozen=True)
class Damage:
    backed_up_at: float | None


class FailurePage(ScrollingColumn):
    def __init__(
        self, problem: Problem, damage: Damage | None, folders: Folders, quitting: asyncio.Event
    ) -> None:
        self.chosen: asyncio.Future[Remedy] = asyncio.get_running_loop().create_future()
        show_folder = Button("Show the data folder", lambda: open_folder(folders.data), icon="folder-open")
        quit_button = Button("Quit", quitting.set)
        retry = self._offer("Try again", Remedy.RETRY, is_main=not damage)
        problem = replace(problem, message=problem.message.removesuffix(AFTER_DAMAGE).rstrip())
        super().__init__(
            *(STRETCH, Label("Roost cannot start", title_font(30)), Notice(problem)),
            *(self._ways_back(damage) if damage else ()),
            *(row(retry, show_folder, quit_button, STRETCH), STRETCH),
        )
        self.setFocusProxy(retry)  # a stray Enter moves nothing
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(quitting.set)

    def _ways_back(self, damage: Damage) -> list[Part]:
        kept = "The damaged file moves to a new folder. Your files, worktrees and settings stay as they are."
        empty = self._offer(
            "Set it aside and start empty", Remedy.START_EMPTY, is_main=not damage.backed_up_at
        )
        if not damage.backed_up_at:
            return [Paragraph(f"There is no backup. {kept}"), row(empty, STRETCH), 12]
        made = time.strftime("%Y-%m-%d at %H:%M", time.localtime(damage.backed_up_at))
        said = f"The backup is from {made}, and lacks the chats and memory since then. {kept}"
        restore = self._offer("Set it aside and restore the backup", Remedy.RESTORE, is_main=True)
        return [Paragraph(said), row(restore, empty, STRETCH), 12]

    def _offer(self, name: str, remedy: Remedy, *, is_main: bool) -> Button:
        def choose() -> None:
            if not self.chosen.done():
                self.chosen.set_result(remedy)

        return Button(name, choose, style="primary") if is_main else Button(name, choose)
