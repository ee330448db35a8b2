"""What holds for the chat just now: whatever keeps it from going on, and an agent that acts unasked."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat, TurnStatus
from roost.model.errors import Problem
from roost.model.operations.chatting import AlwaysAllow, Ask
from roost.model.operations.parallel import RecreateWorktree, RetryTask
from roost.model.operations.reading import ReadTurns
from roost.model.worktrees import WorktreeState
from roost.ui.open_chat import OpenChat
from roost.ui.theme.colors import Token
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import column, replace_contents
from roost.ui.widgets.notice import Notice


@dataclass(frozen=True)
class _Fact:
    message: str
    offers: Mapping[str, Callable[[], object]] = field(default_factory=dict, compare=False)
    icon: str = "triangle-alert"
    tone: Token = "error"
    diagnostic: str = ""


class StandingNotices(QWidget):
    def __init__(self, current: OpenChat) -> None:
        super().__init__()
        self._current, self._link = current, current.link
        self._shown: tuple[str | None, list[_Fact]] = (None, [])
        self._column = column(spacing=6)
        self.setLayout(self._column)
        self.hide()
        current.changed.connect(self._refresh)

    def _refresh(self) -> None:
        facts = list(self._facts())
        if (self._current.id, facts) != self._shown:
            self._shown = (self._current.id, facts)
            replace_contents(self._column, *map(_notice, facts))
            self.setVisible(bool(facts))

    def _facts(self) -> Iterator[_Fact]:
        chat, agent = self._current.chat, self._current.agent
        if chat and (obstacle := self._obstacle(chat)):
            yield obstacle
        if agent and not agent.asks_permission and not (chat and chat.bookmark):
            unasking = "This agent never asks permission: it runs commands and changes files at once."
            yield _Fact(unasking, tone="waiting")
        if chat and chat.always_allow:
            allowing = "Always allow is on: this chat's requests run without asking, until Stop."
            revoke = partial(self._link.do, AlwaysAllow(chat.id, on=False))
            yield _Fact(allowing, {"Revoke": revoke}, "shield-check", "waiting")

    def _obstacle(self, chat: Chat) -> _Fact | None:
        """Only the first, so that there is one way forward."""
        do, state = self._link.do, chat.worktree and chat.worktree.state
        retry = partial(do, RetryTask(chat.id))
        if state is WorktreeState.MISSING:
            missing = f"This chat's worktree is gone. Its history is kept. Recreate it from {chat.branch}?"
            return _Fact(missing, {"Recreate": partial(do, RecreateWorktree(chat.id))})
        if chat.wait and chat.is_blocked:
            return _Fact(chat.wait.text, {"Retry": retry}, "ban", diagnostic=chat.wait.diagnostic)
        if chat.status is not TurnStatus.FAILED:
            return None
        if state is WorktreeState.SETUP_FAILED:
            return _Fact(
                "The worktree's set-up failed, so the agent has not started.",
                {"Try again": retry, "Go on without it": lambda: do(self._send_again(skip_setup=True))},
            )
        again = {"Send again": lambda: do(self._send_again())}
        return _Fact("The last turn failed. Its prompt is kept.", again, "info", "dim")

    async def _send_again(self, skip_setup: bool = False) -> None:
        chat, run = self._current.require(), self._link.run
        for last in await run(ReadTurns(chat.id, chat.turn_count - 1, chat.turn_count)):
            await run(replace(Ask.again(last.turn), skip_setup=skip_setup))


def _notice(fact: _Fact) -> Notice:
    buttons = (Button(text, act) for text, act in fact.offers.items())
    return Notice(Problem(fact.message, fact.diagnostic), *buttons, icon=fact.icon, tone=fact.tone)
