"""The Git state that the canvas shows."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakValueDictionary

from roost.model.operations.parallel import ReadRepository
from roost.model.worktrees import Repository, WorktreeState
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.workspace.checkouts import checkout_of, is_git_data
from roost.workspace.git import Git
from roost.workspace.survey import Survey, Wanted


@dataclass
class _Line:
    """The requests for one answer. All that arrive during a reading share the next, so none is stale."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    asked: int = 0
    answered: int = 0
    answer: Repository | None = None


class Repositories:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._survey = Survey()
        self._lines: WeakValueDictionary[tuple[str, bool], _Line] = WeakValueDictionary()

    @handles
    async def _read(self, read: ReadRepository) -> Repository | None:
        project, _ = await self._parts.projects.require(read.project)
        line = self._lines.setdefault((project.folder, read.unfolded), _Line())
        line.asked = ticket = line.asked + 1
        async with line.lock:
            if line.answered < ticket:
                waiting = line.asked
                line.answer = await self._look(project.folder, read.unfolded)
                line.answered = waiting
            return line.answer

    async def _look(self, project: str, unfolded: bool) -> Repository | None:
        top = await asyncio.to_thread(checkout_of, Path(project))
        if not await asyncio.to_thread(is_git_data, top / ".git"):
            return None
        return await self._survey.read(Git(self._parts.launcher, top), self._wanted(project), unfolded)

    def _wanted(self, project: str) -> Wanted:
        chats = [chat for chat in self._parts.chats if chat.project == project and not chat.archived]
        worktrees = [chat.worktree for chat in chats if chat.worktree]
        in_checkout = [chat for chat in chats if not chat.worktree]
        return Wanted(
            targets={
                each.branch: each.target for each in worktrees if each.state is not WorktreeState.PLANNED
            },
            others={chat.branch for chat in in_checkout if chat.branch},
            checked_out=bool(in_checkout),
        )
