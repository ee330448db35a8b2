"""Carries out the code graph's queries, each on the index of the checkout that it comes from."""

import asyncio
import os
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from roost.host.tasks import Tasks
from roost.model import code, limits
from roost.model.errors import Code, RoostError
from roost.model.operations import Operation, Result, ToolCall, exploring
from roost.runtime.graph.link import Link
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.workspace.checkouts import checkout_of, existing_folder
from roost.workspace.git import Git, shown

Changing = TypeVar("Changing", exploring.FindImpact, exploring.FindTests)


class CodeGraph:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._links: dict[str, Link] = {}  # least recently used first
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._tasks = Tasks()

    async def definitions(self, root: str | Path, name: str) -> tuple[code.Symbol, ...]:
        """As the files are now. The caller has checked that the root is trusted."""
        folder = await asyncio.to_thread(existing_folder, str(root))
        return (await self._ask(str(folder), exploring.FindSymbol(name, limits.GRAPH_RESULTS))).symbols

    async def close(self) -> None:
        await self._tasks.close()
        for timer in self._timers.values():
            timer.cancel()
        await asyncio.gather(*(link.rest() for link in self._links.values()))

    @handles
    async def _root(self, query: exploring.FindRoot) -> code.Root:
        return await self._locate(query)

    @handles
    async def _symbol(self, query: exploring.FindSymbol) -> code.Symbols:
        return await self._ask(await self._root_of(query), query)

    @handles
    async def _search(self, query: exploring.SearchCode) -> code.Symbols:
        return await self._ask(await self._root_of(query), query)

    @handles
    async def _source(self, query: exploring.ReadSource) -> code.Sources:
        return await self._ask(await self._root_of(query), query)

    @handles
    async def _references(self, query: exploring.FindReferences) -> code.References:
        return await self._ask(await self._root_of(query), query)

    @handles
    async def _impact(self, query: exploring.FindImpact) -> code.Impact:
        root = await self._root_of(query)
        return await self._ask(root, await self._spelt_out(root, query))

    @handles
    async def _tests(self, query: exploring.FindTests) -> code.AffectedTests:
        root = await self._root_of(query)
        return await self._ask(root, await self._spelt_out(root, query))

    @handles
    async def _context(self, query: exploring.PackContext) -> code.ContextPack:
        return await self._ask(await self._root_of(query), query)

    @handles
    async def _outline(self, query: exploring.ReadOutline) -> code.Outline:
        return await self._ask(await self._root_of(query), query)

    @handles
    async def _status(self, query: exploring.ReadIndex) -> code.IndexStatus:
        return await self._ask(await self._root_of(query), query)

    async def _root_of(self, call: ToolCall) -> str:
        return (await self._locate(call)).folder

    async def _locate(self, call: ToolCall) -> code.Root:
        project, folder = await self._parts.projects.called_from(call)
        if folder != project.folder:
            folder = str(await asyncio.to_thread(_counterpart, Path(project.folder), Path(folder)))
        return code.Root(project.folder, folder)

    async def _spelt_out(self, root: str, query: Changing) -> Changing:
        if query.name.strip() or query.paths:
            return query
        git = Git(self._parts.launcher, root)
        new = await git.maybe("ls-files", "-z", "--others", "--exclude-standard")
        if new is None:
            said = (
                f"{root} is not in a Git repository, so it has no changes to go by. Name a symbol or a file."
            )
            raise RoostError(said, code=Code.INVALID_ARGUMENTS)
        edited = await git.maybe("diff", "-z", "--name-only", "--relative", "--no-renames", "HEAD", "--")
        if edited is None:  # nothing is committed yet
            edited = await git.maybe("ls-files", "-z")
        paths = shown(new + (edited or "")).split("\0")[:-1]
        return replace(query, paths=await asyncio.to_thread(_without_links, root, paths))

    async def _ask(self, root: str, query: Operation[Result]) -> Result:
        # A build goes on when its caller gives up, since the next query would only start it again.
        await asyncio.wait([asking := self._tasks.start(self._outcome(root, query))])
        if asking.cancelled():
            raise RoostError("Roost quit before the code graph had answered.", code=Code.UNAVAILABLE)
        if isinstance(outcome := asking.result(), RoostError):
            raise outcome
        result: Result = outcome
        return result

    async def _outcome(self, root: str, query: Operation[Any]) -> Any:
        link = self._links.pop(root) if root in self._links else Link(self._parts, root)
        self._links[root] = link
        link.queries += 1
        try:
            return await link.ask(query)
        except RoostError as error:
            return error
        finally:
            link.queries -= 1
            self._let_rest(root, limits.GRAPH_IDLE_SECONDS)
            idle = [name for name, each in self._links.items() if each.is_running and not each.queries]
            for name in idle[: -limits.GRAPH_PROCESSES]:
                self._let_rest(name, 0)

    def _let_rest(self, root: str, seconds: float) -> None:
        if timer := self._timers.get(root):
            timer.cancel()
        rest = self._links[root].rest
        self._timers[root] = asyncio.get_running_loop().call_later(seconds, lambda: self._tasks.start(rest()))


def _counterpart(project: Path, folder: Path) -> Path:
    """The project's folder, in the checkout that a call comes from. A subfolder gets no index of its own."""
    same = checkout_of(folder) / project.relative_to(checkout_of(project))
    return same if folder.is_relative_to(same) else folder


def _without_links(root: str, paths: list[str]) -> tuple[str, ...]:
    return tuple(path for path in paths if os.path.realpath(f"{root}/{path}") == f"{root}/{path}")
