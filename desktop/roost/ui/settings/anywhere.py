"""The settings for reaching Roost from other programs: the hotkey, notifications, and starting at login."""

from PySide6.QtWidgets import QWidget

from roost.model.settings import Settings
from roost.ui.settings.tick import Change, SettingTick
from roost.ui.tray.hotkey import Hotkey
from roost.ui.widgets.button import Button, CopyButton
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.field import Field
from roost.ui.widgets.layout import STRETCH, Part, column, replace_contents, row
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.text import Label, note

_ABOUT_THE_KEYS = (
    "Opens quick-ask from any program. Join Ctrl, Alt, Shift or Super (Cmd) by + to a letter, a digit, "
    "Space, Return or F1 to F12. Empty: no hotkey."
)
_BIND_IT_YOURSELF = (
    "Under Wayland only the desktop can give a key to a program. Add a shortcut there for the command "
    "below, which is roost quick with its full path.\n"
    "GNOME: Settings > Keyboard > Custom Shortcuts\n"
    "KDE: System Settings > Shortcuts > Add Command\n"
    "Sway, Hyprland: a bind line in the configuration"
)


class AnywhereSettings(QWidget):
    def __init__(self, hotkey: Hotkey, keys: Field, change: Change) -> None:
        super().__init__()
        self._hotkey, self._refusal = hotkey, column()
        self._notify = SettingTick("Notify me when a chat finishes, fails or waits", "notifications", change)
        self._login = SettingTick("Start Roost in the tray at login", "start_at_login", change)
        binding: tuple[Part, ...] = (keys, self._refusal, note(_ABOUT_THE_KEYS))
        if not hotkey.is_possible:
            copy = CopyButton(lambda: hotkey.command, "Copy the command")
            binding = (note(_BIND_IT_YOURSELF), row(CodeCard("Command", hotkey.command, 3), copy))
        ticks = column(row(self._notify, STRETCH), row(self._login, STRETCH), spacing=4)
        self.setLayout(column(column(Label("Quick-ask hotkey"), *binding, spacing=6), ticks, spacing=16))
        hotkey.changed.connect(self._show_refusal)
        self._show_refusal()

    def follow(self, settings: Settings) -> None:
        self._notify.follow(settings)
        self._login.follow(settings)

    def _show_refusal(self) -> None:
        if problem := self._hotkey.problem:
            replace_contents(self._refusal, Notice(problem, Button("Try again", self._hotkey.grab)))
        else:
            replace_contents(self._refusal)
