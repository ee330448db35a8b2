"""Adding tasks, and trying them again."""

import re
from collections import Counter
from dataclasses import replace

from roost.model import limits
from roost.model.chats import Chat, Choice, Turn, TurnStatus
from roost.model.errors import RoostError
from roost.model.events import TurnRemoved
from roost.model.operations.chatting import Ask
from roost.model.operations.parallel import AddTasks, RetryTask
from roost.runtime.dependencies import Dependencies
from roost.runtime.handlers import handles
from roost.runtime.intake import Assignment, Intake
from roost.runtime.parts import Parts
from roost.store import queries


class TaskDesk:
    def __init__(self, parts: Parts, intake: Intake, dependencies: Dependencies) -> None:
        self._parts = parts
        self._intake = intake
        self._dependencies = dependencies

    @handles
    async def _add(self, add: AddTasks) -> list[Turn]:
        if not 0 < len(add.choices) <= limits.AGENTS_PER_PROMPT:
            raise RoostError(f"A prompt goes to between 1 and {limits.AGENTS_PER_PROMPT} agents.")
        labels = _labels(add.choices)
        asks = []
        for number, (choice, label) in enumerate(zip(add.choices, labels, strict=True)):
            wish = add.worktree
            if wish and wish.branch.strip() and label:
                wish = replace(
                    wish, branch=f"{wish.branch.strip()}-{re.sub(r'[^a-z0-9]+', '-', label.lower())}"
                )
            ask = Ask(add.prompt, None, add.folder, choice, add.read_only, worktree=wish, after=add.after)
            asks.append(replace(ask, as_task=True, request_id=f"{add.request_id}-{number}"))
        turns = await self._intake.accept(*asks)
        for turn, label in zip(turns, labels, strict=False):
            if label and not (chat := self._parts.chats[turn.chat]).is_renamed:
                suffix = f" · {label}"
                self._parts.chats.update(
                    chat.id, title=chat.title + suffix, title_suffix=suffix, is_renamed=True
                )
        await self._parts.journal.settled()
        return turns

    @handles
    async def _retry(self, retry: RetryTask) -> None:
        chat = self._parts.chats[retry.chat]
        if not chat.can_retry:
            raise RoostError(f"“{chat.title}” has not failed, and nothing blocks it.")
        await (self._unblock(chat) if chat.is_blocked else self._send_again(chat))
        self._dependencies.on_change()
        await self._parts.journal.settled()

    async def _unblock(self, chat: Chat) -> None:
        self._dependencies.forget(chat.id)
        for each in self._dependencies.parents_of(chat):
            if (parent := self._parts.chats[each.id]).can_retry:  # it may have been reached by another way
                await self._unblock(parent)
                if not parent.status.is_open:
                    await self._send_again(parent)

    async def _send_again(self, chat: Chat) -> None:
        turn = await self._unfinished(chat)
        again = replace(Ask.again(turn), approve=turn.approve)
        await self._intake.assign(Assignment(again, takes_up=turn if chat.worker else None))
        if turn.number is None and not chat.worker:
            await self._parts.journal.commit(TurnRemoved(chat.id, turn.id))

    async def _unfinished(self, chat: Chat) -> Turn:
        """The last turn if it did not complete, or else the first message that was held."""
        store = self._parts.store
        await self._parts.journal.settled()
        held = await store.read(queries.unsent, chat.id)
        for last in await store.read(queries.exchanges, chat.id, chat.turn_count - 1, chat.turn_count):
            if last.turn.status is not TurnStatus.COMPLETED:
                return next((turn for turn in held if turn.prompt == last.turn.prompt), last.turn)
        if not held:
            raise RoostError(f"“{chat.title}” has no message left to send again.")
        return held[0]


def _labels(choices: tuple[Choice, ...]) -> list[str]:
    """What tells the tasks of one prompt apart, in their titles and branches."""
    if len(choices) == 1:
        return [""]
    agents = Counter(choice.agent for choice in choices)
    names = [((agents[each.agent] > 1 and each.model) or each.agent or "auto")[:30] for each in choices]
    numbers = [names[: at + 1].count(name) for at, name in enumerate(names)]
    return [name if number == 1 else f"{name} {number}" for name, number in zip(names, numbers, strict=True)]
