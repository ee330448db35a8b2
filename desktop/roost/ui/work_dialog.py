"""A form whose work may be slow, as a hook or a push is. Meanwhile it can be put away."""

from collections.abc import Sequence

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from roost.model.errors import Problem
from roost.ui.link import Link
from roost.ui.widgets.form import FormDialog, Work


class WorkDialog(FormDialog):
    reveals_details = True  # they are what Git or a hook said

    def __init__(
        self,
        parent: QWidget,
        link: Link,
        subject: str,
        title: str,
        *,
        action: str,
        working: str,
        others: Sequence[QWidget] = (),
    ) -> None:
        """`subject` is the chat or the project that it is about."""
        super().__init__(parent, title, link.latest(), action=action, others=others)
        self._link, self._subject, self._working = link, subject, working
        self._is_working = self._is_over = False
        submit = QShortcut(self)  # wherever the focus is, even on Cancel
        submit.setKeys([QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")])
        submit.setAutoRepeat(False)
        submit.activated.connect(self.action_button.click)

    @classmethod
    def bring_back(cls, window: QWidget, subject: str) -> None:
        for dialog in window.findChildren(WorkDialog):
            if dialog._subject == subject and dialog.isHidden() and not dialog._is_over:
                dialog.open()

    async def carry_out(self, work: Work) -> bool:
        async def slowly() -> None:
            action = self.action_button.text()
            self._show_working(True, self._working)
            try:
                await work()
            finally:
                self._show_working(False, action)

        try:
            return await self.is_carried_out(slowly)
        finally:
            self._is_over = True

    def reject(self) -> None:
        if not self._is_working:
            super().reject()
        elif window := self.parentWidget():
            self.hide()
            window.activateWindow()

    def refuse(self, problem: Problem | None) -> None:
        super().refuse(problem)
        if problem and self.isHidden():
            self._link.trouble.emit(problem)

    def _show_working(self, is_working: bool, action: str) -> None:
        self._is_working = is_working
        self.action_button.icon_name = "loader-circle" * is_working
        self.action_button.setText(action)
        self.cancel_button.setText("Hide" if is_working else "Cancel")
