"""Builds the parts and hands them to each other.

Imports are inside the functions on purpose: a verb never loads Qt, and the window paints before it loads
the runtime.
"""

from __future__ import annotations

import asyncio
import os
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from roost.host.folders import INDEXER_OPTION, OWN_COMMAND, SCRIPTED_AGENT_OPTION, Folders
from roost.host.lock import FolderLock
from roost.model.errors import Code, RoostError

if TYPE_CHECKING:
    from roost.api.instance import Instance
    from roost.api.reaching import Hidden
    from roost.model.operations.system import Greeting, Show
    from roost.runtime.service import Service
    from roost.ui.application import Application
    from roost.ui.window import MainWindow

_SLOW_IMPORTS = (
    "roost.runtime.service",
    "roost.agents.registry",
    "roost.api.instance",
    "roost.host.session_bus",
    "markdown_it",
)


def main() -> None:
    if sys.argv[1:2] == [INDEXER_OPTION]:
        from roost.knowledge.graph import indexer

        indexer.serve(*sys.argv[2:])
        return
    if sys.argv[1:] == [SCRIPTED_AGENT_OPTION]:
        from roost.tour import agent

        agent.serve()
        return
    try:
        folders = Folders.of_user()
        if arguments := sys.argv[1:]:
            _run_verb(folders, arguments)
        else:
            open_window(folders)
    except RoostError as error:
        sys.exit(f"roost: {error.problem.message}\n{error.problem.diagnostic}".strip())


def build_service(folders: Folders, environment: Mapping[str, str]) -> Service:
    from roost.agents.registry import agents_for
    from roost.host.launcher import Launcher
    from roost.runtime.service import Service

    return Service(folders, Launcher(folders.data, environment), agents_for)


def serve(folders: Folders, until_idle: bool) -> None:
    from roost.api.reaching import take_over
    from roost.host import heap

    async def is_only_lingering(owner: Greeting) -> bool:
        return owner.is_temporary and not owner.working

    async def run() -> None:
        lock, quitting = FolderLock(folders.data), asyncio.Event()
        if until_idle and not lock.take():
            return
        if not await take_over(folders, lock, is_only_lingering):
            raise RoostError(f"Roost is already running on {folders.data}. Stop it with: roost stop")
        _quit_on_signals(quitting)
        async with _owning(folders, os.environ, lock, quitting) as instance:
            instance.end_when_idle(until_idle)
            if not until_idle:
                print(f"Roost is listening at {folders.socket}", file=sys.stderr)
            await quitting.wait()

    heap.share_among_threads()
    asyncio.run(run())


def open_window(folders: Folders, target: Show | None = None, hidden: Hidden | None = None) -> None:
    lock = FolderLock(folders.data)
    try:
        is_owned = not lock.take()
    except RoostError:
        if hidden == "standby":
            raise
        is_owned = False  # the window meets the same refusal, and shows it: a menu entry has no terminal
    if is_owned:
        from roost.api.reaching import raise_window
        from roost.model.operations.system import Show

        shown = None if hidden else target or Show()
        if hidden == "standby" or asyncio.run(raise_window(folders, lock, shown)):
            return
    from roost.ui.application import run_application
    from roost.ui.window import MainWindow

    async def run(application: Application) -> None:
        window = _wired(MainWindow(folders), application)
        await run_window(window, _environment(folders), lock, target, hidden)

    run_application(folders, run)


def open_tour(users: Folders) -> None:
    """Of the user's folders, only the colour theme is read."""
    from roost.host.settings_file import read_appearance
    from roost.ui.application import run_application

    appearance = read_appearance(users.settings)
    run_application(users, lambda app: run_tour(os.environ, appearance, partial(_wired, application=app)))


async def run_tour(users: Mapping[str, str], appearance: str, adopt: Callable[[MainWindow], object]) -> None:
    from roost.tour.stage import set_stage
    from roost.ui.tour.window import TourWindow

    def build() -> Service:
        from roost.tour.service import TourService

        return TourService(stage)

    async with set_stage(users, appearance) as stage:
        adopt(window := TourWindow(stage.folders, stage.tour))
        await run_window(window, stage.environment, FolderLock(stage.folders.data), build=build)


def _wired(window: MainWindow, application: Application) -> MainWindow:
    application.quit_asked.connect(window.ask_to_quit)
    application.reopened.connect(window.come_forward)
    _quit_on_signals(window.quitting)
    return window


async def run_window(
    window: MainWindow,
    environment: Mapping[str, str],
    lock: FolderLock,
    target: Show | None = None,
    hidden: Hidden | None = None,
    build: Callable[[], Service] | None = None,
) -> None:
    """A window's whole life, from before its first paint until everything has ended."""
    if not hidden:
        await window.appear()
    from roost.host import heap

    heap.share_among_threads()
    await asyncio.to_thread(lambda: [import_module(name) for name in _SLOW_IMPORTS])
    from roost.api.reaching import take_over
    from roost.store import backups
    from roost.ui.pages.failure import Damage, Remedy
    from roost.ui.tray.presence import Life
    from roost.ui.widgets.fact import Fact

    async def live(remedy: Remedy | None) -> None:
        if await take_over(window.folders, lock, window.confirm_takeover):
            aside, is_restoring = None, remedy is Remedy.RESTORE
            if is_restoring or remedy is Remedy.START_EMPTY:
                aside = await asyncio.to_thread(backups.set_aside, database, restoring=is_restoring)
            async with _owning(
                window.folders, environment, lock, window.quitting, window.present, build
            ) as instance:
                life = Life(environment, OWN_COMMAND, hidden == "standby", instance.end_when_idle)
                async with window.attached(instance, target, life):
                    if aside and window.shell:
                        window.shell.banners.tell(
                            Fact(f"The damaged database is in {aside}.", {}, "archive", "dim")
                        )
                    await window.quitting.wait()

    database, remedy, damage = window.folders.database, None, None
    try:
        while True:
            try:
                await live(remedy)
                return
            except RoostError as error:
                if hidden == "standby":
                    raise
                lock.release()
                # A remedy that has failed leaves the others open.
                is_damaged = error.problem.code is Code.DAMAGED or (damage and remedy is not Remedy.RETRY)
                damage = Damage(await asyncio.to_thread(backups.made_at, database)) if is_damaged else None
                if not (remedy := await window.show_failure(error.problem, damage)) or window.shell:
                    return
    finally:
        window.dismiss()


@asynccontextmanager
async def _owning(
    folders: Folders,
    environment: Mapping[str, str],
    lock: FolderLock,
    quitting: asyncio.Event,
    show: Callable[[Show], Awaitable[None]] | None = None,
    build: Callable[[], Service] | None = None,
) -> AsyncIterator[Instance]:
    from roost.api.instance import Instance
    from roost.host.logs import logging_to

    service = build() if build else build_service(folders, environment)
    instance = Instance(folders.socket, service, quitting, show)
    with logging_to(folders.log):
        try:
            await service.start()
            await instance.server.start()
            yield instance
        finally:
            instance.server.stop_listening()
            await service.close()
            lock.release()
            await instance.server.close()  # last, so that `roost stop` returns to a free folder


def _run_verb(folders: Folders, arguments: list[str]) -> None:
    from roost.api.cli import run_command_line
    from roost.api.reaching import Starter

    starts = partial(serve, folders), partial(open_window, folders), partial(open_tour, folders)
    run_command_line(arguments, Starter(folders, _environment(folders), OWN_COMMAND, *starts))


def _environment(folders: Folders) -> dict[str, str]:
    """What is started runs in another folder, where a relative ROOST_HOME would mean another place."""
    return {**os.environ, **({"ROOST_HOME": str(folders.data)} if os.environ.get("ROOST_HOME") else {})}


def _quit_on_signals(quitting: asyncio.Event) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN or number is not signal.SIGHUP:  # as under nohup
            asyncio.get_running_loop().add_signal_handler(number, quitting.set)
