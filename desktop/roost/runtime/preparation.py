"""Roost's own part of a turn in a worktree: making and setting it up before, and committing after."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from roost.host.shell import run_shell
from roost.model.chats import Access, Chat, first_line
from roost.model.decisions import Request, RequestKind
from roost.model.errors import RoostError
from roost.model.worktrees import CommandName, ProjectCommand, Worktree, WorktreeState
from roost.runtime.dependencies import Dependencies
from roost.runtime.handover import Handover, commit_message, commit_subject
from roost.runtime.live_turn import LiveTurn
from roost.runtime.own_action import OwnAction
from roost.runtime.parts import Parts
from roost.runtime.worktrees import refuse_if_missing
from roost.workspace.branches import tip_of
from roost.workspace.commits import commit_all, fast_forward
from roost.workspace.git import Git
from roost.workspace.worktrees import create


class Preparation:
    def __init__(self, parts: Parts, dependencies: Dependencies) -> None:
        self._parts = parts
        self._dependencies = dependencies
        # Several new worktrees need one answer about their set-up, not one each.
        self._asking: defaultdict[ProjectCommand, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def prepare(self, live: LiveTurn, start: str | None) -> None:
        """`start` is the merge of the work that the chat waited for."""
        chat = self._parts.chats[live.turn.chat]
        if not chat.worktree:
            return
        async with self._parts.worktrees.holding(chat.id) as worktree:
            refuse_if_missing(worktree, chat.id)
            is_new = worktree.state is WorktreeState.PLANNED
            if is_new:
                await self._create(live, chat, worktree, start)
            elif start:
                with OwnAction(live, "Merge the work that this task waited for"):
                    await fast_forward(Git(self._parts.launcher, worktree.path), start)
            for parent in self._dependencies.parents_of(chat):
                if not parent.worktree and parent.access is Access.WRITE:
                    said = f"“{parent.title}” had no worktree. What it left uncommitted is not in this one."
                    live.recorder.add_notice(said)
            if (is_new or worktree.lacks_setup) and live.turn.access is Access.WRITE:
                await self._set_up(live, chat, worktree)

    async def conclude(self, live: LiveTurn, handover: Handover) -> None:
        """After a turn that succeeded. A refused commit shows in the turn, and blocks those who wait."""
        chat = self._parts.chats[live.turn.chat]
        if not live.turn.prompt.is_command:
            self._parts.chats.update(chat.id, heard_from=(*chat.heard_from, *handover.parents))
        if not chat.worktree or live.turn.access is Access.READ_ONLY:
            return
        async with self._parts.worktrees.holding(chat.id) as worktree:
            await self._commit(live, chat, worktree)

    async def _commit(self, live: LiveTurn, chat: Chat, worktree: Worktree) -> None:
        if worktree.auto_commit or self._dependencies.waiting_for(chat.id):
            message = commit_message(chat, "" if chat.task else commit_subject(live.turn.prompt.text))
            with suppress(RoostError), OwnAction(live, f"Commit to {worktree.branch}", tells=True) as action:
                commit = await commit_all(Git(self._parts.launcher, worktree.path), message)
                action.write(f"{commit[:10]} {message}\n" if commit else "Nothing to commit.\n")

    async def _create(self, live: LiveTurn, chat: Chat, worktree: Worktree, start: str | None) -> None:
        git = Git(self._parts.launcher, worktree.source)
        with OwnAction(live, f"Create a worktree on {worktree.branch}") as action:
            if not (start := start or await tip_of(git, worktree.base)):
                raise RoostError(f"{worktree.base} no longer exists, so the worktree cannot start from it.")
            await create(git, worktree, start, lambda line: action.write(f"{line}\n"))
            self._parts.chats.set_worktree_state(worktree, WorktreeState.CREATED)
            # The subfolder of a monorepo may be one that is not committed yet.
            await asyncio.to_thread(Path(chat.folder).mkdir, parents=True, exist_ok=True)

    async def _set_up(self, live: LiveTurn, chat: Chat, worktree: Worktree) -> None:
        chats, projects = self._parts.chats, self._parts.projects
        try:
            if not live.turn.skips_setup and (setup := await projects.command(chat.home, CommandName.SETUP)):
                await self._run_setup(live, chat, worktree, setup)
        except RoostError:
            chats.set_worktree_state(worktree, WorktreeState.SETUP_FAILED)
            raise
        chats.set_worktree_state(worktree, WorktreeState.READY)

    async def _run_setup(self, live: LiveTurn, chat: Chat, worktree: Worktree, setup: ProjectCommand) -> None:
        launcher, folder = self._parts.launcher, worktree.counterpart(setup.folder)
        with OwnAction(live, f"Set up: {first_line(setup.text, 120)}", setup.text) as action:
            if not await self._is_allowed(action, chat, setup, folder):
                live.recorder.add_notice(
                    "The set-up command was not allowed, so the agent starts without it."
                )
                return
            variables = launcher.chat_marker(chat.id) | worktree.variables
            exit_code = await run_shell(launcher, setup.text, folder, variables, action.write)
            action.exit_code = exit_code
            if exit_code != 0:
                message = f"The project's set-up command failed with exit status {exit_code}."
                raise RoostError(message, f"$ {setup.text}\n{action.last_output}")

    async def _is_allowed(self, action: OwnAction, chat: Chat, command: ProjectCommand, folder: str) -> bool:
        projects = self._parts.projects
        async with self._asking[command]:
            if not projects.is_approved(chat.project, command):
                why = (
                    "This set-up command of .roost.toml is new or has changed since you trusted the project."
                )
                request = Request(
                    RequestKind.COMMAND, command.text, folder=folder, reason=why, is_project_command=True
                )
                if not await action.ask(request):
                    return False
                projects.approve(chat.project, command)
        return True
