"""Which page is in view."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from roost.model.chats import folder_name
from roost.model.errors import RoostError
from roost.model.operations.parallel import CheckWorktree
from roost.model.operations.system import ForgetProject, Show
from roost.ui.open_chat import OpenChat
from roost.ui.places import choose_place, find_place, latest_project
from roost.ui.widgets.dialogs import confirm

CHAT, PROCESSES, WELCOME, SETTINGS = "chat", "processes", "welcome", "settings"
AGENTS, CHANGES, COMPARE, INBOX = "agents", "changes", "compare", "inbox"
MEMORY, BOARD = "memory", "board"


class Navigator(QObject):
    moved = Signal()
    changes_wanted = Signal(object)  # of the open chat: a turn's number, or None for all of it
    board_wanted = Signal(str, object)  # a project, and a task's id or None
    prompt_given = Signal(object, bool)  # to the open chat, and whether to send it at once

    def __init__(self, stack: QStackedWidget, current: OpenChat) -> None:
        super().__init__()
        self.page = ""
        self.builders: dict[str, Callable[[], QWidget]] = {}  # a page is built when it is first shown
        self._stack = stack
        self._current = current
        self._link = current.link
        self._pages: dict[str, QWidget] = {}
        self._link.agents_changed.connect(self._welcome_if_nobody_can_answer)
        current.switched.connect(self.moved)

    def show(self, page: str) -> None:
        self._build(page)
        self.page = page
        self._stack.setCurrentWidget(self._pages[page])
        self._pages[page].setFocus()
        self.moved.emit()

    def start(self, last_chat: str = "") -> None:
        """Where the user left off."""
        projects = self._link.projects
        if chats := [
            chat for chat in self._link.chats.values() if chat.project in projects and not chat.archived
        ]:
            self.open_chat(
                max(chats, key=lambda chat: (chat.id == last_chat, not chat.worker, chat.updated_at)).id
            )
        elif projects:
            self.new_chat()
        else:
            self.show(WELCOME)

    def go_to(self, target: Show) -> None:
        if target.inbox:
            self.show(INBOX)
        elif target.chat:
            self.open_chat(target.chat)
            self._give_prompt(target)
        elif target.folder:
            self._link.do(self._go_to_folder(target.folder, target))
        elif target.prompt:
            if self._current.project not in self._link.projects:
                raise RoostError("Roost has no project open. Open one first.")
            self.show(CHAT)
            self._give_prompt(target)

    def open_chat(self, chat: str) -> None:
        self._turn_to(chat)
        self.show(CHAT)
        if self._link.chats[chat].worktree:
            self._link.do(CheckWorktree(chat))

    def show_changes(self, chat: str, number: int | None = None) -> None:
        self._turn_to(chat)
        self._build(CHANGES)
        self.changes_wanted.emit(number)
        self.show(CHANGES)

    def show_board(self, project: str | None = None, task: str | None = None) -> None:
        """Of the open chat's project, unless one is named."""
        self._build(BOARD)
        if project or self.page != BOARD:
            self.board_wanted.emit(project or self._current.project, task)
        self.show(BOARD)

    def compare(self, chat: str) -> None:
        """With the other chats of its project that began with the same prompt."""
        self._turn_to(chat)
        self.show(COMPARE)

    def new_chat(self, project: str | None = None, folder: str | None = None) -> None:
        latest = latest_project(self._link)
        if not latest:
            self.choose_project()
            return
        project = project or self._current.project
        self._current.show_new(project if project in self._link.projects else latest.folder, folder)
        self.show(CHAT)
        self._welcome_if_nobody_can_answer()

    def choose_project(self) -> None:
        async def choose() -> None:
            if place := await choose_place(self._stack, self._link):
                self.new_chat(place.project, place.folder)

        self._link.do(choose())

    def close_project(self, folder: str) -> None:
        async def close() -> None:
            said = (
                "Roost stops trusting it, and drops its permission level and rules. "
                "No file is touched, and its chats return if you open it again."
            )
            if await confirm(self._stack, f"Close “{folder_name(folder)}”?", said, action="Close project"):
                await self._link.run(ForgetProject(folder))
                if self._current.project == folder:
                    self.start()

        self._link.do(close())

    def _build(self, page: str) -> None:
        if page not in self._pages:
            self._pages[page] = self.builders[page]()
            self._stack.addWidget(self._pages[page])

    def _turn_to(self, chat: str) -> None:
        if chat not in self._link.chats:
            raise RoostError(f"There is no chat {chat}.")
        self._current.show(self._link.chats[chat])

    async def _go_to_folder(self, folder: str, target: Show) -> None:
        if not (place := await find_place(self._stack, self._link, folder)):
            return
        continues = target.prompt and not target.send
        listed = (chat for chat in self._link.chats.values() if not chat.archived and not chat.worker)
        there = [chat for chat in listed if place.worktree and place.is_home_of(chat, self._link)]
        if continues and place.is_home_of(self._current, self._link):
            self.show(CHAT)
        elif continues and there:
            self.open_chat(max(there, key=lambda chat: chat.updated_at).id)
        else:
            self.new_chat(place.project, place.folder)
        self._give_prompt(target)

    def _give_prompt(self, target: Show) -> None:
        if not target.prompt:
            return
        if target.send:
            self._current.show_new(self._current.project, self._current.folder)
            self._current.set_read_only(False)
        self.prompt_given.emit(target.prompt, target.send)

    def _welcome_if_nobody_can_answer(self) -> None:
        if not self._link.may_have_an_agent and self.page == CHAT and not self._current.id:
            self.show(WELCOME)
