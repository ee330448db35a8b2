"""How far the tour has come. It follows what really happened, in whatever order."""

from enum import Enum

from PySide6.QtCore import QObject, Signal

from roost.model.chats import Chat, Choice, Prompt, Turn, TurnStatus
from roost.model.landing import Conflict, LandingStage
from roost.model.operations.chatting import Ask, UpdateChat
from roost.model.tour import Tour, TourTask
from roost.model.worktrees import NewWorktree
from roost.ui.link import Link


class Step(Enum):
    APPROVAL = "Approval"
    QUESTION = "Question"
    RADAR = "Conflict"
    CHECK = "Check"
    LANDING = "Landing"


class Progress(QObject):
    changed = Signal()

    def __init__(self, link: Link, tour: Tour, parent: QObject) -> None:
        super().__init__(parent)
        self.tour = tour
        self.done: set[Step] = set()
        self.skipped: set[Step] = set()
        self.has_begun = False
        self._link = link
        self._chats: dict[str, str] = {}  # by the task's title
        self._check_has_failed = False
        link.turn_changed.connect(self._on_turn)
        link.chat_changed.connect(self._on_chat)
        link.conflicts_changed.connect(self.changed)

    @property
    def step(self) -> Step | None:
        """None at the end."""
        return next((step for step in Step if step not in self.done | self.skipped), None)

    @property
    def conflict(self) -> Conflict | None:
        found = self._link.conflicts.get(self.tour.project)
        return found.conflicts[0] if found and found.conflicts else None

    def chat_of(self, task: TourTask) -> Chat | None:
        return self._link.chats.get(self._chats.get(task.title, ""))

    def finish(self, *steps: Step) -> None:
        self.done.update(steps)
        self.changed.emit()

    def skip(self) -> None:
        if step := self.step:
            self.skipped.add(step)
            self.changed.emit()

    async def begin(self) -> None:
        for task in self.tour.tasks:
            if not self.chat_of(task):
                await self.send(task)
        self.has_begun = True
        self.changed.emit()

    async def send(self, task: TourTask) -> None:
        """Again in its chat, if that is still there."""
        prompt, choice = Prompt(task.prompt), Choice(task.agent_id)
        if chat := self.chat_of(task):
            await self._link.run(Ask(prompt, chat.id, choice=choice))
            return
        # A deleted chat leaves its branch, so Roost names the next one.
        worktree = NewWorktree("" if task.title in self._chats else task.branch)
        turn = await self._link.run(Ask(prompt, folder=self.tour.project, choice=choice, worktree=worktree))
        self._chats[task.title] = turn.chat
        await self._link.run(UpdateChat(turn.chat, title=task.title))

    def _on_turn(self, turn: object) -> None:
        if isinstance(turn, Turn) and turn.status is TurnStatus.COMPLETED:
            for step, task in ((Step.APPROVAL, self.tour.approval), (Step.QUESTION, self.tour.question)):
                if (turn.chat, turn.prompt.text) == (self._chats.get(task.title), task.prompt):
                    self.finish(step)

    def _on_chat(self) -> None:
        if chat := self.chat_of(self.tour.approval):
            stage = chat.landing and chat.landing.stage
            self._check_has_failed |= stage is LandingStage.CHECK_FAILED
            if stage and self.step is Step.RADAR:  # the user has gone ahead
                self.done.add(Step.RADAR)
            if self._check_has_failed and not stage:  # its files have changed since
                self.done.add(Step.CHECK)
            if stage is LandingStage.LANDED:
                self.done |= {Step.CHECK, Step.LANDING}
        self.changed.emit()
