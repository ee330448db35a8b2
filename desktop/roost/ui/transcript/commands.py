"""Carries out what the reader clicks or chooses: links, folds and copying."""

import asyncio
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QCursor, QGuiApplication
from PySide6.QtWidgets import QToolTip

from roost.host.tasks import Tasks
from roost.model.errors import RoostError
from roost.model.operations import Runtime
from roost.ui.transcript.accessibility import SceneArea
from roost.ui.transcript.copying import code_at, selected_text
from roost.ui.transcript.scene import Scene
from roost.ui.transcript.selection import EVERYTHING, Selection
from roost.ui.transcript.targets import (
    CopyCode,
    FileLink,
    Link,
    ShowAction,
    ShowTrace,
    Target,
    Toggle,
    TurnDeed,
    WebLink,
)
from roost.ui.transcript.text.links import real_path
from roost.ui.widgets.menu import PopupMenu
from roost.ui.widgets.text import plain_tip


class Commands:
    def __init__(
        self,
        area: SceneArea,
        runtime: Runtime,
        tasks: Tasks,
        open_url: Callable[[str], None],
        open_file: Callable[[str, int], None],
        pass_on: Callable[[TurnDeed], None],
    ) -> None:
        self._area = area
        self._runtime = runtime
        self._tasks = tasks
        self._open_url = open_url
        self._open_file = open_file
        self._pass_on = pass_on
        self._copying: asyncio.Task[None] | None = None

    def activate(self, target: Target) -> None:
        if not (scene := self._area.scene):
            return
        match target:
            case WebLink(url):
                self._open_url(url)
            case FileLink():
                self._tasks.start(self._open_if_inside(target, scene.pager.chat.folder))
            case Toggle():
                scene.toggle(target)
            case ShowAction(number, index):
                scene.jump_to(number, index, opens_item=True)
            case CopyCode(key):
                self._put(code_at(scene, key))
                scene.mark(target)
                self._area.announce("Copied")
            case ShowTrace(turn):
                self._tasks.start(self._show_trace(turn))
            case _:
                self._pass_on(target)

    def copy(self, as_markdown: bool) -> None:
        if (scene := self._area.scene) and scene.selection and not scene.selection.is_empty:
            self._start_copying(scene, scene.selection, as_markdown)

    def select_all(self) -> None:
        if scene := self._area.scene:
            scene.selection = EVERYTHING
            self._area.viewport().update()

    def show_menu(self, scene: Scene, point: QPoint) -> None:
        menu = PopupMenu(self._area)
        spot = scene.spot_at(QPointF(point))
        if spot and isinstance(spot.target, Link):
            is_web = isinstance(spot.target, WebLink)
            menu.add("Copy link" if is_web else "Copy path", lambda: self._put(spot.tip))
            menu.addSeparator()
        has_selection = bool(scene.selection and not scene.selection.is_empty)
        menu.add("Copy", partial(self.copy, False) if has_selection else None)
        menu.add("Copy as Markdown", partial(self.copy, True) if has_selection else None)
        if message := scene.message_at(point.y()):
            menu.add("Copy message", lambda: self._start_copying(scene, message, True))
        menu.addSeparator()
        menu.add("Select all", self.select_all)
        menu.popup(self._area.viewport().mapToGlobal(point))

    def _start_copying(self, scene: Scene, selection: Selection, as_markdown: bool) -> None:
        self._stop_copying()
        self._copying = self._tasks.start(self._copy(scene, selection, as_markdown))

    def _stop_copying(self) -> None:
        """A slow copy must not overwrite a later one."""
        if self._copying:
            self._copying.cancel()

    async def _copy(self, scene: Scene, selection: Selection, as_markdown: bool) -> None:
        try:
            QGuiApplication.clipboard().setText(await selected_text(scene, selection, as_markdown))
        except RoostError as error:
            self._tell(f"Nothing was copied. {error}")

    def _put(self, text: str) -> None:
        self._stop_copying()
        QGuiApplication.clipboard().setText(text)

    async def _open_if_inside(self, link: FileLink, folder: str) -> None:
        if path := await asyncio.to_thread(real_path, link, folder):
            self._open_file(path, link.line)
        else:
            self._tell("This leads outside the chat's folder, so Roost does not open it.")

    async def _show_trace(self, turn: str) -> None:
        from roost.ui.transcript.trace import show_trace

        try:
            await show_trace(self._area, self._runtime, turn)
        except RoostError as error:
            self._tell(f"The trace cannot be read. {error}")

    def _tell(self, text: str) -> None:
        QToolTip.showText(QCursor.pos(), plain_tip(text), self._area)
        self._area.announce(text)
