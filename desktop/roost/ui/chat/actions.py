"""What can be done to a chat as a whole, from a menu, the palette or a slash command."""

import re
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.chatting import (
    ForkChat,
    RewindChat,
    StopChat,
    UpdateChat,
)
from roost.model.operations.landing import CanOpenPullRequest
from roost.model.operations.parallel import RetryTask
from roost.model.operations.reading import ExportChat, ListPrompts, ListUnsent, Match
from roost.model.operations.remembering import SetSwitches
from roost.model.operations.system import OpenInTerminal, OpenShell, OpenWorkspace
from roost.ui.chat.facts import show_info, show_last_trace, show_usage
from roost.ui.chat.past import PastPicker
from roost.ui.checkouts import can_undo_all, has_checkout, has_lost_worktree, has_worktree_on_disk
from roost.ui.landing.actions import WorkActions
from roost.ui.navigator import Navigator
from roost.ui.open_chat import OpenChat
from roost.ui.saving import save_text
from roost.ui.widgets.dialogs import ask_text, confirm
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.menu import PopupMenu
from roost.ui.widgets.picker import Picker
from roost.ui.workers.actions import WorkerActions, can_compact, can_resume
from roost.ui.workers.groups import workers_of

ChatAction = Callable[[Chat], Coroutine[Any, Any, object]]


def can_retry(chat: Chat) -> bool:
    """A worker that has stopped is resumed instead."""
    return chat.is_blocked if chat.worker else chat.can_retry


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

    def for_any_chat(self, chat: Chat | None = None) -> list[tuple[str, ChatAction]]:
        offers: list[tuple[str, ChatAction]] = [
            *(
                (text, act)
                for text, act, applies in self.for_workers() + self.by_state()
                if chat and applies(chat)
            ),
            ("Rename…", self.rename),
            ("Pin or Unpin" if not chat else "Unpin" if chat.pinned else "Pin", self._toggle_pin),
            (
                "Archive or Restore" if not chat else "Restore" if chat.archived else "Archive",
                self._toggle_archive,
            ),
            ("Export as Markdown…", self.export),
            ("Fork", self.fork),
            ("Rewind…", self.rewind),
            ("Continue in Terminal", self.terminal),
            *self._switches(chat),
            ("Trace of Last Turn", self.trace),
            ("Chat Info", self.info),
            ("Token Use", self.usage),
            ("Delete…", self.delete),
        ]
        return [(text, act) for text, act in offers if not chat or self.suits(act, chat)]

    def suits(self, act: ChatAction, chat: Chat) -> bool:
        """A worker's history is what its owner has read, so it is never cut short."""
        return not (chat.worker and act == self.rewind)

    def show_menu(self, chat: Chat, point: QPoint) -> None:
        def show(*left_out: ChatAction) -> None:
            menu = PopupMenu(self._window)
            for text, act in self.for_any_chat(chat):
                if act == self.rename and not menu.isEmpty():
                    menu.addSeparator()
                if act not in left_out:
                    menu.add(text, partial(self._do, act, chat))
            menu.popup(point)

        async def ask_first() -> None:
            run, left_out = self._link.run, list[ChatAction]()
            if has_worktree_on_disk(chat) and not await run(CanOpenPullRequest(chat.id)):
                left_out.append(self.work.pull_request)
            if chat.worker and not await run(ListUnsent(chat.id)):
                left_out.append(self.workers.discard_queued)
            show(*left_out)

        if has_worktree_on_disk(chat) or chat.worker:
            self._link.do(ask_first())
        else:
            show()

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
            Entry(each.excerpt, partial(self._do, partial(self._rewind_to, each), chat), str(each.number + 1))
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

    def by_state(self) -> list[tuple[str, ChatAction, Callable[[Chat], bool]]]:
        work = self.work
        return [
            ("Retry", self.retry, can_retry),
            ("Changes", work.changes, lambda chat: bool(chat.turn_count)),
            ("Compare", work.compare, work.has_peers),
            ("Undo Last Turn…", work.undo, has_checkout),
            ("Undo All Turns…", work.undo_all, can_undo_all),
            ("Redo Last Undo", work.redo, lambda chat: bool(chat.undos) and not has_lost_worktree(chat)),
            ("Commit…", work.commit, has_checkout),
            ("Update from Target", work.update, has_worktree_on_disk),
            ("Land…", work.land, has_worktree_on_disk),
            ("Pull Request…", work.pull_request, has_worktree_on_disk),
            ("Clean Up Worktrees…", self.clean_up, lambda chat: chat.is_landed or has_worktree_on_disk(chat)),
            ("Run…", self.run, has_worktree_on_disk),
            ("Open Terminal", self.open_shell, has_worktree_on_disk),
            ("Open Workspace", self.open_workspace, has_worktree_on_disk),
        ]

    def for_workers(self) -> list[tuple[str, ChatAction, Callable[[Chat], bool]]]:
        def may_have_queued(chat: Chat) -> bool:
            return bool(chat.worker and (chat.status.is_open or can_resume(chat)))

        workers = self.workers
        return [
            ("Cancel Worker", self.cancel, lambda chat: bool(chat.worker and chat.status.is_open)),
            ("Resume Worker…", workers.resume, can_resume),
            ("Discard Queued Messages", workers.discard_queued, may_have_queued),
            ("Compact Worker…", workers.compact, can_compact),
            ("Cancel Its Workers", workers.cancel_own, workers.are_busy),
            (
                "Clean Up Its Workers…",
                workers.clean_up_own,
                lambda chat: bool(workers_of(chat, self._link.chats)),
            ),
        ]

    def _switches(self, chat: Chat | None) -> list[tuple[str, ChatAction]]:
        async def isolate(chat: Chat) -> None:
            await self._link.run(SetSwitches(chat.id, is_isolated=not chat.memory.is_isolated))

        async def read(chat: Chat) -> None:
            await self._link.run(SetSwitches(chat.id, reads_memory=not chat.memory.reads_memory))

        if not chat:
            return [("Isolation On or Off", isolate), ("Saved Memory On or Off", read)]
        return [
            ("Stop Isolating" if chat.memory.is_isolated else "Isolate from Other Chats", isolate),
            ("Read No Saved Memory" if chat.memory.reads_memory else "Read Saved Memory", read),
        ] * (not chat.is_private)

    def _do(self, act: ChatAction, chat: Chat) -> None:
        self._link.do(act(chat))

    async def _toggle_pin(self, chat: Chat) -> None:
        await self._link.run(UpdateChat(chat.id, pinned=not chat.pinned))

    async def _toggle_archive(self, chat: Chat) -> None:
        if chat.status.is_open and not chat.archived:
            raise RoostError(f"“{chat.title}” is still working. Stop it first.")
        await self._link.run(UpdateChat(chat.id, archived=not chat.archived))
        if not chat.archived and chat.id == self._current.id:
            self.navigator.new_chat()

    async def _rewind_to(self, prompt: Match, chat: Chat) -> None:
        await self.work.rewind(chat, prompt.number, self.took_back.emit)
