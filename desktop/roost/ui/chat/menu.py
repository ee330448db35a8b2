"""Which actions a chat is offered, and by what names: in its own menu and in the menu bar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.chatting import UpdateChat
from roost.model.operations.landing import CanOpenPullRequest
from roost.model.operations.reading import ListUnsent
from roost.model.operations.remembering import SetSwitches
from roost.ui.checkouts import can_undo_all, has_checkout, has_lost_worktree, has_worktree_on_disk
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.menu import PopupMenu
from roost.ui.workers.actions import can_compact, can_resume
from roost.ui.workers.groups import workers_of

if TYPE_CHECKING:
    from roost.ui.chat.actions import ChatAction, ChatActions


def can_retry(chat: Chat) -> bool:
    """A worker that has stopped is resumed instead."""
    return chat.is_blocked if chat.worker else chat.can_retry


class ChatMenu:
    def __init__(self, window: QWidget, current: OpenChat, actions: ChatActions) -> None:
        self._window, self._current, self._link, self._actions = window, current, current.link, actions

    def for_any_chat(self, chat: Chat | None = None) -> list[tuple[str, ChatAction]]:
        actions = self._actions
        offers: list[tuple[str, ChatAction]] = [
            *(
                (text, act)
                for text, act, applies in self.for_workers() + self.by_state()
                if chat and applies(chat)
            ),
            ("Rename…", actions.rename),
            ("Pin or Unpin" if not chat else "Unpin" if chat.pinned else "Pin", self._toggle_pin),
            (
                "Archive or Restore" if not chat else "Restore" if chat.archived else "Archive",
                self._toggle_archive,
            ),
            ("Export as Markdown…", actions.export),
            ("Fork", actions.fork),
            ("Rewind…", actions.rewind),
            ("Continue in Terminal", actions.terminal),
            *self._switches(chat),
            ("Trace of Last Turn", actions.trace),
            ("Chat Info", actions.info),
            ("Token Use", actions.usage),
            ("Delete…", actions.delete),
        ]
        return [(text, act) for text, act in offers if not chat or self.suits(act, chat)]

    def suits(self, act: ChatAction, chat: Chat) -> bool:
        """A worker's history is what its owner has read, so it is never cut short."""
        return not (chat.worker and act == self._actions.rewind)

    def popup(self, chat: Chat, point: QPoint) -> None:
        def show(*left_out: ChatAction) -> None:
            menu = PopupMenu(self._window)
            for text, act in self.for_any_chat(chat):
                if act == self._actions.rename and not menu.isEmpty():
                    menu.addSeparator()
                if act not in left_out:
                    menu.add(text, partial(self._do, act, chat))
            menu.popup(point)

        async def ask_first() -> None:
            run = self._link.run
            left_out: list[ChatAction] = []
            if has_worktree_on_disk(chat) and not await run(CanOpenPullRequest(chat.id)):
                left_out.append(self._actions.work.pull_request)
            if chat.worker and not await run(ListUnsent(chat.id)):
                left_out.append(self._actions.workers.discard_queued)
            show(*left_out)

        if has_worktree_on_disk(chat) or chat.worker:
            self._link.do(ask_first())
        else:
            show()

    def by_state(self) -> list[tuple[str, ChatAction, Callable[[Chat], bool]]]:
        actions, work = self._actions, self._actions.work
        return [
            ("Retry", actions.retry, can_retry),
            ("Changes", work.changes, lambda chat: bool(chat.turn_count)),
            ("Compare", work.compare, work.has_peers),
            ("Undo Last Turn…", work.undo, has_checkout),
            ("Undo All Turns…", work.undo_all, can_undo_all),
            ("Redo Last Undo", work.redo, lambda chat: bool(chat.undos) and not has_lost_worktree(chat)),
            ("Commit…", work.commit, has_checkout),
            ("Update from Target", work.update, has_worktree_on_disk),
            ("Land…", work.land, has_worktree_on_disk),
            ("Pull Request…", work.pull_request, has_worktree_on_disk),
            (
                "Clean Up Worktrees…",
                actions.clean_up,
                lambda chat: chat.is_landed or has_worktree_on_disk(chat),
            ),
            ("Run…", actions.run, has_worktree_on_disk),
            ("Open Terminal", actions.open_shell, has_worktree_on_disk),
            ("Open Workspace", actions.open_workspace, has_worktree_on_disk),
        ]

    def for_workers(self) -> list[tuple[str, ChatAction, Callable[[Chat], bool]]]:
        def may_have_queued(chat: Chat) -> bool:
            return bool(chat.worker and (chat.status.is_open or can_resume(chat)))

        workers = self._actions.workers
        return [
            ("Cancel Worker", self._actions.cancel, lambda chat: bool(chat.worker and chat.status.is_open)),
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

    async def _toggle_pin(self, chat: Chat) -> None:
        await self._link.run(UpdateChat(chat.id, pinned=not chat.pinned))

    async def _toggle_archive(self, chat: Chat) -> None:
        if chat.status.is_open and not chat.archived:
            raise RoostError(f"“{chat.title}” is still working. Stop it first.")
        await self._link.run(UpdateChat(chat.id, archived=not chat.archived))
        if not chat.archived and chat.id == self._current.id:
            self._actions.navigator.new_chat()

    def _do(self, act: ChatAction, chat: Chat) -> None:
        self._link.do(act(chat))
