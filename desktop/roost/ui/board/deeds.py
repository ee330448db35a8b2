"""What is offered for a task, as it stands."""

from collections.abc import Callable, Coroutine, Iterator
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from roost.model.agents import Capability
from roost.model.chats import TurnStatus
from roost.model.operations.planning import HandToAgent
from roost.model.operations.system import OpenProjectFile
from roost.model.plans import Mode, Plan, TaskStatus
from roost.ui.board import actions, starting
from roost.ui.board.checks import subject_of
from roost.ui.board.faces import Face
from roost.ui.chat.actions import ChatActions
from roost.ui.checkouts import has_worktree_on_disk
from roost.ui.link import Link
from roost.ui.navigator import Navigator
from roost.ui.work_dialog import WorkDialog

Work = Callable[[QWidget, Link, str, str], Coroutine[Any, Any, object]]

LAND = "Land…"


class Deed(NamedTuple):
    name: str
    act: Callable[[], object]
    icon: str = ""  # with one it is a button, and without it is in the menu


class Deeds:
    def __init__(self, page: QWidget, link: Link, navigator: Navigator, chats: ChatActions) -> None:
        self._page, self._link, self._navigator, self._chats = page, link, navigator, chats
        self._under_way: set[tuple[str, str]] = set()  # each a project and a task

    def open_file(self, folder: str, path: str, line: int) -> None:
        self._link.do(OpenProjectFile(folder, path, line))

    def offered(self, project: str, plan: Plan, face: Face) -> list[Deed]:
        """The likeliest first. A plan with an error takes no change, so it is only read."""
        deeds = [] if plan.errors else list(self._changes(project, plan, face))
        if chat := face.chat:
            if face.task.status is TaskStatus.DONE and has_worktree_on_disk(chat) and not chat.is_landed:
                deeds.append(Deed(LAND, partial(self._land, chat.id), "git-merge"))
            opening = Deed("Open chat", partial(self._navigator.open_chat, chat.id), "message-square")
            deeds.insert(0 if chat.status.is_open else len(deeds), opening)
        return [
            *deeds,
            Deed("Open in the editor", partial(self.open_file, project, plan.path, face.task.line)),
        ]

    def remedies(self, project: str, plan: Plan, face: Face) -> list[Deed]:
        """For a task that its chat has left unqualified."""
        if plan.errors or not (face.chat and face.chat.is_unqualified):
            return []
        handing = Deed("Hand to the agent", partial(self._link.do, HandToAgent(face.chat.id)), "wrench")
        has_worked = face.chat.status is not TurnStatus.FAILED
        return [*[handing] * has_worked, *self._giving_up(project, face)]

    def _changes(self, project: str, plan: Plan, face: Face) -> Iterator[Deed]:
        status, doing = face.task.status, partial(self._doing, project, face.task.id)
        if status is TaskStatus.DONE:
            return
        is_pending = status is TaskStatus.PENDING
        if not is_pending:
            yield Deed("Done", doing(actions.mark_done), "check")
        if status is TaskStatus.IN_PROGRESS and plan.mode is not Mode.STANDARD:
            yield Deed("Implemented", doing(actions.mark_implemented), "hourglass")
        if face.is_free:
            yield Deed("Start agent…", doing(self._start_agent), "bot")
            yield Deed("Start", partial(self._start, project, face.task.id), "play")
            for agent in self._link.agents.values():
                if agent.is_usable and Capability.TERMINAL in agent.info.capabilities:
                    in_terminal = partial(starting.start_in_terminal, agent=agent.info.id)
                    yield Deed(f"Start {agent.info.name} in a terminal", doing(in_terminal))
            if is_pending:
                yield Deed("Done", doing(actions.mark_done))
        elif is_pending and not face.claim:
            yield Deed("Force start…", doing(partial(actions.force, done=False)))
        if face.can_be_given_up:
            yield from (deed._replace(icon="") for deed in self._giving_up(project, face))
        if status is not TaskStatus.IMPLEMENTED:
            yield Deed("Force done…", doing(actions.force))

    def _giving_up(self, project: str, face: Face) -> Iterator[Deed]:
        task = face.task.id
        yield Deed("Hand off…", self._doing(project, task, actions.hand_off), "send")
        yield Deed("Release", lambda: self._link.do(actions.release(self._link, project, task)), "undo-2")

    def _start(self, project: str, task: str) -> None:
        self._link.do(actions.start(self._link, project, task))

    def _land(self, chat: str) -> None:
        self._link.do(self._chats.work.land(self._link.chats[chat]))

    async def _start_agent(self, parent: QWidget, link: Link, project: str, task: str) -> None:
        if chat := await starting.start_agent(parent, link, project, task):
            self._navigator.open_chat(chat)

    def _doing(self, project: str, task: str, work: Work) -> Callable[[], object]:
        """One at a time for a task. Asking again brings back a dialog that was put away."""

        async def alone() -> None:
            if (project, task) in self._under_way:
                WorkDialog.bring_back(self._page.window(), subject_of(project, task))
                return
            self._under_way.add((project, task))
            try:
                await work(self._page, self._link, project, task)
            finally:
                self._under_way.remove((project, task))

        return lambda: self._link.do(alone())
