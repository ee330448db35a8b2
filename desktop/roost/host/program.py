"""One outside program as the user has set it up: its path, arguments, variables and any container."""

import asyncio
import os
import shlex
import shutil
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from weakref import WeakSet

from roost.host.child import Child, Finished
from roost.host.launcher import Launcher
from roost.host.path_map import PathMap
from roost.model import limits
from roost.model.errors import AgentUnresponsive, ProgramMissing
from roost.model.settings import NO_AGENT_SETTINGS, AgentSettings, expanded

# All that a prefix gets of the user's environment, since a sandbox passes on whatever it is given.
_FOR_A_PREFIX = (
    "PATH",
    "HOME",
    "USER",
    "LOGNAME",
    "LANG",
    "TMPDIR",
    "XDG_RUNTIME_DIR",
    "DOCKER_HOST",
    "DOCKER_CONTEXT",
)


class Program:
    def __init__(self, launcher: Launcher, name: str, settings: AgentSettings = NO_AGENT_SETTINGS) -> None:
        self.settings = settings
        self.paths = PathMap(settings.folders if settings.prefix else {})
        self._launcher = launcher
        self._name = name
        self._prefix = shlex.split(settings.prefix)
        self._children: WeakSet[Child] = WeakSet()

    @property
    def is_elsewhere(self) -> bool:
        """It starts through a prefix, so it has files and a sign-in of its own."""
        return bool(self._prefix)

    @property
    def pids(self) -> set[int]:
        """Of what `start` has started, and is still running."""
        return {child.pid for child in self._children if child.exit_code is None}

    async def environment(self) -> dict[str, str]:
        """The variables that the program gets from Roost, markers aside."""
        users = await self._launcher.environment()
        added = expanded(self.settings.environment, users)
        return added if self.is_elsewhere else users | added

    async def locate(self) -> str:
        """The file that Roost starts: the program, or the first word of its prefix. An endpoint has none."""
        if self.settings.url or self.settings.editor:
            return self.settings.url
        environment = await self._launcher.environment()
        name, configured = (self._prefix[0], "") if self._prefix else (self._name, self.settings.program)
        return await asyncio.to_thread(_locate, name, configured, environment)

    async def start(
        self,
        *arguments: str,
        folder: str = "/",
        add: Mapping[str, str] | None = None,
        remove: Collection[str] = (),
    ) -> Child:
        """The user's extra arguments go after these."""
        # What the user set by name is not inherited, so it stays.
        withheld = set(remove) - self.settings.environment.keys()
        variables = {
            name: value for name, value in (await self.environment()).items() if name not in withheld
        }
        variables |= add or {}
        command = [await self.locate(), *arguments, *shlex.split(self.settings.arguments)]
        if self.is_elsewhere:
            users = await self._launcher.environment()
            command = [command[0], *self._prefix[1:], *self._entering(folder, variables), *command[1:]]
            variables = {name: users[name] for name in _FOR_A_PREFIX if name in users} | dict(add or {})
        else:  # a program from npm needs the node that sits beside it
            variables["PATH"] += os.pathsep + str(Path(command[0]).parent)
        child = await self._launcher.start(command, folder, variables, self.paths)
        self._children.add(child)
        return child

    async def run(self, *arguments: str, folder: str = "/", remove: Collection[str] = ()) -> Finished:
        """Run a short command to its end, without the extra arguments, which are meant for a chat."""
        plain = Program(self._launcher, self._name, replace(self.settings, arguments=""))
        child = await plain.start(*arguments, folder=folder, remove=remove)
        try:
            async with asyncio.timeout(limits.AGENT_REPLY_SECONDS):
                return await child.finish()
        except TimeoutError:
            message = f"{self._name} did not answer within {limits.AGENT_REPLY_SECONDS:g} seconds."
            raise AgentUnresponsive(message, await child.diagnostic()) from None

    def _entering(self, folder: str, variables: Mapping[str, str]) -> Sequence[str]:
        """A container runner passes on neither the folder nor the variables, so both go as arguments."""
        assignments = [f"{name}={value}" for name, value in variables.items()]
        inside = self.paths.inside(folder) or ("/" if self.settings.folders else folder)
        program = self.settings.program.strip() or self._name
        return ["sh", "-c", 'cd "$0" && exec env "$@"', inside, *assignments, program]


def _locate(name: str, configured: str, environment: Mapping[str, str]) -> str:
    wanted = configured.strip() or name
    if wanted.startswith("~/"):
        wanted = environment.get("HOME", "~") + wanted[1:]
    if os.sep in wanted and not Path(wanted).is_absolute():
        raise ProgramMissing(f"A program's path in Settings must be a full one, not {wanted}.")
    if found := shutil.which(wanted, path=environment["PATH"]):
        return found
    if wanted != name or os.sep in wanted:
        raise ProgramMissing(f"Settings name {wanted}, but no program can be run there.")
    searched = environment["PATH"].replace(os.pathsep, "\n")
    raise ProgramMissing(f"The program {name} was not found.", f"Looked in:\n{searched}")
