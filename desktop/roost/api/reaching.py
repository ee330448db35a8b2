"""Finding the Roost that owns a data folder, starting one, or taking its place."""

import asyncio
import re
import subprocess
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Literal

import roost
from roost.api.client import Client, Disconnected
from roost.host.environment import has_desktop
from roost.host.folders import Folders
from roost.host.lock import FolderLock
from roost.host.processes import start_detached
from roost.model.errors import RoostError
from roost.model.operations.system import Greet, Greeting, Quit, Show

_PATIENCE_SECONDS = 30
_RETRY_SECONDS = 0.03

# How the app starts without its window: because the user said so, or because a verb needs it.
Hidden = Literal["tray", "standby"]


@dataclass(frozen=True)
class Starter:
    """The command line's ways to start a runtime, handed to it by the app."""

    folders: Folders
    environment: Mapping[str, str]
    program: Sequence[str]  # starts another Roost
    serve: Callable[[bool], None]  # in this process; True: only until it is idle
    open_window: Callable[[Show | None, Hidden | None], None]  # in this process
    open_tour: Callable[[], None]  # in this process


async def greet(folders: Folders) -> tuple[Client, Greeting] | None:
    if not (client := await Client.connect(folders.socket)):
        return None
    try:
        return client, await client.run(Greet())
    except BaseException as error:
        await client.close()
        if isinstance(error, Disconnected):  # it was just quitting
            return None
        raise


async def connect(starter: Starter) -> tuple[Client, Greeting]:
    """Reach the running Roost, or start one: the tray app on a desktop, and otherwise a server."""
    async with _patience():
        if found := await greet(starter.folders):
            return found
        if has_desktop(starter.environment):
            with suppress(RoostError):  # DISPLAY can be set where no window can be opened
                return await start(starter, "standby")
        return await start(starter, "serve", "--until-idle")


async def start(starter: Starter, *arguments: str, needs_window: bool = False) -> tuple[Client, Greeting]:
    """Start another Roost and reach it, or reach the one that won a race with it."""
    process: subprocess.Popen[bytes] | None = None
    with tempfile.TemporaryFile() as errors:
        async with _patience():
            while True:
                if found := await greet(starter.folders):
                    if found[1].has_window or not needs_window:
                        return found
                    await found[0].close()
                if process and process.returncode:
                    errors.seek(0)
                    message, _, diagnostic = errors.read().decode(errors="replace").strip().partition("\n")
                    raise RoostError(message.removeprefix("roost: ") or "Roost could not start.", diagnostic)
                # One that found the folder taken ends quietly, and the owner may since have quit.
                if not process or process.returncode == 0:
                    process = start_detached([*starter.program, *arguments], starter.environment, errors)
                await asyncio.sleep(_RETRY_SECONDS)


async def quit_running(client: Client) -> None:
    with suppress(Disconnected):
        await client.run(Quit())
    async with _patience():
        await asyncio.wait([client.connection])


async def raise_window(folders: Folders, lock: FolderLock, target: Show | None) -> bool:
    """Have the owner show the target, if any. False if there is no owner, or a new app should replace it."""
    found = await _owner(folders, lock)
    if not found:
        return False
    client, greeting = found
    try:
        if not greeting.has_window or _version(greeting.version) < _version(roost.__version__):
            return False
        if target or greeting.is_temporary:  # that one has no tray, and would end unless it is opened
            await client.run(target or Show())
        return True
    finally:
        await client.close()


async def take_over(
    folders: Folders, lock: FolderLock, confirm: Callable[[Greeting], Awaitable[bool]]
) -> bool:
    """End the owner, if that is confirmed, and take the lock."""
    while found := await _owner(folders, lock):
        client, greeting = found
        try:
            if not await confirm(greeting):
                return False
            await quit_running(client)
        finally:
            await client.close()
    return True


async def _owner(folders: Folders, lock: FolderLock) -> tuple[Client, Greeting] | None:
    """The owner, which may be starting or quitting just now; or None, with the lock taken."""
    async with _patience():
        while not lock.take():
            if found := await greet(folders):
                return found
            await asyncio.sleep(_RETRY_SECONDS)
    return None


@asynccontextmanager
async def _patience() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            yield
    except TimeoutError:
        raise RoostError(f"The running Roost did not answer within {_PATIENCE_SECONDS} seconds.") from None


def _version(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]
