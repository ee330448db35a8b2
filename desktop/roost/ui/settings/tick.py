"""A setting that is on or off."""

from collections.abc import Callable

from roost.model.settings import Settings
from roost.ui.widgets.toggles import Tick

Change = Callable[[str, object], None]  # a setting's name, and its new value


class SettingTick(Tick):
    def __init__(self, text: str, setting: str, change: Change) -> None:
        super().__init__(text)
        self._setting = setting
        self.clicked.connect(lambda is_on: change(setting, is_on))

    def follow(self, settings: Settings) -> None:
        self.setChecked(getattr(settings, self._setting))
