"""The window's line to the runtime: the rows that are always in view, kept current by events."""

import asyncio
import math
import time
from collections.abc import Awaitable, Coroutine
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from roost.host.tasks import LatestTask, Tasks
from roost.model.agents import AgentStatus, Readiness
from roost.model.chats import Chat, Project, Turn
from roost.model.code import IndexProgress
from roost.model.decisions import Decision, DecisionStatus
from roost.model.editors import EditorWindow
from roost.model.errors import Problem, RoostError
from roost.model.events import (
    ChatRemoved,
    ConflictsChanged,
    EditorsChanged,
    Event,
    MemoryChanged,
    ProjectRemoved,
    TurnRemoved,
)
from roost.model.items import Item, ItemKind
from roost.model.operations import Operation, Result, Runtime
from roost.model.operations.chatting import ListDecisions
from roost.model.operations.editing import ListEditors
from roost.model.operations.reading import ListChats, ReadTurns
from roost.model.operations.remembering import CountProposals
from roost.model.operations.system import ListAgents, ListProjects
from roost.model.settings import NO_AGENT_SETTINGS, AgentSettings, Settings

_LOOK_AT_THE_CLOCK_SECONDS = 15  # a timer stands still while the computer sleeps


class Link(QObject):
    chat_changed = Signal(str)  # also when it is removed
    turn_changed = Signal(object)  # a Turn or a TurnRemoved
    action_ended = Signal(str)  # in this chat
    decisions_changed = Signal(str)  # of this chat
    conflicts_changed = Signal()
    checking_changed = Signal()
    indexing = Signal(object)  # an IndexProgress
    projects_changed = Signal()
    editors_changed = Signal()
    memory_changed = Signal()
    agents_changed = Signal()  # also as time passes, which ends their usage windows
    settings_changed = Signal(object)
    trouble = Signal(object)  # a Problem, or None to take the last one down
    mended = Signal(object)  # the Problem of an operation that has since succeeded
    told = Signal(object)  # a Fact about what the user just did, or None to clear the last word

    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        self.runtime = runtime
        self._refusals: dict[type, Problem] = {}  # the last of each kind of operation
        self.chats: dict[str, Chat] = {}
        self.projects: dict[str, Project] = {}
        self.agents: dict[str, AgentStatus] = {}
        self._known_agents: dict[str, AgentStatus] = {}  # the absent too, so that the order never changes
        self.decisions: dict[str, Decision] = {}
        self.conflicts: dict[str, ConflictsChanged] = {}  # by project, once the radar has looked
        self.checking: list[tuple[str, str]] = []  # each project and task whose checks the user has running
        self.editors: tuple[EditorWindow, ...] = ()
        self.proposals = 0  # of agents, to delete a record from memory
        self.settings = Settings()
        self._clock = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._on_clock)
        self._tasks = Tasks()
        self._unsubscribe = runtime.subscribe(self._on_event)

    @property
    def may_have_an_agent(self) -> bool:
        """False only once every one is known to be of no use."""
        hopeful = (Readiness.READY, Readiness.FOUND, Readiness.AWAY, Readiness.CHECKING)
        return any(agent.readiness in hopeful for agent in self.agents.values())

    async def load(self) -> None:
        self.projects = {project.folder: project for project in await self.run(ListProjects())}
        self.chats = {chat.id: chat for chat in await self.run(ListChats())}
        self.editors = await self.run(ListEditors())
        self._take_agents(*await self.run(ListAgents(with_absent=True)))
        self.decisions = {decision.id: decision for decision in await self.run(ListDecisions())}

    async def count_proposals(self) -> None:
        self._on_surroundings(MemoryChanged(await self.run(CountProposals())))

    async def run(self, operation: Operation[Result]) -> Result:
        try:
            result = await self.runtime.run(operation)
        except RoostError as error:
            self._refusals[type(operation)] = error.problem
            raise
        if refusal := self._refusals.pop(type(operation), None):
            self.mended.emit(refusal)
        return result

    def do(self, work: Operation[Any] | Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        """Start something from a click or a key. If it is refused, the window says why."""
        started = self.run(work) if isinstance(work, Operation) else work
        task = self._tasks.start(self._reporting(started))
        task.add_done_callback(lambda _: started.close())  # cancelled early, it would never have been awaited
        return task

    def agent_name(self, agent: str) -> str:
        return self._known_agents[agent].info.name if agent in self._known_agents else agent

    def agent_settings(self, agent: str) -> AgentSettings:
        return self.settings.agents.get(agent, NO_AGENT_SETTINGS)

    async def last_turn(self, chat: Chat) -> Turn | None:
        last = await self.run(ReadTurns(chat.id, chat.turn_count - 1, chat.turn_count))
        return last[0].turn if last else None

    def latest(self, owner: QObject | None = None) -> LatestTask:
        """It ends with `owner`. Name one that can be deleted while its work is under way."""
        work = LatestTask(self.do)
        if owner:
            owner.destroyed.connect(lambda: work.cancel())
        return work

    async def close(self) -> None:
        self._unsubscribe()
        self._clock.stop()
        await self._tasks.close()

    async def _reporting(self, work: Awaitable[object]) -> None:
        try:
            await work
        except RoostError as error:
            self.trouble.emit(error.problem)

    def _take_agents(self, *statuses: AgentStatus) -> None:
        self._known_agents |= {status.info.id: status for status in statuses}
        self.agents = {name: status for name, status in self._known_agents.items() if status.is_offered}
        self._wind_clock()

    def _wind_clock(self) -> None:
        now = time.time()
        windows = (window for agent in self.agents.values() for window in agent.usage.current(now))
        ends = [window.resets_at or math.inf for window in windows]
        ends += (chat.stall.resets_at or 0 for chat in self.chats.values() if chat.stall)
        if waits := [end - now for end in ends if end > now]:
            self._clock.start(math.ceil(min(*waits, _LOOK_AT_THE_CLOCK_SECONDS) * 1000))

    def _on_clock(self) -> None:
        self._wind_clock()
        self.agents_changed.emit()

    def _on_event(self, event: Event) -> None:
        match event:
            case Chat():
                self.chats[event.id] = event
                if event.stall:
                    self._wind_clock()
                self.chat_changed.emit(event.id)
            case ChatRemoved(chat):
                self.chats.pop(chat, None)
                self.chat_changed.emit(chat)
            case Turn() | TurnRemoved():
                self.turn_changed.emit(event)
            case Item(kind=ItemKind.ACTION) if not event.status.is_open:
                self.action_ended.emit(event.chat)
            case Decision():
                if event.status is DecisionStatus.PENDING:
                    self.decisions[event.id] = event
                else:
                    self.decisions.pop(event.id, None)
                self.decisions_changed.emit(event.chat)
            case ConflictsChanged():
                self.conflicts[event.project] = event
                self.conflicts_changed.emit()
            case _:
                self._on_surroundings(event)

    def _on_surroundings(self, event: Event) -> None:
        match event:
            case EditorsChanged(windows):
                self.editors = windows
                self.editors_changed.emit()
            case MemoryChanged(proposals):
                self.proposals = proposals
                self.memory_changed.emit()
            case Project():
                self.projects[event.folder] = event
                self.projects_changed.emit()
            case ProjectRemoved(folder):
                self.projects.pop(folder, None)
                self.projects_changed.emit()
            case AgentStatus():
                self._take_agents(event)
                self.agents_changed.emit()
            case IndexProgress():
                self.indexing.emit(event)
            case Settings():
                self.settings = event
                self.settings_changed.emit(event)
            case Problem():
                self.trouble.emit(event)
