"""Memory as two tools of `roost mcp`. Whoever calls them is an agent."""

from dataclasses import replace

from roost.model.memory import Scope, Source
from roost.model.operations import Runtime
from roost.model.operations.remembering import Recall, RecallAsAgent, RememberAsAgent
from roost.model.plan_reports import Report
from roost.runtime.handlers import handles
from roost.runtime.memory import relevance
from roost.runtime.memory.writing import file_in, written
from roost.runtime.parts import Parts


class MemoryTools:
    def __init__(self, parts: Parts, runtime: Runtime) -> None:
        self._parts = parts
        self._runtime = runtime

    @handles
    async def _remember(self, call: RememberAsAgent) -> Report:
        project, _ = await self._parts.projects.called_from(call)
        memory, bank = written(call.type, call.text, Scope.PROJECT, Source.AGENT), self._parts.memories
        if call.caller:
            kept = await bank.for_chat(call.caller).keep(memory, call.file, is_unasked=True)
        else:
            kept = await bank.records.add(
                replace(memory, project=project.folder, path=file_in(call.file, project.folder))
            )
        return Report(f"Remembered for this {kept.scope}, with the id {kept.id}.")

    @handles
    async def _recall(self, call: RecallAsAgent) -> Report:
        project, _ = await self._parts.projects.called_from(call)
        found = await self._runtime.run(Recall(call.query, project.folder, call.caller, bool(call.caller)))
        return Report(relevance.for_a_model(relevance.within_budget(found)) or "Nothing found.")
