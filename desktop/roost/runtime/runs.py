"""The `run` commands of worktrees."""

import asyncio
from collections import defaultdict
from dataclasses import replace

from roost.host import processes
from roost.host.shell import run_shell
from roost.host.tasks import Tasks
from roost.model.chats import Chat, TurnStatus
from roost.model.errors import RoostError
from roost.model.events import ChatRemoved, Event, ProjectRemoved, RunChanged
from roost.model.operations.parallel import ReadRun, StartRun, StopRun
from roost.model.worktrees import CommandName, ProjectCommand, Run, WorktreeState
from roost.runtime.handlers import handles
from roost.runtime.output_log import OutputLog
from roost.runtime.parts import Parts
from roost.runtime.places import present_folder
from roost.runtime.project_commands import approved_command

_WATCH_SECONDS = 0.5
# What `api & web &` leaves would otherwise lose its log, and die of the closed pipe.
_AWAITING_JOBS = "trap '[ $? != 0 ] || wait' EXIT; "


class _Running:
    """One start of a command, until nothing of it is alive."""

    def __init__(self, parts: Parts, chat: Chat, command: ProjectCommand) -> None:
        assert chat.worktree
        self.chat, self.worktree = chat, chat.worktree
        self.state = Run(chat.id, command.text, chat.worktree.port)
        self._parts = parts
        self._marker = parts.launcher.run_marker(chat.worktree.path)
        self._tasks = Tasks()
        self._log = OutputLog(self._tasks, self._announce)
        self._work = self._tasks.start(self._set_up_and_run(command))
        self._life = self._tasks.start(self._see_through())

    def seen_by(self, chat: str) -> Run:
        return replace(self.state, chat=chat, output=self._log.text)

    async def stop(self) -> None:
        self._work.cancel()
        await asyncio.wait([self._life])

    async def _see_through(self) -> None:
        self._announce()
        await asyncio.wait([self._work])
        await asyncio.to_thread(processes.end_marked, self._marker)
        self.state = replace(self.state, is_running=False)
        self._log.announce()

    async def _set_up_and_run(self, command: ProjectCommand) -> None:
        try:
            exit_code = await self._set_up() or await self._run(command, _AWAITING_JOBS)
        except RoostError as error:
            self._log.write(f"{error}\n")
            exit_code = 1
        if exit_code == 0:
            await self._outlast_daemons()
        self.state = replace(self.state, exit_code=exit_code)

    async def _outlast_daemons(self) -> None:
        while left := await asyncio.to_thread(processes.jobs, self._marker):
            while left:  # watching these costs less than a scan
                await asyncio.sleep(_WATCH_SECONDS)
                left = await asyncio.to_thread(set, filter(processes.is_alive, left))

    async def _set_up(self) -> int | None:
        chats, projects = self._parts.chats, self._parts.projects
        setup = await projects.command(self.chat.home, CommandName.SETUP)
        # A turn may be setting it up just now, or may start while this does.
        async with self._parts.worktrees.holding(self.chat.id) as worktree:
            is_in_use = any(chat.status is TurnStatus.RUNNING for chat in chats.sharing(worktree))
            if not setup or is_in_use or not worktree.lacks_setup:
                return 0
            if not projects.is_approved(self.chat.project, setup):
                self._log.write(
                    "The set-up command has not been approved as it now reads, so it is left out.\n"
                )
                return 0
            exit_code = await self._run(setup)
            chats.set_worktree_state(
                worktree, WorktreeState.SETUP_FAILED if exit_code else WorktreeState.READY
            )
            return exit_code

    async def _run(self, command: ProjectCommand, prelude: str = "") -> int | None:
        self._log.write(f"$ {command.text.strip()}\n")
        folder, variables = self.worktree.counterpart(command.folder), self.worktree.variables | self._marker
        return await run_shell(
            self._parts.launcher, prelude + command.text, folder, variables, self._log.write
        )

    def _announce(self) -> None:
        for chat in self._parts.chats.sharing(self.worktree):
            self._parts.journal.announce(RunChanged(chat.id))


class Runs:
    """One run a worktree, which its forks share."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._latest: dict[str, _Running] = {}  # by the worktree's path
        self._changing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._tasks = Tasks()
        self._unsubscribe = parts.journal.subscribe(self._on_event)

    async def close(self) -> None:
        self._unsubscribe()
        await asyncio.gather(*map(self._stop_in, tuple(self._changing)))
        await self._tasks.close()

    async def stop(self, chat: str) -> None:
        """Afterwards, nothing of its worktree's run is alive."""
        if worktree := self._parts.chats[chat].worktree:
            await self._stop_in(worktree.path)

    @handles
    async def _start(self, start: StartRun) -> Run:
        chat = self._parts.chats[start.chat]
        if not chat.worktree:
            raise RoostError(f"“{chat.title}” has no worktree. Run is for trying a worktree's result.")
        path = chat.worktree.path
        async with self._changing[path]:
            if not (path in self._latest and self._latest[path].state.is_running):
                self._latest[path] = _Running(self._parts, chat, await self._approved_command(chat))
            return self._latest[path].seen_by(chat.id)

    @handles
    async def _stop(self, stop: StopRun) -> None:
        await self.stop(stop.chat)

    @handles
    async def _read(self, read: ReadRun) -> Run | None:
        worktree = self._parts.chats[read.chat].worktree
        running = self._latest.get(worktree.path) if worktree else None
        return running.seen_by(read.chat) if running else None

    async def _approved_command(self, chat: Chat) -> ProjectCommand:
        await self._parts.projects.require_for(chat)
        await present_folder(self._parts, chat)
        if not (command := await approved_command(self._parts, chat, CommandName.RUN)):
            raise RoostError("This project has no `run` command. Add one to its .roost.toml.")
        return command

    async def _stop_in(self, path: str) -> None:
        async with self._changing[path]:
            if running := self._latest.get(path):
                await running.stop()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ChatRemoved | ProjectRemoved):
            for path, running in tuple(self._latest.items()):
                is_distrusted = event == ProjectRemoved(running.chat.project)
                if is_distrusted or not self._parts.chats.sharing(running.worktree):
                    self._tasks.start(self._forget(path))

    async def _forget(self, path: str) -> None:
        """A later worktree may get the same path."""
        await self._stop_in(path)
        self._latest.pop(path, None)
