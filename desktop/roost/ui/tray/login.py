"""Keeps the desktop's entry for starting at login as the setting says."""

import asyncio
from collections.abc import Mapping, Sequence

from roost.host.autostart import set_autostart
from roost.model.errors import RoostError
from roost.model.operations.system import ReadSettings
from roost.model.settings import Settings
from roost.ui.link import Link


class LoginEntry:
    def __init__(self, link: Link, program: Sequence[str], environment: Mapping[str, str]) -> None:
        self._link, self._program, self._environment = link, program, environment
        self._is_on: bool | None = None
        self._changing = asyncio.Lock()
        link.settings_changed.connect(self._follow)
        link.do(self._catch_up())

    async def _catch_up(self) -> None:
        """The file may have been edited, or Roost moved, since it last ran."""
        try:
            settings = await self._link.run(ReadSettings())
        except RoostError:
            return  # the window names the mistake, and the defaults must not remove the entry
        self._follow(settings)

    def _follow(self, settings: Settings) -> None:
        if settings.start_at_login != self._is_on:
            self._is_on = settings.start_at_login
            self._link.do(self._write(self._is_on))

    async def _write(self, is_on: bool) -> None:
        async with self._changing:
            await asyncio.to_thread(set_autostart, is_on, self._program, self._environment)
