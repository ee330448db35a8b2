"""Starts processes in the user's environment, marked so that they can always be found again."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

from roost.host import processes
from roost.host.child import Child, start_child
from roost.host.environment import user_environment
from roost.host.path_map import PathMap
from roost.host.tasks import Tasks
from roost.model.errors import RoostError


class Launcher:
    def __init__(self, data_folder: Path, inherited: Mapping[str, str]) -> None:
        narrower = (processes.CHAT_VARIABLE, processes.RUN_VARIABLE)
        self._inherited = {name: value for name, value in inherited.items() if name not in narrower}
        self._marker = {processes.RUNTIME_VARIABLE: str(data_folder)}
        self._ledger = processes.Ledger(data_folder / "processes")
        self._tasks = Tasks()
        self._environment: asyncio.Task[dict[str, str]] | None = None

    async def environment(self) -> dict[str, str]:
        """The user's own environment, without any marker. The login shell runs once, on first use."""
        self._environment = self._environment or self._tasks.start(user_environment(self._inherited))
        return dict(await asyncio.shield(self._environment))

    def forget_environment(self) -> None:
        """Read the profile again on next use: an installer may just have changed it."""
        if self._environment and self._environment.done():
            self._environment = None

    async def start(
        self, command: list[str], folder: str, environment: dict[str, str], paths: PathMap
    ) -> Child:
        try:
            child = await start_child(command, folder, environment | self._marker, self._ledger.remove)
        except OSError as error:
            if error.filename == folder:
                raise RoostError(f"The folder {folder} cannot be opened.", str(error)) from error
            raise RoostError(f"{command[0]} cannot be started.", str(error)) from error
        child.paths = paths
        self._ledger.add(child.pid)
        return child

    def chat_marker(self, chat: str) -> dict[str, str]:
        return self._marker | {processes.CHAT_VARIABLE: chat}

    def run_marker(self, worktree: str) -> dict[str, str]:
        return self._marker | {processes.RUN_VARIABLE: worktree}

    async def end_all(self) -> None:
        """End whatever was started for this data folder, by this Roost or by one that was killed."""
        await asyncio.to_thread(lambda: processes.end_marked(self._marker, self._ledger.take_all()))

    async def close(self) -> None:
        await self._tasks.close()
        await self.end_all()
