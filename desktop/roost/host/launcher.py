"""Finds the user's programs and starts them, marked so that they can always be found again."""

import asyncio
import os
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from roost.host import processes
from roost.host.child import Child, start_child
from roost.host.environment import user_environment
from roost.host.tasks import Tasks
from roost.model import limits
from roost.model.errors import AgentUnresponsive, ProgramMissing, RoostError


@dataclass(frozen=True)
class Finished:
    exit_code: int | None
    output: str
    diagnostic: str


class Launcher:
    def __init__(self, data_folder: Path, inherited: Mapping[str, str]) -> None:
        self.configured: Mapping[str, str] = {}  # paths from the settings, by program name
        self._inherited = {
            name: value for name, value in inherited.items() if name != processes.CHAT_VARIABLE
        }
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

    async def locate(self, name: str) -> str:
        environment = await self.environment()
        return await asyncio.to_thread(_locate, name, self.configured.get(name, ""), environment)

    async def start(
        self,
        name: str,
        *arguments: str,
        folder: str = "/",
        add: Mapping[str, str] | None = None,
        remove: Collection[str] = (),
    ) -> Child:
        program = await self.locate(name)
        environment = await self.environment() | self._marker | dict(add or {})
        # A program from npm needs the node that sits beside it.
        environment["PATH"] += os.pathsep + str(Path(program).parent)
        for variable in remove:
            environment.pop(variable, None)
        try:
            child = await start_child([program, *arguments], folder, environment, self._ledger.remove)
        except OSError as error:
            if error.filename == folder:
                raise RoostError(f"The folder {folder} cannot be opened.", str(error)) from error
            raise RoostError(f"{program} cannot be started.", str(error)) from error
        self._ledger.add(child.pid)
        return child

    async def run(
        self, name: str, *arguments: str, folder: str = "/", remove: Collection[str] = ()
    ) -> Finished:
        """Run a short command to its end."""
        child = await self.start(name, *arguments, folder=folder, remove=remove)
        child.close_input()
        try:
            async with asyncio.timeout(limits.AGENT_REPLY_SECONDS):
                output = await child.stdout.read()
                await child.wait()
            return Finished(child.exit_code, output.decode(errors="replace"), await child.diagnostic())
        except TimeoutError:
            message = f"{name} did not answer within {limits.AGENT_REPLY_SECONDS:g} seconds."
            raise AgentUnresponsive(message, await child.diagnostic()) from None
        finally:
            await child.end()

    def chat_marker(self, chat: str) -> dict[str, str]:
        return self._marker | {processes.CHAT_VARIABLE: chat}

    async def end_all(self) -> None:
        """End whatever was started for this data folder, by this Roost or by one that was killed."""
        await asyncio.to_thread(lambda: processes.end_marked(self._marker, self._ledger.take_all()))

    async def close(self) -> None:
        await self._tasks.close()
        await self.end_all()


def _locate(name: str, configured: str, environment: Mapping[str, str]) -> str:
    wanted = configured.strip()
    if wanted.startswith("~/"):
        wanted = environment.get("HOME", "~") + wanted[1:]
    if os.sep in wanted and not Path(wanted).is_absolute():
        raise ProgramMissing(f"The path of {name} in Settings must be a full one, not {wanted}.")
    if found := shutil.which(wanted or name, path=environment["PATH"]):
        return found
    if wanted:
        raise ProgramMissing(f"Settings name {wanted} as {name}, but no program can be run there.")
    searched = environment["PATH"].replace(os.pathsep, "\n")
    raise ProgramMissing(f"The program {name} was not found.", f"Looked in:\n{searched}")
