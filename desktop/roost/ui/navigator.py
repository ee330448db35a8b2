"""Which page is in view."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from roost.model.agents import Readiness
from roost.model.chats import Project, folder_name
from roost.model.errors import RoostError
from roost.model.operations.parallel import CheckWorktree, ReadCommands
from roost.model.operations.system import FindProject, ForgetProject, Show, TrustProject
from roost.ui.open_chat import OpenChat
from roost.ui.theme.fonts import code_font
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.dialogs import ask_paths, confirm
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.text import Paragraph

CHAT, PROCESSES, WELCOME, SETTINGS = "chat", "processes", "welcome", "settings"
AGENTS, CHANGES, COMPARE = "agents", "changes", "compare"


class Navigator(QObject):
    moved = Signal()
    changes_wanted = Signal(object)  # of the open chat: a turn's number, or None for all of it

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
            self.open_chat(max(chats, key=lambda chat: (chat.id == last_chat, chat.updated_at)).id)
        elif projects:
            self.new_chat()
        else:
            self.show(WELCOME)

    def go_to(self, target: Show) -> None:
        if target.chat:
            self.open_chat(target.chat)
        elif target.folder:
            self._link.do(self._open_project(target.folder))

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

    def compare(self, chat: str) -> None:
        """With the other chats of its project that began with the same prompt."""
        self._turn_to(chat)
        self.show(COMPARE)

    def new_chat(self, project: str | None = None, folder: str | None = None) -> None:
        latest = max(self._link.projects.values(), key=lambda each: each.opened_at, default=None)
        if not latest:
            self.choose_project()
            return
        project = project or self._current.project
        self._current.show_new(project if project in self._link.projects else latest.folder, folder)
        self.show(CHAT)
        self._welcome_if_nobody_can_answer()

    def choose_project(self) -> None:
        async def choose() -> None:
            for folder in await ask_paths(self._stack, "Open a project", QFileDialog.FileMode.Directory):
                await self._open_project(folder)

        self._link.do(choose())

    def close_project(self, folder: str) -> None:
        async def close() -> None:
            said = "Roost stops trusting it. No file is touched, and its chats return if you open it again."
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

    async def _open_project(self, folder: str) -> None:
        if project := await self._link.run(FindProject(folder)) or await self._ask_for_trust(folder):
            self.new_chat(project.folder, folder if folder.startswith(f"{project.folder}/") else None)

    async def _ask_for_trust(self, folder: str) -> Project | None:
        shown: list[str | QWidget] = []
        try:
            commands = tuple(await self._link.run(ReadCommands(folder)))
        except RoostError as error:
            commands = ()
            shown += (Notice(error.problem), "You can still trust it. None of its commands is approved.")
        if commands:
            shown.append("Trusting also approves these commands of its .roost.toml, for its worktrees:")
            shown += (CodeCard(each.name, each.text, 5, is_named=True) for each in commands)
        is_trusted = await confirm(
            self._stack,
            f"Trust “{folder_name(folder)}”?",
            Paragraph(folder, code_font(12)),
            "Agents will read this folder and, as you allow it, change files and run commands in it. "
            "Hooks and servers that the project sets up for them will run as you. "
            "Trust it only if you know where it came from.",
            *shown,
            action="Trust and open",
        )
        return await self._link.run(TrustProject(folder, commands)) if is_trusted else None

    def _welcome_if_nobody_can_answer(self) -> None:
        hopeful = (Readiness.READY, Readiness.FOUND, Readiness.CHECKING)
        is_hopeless = not any(agent.readiness in hopeful for agent in self._link.agents.values())
        if is_hopeless and self.page == CHAT and not self._current.id:
            self.show(WELCOME)
