"""The ways on for a chat that stopped at a limit, or for want of a sign-in."""

import time
from functools import partial

from roost.model.agents import AgentStatus
from roost.model.chats import Chat, Stall, StallReason
from roost.model.operations.accounts import DismissStall, GoOn, ResumeAtReset
from roost.model.text import counted
from roost.model.usage import Capacity
from roost.ui.agent_words import BILLS, stall_sign
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.offers import OfferCard, Offers
from roost.ui.widgets.toggles import Tick
from roost.ui.wording import when


class StallNotice(OfferCard):
    def __init__(self, current: OpenChat) -> None:
        alone = Tick("Only this chat")
        super().__init__(alone)
        self._current, self._link, self._alone = current, current.link, alone
        self.hide()
        alone.toggled.connect(self._refresh)
        current.switched.connect(lambda: alone.setChecked(False))
        current.changed.connect(self._refresh)
        self._link.chat_changed.connect(self._refresh)  # another chat may come to share the stall

    def _refresh(self) -> None:
        chat = self._current.chat
        self.setVisible(bool(chat and chat.stall))
        if not chat or not (stall := chat.stall):
            self._alone.setChecked(False)
            return
        name, icon = self._link.agent_name(stall.agent), stall_sign(stall).icon
        if stall.reason is StallReason.SIGN_IN:  # its banner asks, once for all such chats
            lack = "a working key for" if self._link.agent_settings(stall.agent).url else "a sign-in to"
            self.ask(f"This chat stopped for want of {lack} {name}. Its prompt is kept.", icon, {}, None)
            self._alone.hide()
            return
        listed = (each for each in self._link.chats.values() if each.id != chat.id and not each.archived)
        others = sum(stall.is_shared_with(each.stall) for each in listed)
        alone = self._alone.isChecked()
        if stall.reason is StallReason.LIMIT:
            said, offers = self._at_limit(chat, stall, name, alone)
        else:
            said = f"Roost cannot tell how much of {name}'s usage is left, so Auto has not sent this."
            offers = {
                "Run anyway": partial(self._link.do, GoOn(chat.id, alone=alone)),
                f"Always run {name} anyway": partial(
                    self._link.do, GoOn(chat.id, remember=True, alone=alone)
                ),
            }
        if others and not alone:
            said += f" Your answer also serves {counted(others, 'other chat')}."
        self.ask(said, icon, offers, partial(self._link.do, DismissStall(chat.id, alone)))
        self._alone.setVisible(bool(others))

    def _at_limit(self, chat: Chat, stall: Stall, name: str, alone: bool) -> tuple[str, Offers]:
        do, now = self._link.do, time.time()
        offers: Offers = {
            f"Continue with {each.info.name}{BILLS[each.billing]}": partial(
                do, GoOn(chat.id, each.info.id, alone=alone)
            )
            for each in self._link.agents.values()
            if each.info.id != stall.agent and _can_take_over(each, chat, now)
        }
        said, go_on = f"{name} has reached a usage limit.", partial(do, GoOn(chat.id, alone=alone))
        if stall.resets_at and stall.is_resuming:
            said += f" This chat resumes {when(stall.resets_at, now)}, if Roost is running."
            offers["Cancel"] = partial(do, ResumeAtReset(chat.id, on=False, alone=alone))
        elif stall.resets_at and stall.resets_at <= now:
            said = f"{name} reached a usage limit, which reset {when(stall.resets_at, now)}."
            return said, {"Go on": go_on} | offers
        elif stall.resets_at:
            resume = f"Resume when it resets, {when(stall.resets_at, now)}"
            offers[resume] = partial(do, ResumeAtReset(chat.id, alone=alone))
        else:
            said += " It has not said when that resets."
        if stall.would_pay:
            offers["Go on with paid extra usage"] = partial(do, GoOn(chat.id, alone=alone, may_pay=True))
        elif not stall.resets_at:
            offers["Try again"] = go_on
        return said, offers


def _can_take_over(agent: AgentStatus, chat: Chat, now: float) -> bool:
    is_able = agent.is_usable and agent.asks_permission and agent.can_see(chat.folder)
    return is_able and agent.capacity(now) is not Capacity.SPENT
