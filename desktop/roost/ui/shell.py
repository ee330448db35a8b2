"""Fills the window once the runtime is there, and ties its parts together."""

from __future__ import annotations

import asyncio
from contextlib import AsyncExitStack
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from roost.model.chats import TurnStatus
from roost.model.errors import RoostError
from roost.model.operations import Runtime
from roost.model.operations.chatting import UpdateChat
from roost.model.operations.system import CheckAgents, ReadSettings, Show
from roost.ui.accounts.sidebar_bars import SidebarBars
from roost.ui.banners import Banners
from roost.ui.board.watch import PlanWatch
from roost.ui.chat.actions import ChatActions
from roost.ui.chat.page import ChatPage
from roost.ui.chat_list import ChatList, chat_sign
from roost.ui.inbox.count import keep_count
from roost.ui.link import Link
from roost.ui.menus import fill_menus
from roost.ui.navigator import (
    AGENTS,
    BOARD,
    CHANGES,
    CHAT,
    COMPARE,
    INBOX,
    MEMORY,
    PROCESSES,
    SETTINGS,
    WELCOME,
    Navigator,
)
from roost.ui.open_chat import OpenChat
from roost.ui.palette import Palette
from roost.ui.quick.summoner import QuickAsk
from roost.ui.theme import look
from roost.ui.widgets.layout import order_tabs, replace_contents
from roost.ui.widgets.picker import Picker

if TYPE_CHECKING:
    from roost.ui.window import MainWindow


class Shell:
    @classmethod
    async def start(cls, window: MainWindow, runtime: Runtime, target: Show | None, last_chat: str) -> Shell:
        link = Link(runtime)
        await link.load()
        shell, mistake = cls(window, link), None
        try:
            link.settings = await link.run(ReadSettings())
            look.apply(link.settings)
        except RoostError as error:
            mistake = error.problem
        link.do(CheckAgents())
        link.do(link.count_proposals())
        shell.navigator.start(last_chat)
        if target and target.quick:
            shell.quick_ask.summon(target)
        elif target and (target.inbox or target.folder or target.chat in link.chats):
            shell.navigator.go_to(target)
        shell.banners.show(mistake)
        return shell

    def __init__(self, window: MainWindow, link: Link) -> None:
        self.window, self.link = window, link
        self.closers = AsyncExitStack()  # for the pages that are built later
        self.current = OpenChat(link)
        self.plans = PlanWatch(link)
        self.closers.callback(self.plans.close)
        self.quick_ask = QuickAsk(self)
        self.banners = Banners(link, window.banners, lambda: not self.quick_ask.is_in_front)
        self.picker = Picker(window.body, link.latest())
        self.navigator = navigator = Navigator(window.pages, self.current)
        self.actions = ChatActions(window, self.current, navigator, self.picker)
        self.chat_page = ChatPage(self.current, self.actions, self.plans)
        self.chat_list = ChatList(link, self.actions)
        self.usage_bars = SidebarBars(link, window, partial(navigator.show, AGENTS))
        self.palette = Palette(self)
        self._asking_to_quit: asyncio.Task[None] | None = None
        navigator.builders = {
            CHAT: lambda: self.chat_page,
            INBOX: self._build_inbox,
            PROCESSES: self._build_processes,
            BOARD: self._build_board,
            CHANGES: self._build_changes,
            COMPARE: self._build_compare,
            AGENTS: self._build_agents,
            MEMORY: self._build_memory,
            WELCOME: self._build_welcome,
            SETTINGS: self._build_settings,
        }
        window.pages.addWidget(self.chat_page)
        self._connect_sidebar()
        fill_menus(self)
        self._cover_window()
        window.resized.connect(self._cover_window)
        window.resized.connect(self.usage_bars.refresh)
        window.activated.connect(self._show_place)
        navigator.moved.connect(self._show_place)
        self.current.changed.connect(self._show_place)
        self.current.switched.connect(self._leave_a_deleted_chat)
        self.current.switched.connect(partial(self.banners.show, None))
        self.chat_page.composer.sending.accepted.connect(partial(self.banners.show, None))
        link.settings_changed.connect(look.apply)

    def quit(self) -> None:
        async def ask_first() -> None:
            if await self._may_quit():
                self.window.quitting.set()

        if not self._asking_to_quit or self._asking_to_quit.done():
            self._asking_to_quit = self.link.do(ask_first())

    async def close(self) -> None:
        await self.chat_page.dispose()
        await self.closers.aclose()
        await self.link.close()
        self.quick_ask.dismiss()

    async def _may_quit(self) -> bool:
        chats, ask = self.link.chats.values(), self.window.confirm_interrupting
        working = [chat.title for chat in chats if chat.status is TurnStatus.RUNNING]
        title = "Quit while agents work?" if working else "Quit during a landing?"
        working += (f"{chat.title} (landing)" for chat in chats if chat.is_landing)
        resuming = [f"{chat.title} · {chat_sign(chat).word}" for chat in chats if chat.is_resuming]
        if working:
            return await ask(title, working + resuming, "Quit")
        late = "A chat resumes only while Roost runs. One whose time has passed does so at the next start."
        return not resuming or await ask("Quit with a resume scheduled?", resuming, "Quit", late)

    def _build_agents(self) -> QWidget:
        from roost.ui.accounts.page import AgentsPage

        return AgentsPage(self.link)

    def _build_board(self) -> QWidget:
        from roost.ui.board.page import BoardPage

        return BoardPage(self)

    def _build_memory(self) -> QWidget:
        from roost.ui.memory.page import MemoryPage

        return MemoryPage(self.current)

    def _build_settings(self) -> QWidget:
        from roost.ui.settings.page import SettingsPage

        return SettingsPage(self.link, self.window.folders, self.window.presence.hotkey, self.picker)

    def _build_welcome(self) -> QWidget:
        from roost.ui.pages.welcome import WelcomePage

        return WelcomePage(self.link, self.navigator, lambda: self.window.presence.life)

    def _build_inbox(self) -> QWidget:
        from roost.ui.inbox.page import InboxPage

        return InboxPage(self)

    def _build_processes(self) -> QWidget:
        from roost.ui.canvas.page import ProcessesPage

        return ProcessesPage(self.window, self.link, self.actions)

    def _build_changes(self) -> QWidget:
        from roost.ui.review.page import ChangesPage

        return ChangesPage(self)

    def _build_compare(self) -> QWidget:
        from roost.ui.review.compare import ComparePage

        return ComparePage(self)

    def _leave_a_deleted_chat(self) -> None:
        if self.navigator.page in (CHANGES, COMPARE) and not self.current.id:
            self.navigator.show(CHAT)

    def _connect_sidebar(self) -> None:
        sidebar, navigator = self.window.sidebar, self.navigator
        replace_contents(sidebar.middle, self.chat_list, self.usage_bars)
        self.chat_list.verticalScrollBar().valueChanged.connect(sidebar.follow_scrolling)
        order_tabs((sidebar.memory, self.chat_list, self.usage_bars))
        self.usage_bars.refresh()
        sidebar.new_chat.clicked.connect(lambda: navigator.new_chat())
        sidebar.inbox.clicked.connect(lambda: navigator.show(INBOX))
        keep_count(self.link, sidebar.inbox)
        sidebar.search.clicked.connect(lambda: self.palette.search())
        sidebar.open_project.clicked.connect(lambda: navigator.choose_project())
        sidebar.processes.clicked.connect(lambda: navigator.show(PROCESSES))
        sidebar.board.clicked.connect(lambda: navigator.show_board())
        sidebar.agents.clicked.connect(lambda: navigator.show(AGENTS))
        sidebar.memory.clicked.connect(lambda: navigator.show(MEMORY))
        self.link.memory_changed.connect(self._count_proposals)
        sidebar.settings.clicked.connect(lambda: navigator.show(SETTINGS))

    def _count_proposals(self) -> None:
        number = self.link.proposals
        self.window.sidebar.memory.show_count(
            number, "waiting", f"{number} proposed for deletion" if number else ""
        )

    def _cover_window(self) -> None:
        self.picker.setGeometry(self.window.body.rect())

    def _show_place(self) -> None:
        page, sidebar = self.navigator.page, self.window.sidebar
        chat = self.current.chat if page in (CHAT, CHANGES, COMPARE) else None
        self.plans.follow(CHAT, self.current.project if page == CHAT else None)
        sidebar.new_chat.light(page == CHAT and not chat)
        sidebar.inbox.light(page == INBOX)
        sidebar.processes.light(page == PROCESSES)
        sidebar.board.light(page == BOARD)
        sidebar.agents.light(page == AGENTS)
        sidebar.memory.light(page == MEMORY)
        sidebar.settings.light(page == SETTINGS)
        self.chat_list.light(chat.id if chat else "")
        # Qt takes [*] in a title as a placeholder, and a doubled one as the text itself.
        self.window.setWindowTitle(f"{chat.title.replace('[*]', '[*][*]')} - Roost" if chat else "Roost")
        if page == CHAT and chat and chat.unread and self.window.isActiveWindow():
            self.link.do(UpdateChat(chat.id, unread=False))
