"""The dialog of a worktree's `run` command. Closing it leaves the command running."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.events import RunChanged
from roost.model.operations.parallel import ReadRun, StopRun
from roost.model.worktrees import Run
from roost.ui.link import Link
from roost.ui.parallel.commands import start_run
from roost.ui.parallel.log_dialog import LogDialog
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import code_font
from roost.ui.watch import Watch
from roost.ui.widgets.button import Button
from roost.ui.widgets.code_view import CodeView
from roost.ui.widgets.layout import STRETCH, row
from roost.ui.widgets.text import Icon, Label


async def show_run(parent: QWidget, link: Link, chat: Chat) -> None:
    """Starts the command, unless it runs already or has a failure to show."""
    if not chat.worktree:
        raise RoostError("Run is for worktrees, and this chat works in your own checkout.")
    run = await link.run(ReadRun(chat.id))
    if (run and (run.is_running or run.exit_code)) or await start_run(parent, link, chat):
        await _RunDialog(parent, link, chat).follow()


class _RunDialog(LogDialog):
    def __init__(self, parent: QWidget, link: Link, chat: Chat) -> None:
        sign, state = Icon("loader-circle"), Label()
        address = Button(style="quiet", icon="globe", tone="link", tip="Open in the browser")
        command = CodeView("Command", 3, code_font(12))
        stop, again = Button("Stop", icon="square"), Button("Run again", icon="refresh-cw")
        above = (command, row(sign, state, STRETCH, address))
        super().__init__(parent, link, f"Run {chat.branch}", *above, others=(stop, again))
        self._link, self._chat = link, chat
        self._sign, self._state, self._address = sign, state, address
        self._command, self._stop = command, stop
        address.clicked.connect(lambda: QDesktopServices.openUrl(QUrl(address.text())))
        stop.clicked.connect(lambda: self.do(lambda: link.run(StopRun(chat.id))))
        again.clicked.connect(lambda: self.do(self._run_again))

    async def follow(self) -> None:
        watch = Watch(self._link, RunChanged, ReadRun, self._show)
        watch.follow(self._chat.id)
        try:
            await self.stay_open()
        finally:
            watch.close()

    def _show(self, run: Run | None) -> None:
        if not run:
            return
        words, icon, tone = _state_of(run)
        self._state.setText(words)
        self._sign.show_as(icon, tone)
        self._address.setText(f"http://localhost:{run.port}")
        self._address.setEnabled(run.is_running)
        self._stop.setEnabled(run.is_running)
        if self._command.toPlainText() != run.command:
            self._command.show_text(run.command)
        self.log.show_output(run.output)

    async def _run_again(self) -> None:
        await self._link.run(StopRun(self._chat.id))
        await start_run(self, self._link, self._link.chats.get(self._chat.id, self._chat))


def _state_of(run: Run) -> tuple[str, str, Token]:
    if run.is_running:
        return "Running", "loader-circle", "link"
    if run.exit_code is None:
        return "Stopped", "circle-pause", "dim"
    if run.exit_code:
        return f"Failed with exit code {run.exit_code}", "circle-x", "error"
    return "Finished", "circle-check", "ok"
