"""A landing's stages and its log. Closing this leaves it running."""

from collections.abc import Collection
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.errors import Problem, RoostError
from roost.model.events import LandingLogged
from roost.model.landing import Landing, LandingStage
from roost.model.operations.landing import CancelLanding, MendLanding, ReadLandingLog
from roost.model.operations.parallel import ReadCommands
from roost.model.worktrees import CommandName
from roost.ui.landing.wording import landing_sign
from roost.ui.link import Link
from roost.ui.parallel.log_dialog import LogDialog
from roost.ui.theme.fonts import text_font
from roost.ui.watch import Watch
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, column, holding, replace_contents, row
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.text import Icon, Label

_STEPS = {
    LandingStage.COMMITTING: "Commit",
    LandingStage.REPLAYING: "Replay",
    LandingStage.SETTING_UP: "Set up",
    LandingStage.CHECKING: "Check",
    LandingStage.MOVING: "Fast-forward",
}
_COMMANDS = {LandingStage.SETTING_UP: CommandName.SETUP, LandingStage.CHECKING: CommandName.CHECK}
_FAILED_AT = {LandingStage.CONFLICT: LandingStage.REPLAYING, LandingStage.CHECK_FAILED: LandingStage.CHECKING}
_ORDER = list(LandingStage)


class LandingProgress(LogDialog):
    def __init__(self, parent: QWidget, link: Link, chat: Chat) -> None:
        steps, state = row(spacing=16), column()
        cancel = Button("Cancel landing", lambda: self.do(lambda: link.run(CancelLanding(chat.id))), icon="x")
        mend = Button("Send to agent", lambda: self.do(self._send_to_agent), icon="wrench")
        again = Button("Land again…", self._ask_again, icon="refresh-cw")
        super().__init__(parent, link, f"Land {chat.branch}", steps, state, others=(cancel, mend, again))
        self._link, self._chat, self._steps, self._state = link, chat, steps, state
        self._cancel, self._mend, self._again = cancel, mend, again
        self._commands: Collection[CommandName] = ()
        self._shown: Landing | None = None
        self._is_wanted_again = False
        self.log.setPlaceholderText("No output")

    async def is_wanted_again(self) -> bool:
        with suppress(RoostError):  # the landing itself tells of a malformed file
            self._commands = [each.name for each in await self._link.run(ReadCommands(self._chat.home))]
        watch = Watch(self._link, LandingLogged, ReadLandingLog, lambda log: self.log.show_output(log or ""))
        watch.follow(self._chat.id)
        self._link.chat_changed.connect(self._refresh)
        self._refresh()
        try:
            if self._shown:
                await self.stay_open()
        finally:
            self._link.chat_changed.disconnect(self._refresh)
            watch.close()
        return self._is_wanted_again

    def _refresh(self) -> None:
        chat = self._link.chats.get(self._chat.id)
        if not (landing := chat and chat.landing):
            self.reject()
        elif landing != self._shown:
            self._shown, stage = landing, landing.stage
            words, icon, tone = landing_sign(landing)
            details = (landing.problem and landing.problem.diagnostic) or "\n".join(landing.conflicts)
            replace_contents(self._state, Notice(Problem(words, details), icon=icon, tone=tone))
            replace_contents(self._steps, *self._step_signs(landing), STRETCH)
            self._cancel.setVisible(stage.is_open)
            self._mend.setVisible(stage.can_be_mended)
            self._again.setVisible(not stage.is_open and stage is not LandingStage.LANDED)

    def _step_signs(self, landing: Landing) -> list[QWidget]:
        """None where it is not known how far it got."""
        if landing.stage in (LandingStage.REFUSED, LandingStage.CANCELLED):
            return []
        reached, signs = _FAILED_AT.get(landing.stage, landing.stage), []
        ahead = (
            LandingStage.REPLAYING if reached is LandingStage.QUEUED else reached
        )  # it commits, then waits
        for stage, name in _STEPS.items():
            if stage is reached:
                icon = Icon(*landing_sign(landing)[1:], 14)
            elif stage in _COMMANDS and _COMMANDS[stage] not in self._commands:
                continue
            elif _ORDER.index(stage) < _ORDER.index(ahead):
                icon = Icon("circle-check", "ok", 14)
            else:
                icon = Icon("circle", "dim", 14)
            text = "Squash" if stage is LandingStage.REPLAYING and landing.squash else name
            label = Label(text, text_font(12), "text" if stage is reached else "dim")
            signs.append(holding(row(icon, label, spacing=6)))
        return signs

    async def _send_to_agent(self) -> None:
        await self._link.run(MendLanding(self._chat.id))
        self.accept()

    def _ask_again(self) -> None:
        self._is_wanted_again = True
        self.accept()
