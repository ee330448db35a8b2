"""The bar above the changes: which ones they are, and what can be done with them as a whole."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtGui import QResizeEvent

from roost.model.operations.landing import CanOpenPullRequest
from roost.model.text import counted
from roost.ui.chat.actions import ChatAction, ChatActions
from roost.ui.checkouts import has_checkout, has_worktree_on_disk
from roost.ui.link import Link
from roost.ui.pages.frame import Header
from roost.ui.review.undone import can_undo
from roost.ui.review.watch import ChangesWatch
from roost.ui.review.wording import one_line
from roost.ui.theme.fonts import text_font, title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.dropdown import CHOSEN, Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.layout import STRETCH, keep_whole
from roost.ui.widgets.text import Label

_ROOMY = 700
_SPACIOUS = 1000
_WHOLE = "Whole chat"


class ChangesHeader(Header):
    def __init__(self, link: Link, watch: ChangesWatch, actions: ChatActions) -> None:
        navigator, work = actions.navigator, actions.work
        back = Button(
            on_click=lambda: navigator.open_chat(watch.id),
            style="quiet",
            icon="arrow-left",
            tip="Back to the chat",
        )
        title, name = Label("Changes", title_font()), Label(font=text_font(12), tone="dim")
        scope = Dropdown("Changes of", self._scopes, actions.picker)

        async def carry_out(act: ChatAction) -> None:
            if watch.chat:
                await act(watch.chat)
                watch.look_again()

        def button(text: str, icon: str, act: ChatAction) -> Button:
            made = Button(text, lambda: link.do(carry_out(act)), icon=icon, tip=text)
            made.setAccessibleName(text)
            return made

        buttons = (
            button("Undo turn", "undo-2", lambda chat: work.undo(chat, watch.number)),
            button("Compare", "git-compare", work.compare),
            button("Update from target", "refresh-cw", work.update),
            button("Pull request", "git-pull-request", work.pull_request),
            button("Commit", "git-commit-horizontal", work.commit),
            button("Land", "git-merge", work.land),
        )
        super().__init__(back, title, scope, name, STRETCH, *buttons)
        self.setContentsMargins(-8, 0, 0, 0)
        self._link, self._watch, self._actions = link, watch, actions
        self._name, self._scope, self._buttons = name, scope, buttons
        self._asking, self._has_pull_requests = link.latest(), False
        keep_whole(title)
        watch.changed.connect(self._refresh)
        link.chat_changed.connect(self._refresh)

    def ask_about_pull_requests(self) -> None:
        async def ask(chat: str) -> None:
            self._has_pull_requests = await self._link.run(CanOpenPullRequest(chat))
            self._refresh()

        if self._watch.chat and has_worktree_on_disk(self._watch.chat):
            self._asking.start(ask(self._watch.id))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _scopes(self) -> Iterator[Entry]:
        watch = self._watch
        names: dict[int | None, str] = {None: _WHOLE}
        for turn in reversed(watch.turns):
            size = "running" if turn.is_running else counted(turn.files, "file")
            names[turn.number] = f"Turn {turn.number + 1}: {one_line(turn.title)} ({size})"
        for number, name in names.items():
            choose = partial(self._actions.navigator.show_changes, watch.id, number)
            yield Entry(name, choose, end_icon=CHOSEN * (number == watch.number))

    def _refresh(self) -> None:
        watch, chat = self._watch, self._watch.chat
        if not chat:
            return
        self._scope.setText(_WHOLE if watch.number is None else f"Turn {watch.number + 1}")
        keep_whole(self._scope)
        against = watch.changes and watch.changes.against
        self._name.setText(f"{chat.title} · would land on {against}" if against else chat.title)
        self._name.setVisible(self.width() >= _ROOMY)
        undo, compare, update, pull_request, commit, land = self._buttons
        is_worktree = has_worktree_on_disk(chat)
        main = land if is_worktree else commit
        for button, is_offered in (
            (undo, can_undo(watch)),
            (compare, self._actions.work.has_peers(chat)),
            (update, is_worktree),
            (pull_request, is_worktree and self._has_pull_requests),
            (commit, has_checkout(chat)),
            (land, is_worktree),
        ):
            room = 0 if button is main else _ROOMY if button in (undo, commit) else _SPACIOUS
            button.variant = "primary" if button is main else "outline"
            button.setText(button.accessibleName() if self.width() >= room else "")
            keep_whole(button)
            button.setVisible(is_offered)
