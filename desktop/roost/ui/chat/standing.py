"""What holds for the chat just now: what keeps it from going on, what became of its work, and any risk."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat, TurnStatus
from roost.model.operations.chatting import AlwaysAllow, Ask
from roost.model.operations.parallel import RetryTask
from roost.model.worktrees import WorktreeState
from roost.ui.chat.actions import ChatActions
from roost.ui.chat.private import private_facts
from roost.ui.chat.task_facts import task_facts
from roost.ui.chat.work_facts import work_facts
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.fact import Fact
from roost.ui.widgets.layout import column, replace_contents
from roost.ui.workers.actions import can_resume
from roost.ui.workers.notice import stopped_short


class StandingNotices(QWidget):
    def __init__(self, current: OpenChat, actions: ChatActions) -> None:
        super().__init__()
        self._current, self._link = current, current.link
        self._actions, self._work, self._workers = actions, actions.work, actions.workers
        self._shown: tuple[str | None, list[Fact]] = (None, [])
        self._column = column(spacing=6)
        self.setLayout(self._column)
        self.hide()
        current.changed.connect(self._refresh)

    def _refresh(self) -> None:
        facts = list(self._facts())
        if (self._current.id, facts) != self._shown:
            self._shown = (self._current.id, facts)
            replace_contents(self._column, *map(Fact.notice, facts))
            self.setVisible(bool(facts))

    def _facts(self) -> Iterator[Fact]:
        chat, agent = self._current.chat, self._current.agent
        yield from private_facts(self._current, self)
        if chat and (obstacle := self._obstacle(chat)):
            yield obstacle
        if chat:
            yield from work_facts(chat, self._link, self._work)
            yield from task_facts(chat, self._link, self._actions, self)
        if agent and not agent.asks_permission and not self._current.is_under_way:
            unasking = "This agent never asks permission: it runs commands and changes files at once."
            yield Fact(unasking, tone="waiting")
        if chat and chat.always_allow:
            allowing = "Always allow is on: this chat's requests run without asking, until Stop."
            revoke = partial(self._link.do, AlwaysAllow(chat.id, on=False))
            yield Fact(allowing, {"Revoke": revoke}, "shield-check", "waiting")

    def _obstacle(self, chat: Chat) -> Fact | None:
        """Only the first, so that there is one way forward."""
        do, state = self._link.do, chat.worktree and chat.worktree.state
        retry = partial(do, RetryTask(chat.id))
        recreate = {"Recreate": lambda: do(self._work.recreate(chat))}
        if state is WorktreeState.REMOVED:
            removed = "This work has landed and its worktree is removed. To go on, recreate it."
            return Fact(removed, recreate, "circle-check", "dim")
        if state is WorktreeState.MISSING:
            missing = f"This chat's worktree is gone. Its history is kept. Recreate it from {chat.branch}?"
            return Fact(missing, recreate)
        if chat.wait and chat.is_blocked:
            return Fact(chat.wait.text, {"Retry": retry}, "ban", diagnostic=chat.wait.diagnostic)
        if can_resume(chat) and not chat.stall and state is not WorktreeState.SETUP_FAILED:
            return stopped_short(chat, self._link, self._workers)
        if chat.status is not TurnStatus.FAILED or chat.stall:  # a stall has its own notice
            return None
        if state is WorktreeState.SETUP_FAILED:
            resume = {"Resume…": lambda: do(self._workers.resume(chat))}
            return Fact(
                "The worktree's set-up failed, so the agent has not started.",
                {
                    **(resume if chat.worker else {"Try again": retry}),
                    "Go on without it": lambda: do(self._send_again(skip_setup=True)),
                },
            )
        again = {"Send again": lambda: do(self._send_again())}
        return Fact("The last turn failed. Its prompt is kept.", again, "info", "dim")

    async def _send_again(self, skip_setup: bool = False) -> None:
        if last := await self._link.last_turn(self._current.require()):
            await self._link.run(replace(Ask.again(last), skip_setup=skip_setup))
