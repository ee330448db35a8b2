"""Notices above the page: the latest refusal, and a shared process that has hung."""

from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from roost.model.agents import AgentStatus
from roost.model.chats import TurnStatus
from roost.model.errors import Problem
from roost.model.operations.system import RestartAgent
from roost.ui.link import Link
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import replace_contents
from roost.ui.widgets.notice import Notice


class Banners:
    def __init__(self, link: Link, layout: QVBoxLayout) -> None:
        self._link = link
        self._layout = layout
        self._trouble: Problem | None = None
        self._shown: tuple[Problem | None, dict[str, str]] = (None, {})
        link.trouble.connect(self.show)
        link.agents_changed.connect(self._refresh)
        link.chat_changed.connect(self._refresh)

    def show(self, trouble: Problem | None) -> None:
        self._trouble = trouble
        self._refresh()

    def _refresh(self) -> None:
        hung = {agent.info.id: self._hang_of(agent) for agent in self._link.agents.values() if agent.hung}
        if self._shown == (self._trouble, hung):
            return
        self._shown = (self._trouble, hung)
        notices: list[QWidget] = []
        for agent, message in hung.items():
            label = f"Restart {self._link.agents[agent].info.name}"
            restart = Button(label, partial(self._link.do, RestartAgent(agent)), style="primary")
            notices.append(Notice(Problem(message), restart, tone="waiting"))
        if self._trouble:
            dismiss = Button(on_click=partial(self.show, None), style="quiet", icon="x", tip="Dismiss")
            notices.append(Notice(self._trouble, dismiss))
        replace_contents(self._layout, *notices)
        self._layout.setContentsMargins(*((12, 10, 12, 2) if notices else (0, 0, 0, 0)))

    def _hang_of(self, agent: AgentStatus) -> str:
        chats = self._link.chats.values()
        working = [
            chat for chat in chats if chat.status is TurnStatus.RUNNING and chat.choice.agent == agent.info.id
        ]
        titles = ", ".join(f"“{chat.title}”" for chat in working)
        return f"{agent.info.name} has stopped responding. Restarting it interrupts {titles or 'no chat'}."
