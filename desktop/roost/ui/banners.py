"""Notices above the page: the latest refusal or news, a shared process that has hung, a lost sign-in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from roost.model.agents import AgentStatus
from roost.model.chats import Chat, StallReason, TurnStatus
from roost.model.errors import Problem
from roost.model.operations.system import RestartAgent
from roost.ui.accounts.sign_in_banner import SignInBanner
from roost.ui.link import Link
from roost.ui.widgets.button import Button, cross
from roost.ui.widgets.fact import Fact
from roost.ui.widgets.layout import column, replace_contents
from roost.ui.widgets.notice import Notice


class Banners:
    def __init__(self, link: Link, layout: QVBoxLayout, is_in_front: Callable[[], bool]) -> None:
        """Refusals and news go only to the window that is in front."""
        self._link = link
        self._layout, self._notices = layout, column()
        self._sign_ins: dict[str, SignInBanner] = {}
        layout.addLayout(self._notices)
        self._latest: Fact | None = None
        self._shown: tuple[Fact | None, dict[str, str]] = (None, {})
        link.trouble.connect(lambda trouble: self.show(trouble) if is_in_front() else None)
        link.mended.connect(self._withdraw)
        link.told.connect(lambda fact: self.tell(fact) if is_in_front() else None)
        link.agents_changed.connect(self._refresh)
        link.chat_changed.connect(self._refresh)

    def show(self, trouble: Problem | None) -> None:
        self.tell(_as_fact(trouble) if trouble else None)

    def _withdraw(self, trouble: Problem) -> None:
        if self._latest == _as_fact(trouble):
            self.tell(None)

    def tell(self, fact: Fact | None) -> None:
        self._latest = fact
        self._refresh()

    def _refresh(self) -> None:
        self._show_notices()
        self._show_sign_ins()
        has_any = self._notices.count() or self._sign_ins
        self._layout.setContentsMargins(*((12, 10, 12, 2) if has_any else (0, 0, 0, 0)))

    def _show_sign_ins(self) -> None:
        waiting: dict[str, list[Chat]] = {}
        for chat in self._link.chats.values():
            stall = None if chat.archived else chat.stall
            if stall and stall.reason is StallReason.SIGN_IN and stall.agent in self._link.agents:
                waiting.setdefault(stall.agent, []).append(chat)
        for agent in set(self._sign_ins) - set(waiting):
            self._sign_ins[agent].hide()
            self._sign_ins.pop(agent).deleteLater()
        for agent, chats in waiting.items():
            if agent not in self._sign_ins:
                self._sign_ins[agent] = SignInBanner()
                self._layout.addWidget(self._sign_ins[agent])
            self._sign_ins[agent].follow(self._link, self._link.agents[agent], chats)

    def _show_notices(self) -> None:
        hung = {agent.info.id: self._hang_of(agent) for agent in self._link.agents.values() if agent.hung}
        if self._shown == (self._latest, hung):
            return
        self._shown = (self._latest, hung)
        notices: list[QWidget] = []
        for agent, message in hung.items():
            label = f"Restart {self._link.agents[agent].info.name}"
            restart = Button(label, partial(self._link.do, RestartAgent(agent)), style="primary")
            notices.append(Notice(Problem(message), restart, tone="waiting"))
        if self._latest:
            dismiss = cross("Dismiss", partial(self.show, None))
            notices.append(self._latest.notice(dismiss))
        replace_contents(self._notices, *notices)

    def _hang_of(self, agent: AgentStatus) -> str:
        chats = self._link.chats.values()
        working = [
            chat for chat in chats if chat.status is TurnStatus.RUNNING and chat.agent == agent.info.id
        ]
        titles = ", ".join(f"“{chat.title}”" for chat in working)
        return f"{agent.info.name} has stopped responding. Restarting it interrupts {titles or 'no chat'}."


def _as_fact(trouble: Problem) -> Fact:
    return Fact(trouble.message, diagnostic=trouble.diagnostic)
