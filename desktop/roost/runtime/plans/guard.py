"""Edits outside a task's `touches`. They are pointed out, and never prevented."""

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from roost.host.tasks import Tasks
from roost.model.chats import Chat, Turn
from roost.model.editor_calls import ShowWarning
from roost.model.errors import RoostError
from roost.model.events import Event
from roost.model.items import ActionKind, Item, ItemStatus
from roost.model.kvx import KVX_FILES
from roost.model.operations import Runtime
from roost.model.operations.planning import Guard
from roost.model.operations.reviewing import ReadChanges
from roost.model.plan_reports import Strays
from roost.model.plans import in_scope
from roost.runtime.conversations import Conversations
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.plans import wording
from roost.runtime.plans.book import PlanBook
from roost.runtime.plans.callers import Callers, folder_of
from roost.runtime.plans.evidence import Evidence
from roost.workspace.status import listed

_MOST_STRAYS = 100  # they are saved again at each change of the chat


class ScopeGuard:
    def __init__(
        self,
        parts: Parts,
        runtime: Runtime,
        conversations: Conversations,
        book: PlanBook,
        callers: Callers,
        evidence: Evidence,
    ) -> None:
        self._parts = parts
        self._runtime = runtime
        self._conversations = conversations
        self._book = book
        self._callers = callers
        self._evidence = evidence
        self._undos = {chat.id: chat.undos for chat in parts.chats if chat.task}
        self._tasks = Tasks()
        self._unsubscribe = parts.journal.subscribe(self._on_event)

    async def close(self) -> None:
        self._unsubscribe()
        await self._tasks.close()

    @handles
    async def _guard(self, call: Guard) -> Strays:
        caller = await self._callers.of(call)
        plan = await self._book.present(caller.project)
        own = self._callers.own_task(caller, plan) if caller.chat else None
        if not (tasks := [own] if own else self._callers.tasks_in(caller, plan)):
            return Strays("No task is in progress here, so nothing is out of scope.", (), (), ())
        ids = tuple(each.id for each in tasks)
        touches = tuple(path for each in tasks for path in each.touches) * all(each.touches for each in tasks)
        changed = await self._evidence.changed(caller.folder)
        # In the project's own folder, Roost itself changes the plan.
        plans_own = (KVX_FILES,) * (bool(touches) and caller.folder == caller.project)
        paths = tuple(each for each in changed if not in_scope(touches + plans_own, each))
        named = f"task{'s' * (len(ids) > 1)} {', '.join(ids)}"
        said = wording.listing(f"Changed outside what {named} may touch:", paths)
        return Strays(said or f"Every change is within {named}.", ids, touches + plans_own, paths)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Chat) and event.task and self._undos.get(event.id, ()) != event.undos:
            self._undos[event.id] = event.undos
            self._tasks.start(self._drop_undone(event))
        if not isinstance(event, Item | Turn) or event.chat not in self._parts.chats:
            return
        if not (chat := self._parts.chats[event.chat]).task:
            return
        if isinstance(event, Item) and (event.action, event.status) == (ActionKind.EDIT, ItemStatus.DONE):
            self._note(chat, (posixpath.join(chat.folder, each) for each in event.paths))
        elif isinstance(event, Turn) and event.step and (top := self._parts.writers.checkout_of(chat.id)):
            self._note(chat, (str(top / each) for each in event.step.accounted))  # by its commands too
            if chat.worktree and event.status.is_open and event.step.files > len(event.step.accounted):
                self._tasks.start(self._note_unexplained(event))

    async def _note_unexplained(self, turn: Turn) -> None:
        """Such as a formatter's edits. In the project's own folder they could as well be the user's."""
        with suppress(RoostError):  # the chat or its folder is gone
            changes = await self._runtime.run(ReadChanges(turn.chat, turn.number, is_counted=False))
            paths = (posixpath.join(changes.checkout, each.path) for each in changes.files)
            self._note(self._parts.chats[turn.chat], paths)

    async def _drop_undone(self, chat: Chat) -> None:
        with suppress(RoostError):  # the chat or its folder is gone
            changed = await self._evidence.changed(folder_of(chat))
            if task := self._parts.chats[chat.id].task:
                left = tuple(each for each in task.strays if each in changed or posixpath.isabs(each))
                self._parts.chats.update(chat.id, task=replace(task, strays=left))

    def _note(self, chat: Chat, files: Iterable[str]) -> None:
        task = chat.task
        assert task
        top = f"{folder_of(chat)}/"
        paths = dict.fromkeys(posixpath.normpath(each).removeprefix(top) for each in files)
        new = [each for each in paths if not in_scope(task.touches, each) and each not in task.strays]
        if not new or len(task.strays) >= _MOST_STRAYS:
            return
        self._parts.chats.update(chat.id, task=replace(task, strays=(*task.strays, *new)[:_MOST_STRAYS]))
        warning = f"Outside what task {task.id} may touch: {listed(new)}."
        for live in self._conversations.live_turns():
            if live.turn.chat == chat.id:
                live.recorder.add_notice(warning, wording.listing("It touches:", task.touches))
        self._parts.editors.tell(ShowWarning(warning), chat.folder, chat.home)
