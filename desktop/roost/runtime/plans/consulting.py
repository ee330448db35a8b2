"""The chat's slash commands for the plan and the code graph. Each is another operation, as a card."""

from dataclasses import replace
from typing import Any

from roost.model.chats import Card
from roost.model.code_text import as_text
from roost.model.errors import RoostError
from roost.model.operations import Operation, Runtime, explaining, exploring, planning
from roost.model.operations.planning import Consult, Topic
from roost.model.plan_reports import Linted, Qualification, Report, Strays
from roost.model.plans import USER
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.plans import wording
from roost.runtime.plans.reports import new_chats_read_memory
from roost.runtime.plans.starting import MEND

_NOTE = "Take note of this. Say in a few lines what matters in it, and change nothing yet."
_NEEDED = {
    Topic.CONTEXT: "a topic",
    Topic.SEARCH: "some words",
    Topic.WHY: "a symbol",
    Topic.HANDOFF: "your notes",
}
_OF_A_TASK: dict[Topic, Any] = {
    Topic.BRIEF: planning.Brief,
    Topic.TASK: planning.TraceTask,
    Topic.IMPLEMENTED: planning.MarkImplemented,
    Topic.DONE: planning.MarkDone,
}
_WITH_THE_ARGUMENT: dict[Topic, Any] = {
    Topic.CONTEXT: exploring.PackContext,
    Topic.SEARCH: exploring.SearchCode,
    Topic.IMPACT: exploring.FindImpact,
    Topic.TESTS: exploring.FindTests,
    Topic.WHY: explaining.Why,
}
_PLAIN: dict[Topic, Any] = {
    Topic.NEXT: planning.FindNext,
    Topic.STATUS: planning.PlanStatus,
    Topic.GUARD: planning.Guard,
    Topic.CHANGES: explaining.DescribeChanges,
}
_WITH_MEMORY = (Topic.BRIEF, Topic.TASK, Topic.WHY)
_THE_USERS_DEEDS = (Topic.CHECK, Topic.IMPLEMENTED, Topic.DONE, Topic.HANDOFF)


class Consulting:
    def __init__(self, parts: Parts, runtime: Runtime) -> None:
        self._parts = parts
        self._runtime = runtime

    @handles
    async def _consult(self, call: Consult) -> Card:
        call = replace(call, argument=call.argument.strip())
        if call.topic in _NEEDED and not call.argument:
            raise RoostError(f"/{call.topic} needs {_NEEDED[call.topic]} after it.")
        results = [await self._runtime.run(each) for each in self._operations(call)]
        text = wording.paragraphs(
            *(each.text if isinstance(each, Report) else as_text(each) for each in results)
        )
        is_refused = any(isinstance(each, Qualification) and not each.passed for each in results)
        title = f"/{call.topic} {call.argument if call.topic is not Topic.HANDOFF else ''}".strip()
        return Card(title, text, is_refused or any(map(_is_amiss, results)), MEND if is_refused else _NOTE)

    def _operations(self, call: Consult) -> list[Operation[Any]]:
        chat, topic = self._parts.chats[call.chat] if call.chat else None, call.topic
        # A question is the chat's, so that its memory switches hold. A deed is the user's.
        place: dict[str, Any] = {"workspace_root": chat.folder if chat else call.folder or ""}
        place |= {"caller": call.chat} if topic not in _THE_USERS_DEEDS else {}
        own = chat.task.id if chat and chat.task else None
        if topic in _WITH_MEMORY and not chat:
            place["memory"] = not call.private and new_chats_read_memory(self._parts, call.folder or "")
        if topic is Topic.HANDOFF:
            return [planning.HandOff(own, next=call.argument, agent=USER, **place)]
        if topic is Topic.CHECK:
            checks = [
                planning.CheckTask(task, agent=USER, **place) for task in [call.argument or own] if task
            ]
            return [planning.LintPlan(**place), *checks]
        if topic in _OF_A_TASK:
            return [_OF_A_TASK[topic](call.argument or own, agent=USER, **place)]
        if topic in _WITH_THE_ARGUMENT:
            return [_WITH_THE_ARGUMENT[topic](call.argument, **place)]
        return [_PLAIN[topic](**place)]


def _is_amiss(result: object) -> bool:
    has_errors = isinstance(result, Linted) and any(each.is_error for each in result.findings)
    return has_errors or (isinstance(result, Strays) and bool(result.paths))
