"""The settings in force."""

import asyncio
from pathlib import Path

from roost.host.launcher import Launcher
from roost.host.settings_file import change_setting, read_settings
from roost.model.operations.system import ChangeSetting, ReadSettings
from roost.model.settings import Settings
from roost.runtime.handlers import handles
from roost.runtime.journal import Journal


class Preferences:
    def __init__(self, file: Path, journal: Journal, launcher: Launcher) -> None:
        self.current = Settings()
        self._file = file
        self._journal = journal
        self._launcher = launcher
        self._file_in_use = asyncio.Lock()

    async def reload(self) -> Settings:
        """Called before settings matter, so that an edit by hand needs no restart."""
        async with self._file_in_use:
            return self._adopt(await asyncio.to_thread(read_settings, self._file))

    @handles
    async def _read(self, _: ReadSettings) -> Settings:
        return await self.reload()

    @handles
    async def _change(self, change: ChangeSetting) -> Settings:
        async with self._file_in_use:
            return self._adopt(await asyncio.to_thread(change_setting, self._file, change.name, change.value))

    def _adopt(self, settings: Settings) -> Settings:
        if settings != self.current:
            self.current = settings
            self._launcher.configured = {agent: each.program for agent, each in settings.agents.items()}
            self._journal.announce(settings)
        return settings
