"""The dialog of a worktree's `run` command. Closing it leaves the command running."""

from collections.abc import Awaitable, Callable

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.parallel import ReadRun, StopRun
from roost.model.worktrees import Run
from roost.ui.chat.run_watch import RunWatch
from roost.ui.link import Link
from roost.ui.parallel.commands import start_run
from roost.ui.parallel.log import Log
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import code_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.code_view import CodeView
from roost.ui.widgets.dialogs import Dialog, is_accepted
from roost.ui.widgets.layout import STRETCH, column, replace_contents, row
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.text import Icon, Label


async def show_run(parent: QWidget, link: Link, chat: Chat) -> None:
    """Starts the command, unless it runs already or has a failure to show."""
    run = await link.run(ReadRun(chat.id))
    if (run and (run.is_running or run.exit_code)) or await start_run(parent, link, chat):
        await _RunDialog(parent, link, chat).follow()


class _RunDialog(Dialog):
    def __init__(self, parent: QWidget, link: Link, chat: Chat) -> None:
        sign, state = Icon("loader-circle"), Label()
        address = Button(style="quiet", icon="globe", tone="link", tip="Open in the browser")
        command, log, refusal = CodeView("Command", 3, code_font(12)), Log(), column()
        stop, again = Button("Stop", icon="square"), Button("Run again", icon="refresh-cw")
        super().__init__(
            parent,
            f"Run {chat.branch}",
            command,
            row(sign, state, STRETCH, address),
            Card(column(log, margins=(12, 10, 4, 10))),
            refusal,
            action="Close",
            can_cancel=False,
            width=660,
            others=(stop, again),
        )
        self._link, self._chat = link, chat
        self._sign, self._state, self._address = sign, state, address
        self._command, self._log, self._refusal, self._stop = command, log, refusal, stop
        self._acting = link.latest()
        address.clicked.connect(lambda: QDesktopServices.openUrl(QUrl(address.text())))
        stop.clicked.connect(lambda: self._do(lambda: link.run(StopRun(chat.id))))
        again.clicked.connect(lambda: self._do(self._run_again))

    async def follow(self) -> None:
        watch = RunWatch(self._link, self._show)
        watch.follow(self._chat.id)
        try:
            await is_accepted(self)
        finally:
            watch.close()
            self._acting.cancel()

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
        self._log.show_output(run.output)

    def _do(self, work: Callable[[], Awaitable[object]]) -> None:
        async def attempt() -> None:
            replace_contents(self._refusal)
            try:
                await work()
            except RoostError as error:
                replace_contents(self._refusal, Notice(error.problem))

        if not self._acting.is_running:
            self._acting.start(attempt())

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
