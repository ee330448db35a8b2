"""Getting chats going again after a limit or a lost sign-in. One answer serves all that share the cause."""

import asyncio
import time
from dataclasses import replace

from roost.host.tasks import LatestTask, Tasks
from roost.model.chats import AUTOMATIC, Billing, Chat, Choice, Prompt, Stall, StallReason, Turn
from roost.model.errors import Problem, RoostError
from roost.model.events import Event
from roost.model.operations.accounts import DismissStall, GoOn, ResumeAtReset
from roost.model.operations.chatting import Ask
from roost.model.usage import renewed_at
from roost.runtime.handlers import handles
from roost.runtime.intake import Intake
from roost.runtime.parts import Parts
from roost.runtime.routing.rules import names_of
from roost.store import queries

CARRY_ON = (
    "Your last turn was cut off. Look at what is done already, repeat none of it, and finish the request."
)

_MARGIN_SECONDS = 5  # the provider's clock may be behind this one
_WATCH_SECONDS = 10  # timers stand still while the computer sleeps, so the wall clock is read again


class Stalls:
    def __init__(self, parts: Parts, intake: Intake) -> None:
        self._parts = parts
        self._intake = intake
        self._tasks = Tasks()
        self._watching = LatestTask(self._tasks.start)
        self._unsubscribe = parts.journal.subscribe(self._hear)

    def start(self) -> None:
        for chat in self._resuming():
            self._parts.journal.announce(chat)  # so that a Roost that ends when it is idle knows of it

    async def close(self) -> None:
        self._unsubscribe()
        await self._tasks.close()

    @handles
    async def _go_on(self, go_on: GoOn) -> list[Turn]:
        stall, (first, *others) = self._sharing(go_on.chat, go_on.alone)
        agent = self._parts.roster[(go_on.agent or stall.agent).lower()].info.id
        if go_on.remember and agent not in (remembered := self._parts.preferences.current.run_anyway):
            await self._parts.preferences.change("run_anyway", [*remembered, agent])
        turns = [await self._send(first, agent, may_pay=go_on.may_pay)]
        for chat in others:
            turns += await self._try_sending(chat, agent, may_pay=go_on.may_pay)
        return turns

    @handles
    async def _resume_at_reset(self, resume: ResumeAtReset) -> None:
        stall, chats = self._sharing(resume.chat, resume.alone)
        if resume.on and not (stall.reason is StallReason.LIMIT and stall.resets_at):
            raise RoostError("This chat waits for no limit whose reset time is known.")
        for chat in chats:
            assert chat.stall
            resets_at = chat.stall.resets_at or stall.resets_at
            self._parts.chats.update(
                chat.id, stall=replace(chat.stall, resets_at=resets_at, is_resuming=resume.on)
            )
        await self._parts.journal.commit()

    @handles
    async def _dismiss(self, dismiss: DismissStall) -> None:
        for chat in self._sharing(dismiss.chat, dismiss.alone)[1]:
            self._parts.chats.update(chat.id, stall=None)
        await self._parts.journal.commit()

    def _sharing(self, chat_id: str, alone: bool) -> tuple[Stall, list[Chat]]:
        """The named chat comes first."""
        chat = self._parts.chats[chat_id]
        if not (stall := chat.stall):
            raise RoostError(f"“{chat.title}” waits for no limit and no sign-in.")
        others = (each for each in self._parts.chats if each is not chat and not each.archived and not alone)
        return stall, [chat, *(each for each in others if stall.is_shared_with(each.stall))]

    async def _send(self, chat: Chat, agent: str, *, may_pay: bool) -> Turn:
        stall = chat.stall
        assert stall
        await self._parts.journal.settled()
        last = await self._parts.store.read(queries.last_started_turn, chat)
        is_same = agent == stall.agent
        has_begun = last.has_begun or last.prompt == Prompt()
        ask = replace(
            Ask.again(last),
            prompt=Prompt(CARRY_ON, last.prompt.attachments) if has_begun else last.prompt,
            choice=self._choice_for(chat, agent),
            approve=last.approve,
            # Going on after a sign-in is no leave to spend more than before.
            anyway=None if is_same and stall.reason is StallReason.SIGN_IN else agent,
            may_pay=may_pay,
            only_subscription=is_same and (last.only_subscription or _is_of_subscription(stall, last)),
        )
        return (await self._intake.accept(ask))[0]

    async def _try_sending(self, chat: Chat, agent: str, *, may_pay: bool = False) -> list[Turn]:
        if chat.id not in self._parts.chats or self._parts.chats[chat.id].stall != chat.stall:
            return []
        try:
            return [await self._send(chat, agent, may_pay=may_pay)]
        except RoostError as error:
            said = f"“{chat.title}” could not go on. {error}"
            self._parts.journal.announce(Problem(said, error.problem.diagnostic))
            return []

    def _choice_for(self, chat: Chat, agent: str) -> Choice:
        if chat.choice == AUTOMATIC or agent == chat.next_agent:
            return chat.choice
        probe = self._parts.roster.status(agent).probe
        has_mode = probe and any(mode.id == chat.choice.mode for mode in probe.modes)
        return Choice(agent, mode=chat.choice.mode if has_mode else None)

    def _resuming(self) -> list[Chat]:
        return [chat for chat in self._parts.chats if chat.is_resuming]

    def _hear(self, event: Event) -> None:
        if isinstance(event, Chat) and event.is_resuming and not self._watching.is_running:
            self._watching.start(self._resume_when_due())

    async def _resume_when_due(self) -> None:
        while waiting := self._resuming():
            chat = min(waiting, key=_due_at)
            if (seconds := _due_at(chat) - time.time()) > 0:
                await asyncio.sleep(min(seconds, _WATCH_SECONDS))
            else:
                await asyncio.shield(self._tasks.start(self._resume(chat)))

    async def _resume(self, chat: Chat) -> None:
        chats, roster, stall = self._parts.chats, self._parts.roster, chat.stall
        assert stall
        # Another window may have run out meanwhile, and going on would then be paid for.
        later = None
        if roster.has(stall.agent):
            agent = await roster.examined(stall.agent)
            picked = names_of(agent.model(chat.choice.model)) if chat.choice.agent else ""
            later = renewed_at(agent.usage.counting(picked, time.time()))
        if not later:
            await self._try_sending(chat, stall.agent)
        if chat.id in chats and chats[chat.id].stall == stall:
            left = replace(stall, resets_at=later) if later else replace(stall, is_resuming=False)
            chats.update(chat.id, stall=left, unread=chats[chat.id].unread or not later)


def _is_of_subscription(stall: Stall, last: Turn) -> bool:
    has_windows = bool(stall.resets_at) or stall.reason is StallReason.UNKNOWN_CAPACITY
    return has_windows or last.billing is Billing.SUBSCRIPTION


def _due_at(chat: Chat) -> float:
    assert chat.stall and chat.stall.resets_at
    return chat.stall.resets_at + _MARGIN_SECONDS
