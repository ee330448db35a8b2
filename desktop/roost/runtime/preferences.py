"""The settings in force."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from roost.host.settings_file import change_setting, read_settings
from roost.model.operations.system import ChangeSetting, ReadSettings
from roost.model.settings import Settings
from roost.runtime.handlers import handles
from roost.runtime.journal import Journal


class Preferences:
    def __init__(
        self,
        file: Path,
        journal: Journal,
        check: Callable[[Settings], object],
        apply: Callable[[Settings], None],
    ) -> None:
        """`check` runs off the loop and may refuse; `apply` comes before anybody is told."""
        self.current = Settings()
        self._file = file
        self._journal = journal
        self._check = check
        self._apply = apply
        self._file_in_use = asyncio.Lock()

    async def reload(self) -> Settings:
        """Called before settings matter, so that an edit by hand needs no restart."""
        async with self._file_in_use:
            return self._adopt(await asyncio.to_thread(read_settings, self._file))

    async def change(self, name: str, value: object) -> Settings:
        async with self._file_in_use:
            return self._adopt(await asyncio.to_thread(change_setting, self._file, name, value, self._check))

    @handles
    async def _read(self, _: ReadSettings) -> Settings:
        return await self.reload()

    @handles
    async def _change(self, change: ChangeSetting) -> Settings:
        return await self.change(change.name, change.value)

    def _adopt(self, settings: Settings) -> Settings:
        if settings != self.current:
            self._apply(settings)
            self.current = settings
            self._journal.announce(settings)
        return settings
