"""The header's buttons for trying a worktree's result."""

from PySide6.QtWidgets import QWidget

from roost.model.events import RunChanged
from roost.model.operations.parallel import ReadRun
from roost.model.worktrees import Run
from roost.ui.chat.actions import ChatAction, ChatActions
from roost.ui.open_chat import OpenChat
from roost.ui.watch import Watch
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import keep_whole, row


class WorktreeTools(QWidget):
    def __init__(self, current: OpenChat, actions: ChatActions) -> None:
        super().__init__()
        self._current = current
        self._terminal = self._button("Open terminal", "terminal", actions.open_shell)
        self._workspace = self._button("Open workspace", "folder-open", actions.open_workspace)
        self._run = self._button("Run", "play", actions.run)
        self._run.variant = "outline"
        self.setLayout(row(self._terminal, self._workspace, 4, self._run, spacing=2))
        self._shown: Run | None = None
        self._is_roomy = True
        self.watch = Watch(current.link, RunChanged, ReadRun, self._show_run)
        current.switched.connect(self._on_switched)

    def set_roomy(self, is_roomy: bool) -> None:
        self._is_roomy = is_roomy
        self._terminal.setVisible(is_roomy)
        self._workspace.setVisible(is_roomy)
        self._show_run(self._shown)

    def _button(self, name: str, icon: str, act: ChatAction) -> Button:
        current = self._current
        return Button(
            on_click=lambda: current.link.do(act(current.require())), style="quiet", icon=icon, tip=name
        )

    def _on_switched(self) -> None:
        chat = self._current.chat
        self.watch.follow(chat.id if chat and chat.worktree else None)

    def _show_run(self, run: Run | None) -> None:
        self._shown, button = run, self._run
        if run and run.is_running:
            text, button.icon_name, button.tone = "Running", "loader-circle", "link"
        elif run and run.exit_code:
            text, button.icon_name, button.tone = "Run failed", "circle-x", "error"
        else:
            text, button.icon_name, button.tone = "Run", "play", "dim"
        button.setText(text if self._is_roomy else "")
        button.setAccessibleName(text)
        keep_whole(button)
        button.update()
