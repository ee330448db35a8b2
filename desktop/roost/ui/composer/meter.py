"""How full the agent's context is."""

from PySide6.QtWidgets import QWidget

from roost.model.chats import ContextUse
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.layout import keep_whole, row
from roost.ui.widgets.text import Icon, Label


class ContextMeter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._warning = Icon("triangle-alert", size=13)
        self.label = Label(font=text_font(12), tone="dim")
        self.setLayout(row(self._warning, self.label, spacing=4, margins=(0, 0, 2, 0)))

    def show_use(self, use: ContextUse | None, *, is_short: bool) -> None:
        self.setVisible(bool(use and use.size))
        if use and use.size:
            share = use.used / use.size
            self.label.tone = "error" if share > 0.9 else "waiting" if share > 0.7 else "dim"
            self.label.setText(f"{share:.0%}" if is_short else f"{share:.0%} of context")
            keep_whole(self.label)
            self.label.update()
            self._warning.show_as("triangle-alert", self.label.tone)
            self._warning.setVisible(self.label.tone != "dim")
            self.setToolTip(f"{use.used:,} of {use.size:,} tokens. /compact shortens the context.")
