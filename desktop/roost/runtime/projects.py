"""Which folders the user has trusted."""

import asyncio
import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from roost.knowledge.plan.reading import read_plan
from roost.model.chats import AUTOMATIC, Chat, Project
from roost.model.errors import Code, RoostError
from roost.model.events import ProjectRemoved
from roost.model.operations import ToolCall
from roost.model.operations.bounds import check_bounds
from roost.model.operations.parallel import ApproveCommand, ReadCommands
from roost.model.operations.system import (
    FindDevContainer,
    FindProject,
    ForgetProject,
    ListProjects,
    TrustProject,
)
from roost.model.plans import PlanTask
from roost.model.settings import AgentSettings
from roost.model.worktrees import CommandName, ProjectCommand
from roost.runtime.chats import Chats
from roost.runtime.handlers import handles
from roost.runtime.journal import Journal
from roost.workspace.checkouts import checkout_of, counterparts_of, existing_folder
from roost.workspace.dev_container import dev_container_of
from roost.workspace.project_file import commands_of


class Projects:
    def __init__(self, journal: Journal, chats: Chats, stored: list[Project]) -> None:
        self._journal = journal
        self._chats = chats
        self._by_folder = {project.folder: project for project in stored}

    def __contains__(self, folder: str) -> bool:
        return folder in self._by_folder

    def get(self, folder: str) -> Project | None:
        return self._by_folder.get(folder)

    async def require(self, folder: str, *, or_its_worktree: bool = False) -> tuple[Project, str]:
        """The trusted project that a folder belongs to, and the folder's real path.

        `or_its_worktree`: also one that Git has on record for the project, but Roost did not make.
        """
        path = await asyncio.to_thread(existing_folder, folder)
        if project := await self._holding(path):
            return project, str(path)
        for original in await asyncio.to_thread(counterparts_of, path) if or_its_worktree else ():
            if project := await self._holding(original):
                return project, str(path)
        raise RoostError(f"{path} is not a trusted project. Open it in the window, or run: roost trust DIR")

    async def require_for(self, chat: Chat) -> Project:
        """A worktree may not be there yet, so it stands on the trust in its project."""
        folder = chat.project if chat.worktree else chat.folder
        return (await self.require(folder, or_its_worktree=bool(chat.worker)))[0]

    async def called_from(self, call: ToolCall) -> tuple[Project, str]:
        """Checks a tool's arguments, and gives its project and root. A chat's default is its folder."""
        check_bounds(call)
        if call.caller and call.caller not in self._chats:
            raise RoostError("The chat that this server belongs to is gone.", code=Code.NOT_FOUND)
        caller = self._chats[call.caller] if call.caller else None
        if not (folder := call.workspace_root or (caller and caller.folder)):
            raise RoostError("A call from outside a chat needs a root.", code=Code.INVALID_ARGUMENTS)
        try:
            project, root = await self.require(folder, or_its_worktree=True)
        except RoostError as error:
            raise RoostError(error.problem.message, code=Code.FOREIGN_ROOT) from error
        if caller and caller.project != project.folder and root != caller.folder:
            raise RoostError(f"{root} is not in this chat's project.", code=Code.FOREIGN_ROOT)
        return project, root

    def update(self, folder: str, **changes: Any) -> None:
        if folder not in self._by_folder:
            raise RoostError(f"{folder} is not a trusted project.")
        self._by_folder[folder] = replace(self._by_folder[folder], **changes)
        self._journal.save(self._by_folder[folder])

    async def command(self, folder: str, name: CommandName) -> ProjectCommand | None:
        """As it reads now in the user's own checkout, approved or not."""
        found = await asyncio.to_thread(commands_of, Path(folder))
        return next((command for command in found if command.name is name), None)

    def is_approved(self, project: str, command: ProjectCommand) -> bool:
        return project in self._by_folder and command in self._by_folder[project].approved

    def approve(self, project: str, command: ProjectCommand) -> None:
        earlier = self._by_folder[project].approved if project in self._by_folder else ()
        if command.name is CommandName.VERIFY:
            others = [each for each in earlier if each != command]
        else:
            others = [each for each in earlier if (each.name, each.folder) != (command.name, command.folder)]
        self.update(project, approved=(*others, command))

    def forget_agents_other_than(self, known: Collection[str]) -> None:
        for project in tuple(self._by_folder.values()):
            if project.choice.agent and project.choice.agent not in known:
                self.update(project.folder, choice=AUTOMATIC)

    @handles
    async def _list(self, _: ListProjects) -> list[Project]:
        return sorted(self._by_folder.values(), key=lambda project: -project.opened_at)

    @handles
    async def _find(self, find: FindProject) -> Project | None:
        return await self._holding(await asyncio.to_thread(existing_folder, find.folder))

    @handles
    async def _trust(self, trust: TrustProject) -> Project:
        folder = str(await asyncio.to_thread(existing_folder, trust.folder))
        seen = await self._commands(ReadCommands(folder)) if trust.commands is None else trust.commands
        project = self._by_folder.get(folder) or Project(folder, 0)
        project = replace(project, opened_at=time.time(), approved=tuple(seen))
        await self._journal.commit(project)
        self._by_folder[folder] = project
        return project

    @handles
    async def _commands(self, read: ReadCommands) -> list[ProjectCommand]:
        return await asyncio.to_thread(lambda: _all_commands(existing_folder(read.folder)))

    @handles
    async def _approve(self, approve: ApproveCommand) -> None:
        self.approve(approve.project, approve.command)
        await self._journal.commit()

    @handles
    async def _forget(self, forget: ForgetProject) -> None:
        for chat in self._chats:
            if chat.project == forget.folder:
                self._chats.stopped(chat.id)
        await self._journal.commit(ProjectRemoved(forget.folder))
        self._by_folder.pop(forget.folder, None)

    @handles
    async def _dev_container(self, find: FindDevContainer) -> AgentSettings | None:
        project, _ = await self.require(find.folder)
        return await asyncio.to_thread(dev_container_of, Path(project.folder))

    async def _holding(self, path: Path) -> Project | None:
        if worktree := self._chats.worktree_holding(str(path)):
            return self._by_folder.get(self._chats.sharing(worktree)[0].project)
        # Trust reaches down only within one checkout: a clone under a trusted folder is somebody else's.
        top = await asyncio.to_thread(checkout_of, path)
        within = (str(each) for each in (path, *path.parents) if each.is_relative_to(top))
        return next((self._by_folder[folder] for folder in within if folder in self._by_folder), None)


def verify_command(project: str, task: PlanTask) -> ProjectCommand | None:
    return ProjectCommand(CommandName.VERIFY, task.verify_cmd, project) if task.verify_cmd else None


def _all_commands(folder: Path) -> list[ProjectCommand]:
    plan = read_plan(folder)
    checks = dict.fromkeys(verify_command(str(folder), task) for task in (plan.work if plan else ()))
    return [*commands_of(folder), *filter(None, checks)]
