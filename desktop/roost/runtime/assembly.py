"""Builds the runtime's concerns, and hands them to each other."""

import asyncio
from contextlib import AsyncExitStack, suppress
from typing import TypeVar

from roost.host.folders import Folders
from roost.host.launcher import Launcher
from roost.model.errors import RoostError
from roost.model.operations import Runtime
from roost.model.settings import Settings
from roost.runtime.accounts import Accounts
from roost.runtime.awake import Awake
from roost.runtime.chats import Chats
from roost.runtime.checkpoints import Checkpoints
from roost.runtime.comments import Comments
from roost.runtime.committing import Committing
from roost.runtime.conversations import Conversations
from roost.runtime.decisions import Decisions
from roost.runtime.deletion import Deletion
from roost.runtime.dependencies import Dependencies
from roost.runtime.drafting import Drafting
from roost.runtime.editors.desk import EditorDesk
from roost.runtime.editors.models import EditorModelDesk
from roost.runtime.editors.registry import Editors
from roost.runtime.editors.relay import Relay
from roost.runtime.endpoints import Endpoints
from roost.runtime.export import Exporting
from roost.runtime.footprints import Footprints
from roost.runtime.graph.desk import CodeGraph
from roost.runtime.history import History
from roost.runtime.intake import Intake
from roost.runtime.journal import Journal
from roost.runtime.landings import Landings
from roost.runtime.memory.bank import MemoryBank
from roost.runtime.memory.desk import MemoryDesk
from roost.runtime.memory.records import Records
from roost.runtime.memory.tools import MemoryTools
from roost.runtime.opening import Opening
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
from roost.runtime.preferences import Preferences
from roost.runtime.preparation import Preparation
from roost.runtime.projects import Projects
from roost.runtime.pull_requests import PullRequests
from roost.runtime.radar import Radar
from roost.runtime.reading import Reading
from roost.runtime.recovery import recover
from roost.runtime.registering import Registering
from roost.runtime.repositories import Repositories
from roost.runtime.review import Review
from roost.runtime.roster import AgentMaker, Roster
from roost.runtime.routing.dispatch import Dispatcher
from roost.runtime.routing.rules import bundled_rules
from roost.runtime.runs import Runs
from roost.runtime.scheduler import Scheduler
from roost.runtime.scoring.desk import ScorecardDesk
from roost.runtime.scoring.installed import InstalledScorecard
from roost.runtime.scoring.trial_chats import TrialChats
from roost.runtime.stalls import Stalls
from roost.runtime.tasks import TaskDesk
from roost.runtime.tracing import Tracing
from roost.runtime.undoing import Undoing
from roost.runtime.usage import UsageBook
from roost.runtime.workers.assigning import Assigning
from roost.runtime.workers.catalog import Catalog
from roost.runtime.workers.leases import Leases
from roost.runtime.workers.scope import Scopes
from roost.runtime.workers.tending import Tending
from roost.runtime.workers.views import Views
from roost.runtime.worktree_plans import WorktreePlans
from roost.runtime.worktrees import Worktrees
from roost.runtime.writers import Writers
from roost.store import Store, queries

Concern = TypeVar("Concern")


class Assembly:
    """Concerns hear an event in the order in which they were made, and close in the reverse order."""

    def __init__(self, runtime: Runtime, closers: AsyncExitStack) -> None:
        self.concerns: list[object] = []
        self._runtime = runtime
        self._closers = closers

    async def build(
        self, folders: Folders, launcher: Launcher, store: Store, journal: Journal, make_agents: AgentMaker
    ) -> None:
        add = self._add
        chats = add(Chats(journal, await store.run(recover)))
        self._closers.push_async_callback(journal.close)
        projects = add(Projects(journal, chats, await store.run(queries.projects)))
        usage = add(UsageBook(store, journal, await store.run(queries.latest_observations)))
        editors = add(Editors(journal, chats))
        roster = add(Roster(make_agents, launcher, journal, usage, Relay(editors)))

        def apply(settings: Settings) -> None:
            roster.follow(settings)
            projects.forget_agents_other_than(
                [agent.info.id for agent in roster if not roster.program(agent.info.id).settings.removed]
            )

        preferences = add(Preferences(folders.settings, journal, roster.validate, apply))
        with suppress(RoostError):  # reported again when a prompt or a view needs the settings
            await preferences.reload()
        checkpoints = add(Checkpoints(folders, launcher, store, journal, chats))
        await checkpoints.start()
        parts = Parts(
            folders=folders,
            launcher=launcher,
            store=store,
            journal=journal,
            preferences=preferences,
            projects=projects,
            chats=chats,
            decisions=add(Decisions(chats, projects, journal, preferences)),
            roster=roster,
            worktrees=add(Worktrees(chats, launcher)),
            writers=Writers(chats),
            checkpoints=checkpoints,
            editors=editors,
            memories=MemoryBank(Records(store, journal, launcher, preferences), store, chats, roster),
        )
        await self._build_on(parts)

    async def _build_on(self, parts: Parts) -> None:
        add = self._add
        scorecard = InstalledScorecard(parts)
        await scorecard.load()
        dispatcher = Dispatcher(parts, await asyncio.to_thread(bundled_rules), scorecard)
        add(Awake(parts))
        runs, dependencies = add(Runs(parts)), add(Dependencies(parts))
        conversations = add(Conversations(parts, Preparation(parts, dependencies), dispatcher))
        scheduler = add(Scheduler(parts, conversations, dependencies, dispatcher))
        drafting = add(Drafting(parts))
        await drafting.remove_unused_attachments()
        intake = add(Intake(parts, scheduler, dependencies, add(WorktreePlans(parts)), dispatcher))
        landings = add(Landings(parts))
        add(Radar(parts))
        add(PullRequests(parts))
        stalls = add(Stalls(parts, intake))
        add(Accounts(parts))
        await landings.start()
        deletion = add(Deletion(parts, conversations, dependencies, runs, drafting))
        scoring = add(ScorecardDesk(parts, scorecard, TrialChats(parts, intake, scheduler, deletion)))
        await scoring.start()  # first, so that no trial of an ended run is taken up again
        await scheduler.restore()
        stalls.start()
        add(Registering(parts)).start()

        reading = add(Reading(parts, conversations))
        add(Exporting(parts, reading, add(Tracing(parts, reading))))
        add(TaskDesk(parts, intake, dependencies))
        add(MemoryTools(parts, self._runtime))
        for alone in (
            EditorModelDesk,
            EditorDesk,
            CodeGraph,
            Repositories,
            Review,
            Undoing,
            Endpoints,
            MemoryDesk,
        ):
            add(alone(parts))
        for with_conversations in (Opening, History, Footprints):
            add(with_conversations(parts, conversations))
        for with_intake in (Comments, Committing):
            add(with_intake(parts, intake))
        self._build_workers(parts, conversations, scheduler, intake, deletion, reading)
        self._build_plans(parts, conversations, intake)

    def _build_workers(
        self,
        parts: Parts,
        conversations: Conversations,
        scheduler: Scheduler,
        intake: Intake,
        deletion: Deletion,
        reading: Reading,
    ) -> None:
        add = self._add
        scopes, leases = Scopes(parts, conversations), add(Leases(parts, scheduler))
        catalog, views = add(Catalog(parts.roster, scopes)), add(Views(parts, scopes, reading))
        add(Assigning(parts, intake, scopes, catalog, leases, views))
        add(Tending(parts, scheduler, deletion, scopes, leases, views))

    def _build_plans(self, parts: Parts, conversations: Conversations, intake: Intake) -> None:
        add, runtime = self._add, self._runtime
        book, evidence = PlanBook(parts), Evidence(parts, runtime)
        callers = Callers(parts, conversations, book)
        claiming = add(Claiming(parts, book, callers))
        reports = add(Reports(parts, runtime, book, callers, evidence))
        add(ScopeGuard(parts, runtime, conversations, book, callers, evidence))
        qualifying = add(Qualifying(parts, conversations, book, callers, evidence))
        starting = add(Starting(parts, intake, book, callers, claiming, qualifying, reports))
        add(PlanRunner(parts, runtime, book, callers, evidence, qualifying, starting))
        add(Authoring(intake, book, callers))
        add(Consulting(parts, runtime))
        add(Explaining(runtime, book, callers, evidence))

    def _add(self, concern: Concern) -> Concern:
        """Its `@handles` methods get their operations, and its `close`, if any, is called at the end."""
        self.concerns.append(concern)
        if close := getattr(concern, "close", None):
            self._closers.push_async_callback(close)
        return concern
