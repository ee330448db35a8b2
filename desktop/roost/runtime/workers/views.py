"""A worker as its owner sees it."""

import asyncio
from contextlib import suppress

from roost.model import limits
from roost.model.chats import Access, Activity, Chat, Turn, TurnStatus
from roost.model.errors import Code, RoostError
from roost.model.events import ChatRemoved, Event
from roost.model.items import Item, ItemKind
from roost.model.operations.delegating import ListWorkers, ReadWorker, WaitForWorkers
from roost.model.worker_views import (
    Archive,
    TurnChanges,
    TurnLine,
    Waited,
    WorkerLine,
    WorkerMessage,
    WorkerPage,
    WorkerView,
)
from roost.model.workers import Permission, WorkerState
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.reading import Reading
from roost.runtime.workers.attempts import by_message
from roost.runtime.workers.scope import Scopes
from roost.store import histories

_ROLES = {ItemKind.PROMPT: "user", ItemKind.MESSAGE: "assistant", ItemKind.ACTION: "tool"}
_PATHS = 200


class Views:
    def __init__(self, parts: Parts, scopes: Scopes, reading: Reading) -> None:
        self._parts = parts
        self._scopes = scopes
        self._reading = reading

    async def of(self, worker: str) -> WorkerView:
        return await self._paged(ReadWorker(worker))

    @handles
    async def _status(self, read: ReadWorker) -> WorkerView:
        self._scopes.worker(await self._scopes.of(read), read.id)
        return await self._paged(read)

    @handles
    async def _list(self, call: ListWorkers) -> WorkerPage:
        scope, chats = await self._scopes.of(call), self._parts.chats
        ids = chats.workers.of(scope.project, scope.owner(call.owner_id) or None)
        end = max(len(ids) - call.offset, 0)
        page = reversed(ids[max(end - call.limit, 0) : end])
        following = call.offset + call.limit if end > call.limit else None
        return WorkerPage(tuple(_line(chats[each]) for each in page), len(ids), following)

    @handles
    async def _wait(self, call: WaitForWorkers) -> Waited:
        scope, chats, has_stopped = await self._scopes.of(call), self._parts.chats, asyncio.Event()
        ids = [self._scopes.worker(scope, each).id for each in dict.fromkeys(call.ids)]

        def look(event: Event | None = None) -> None:
            is_news = event is None or isinstance(event, Chat | ChatRemoved)
            if is_news and not all(each in chats and chats[each].status.is_open for each in ids):
                has_stopped.set()

        look()
        unsubscribe = self._parts.journal.subscribe(look)
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(has_stopped.wait(), call.timeout_ms / 1000)
        finally:
            unsubscribe()
        views = tuple([await self.of(self._scopes.worker(scope, each).id) for each in ids])
        return Waited(views, timed_out=all(each.busy for each in views))

    async def _paged(self, read: ReadWorker) -> WorkerView:
        # The chat first: if it has stopped, all that is read after it is final.
        chat = self._parts.chats[read.id]
        assert chat.worker
        await self._parts.journal.settled()
        history = await self._parts.store.read(
            histories.page, chat.id, read.after_message, read.message_limit
        )
        messages = by_message(history.turns)
        shown = _shown(messages, read)
        output = await self._output(shown) if shown else ""
        end, read_to = read.output_offset + read.output_limit, read.after_message + len(history.items)
        latest = [*messages.values()][-limits.VIEWED_TURNS :]
        return WorkerView(
            **vars(_line(chat)),
            owner_label=chat.worker.owner_label,
            parent_policy=chat.worker.policy,
            busy=chat.status.is_open,
            activity=chat.activity,
            waiting_for=_waiting_for(chat, history.turns),
            folder=chat.folder,
            branch=chat.branch,
            created_at=chat.created_at,
            updated_at=chat.updated_at,
            turns=tuple(map(_turn_line, latest)),
            output_turn_id=shown.origin if shown else None,
            output_attempt=messages[shown.origin].index(shown) + 1 if shown else None,
            output=output[read.output_offset : end],
            output_offset=read.output_offset,
            next_output_offset=end if end < len(output) else None,
            message_count=history.count,
            messages=tuple(_message(*each) for each in enumerate(history.items, read.after_message)),
            next_message=read_to if read.message_limit and read_to < history.count else None,
            archives=tuple(Archive(turn.id, count, turn.created_at) for turn, count in history.compactions),
            changes=tuple(change for attempts in latest for change in _changes(attempts)),
        )

    async def _output(self, turn: Turn) -> str:
        items = (await self._reading.exchange(turn.id)).items
        own = (each.text for each in items if each.kind is ItemKind.MESSAGE and each.parent is None)
        return "\n\n".join(filter(None, own))


def _line(chat: Chat) -> WorkerLine:
    assert chat.worker
    model = "/".join(filter(None, (chat.next_agent, chat.choice.model)))
    permission = Permission.WRITE if chat.access is Access.WRITE else Permission.READ_ONLY
    owner, root = chat.worker.owner or None, chat.worker.root
    return WorkerLine(chat.id, chat.title, chat.state, model or None, permission, owner, root, chat.revision)


def _shown(messages: dict[str, list[Turn]], read: ReadWorker) -> Turn | None:
    """The attempt whose output is wanted."""
    started = [turn for each in messages.values() for turn in each if turn.number is not None]
    last = max(started, key=lambda turn: (not turn.prompt.is_command, turn.number), default=None)
    if not (read.turn_id or read.attempt):
        return last
    if not (attempts := messages.get(read.turn_id or (last.origin if last else ""))):
        raise RoostError("This worker has no such turn.", code=Code.NOT_FOUND)
    if read.attempt and read.attempt > len(attempts):
        raise RoostError(f"That turn has no attempt {read.attempt}.", code=Code.NOT_FOUND)
    return attempts[(read.attempt or 0) - 1]


def _turn_line(attempts: list[Turn]) -> TurnLine:
    turn = attempts[-1]
    state = WorkerState(turn.status)
    if turn.is_held or turn.is_set_aside:
        state = WorkerState.HELD if turn.is_held else WorkerState.DISCARDED
    elif turn.status is TurnStatus.INTERRUPTED and (not turn.problem or turn.problem.code is Code.CANCELLED):
        state = WorkerState.CANCELLED
    error = turn.problem.message if turn.problem else None
    return TurnLine(turn.origin, state, len(attempts), turn.prompt.is_compaction, error)


def _waiting_for(chat: Chat, turns: list[Turn]) -> str | None:
    if chat.activity in (Activity.NEEDS_APPROVAL, Activity.NEEDS_ANSWER):
        return f"The user's answer, in Roost's inbox: {chat.action}"
    if chat.wait:
        return chat.wait.text
    if chat.is_resuming:
        return "The reset of its agent's limit."
    return "subagent_resume, since it has held messages." if any(each.is_held for each in turns) else None


def _changes(attempts: list[Turn]) -> list[TurnChanges]:
    return [
        TurnChanges(turn.origin, number, step.files, step.added, step.removed, step.accounted[:_PATHS])
        for number, turn in enumerate(attempts, 1)
        if (step := turn.step) and step.files
    ]


def _message(offset: int, item: Item) -> WorkerMessage:
    text = item.text[: limits.HISTORY_CHARACTERS]
    return WorkerMessage(offset, _ROLES.get(item.kind, "notice"), item.status, text, text != item.text)
