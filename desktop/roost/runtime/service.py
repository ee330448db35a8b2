"""The runtime as a whole: builds its concerns, and hands each operation to the one that carries it out."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from typing import Any

from roost.host import scraps
from roost.host.folders import Folders
from roost.host.launcher import Launcher
from roost.model.errors import RoostError
from roost.model.events import Event
from roost.model.operations import Operation, Result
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
from roost.runtime.footprints import Footprints
from roost.runtime.graph.desk import CodeGraph
from roost.runtime.handlers import Handler, handlers_of
from roost.runtime.handoff import Handoff
from roost.runtime.history import History
from roost.runtime.intake import Intake
from roost.runtime.journal import Journal
from roost.runtime.landings import Landings
from roost.runtime.memory.bank import MemoryBank
from roost.runtime.memory.desk import MemoryDesk
from roost.runtime.memory.records import Records
from roost.runtime.memory.tools import MemoryTools
from roost.runtime.parts import Parts
from roost.runtime.plans.assembly import plan_concerns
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

log = logging.getLogger(__name__)


class Service:
    """Whoever starts one must hold the data folder's lock."""

    def __init__(self, folders: Folders, launcher: Launcher, make_agents: AgentMaker) -> None:
        self._folders = folders
        self._launcher = launcher
        self._make_agents = make_agents
        self._store = Store(folders.database)
        self._journal = Journal(self._store)
        self._handlers: dict[type[Operation[Any]], Handler] = {}
        self._refusal = RoostError("Roost is not running.")
        self._closers = AsyncExitStack()

    async def start(self) -> None:
        """If this raises, so does every operation, with the same cause."""
        self._closers.push_async_callback(self._store.close)
        self._closers.push_async_callback(self._launcher.close)
        await self._launcher.end_all()
        await asyncio.to_thread(scraps.clear, self._folders.scraps)
        try:
            await self._build()
        except RoostError as error:
            self._refusal = error
            raise

    async def run(self, operation: Operation[Result]) -> Result:
        if not (handler := self._handlers.get(type(operation))):
            raise self._refusal
        try:
            result: Result = await handler(operation)
        except RoostError:
            raise
        except Exception as error:
            log.exception("%s crashed", operation.method)
            raise RoostError(f"Roost failed unexpectedly in {operation.method}.", repr(error)) from error
        return result

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        return self._journal.subscribe(listener)

    async def close(self) -> None:
        """Stop every turn and process, and save what is left."""
        self._handlers = {}
        await self._closers.aclose()

    async def _build(self) -> None:
        journal, store, launcher = self._journal, self._store, self._launcher
        chats = Chats(journal, await store.run(recover))
        self._closers.push_async_callback(journal.close)
        projects = Projects(journal, chats, await store.run(queries.projects))
        usage = UsageBook(store, journal, await store.run(queries.latest_observations))
        editors = Editors(journal, chats)
        roster = Roster(self._make_agents, launcher, journal, usage, Relay(editors))
        self._closers.push_async_callback(roster.close)

        def apply(settings: Settings) -> None:
            roster.follow(settings)
            projects.forget_agents_other_than(
                [agent.info.id for agent in roster if not roster.program(agent.info.id).settings.removed]
            )

        preferences = Preferences(self._folders.settings, journal, roster.validate, apply)
        with suppress(RoostError):  # reported again when a prompt or a view needs the settings
            await preferences.reload()
        checkpoints = Checkpoints(self._folders, launcher, store, journal, chats)
        self._closers.push_async_callback(checkpoints.close)
        await checkpoints.start()
        parts = Parts(
            *(self._folders, launcher, store, journal, preferences, projects, chats),
            *(
                Decisions(chats, projects, journal, preferences),
                roster,
                Worktrees(chats, launcher),
                Writers(chats),
                checkpoints,
            ),
            editors,
            MemoryBank(Records(store, journal, launcher, preferences), store, chats, roster),
        )
        await self._build_on(parts, usage)

    async def _build_on(self, parts: Parts, usage: UsageBook) -> None:
        scorecard = InstalledScorecard(parts)
        await scorecard.load()
        dispatcher = Dispatcher(parts, await asyncio.to_thread(bundled_rules), scorecard)
        dependencies, runs, awake = Dependencies(parts), Runs(parts), Awake(parts)
        conversations = Conversations(parts, Preparation(parts, dependencies), dispatcher)
        scheduler = Scheduler(parts, conversations, dependencies, dispatcher)
        for close in (awake.close, runs.close, dependencies.close, conversations.close, scheduler.close):
            self._closers.push_async_callback(close)
        drafting, plans = Drafting(parts), WorktreePlans(parts)
        await drafting.remove_unused_attachments()
        intake = Intake(parts, scheduler, dependencies, plans, dispatcher)
        stalls, accounts = Stalls(parts, intake), Accounts(parts)
        landings = Landings(parts)
        radar, pull_requests = Radar(parts), PullRequests(parts)
        for close in (landings.close, radar.close, pull_requests.close, stalls.close, accounts.close):
            self._closers.push_async_callback(close)
        await landings.start()
        deletion = Deletion(parts, conversations, dependencies, runs, drafting)
        scoring = ScorecardDesk(parts, scorecard, TrialChats(parts, intake, scheduler, deletion), drafting)
        self._closers.push_async_callback(scoring.close)
        await scoring.start()  # first, so that no trial of an ended run is taken up again
        await scheduler.restore()
        stalls.start()
        registering = Registering(parts)
        self._closers.push_async_callback(registering.close)
        registering.start()
        self._closers.push_async_callback((editor_models := EditorModelDesk(parts)).close)
        self._closers.push_async_callback((graph := CodeGraph(parts)).close)
        reading = Reading(parts, conversations)
        scopes, leases = Scopes(parts, conversations), Leases(parts, scheduler)
        self._closers.push_async_callback(leases.close)
        catalog, views = Catalog(parts.roster, scopes), Views(parts, scopes, reading)
        for concern in (
            *plan_concerns(parts, self, conversations, intake, self._closers),
            MemoryTools(parts, self),
            *(graph, catalog, views, Assigning(parts, intake, scopes, catalog, leases, views)),
            Tending(parts, scheduler, deletion, scopes, leases, views),
            *(parts.chats, parts.projects, parts.preferences, parts.roster, parts.decisions, parts.worktrees),
            *(scheduler, dependencies, drafting, plans, intake, runs, Repositories(parts)),
            *(reading, Tracing(parts, reading), Handoff(parts, conversations), History(parts, conversations)),
            *(Footprints(parts, conversations), TaskDesk(parts, intake, dependencies)),
            *(Review(parts), Comments(parts, intake), parts.editors, EditorDesk(parts), registering),
            *(editor_models, Undoing(parts), Committing(parts, intake), landings, radar, pull_requests),
            *(deletion, scoring, usage, accounts, stalls, Endpoints(parts), MemoryDesk(parts)),
        ):
            self._handlers |= handlers_of(concern)
