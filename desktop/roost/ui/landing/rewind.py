"""Going back to before a turn: in the conversation, in the files, or in both."""

from collections.abc import Callable
from enum import StrEnum

from PySide6.QtWidgets import QWidget

from roost.model.agents import Capability
from roost.model.changes import UndoPlan
from roost.model.chats import Chat, Prompt
from roost.model.errors import RoostError
from roost.model.operations.chatting import RewindChat
from roost.model.operations.undoing import PlanUndo, UndoChanges
from roost.model.text import counted
from roost.ui.landing.undo import SAFETY, UndoFiles
from roost.ui.link import Link
from roost.ui.widgets.text import Paragraph, note
from roost.ui.widgets.toggles import Segments
from roost.ui.work_dialog import WorkDialog


class _Scope(StrEnum):
    CONVERSATION = "Conversation"
    FILES = "Files"
    BOTH = "Both"


async def rewind(
    parent: QWidget, link: Link, chat: Chat, number: int, take_back: Callable[[Prompt], None]
) -> None:
    plan, obstacles = None, {}
    try:
        plan = await link.run(PlanUndo(chat.id, number, onwards=True))
    except RoostError as error:
        obstacles[_Scope.FILES] = error.problem.message
    agent = link.agents.get(chat.agent or "")
    if number and agent and Capability.FORK not in agent.info.capabilities:
        obstacles[_Scope.CONVERSATION] = f"{agent.info.name} cannot rewind a conversation."
    if not plan and _Scope.CONVERSATION in obstacles:
        raise RoostError(" ".join(reversed(obstacles.values())))
    dialog = _Rewind(parent, link, chat, number, plan, obstacles)
    await dialog.carry_out(lambda: dialog.go_back(take_back))


class _Rewind(WorkDialog):
    def __init__(
        self,
        parent: QWidget,
        link: Link,
        chat: Chat,
        number: int,
        plan: UndoPlan | None,
        obstacles: dict[_Scope, str],
    ) -> None:
        title = f"Rewind to before turn {number + 1}?"
        super().__init__(parent, link, chat.id, title, action="Rewind", working="Rewinding…")
        self._chat, self._number = chat, number
        self._scopes = Segments({each: each.value for each in _Scope}, self._choose)
        self._meaning, self._obstacle = Paragraph(tone="dim"), note()
        self._files = UndoFiles(plan or UndoPlan((), (), ()))
        self.fill(self._scopes, self._meaning, self._obstacle, self._files)
        self._obstacle.hide()
        self._choose(_Scope.CONVERSATION)
        for scope, why in obstacles.items():
            self._rule_out(scope, why)

    async def go_back(self, take_back: Callable[[Prompt], None]) -> None:
        """The files come first: an undo can be taken back, and a dropped turn cannot."""
        chat, number, scope = self._chat.id, self._number, self._scope
        if scope is not _Scope.CONVERSATION:
            await self._link.run(self._files.as_ticked(UndoChanges(chat, number, onwards=True)))
        if scope is _Scope.BOTH:
            self._rule_out(_Scope.FILES, "The files have been rewound.")
        if scope is not _Scope.FILES:
            take_back(await self._link.run(RewindChat(chat, number)))

    def _rule_out(self, scope: _Scope, why: str) -> None:
        for each in (scope, _Scope.BOTH):
            self._scopes.buttons[each].setEnabled(False)
        self._obstacle.setText(why)
        self._obstacle.show()
        self._choose(_Scope.CONVERSATION if scope is _Scope.FILES else _Scope.FILES)

    def _choose(self, scope: _Scope) -> None:
        self._scope = scope
        turns = counted(self._chat.turn_count - self._number, "turn")
        dropping = f"This drops {turns} from the chat and from what the agent remembers"
        meanings = {
            _Scope.CONVERSATION: f"{dropping}. Files stay as they are.",
            _Scope.FILES: f"This undoes the changes of {turns}, and the conversation stays. {SAFETY}",
            _Scope.BOTH: f"{dropping}, and undoes the changes below. Your later edits are kept.",
        }
        self._scopes.light(scope)
        self._meaning.setText(meanings[scope])
        self._files.setVisible(scope is not _Scope.CONVERSATION)
