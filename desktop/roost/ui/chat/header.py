"""The bar above a chat: its title, where it works, and what it spends."""

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from roost.model.agents import AgentStatus
from roost.model.chats import Billing, folder_name
from roost.model.text import counted
from roost.model.worktrees import WorktreeState
from roost.ui.agent_words import BILLING
from roost.ui.chat.actions import ChatActions
from roost.ui.chat.task_facts import task_sign
from roost.ui.chat.worktree_tools import WorktreeTools
from roost.ui.checkouts import has_worktree_on_disk, is_in_git
from roost.ui.memory.switches import SwitchesButton
from roost.ui.open_chat import OpenChat
from roost.ui.pages.frame import Header
from roost.ui.theme.fonts import text_font, title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.chip import Chip
from roost.ui.widgets.layout import STRETCH, column, keep_whole
from roost.ui.widgets.text import KEEP_ENDS, Label, plain_tip

_TIGHT = 560
_ROOMY = 700
_SPACIOUS = 960
_SHORT_STATUS = 12  # letters
_WIDEST_PART = 180
_SHORTENED_NAME = 110


class ChatHeader(Header):
    def __init__(
        self,
        current: OpenChat,
        actions: ChatActions,
        show_prompts: Callable[[], None],
        find: Callable[[], None],
    ) -> None:
        title, place, billing = Label(font=title_font()), Chip(), Chip()
        prompts = Button(on_click=show_prompts, icon="history", tone="dim", tip="Prompt history")
        search = Button(on_click=find, style="quiet", icon="search", tip="Find in this chat")
        more = Button(style="quiet", icon="ellipsis", tip="More")
        landing, tools = Label(font=text_font(12), tone="dim"), WorktreeTools(current, actions)
        changes = Button(icon="file-diff", tone="dim", tip="Changes")
        land = Button(icon="git-merge", tone="dim", tip="Land")
        switches = SwitchesButton(current)
        buttons = (tools, changes, land, switches, billing, prompts, search, more)
        task = Button(on_click=self._show_task)
        self._branch = Label(font=text_font(11), tone="dim")  # below the title, when a chip would crowd it
        self._branch.cut = KEEP_ENDS
        for line in (title, self._branch):  # or the shorter one would limit the other
            line.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        heading = column(STRETCH, title, self._branch, STRETCH, spacing=0)
        super().__init__(heading, task, place, landing, STRETCH, *buttons)
        self._switches, self._task, self._navigator = switches, task, actions.navigator
        self._changes, self._land = changes, land
        changes.clicked.connect(lambda: current.link.do(actions.work.changes(current.require())))
        land.clicked.connect(lambda: current.link.do(actions.work.land(current.require())))
        self._landing, self.tools = landing, tools
        self._current, self._title, self._place, self._billing = current, title, place, billing
        self._prompts, self._search, self._more = prompts, search, more
        more.clicked.connect(
            lambda: actions.menu.popup(current.require(), more.mapToGlobal(more.rect().bottomLeft()))
        )
        current.changed.connect(self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _show_task(self) -> None:
        if task := (chat := self._current.require()).task:
            self._navigator.show_board(chat.project, task.id)

    def _billing_of(self, agent: AgentStatus) -> Billing | None:
        """An endpoint is not asked before its first turn, which already spends its key."""
        own = self._current.link.agent_settings(agent.info.id)
        has_key = own.url and (own.keyring or own.key_env)
        return agent.probe.billing if agent.probe else Billing.KEY if has_key else None

    def _refresh_task(self) -> None:
        task, button = self._current.chat.task if self._current.chat else None, self._task
        button.setVisible(bool(task))
        if task:
            sign = task_sign(task)
            button.icon_name, button.tone = sign.icon, sign.tone
            is_tight = self.width() < _TIGHT and (
                self._current.require().worktree or len(sign.word) > _SHORT_STATUS
            )
            button.setText(task.id if is_tight else f"{task.id} · {sign.word}")
            button.setAccessibleName(f"Task {task.id}, {sign.word}. Show it on the Board")
            button.setToolTip(plain_tip(f"{task.id} {task.title}: {sign.word}\nShow it on the Board"))
            keep_whole(button, up_to=_WIDEST_PART + _SHORTENED_NAME)
            button.update()

    def _refresh(self) -> None:
        chat, agent, folder = self._current.chat, self._current.agent, self._current.folder
        self._refresh_task()
        width = self.width() - (self._task.sizeHint().width() if chat and chat.task else 0)
        is_roomy = width >= _ROOMY
        self._title.setText(chat.title if chat else "New chat")
        worktree, branch = chat and chat.worktree, chat and chat.branch
        target = worktree and worktree.target
        landing = f"lands on {target}" if target else "no branch to land on" if worktree else ""
        if worktree and worktree.state is WorktreeState.REMOVED:
            landing = "landed"
        tip = f"{branch}: {landing}\n{folder}" if worktree else folder
        self._place.show_as(branch or folder_name(folder), "git-branch" if branch else "folder", tip)
        self._place.setVisible(is_roomy or not chat or (bool(worktree) and width >= _TIGHT))
        self._branch.setText(branch or "")
        self._branch.setToolTip(plain_tip(tip))
        self._branch.setVisible(bool(worktree) and width < _TIGHT)
        self._landing.setText(landing)
        self._landing.setVisible(bool(worktree) and is_roomy)
        self._changes.setVisible(bool(chat and is_in_git(chat)))
        self._land.setVisible(bool(chat and has_worktree_on_disk(chat)))
        self._land.setText("Land" * is_roomy)
        self.tools.setVisible(bool(chat and has_worktree_on_disk(chat)))
        has_room_left = width >= _SPACIOUS if worktree else is_roomy
        self.tools.set_roomy(has_room_left)
        self._changes.setText("Changes" * has_room_left)
        self._switches.refresh(has_room_left or not worktree)
        is_crowded = bool(chat and self._switches.text()) and not is_roomy
        billing = self._billing_of(agent) if agent else None
        self._billing.setVisible(billing is not None)
        if agent and billing is not None:
            spends, icon = BILLING[billing], "key-round" if billing is Billing.KEY else "credit-card"
            self._billing.show_as(spends, icon, f"What this chat spends with {agent.info.name}: {spends}")
        self._prompts.setText(
            counted(chat.turn_count, "prompt") if chat and is_roomy and not worktree else ""
        )
        self._prompts.setVisible(
            bool(chat and chat.turn_count) and (is_roomy or not (worktree or is_crowded))
        )
        self._search.setVisible(bool(chat and chat.turn_count) and has_room_left)
        self._more.setVisible(chat is not None)
        keep_whole(self._billing, self._prompts, self._changes, self._land, up_to=_WIDEST_PART)
        for name in (self._place, self._landing):
            most = (
                _WIDEST_PART if name is self._place and (has_room_left or not worktree) else _SHORTENED_NAME
            )
            keep_whole(name, up_to=most)
