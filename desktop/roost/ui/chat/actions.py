"""What can be done to a chat as a whole, from a menu, the palette or a slash command."""

import re
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.chatting import ForkChat, RewindChat, StopChat, UpdateChat
from roost.model.operations.parallel import RetryTask
from roost.model.operations.reading import ExportChat, ListPrompts, Match
from roost.model.operations.system import OpenInTerminal, OpenShell, OpenWorkspace
from roost.ui.chat.facts import show_info, show_last_trace, show_usage
from roost.ui.chat.menu import ChatMenu
from roost.ui.chat.past import PastPicker
from roost.ui.landing.actions import WorkActions
from roost.ui.navigator import Navigator
from roost.ui.open_chat import OpenChat
from roost.ui.saving import save_text
from roost.ui.widgets.dialogs import ask_text, confirm
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.picker import Picker
from roost.ui.workers.actions import WorkerActions

ChatAction = Callable[[Chat], Coroutine[Any, Any, object]]


class ChatActions(QObject):
    took_back = Signal(object)  # the prompt of a turn that was rewound
    added_task = Signal(str)  # from the dialog

    def __init__(self, window: QWidget, current: OpenChat, navigator: Navigator, picker: Picker) -> None:
        super().__init__()
        self.navigator, self.picker = navigator, picker
        self._window, self._current, self._link = window, current, current.link
        self.work = WorkActions(window, self._link, navigator)
        self.workers = WorkerActions(window, self._link, self.work)
        self.info = partial(show_info, window, self._link)
        self.trace = partial(show_last_trace, window, self._link)
        self.usage = partial(show_usage, window, self._link)
        self.menu = ChatMenu(window, current, self)

    def new_task(self, project: str | None = None, after: tuple[str, ...] = (), text: str = "") -> None:
        from roost.ui.parallel.new_task import NewTask

        async def ask(project: str) -> None:
            known = set(link.chats)
            await NewTask(self._window, link, project, after, text).ask()
            for chat in [each for each in link.chats if each not in known]:
                self.added_task.emit(chat)

        link = self._link
        of_parents = (link.chats[chat].project for chat in after if chat in link.chats)
        wishes = (project, *of_parents, self._current.project, *link.projects)
        if chosen := next((each for each in wishes if each in link.projects), None):
            link.do(ask(chosen))
        else:
            self.navigator.choose_project()

    async def open_shell(self, chat: Chat) -> None:
        await self._link.run(OpenShell(chat.id))

    async def open_workspace(self, chat: Chat) -> None:
        await self._link.run(OpenWorkspace(chat.id))

    async def run(self, chat: Chat) -> None:
        from roost.ui.parallel.run import show_run

        await show_run(self._window, self._link, chat)

    async def retry(self, chat: Chat) -> None:
        await self._link.run(RetryTask(chat.id))

    def stop(self) -> None:
        self._link.do(StopChat(self._current.require().id))

    async def cancel(self, chat: Chat) -> None:
        await self._link.run(StopChat(chat.id))

    async def rename(self, chat: Chat, title: str = "") -> None:
        if chosen := title or await ask_text(self._window, "Rename this chat", chat.title, "Rename"):
            await self._link.run(UpdateChat(chat.id, title=chosen))

    async def export(self, chat: Chat) -> None:
        async def read() -> str:
            return (await self._link.run(ExportChat(chat.id))).markdown

        name = re.sub(r"\W+", "-", chat.title).strip("-")[:60] or "chat"
        await save_text(self._window, "Export as Markdown", Path.home() / f"{name}.md", read)

    async def remember(self, text: str) -> None:
        from roost.ui.memory.remembering import remember

        await remember(self._window, self._current, text)

    async def fork(self, chat: Chat) -> None:
        self.navigator.open_chat((await self._link.run(ForkChat(chat.id))).id)

    async def rewind(self, chat: Chat) -> None:
        self.navigator.open_chat(chat.id)
        prompts = [match for match in await self._link.run(ListPrompts(chat.id)) if match.index == 0]
        entries = [
            Entry(each.excerpt, partial(self._rewind_to, each, chat), str(each.number + 1))
            for each in prompts
        ]
        self.picker.pick("Go back to just before…", entries[::-1])

    async def clear(self, chat: Chat) -> None:
        warning = "Its messages are removed for good, and the agent starts afresh. To keep them, use /new."
        if chat.turn_count and await confirm(self._window, "Clear this chat?", warning, action="Clear"):
            await self._link.run(RewindChat(chat.id, 0))

    async def terminal(self, chat: Chat) -> None:
        if not chat.agent:
            raise RoostError("No agent has answered in this chat yet.")
        await self._link.run(OpenInTerminal(chat.agent, chat.folder, chat.id))

    async def delete(self, chat: Chat) -> None:
        from roost.ui.parallel.removal import delete_chat

        await delete_chat(self._window, self._link, chat)

    async def clean_up(self, chat: Chat) -> None:
        await self.work.clean_up(chat.project)

    def resume(self, typed: str = "") -> None:
        PastPicker(self._current, self.navigator, self.picker).open(typed)

    def _rewind_to(self, prompt: Match, chat: Chat) -> None:
        self._link.do(self.work.rewind(chat, prompt.number, self.took_back.emit))
