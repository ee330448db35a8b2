"""Keeps the computer awake while agents work."""

from roost.host.tasks import LatestTask, Tasks
from roost.host.wakefulness import stay_awake
from roost.model.chats import Chat, TurnStatus
from roost.model.errors import Problem, RoostError
from roost.model.events import Event
from roost.model.settings import Settings
from roost.runtime.parts import Parts


class Awake:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._working: set[str] = set()
        self._is_wanted = False
        self._has_complained = False  # since the setting was switched on
        self._tasks = Tasks()
        self._holding = LatestTask(self._tasks.start)
        self._unsubscribe = parts.journal.subscribe(self._on_event)

    async def close(self) -> None:
        self._unsubscribe()
        await self._tasks.close()

    def _on_event(self, event: Event) -> None:
        match event:
            case Chat(status=TurnStatus.RUNNING):
                self._working.add(event.id)
            case Chat():
                self._working.discard(event.id)
            case Settings(keep_awake=False):
                self._has_complained = False
        is_wanted = bool(self._working) and self._parts.preferences.current.keep_awake
        if is_wanted and not self._is_wanted:
            self._holding.start(self._hold())
        elif self._is_wanted and not is_wanted:
            self._holding.cancel()
        self._is_wanted = is_wanted

    async def _hold(self) -> None:
        try:
            await stay_awake(self._parts.launcher)
        except RoostError as error:
            if not self._has_complained:
                self._has_complained = True
                message = f"Roost cannot keep the computer awake. {error}"
                self._parts.journal.announce(Problem(message, error.problem.diagnostic))
