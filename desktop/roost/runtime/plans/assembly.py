"""Builds the plan's concerns, and hands them to each other."""

from contextlib import AsyncExitStack

from roost.model.operations import Runtime
from roost.runtime.conversations import Conversations
from roost.runtime.intake import Intake
from roost.runtime.parts import Parts
from roost.runtime.plans.authoring import Authoring
from roost.runtime.plans.book import PlanBook
from roost.runtime.plans.callers import Callers
from roost.runtime.plans.claiming import Claiming
from roost.runtime.plans.consulting import Consulting
from roost.runtime.plans.evidence import Evidence
from roost.runtime.plans.explaining import Explaining
from roost.runtime.plans.guard import ScopeGuard
from roost.runtime.plans.qualifying import Qualifying
from roost.runtime.plans.reports import Reports
from roost.runtime.plans.run import PlanRunner
from roost.runtime.plans.starting import Starting


def plan_concerns(
    parts: Parts, runtime: Runtime, conversations: Conversations, intake: Intake, closers: AsyncExitStack
) -> list[object]:
    book, evidence = PlanBook(parts), Evidence(parts, runtime)
    callers = Callers(parts, conversations, book)
    claiming, reports = Claiming(parts, book, callers), Reports(parts, runtime, book, callers, evidence)
    qualifying = Qualifying(parts, conversations, book, callers, evidence)
    starting = Starting(parts, intake, book, callers, claiming, qualifying, reports)
    runner = PlanRunner(parts, runtime, book, callers, evidence, qualifying, starting)
    guard = ScopeGuard(parts, runtime, conversations, book, callers, evidence)
    for close in (guard.close, qualifying.close, runner.close):
        closers.push_async_callback(close)
    return [
        *(claiming, reports, qualifying, starting, runner, Authoring(intake, book, callers)),
        *(guard, Consulting(parts, runtime)),
        Explaining(runtime, book, callers, evidence),
    ]
