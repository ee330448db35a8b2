"""Why a symbol is as it is, and what the changes amount to."""

from contextlib import suppress

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.memory import Memory
from roost.model.operations import Runtime
from roost.model.operations.explaining import DescribeChanges, Why
from roost.model.operations.exploring import FindSymbol, ReadOutline
from roost.model.operations.remembering import Recall
from roost.model.plan_reports import CommitLine, Report
from roost.model.plans import commit_tag, covers
from roost.runtime.handlers import handles
from roost.runtime.plans import wording
from roost.runtime.plans.book import PlanBook
from roost.runtime.plans.callers import Callers
from roost.runtime.plans.evidence import Evidence

_DEFINITIONS, _COMMITS, _FILES, _NAMES = 5, 10, 100, 12


class Explaining:
    def __init__(self, runtime: Runtime, book: PlanBook, callers: Callers, evidence: Evidence) -> None:
        self._runtime = runtime
        self._book = book
        self._callers = callers
        self._evidence = evidence

    @handles
    async def _why(self, call: Why) -> Report:
        caller = await self._callers.of(call)
        symbols = (
            await self._runtime.run(FindSymbol(call.name, _DEFINITIONS, workspace_root=caller.folder))
        ).symbols
        if not symbols:
            return Report(f"The code graph has no definition of {call.name}.")
        paths, name = dict.fromkeys(each.path for each in symbols), symbols[0].name
        commits: list[CommitLine] = []
        for each in symbols:
            with suppress(RoostError):  # it is not committed yet
                commits += await self._evidence.commits(
                    caller.folder, f"-L{each.start_line},{each.end_line}:{each.path}"
                )
        commits = sorted(set(commits), key=lambda each: -each.at)[:_COMMITS]
        plan, subjects = await self._book.read(caller.project), " ".join(each.subject for each in commits)
        tasks = [
            f"{task.name} ({task.status.words})"
            for task in (plan.work if plan else ())
            if {name, call.name} & set(task.symbols)
            or any(covers(pattern, path) for pattern in task.touches for path in paths)
            or (plan and commit_tag(plan.feature, task.id) in subjects)
        ]
        known: list[Memory] = []
        with suppress(RoostError):  # this chat reads no memory
            query = Recall(" ".join([name, *paths]), caller.project, call.caller)
            found = await self._runtime.run(query) if call.memory else []
            known = [each for each in found if name in each.text or each.path in paths]
        return Report(
            wording.paragraphs(
                wording.listing(
                    "Defined:", (f"{each.kind} {each.full_name}, {each.path}:{each.line}" for each in symbols)
                ),
                wording.commits(commits) or "No commit has it yet.",
                wording.listing("Tasks:", tasks),
                wording.memories(known[: limits.MEMORY_RECORDS]),
            )
        )

    @handles
    async def _changes(self, call: DescribeChanges) -> Report:
        folder = (await self._callers.of(call)).folder
        changed, lines = await self._evidence.changed(folder), []
        for path in changed[:_FILES]:
            names: list[str] = []
            with suppress(RoostError):  # it lies outside the project's folder
                outline = await self._runtime.run(ReadOutline(path, workspace_root=folder))
                names = [each.name for each in outline.symbols if not each.container]
            lines.append(
                f"{path}{': ' * bool(names)}{', '.join(names[:_NAMES])}{', …' * (len(names) > _NAMES)}"
            )
        lines += [f"and {len(changed) - _FILES:,} more"] * (len(changed) > _FILES)
        return Report(
            wording.listing("Changed files, with what each defines:", lines) or "No file has changed."
        )
