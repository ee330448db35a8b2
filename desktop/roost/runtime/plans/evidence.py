"""What Git, the code graph and memory know of a task."""

import asyncio
import posixpath
from pathlib import Path

from roost.model.errors import RoostError
from roost.model.memory import Memory, Scope
from roost.model.operations import Runtime
from roost.model.operations.exploring import FindSymbol
from roost.model.plan_reports import CommitLine, SymbolTrace, TouchTrace
from roost.model.plans import Plan, PlanTask, commit_tag, covers
from roost.runtime.parts import Parts
from roost.store import memories
from roost.workspace.branches import tip_of
from roost.workspace.checkouts import checkout_of, is_git_data
from roost.workspace.git import Git, shown
from roost.workspace.landed import fork_point
from roost.workspace.status import status_of

_MOST_COMMITS = 50


class Evidence:
    def __init__(self, parts: Parts, runtime: Runtime) -> None:
        self._parts = parts
        self._runtime = runtime

    async def symbols(self, folder: str, task: PlanTask) -> tuple[SymbolTrace, ...]:
        traces = []
        for name in task.symbols:
            found = await self._runtime.run(FindSymbol(name, 1, workspace_root=folder))
            each = next(iter(found.symbols), None)
            traces.append(
                SymbolTrace(name, each.kind, each.path, each.line, each.references)
                if each
                else SymbolTrace(name)
            )
        return tuple(traces)

    async def touches(self, folder: str, plan: Plan, task: PlanTask) -> tuple[TouchTrace, ...]:
        if not task.touches:
            return ()
        listing = await self._log(
            folder, *_tagged(plan, task), "--format=", "--name-only", "--relative", "-z"
        )
        changed = sorted({*await self.changed(folder), *filter(None, listing.split("\0"))})
        # Roost's own change of a status is no work on the task.
        return tuple(
            TouchTrace(
                pattern, tuple(each for each in changed if covers(pattern, each) and each != plan.path)
            )
            for pattern in task.touches
        )

    async def changed(self, folder: str) -> list[str]:
        """What is uncommitted, and in a worktree of Roost's all that has not landed. From the folder."""
        top = await asyncio.to_thread(checkout_of, Path(folder))
        if not await is_in_git(folder):
            return []
        status = await status_of(git := Git(self._parts.launcher, top))
        names = {*status.changed, *status.untracked}
        if (worktree := self._parts.chats.worktree_holding(folder)) and (
            base := await fork_point(git, worktree)
        ):
            asking = ("diff", "-z", "--name-only", "--no-renames", base, "--")
            names = {
                *(await git.must(f"Git cannot compare the files of {top}.", *asking)).names,
                *status.untracked,
            }
        return sorted(shown(posixpath.relpath(top / each, folder)) for each in names)

    async def tagged_commits(self, folder: str, plan: Plan, task: PlanTask) -> tuple[CommitLine, ...]:
        return await self.commits(folder, *_tagged(plan, task))

    async def commits(self, folder: str, *which: str) -> tuple[CommitLine, ...]:
        listing = await self._log(folder, f"-{_MOST_COMMITS}", "--no-patch", "--format=%h %ct %s", *which)
        fields = (f"{line} ".split(" ", 2) for line in listing.split("\n") if line)
        return tuple(CommitLine(commit, subject.strip(), int(at)) for commit, at, subject in fields)

    async def memories(
        self, project: str, plan: Plan, task: PlanTask, reader: str | None
    ) -> tuple[Memory, ...]:
        """Oldest first. With a reader, only those that this chat may read."""
        found = await self._parts.store.run(memories.of_task, project, commit_tag(plan.feature, task.id))
        readable = self._parts.memories.for_chat(reader).readable(found) if reader else found
        return tuple(each for each in readable if each.scope is not Scope.CHAT or each.chat == reader)

    async def _log(self, folder: str, *arguments: str) -> str:
        git = Git(self._parts.launcher, folder)
        if not await is_in_git(folder) or not await tip_of(git, "HEAD"):
            return ""
        said = await git.run("log", "--no-show-signature", "--no-renames", "--no-color", *arguments)
        if said.exit_code:
            raise RoostError(f"Git cannot read the history of {folder}.", said.diagnostic)
        return shown(said.text)


async def is_in_git(folder: str) -> bool:
    return await asyncio.to_thread(lambda: is_git_data(checkout_of(Path(folder)) / ".git"))


def _tagged(plan: Plan, task: PlanTask) -> tuple[str, str]:
    return "--fixed-strings", f"--grep={commit_tag(plan.feature, task.id)}"
