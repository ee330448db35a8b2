"""Quick-ask as the rest of Roost sees it. Its window is built when it is first wanted."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roost.model.operations.system import Show

if TYPE_CHECKING:
    from roost.ui.quick.window import QuickWindow
    from roost.ui.shell import Shell


class QuickAsk:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.window: QuickWindow | None = None

    @property
    def is_in_front(self) -> bool:
        return bool(self.window and self.window.isVisible() and not self._shell.window.isActiveWindow())

    @property
    def chat_in_view(self) -> str | None:
        return self.window.current.id if self.window and self.window.isVisible() else None

    def summon(self, target: Show) -> None:
        self.prepare().summon(target)

    def prepare(self) -> QuickWindow:
        if not self.window:
            from roost.ui.quick.window import QuickWindow

            self.window = QuickWindow(self._shell)
            self._shell.closers.push_async_callback(self.window.dispose)
        return self.window

    def dismiss(self) -> None:
        """Only once the link is closed, since the window's parts listen to it."""
        if self.window:
            self.window.deleteLater()
        self.window = None

    def toggle(self) -> None:
        if self.window and self.window.isVisible() and self.window.isActiveWindow():
            self.window.hide()
        else:
            self.summon(Show(quick=True))
