"""Accepting a prompt: it is checked and stored before anything else happens to it."""

import asyncio
import hashlib
import time
from dataclasses import dataclass, replace

from roost.host import logs
from roost.model import limits
from roost.model.chats import Access, Chat, Choice, Prompt, Turn, TurnStatus, first_line, new_id
from roost.model.errors import RoostError
from roost.model.events import TurnRemoved
from roost.model.operations.chatting import Ask, Choose
from roost.model.plans import ChatTask
from roost.model.workers import Worker
from roost.runtime import privacy
from roost.runtime.chats import TITLE_LENGTH
from roost.runtime.dependencies import Dependencies
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.refusals import check_agent, check_prompt, check_worker
from roost.runtime.routing.dispatch import Dispatcher
from roost.runtime.scheduler import Scheduler
from roost.runtime.worktree_plans import WorktreePlans
from roost.store import queries
from roost.store.changes import RequestServed
from roost.workspace.checkouts import branch_of


@dataclass(frozen=True)
class Assignment:
    """A prompt, with what only a worker's owner, or the plan, adds to it."""

    ask: Ask
    worker: Worker | None = None  # of the new chat
    title: str = ""
    digest: str = ""
    takes_up: Turn | None = None  # as its next attempt
    yields_to_hold: bool = False
    is_from_owner: bool = False
    task: ChatTask | None = None  # of the new chat


@dataclass(frozen=True)
class _Checked:
    given: Assignment
    chat: Chat
    turn: Turn


class Intake:
    def __init__(
        self,
        parts: Parts,
        scheduler: Scheduler,
        dependencies: Dependencies,
        plans: WorktreePlans,
        dispatcher: Dispatcher,
    ) -> None:
        self._parts = parts
        self._scheduler = scheduler
        self._dependencies = dependencies
        self._plans = plans
        self._dispatcher = dispatcher
        # Keeps prompts in order, and a repeated request from racing its twin.
        self._accepting = asyncio.Lock()

    async def accept(self, *asks: Ask) -> list[Turn]:
        return await self.assign(*map(Assignment, asks))

    async def assign(self, *assignments: Assignment) -> list[Turn]:
        """All of them, or none if one is refused."""
        store = self._parts.store
        async with self._accepting:
            earlier = [
                turn
                for given in assignments
                for turn in await store.read_both(queries.turn_of_request, given.ask.request_id)
            ]
            if any(earlier):
                return [turn for turn in earlier if turn]
            checked: list[_Checked] = []
            for given in assignments:
                checked.append(await self._check(given, [each.chat for each in checked]))
            for each in checked:
                await self._store(each)
        turns = [await self._submit(each) for each in checked]
        await self._parts.journal.settled()
        return turns

    @handles
    async def _ask(self, ask: Ask) -> Turn:
        if ask.private:
            logs.withhold_details()  # already, since a failure here could quote the prompt
        return (await self.accept(ask))[0]

    @handles
    async def _choose(self, choose: Choose) -> None:
        if choose.chat:
            self._parts.chats.update(choose.chat, choice=self._known(choose.choice))
        self._parts.projects.update(choose.project, choice=choose.choice, opened_at=time.time())
        await self._parts.journal.commit()

    async def _check(self, given: Assignment, siblings: list[Chat]) -> _Checked:
        parts, ask = self._parts, given.ask
        is_private = parts.chats[ask.chat].is_private if ask.chat else ask.private
        ask = replace(ask, prompt=await parts.store.snapshots.placed(ask.prompt, is_private=is_private))
        await asyncio.to_thread(check_prompt, ask.prompt)
        await parts.preferences.reload()
        chat = (
            await self._known_chat(ask, ask.chat)
            if ask.chat
            else await self._new_chat(replace(given, ask=ask), siblings)
        )
        await parts.writers.locate(chat)
        self._dependencies.check(chat, ask.after)
        if len(self._scheduler.queued_in(chat.id)) >= limits.QUEUED_MESSAGES:
            raise RoostError(f"{limits.QUEUED_MESSAGES} messages already wait in this chat.")
        choice = self._known(ask.choice or chat.choice)
        access = Access.READ_ONLY if ask.read_only else chat.access
        turn = Turn(
            new_id(),
            chat.id,
            ask.prompt if given.takes_up or given.yields_to_hold else await self._with_kept(ask.prompt, chat),
            choice,
            time.time(),
            access,
            ask.approve,
            request_digest=given.digest,
            is_from_owner=given.takes_up.is_from_owner if given.takes_up else given.is_from_owner,
            attempt_of=given.takes_up.origin if given.takes_up else None,
        )
        agent = parts.roster.status(choice.agent) if choice.agent else None
        check_worker(turn, chat, parts.preferences.current, agent)
        # A queued task whose prompt is edited and sent again is still that task.
        is_task = bool(ask.as_task or ask.after or (chat.is_task and not chat.turn_count))
        turn = replace(
            turn, is_task=is_task, skips_setup=ask.skip_setup, anyway=ask.anyway, may_pay=ask.may_pay
        )
        if chat.stall and chat.stall.is_resuming and not ask.anyway:
            turn = replace(turn, resumes_with=chat.stall.agent)
        await self._dispatcher.vet(turn, chat)
        only_subscription = ask.only_subscription or self._dispatcher.is_for_subscription(turn, chat)
        turn = replace(turn, only_subscription=only_subscription)
        if choice.agent:
            check_agent(turn, chat.folder, parts.roster.status(choice.agent))
        return _Checked(given, chat, turn)

    async def _with_kept(self, prompt: Prompt, chat: Chat) -> Prompt:
        """A stalled request that no agent has had goes with the next message."""
        if not chat.stall or prompt.is_command:
            return prompt
        await self._parts.journal.settled()
        last = await self._parts.store.read(queries.last_started_turn, chat)
        if last.was_sent or (kept := last.prompt).is_command:
            return prompt
        texts = [prompt.text] if kept.text in prompt.text else filter(None, (kept.text, prompt.text))
        attachments = tuple(dict.fromkeys(kept.attachments + prompt.attachments))
        both = replace(
            prompt, text="\n\n".join(texts), attachments=attachments, card=prompt.card or kept.card
        )
        try:
            await asyncio.to_thread(check_prompt, both)
        except RoostError as error:
            said = f"The stalled request goes with this message, and together they are refused. {error}"
            raise RoostError(said) from error
        return both

    async def _known_chat(self, ask: Ask, chat_id: str) -> Chat:
        privacy.check_continued(ask, self._parts.chats[chat_id])
        if ask.worktree:
            raise RoostError("A worktree is for a new chat. This chat keeps the folder that it has.")
        await self._parts.projects.require_for(self._parts.chats[chat_id])
        await self._parts.worktrees.require(chat_id)
        return self._parts.chats[chat_id]

    async def _new_chat(self, given: Assignment, siblings: list[Chat]) -> Chat:
        ask, worker = given.ask, given.worker
        if not ask.folder:
            raise RoostError("A prompt needs a chat, or a folder to start one in.")
        project, folder = await self._parts.projects.require(ask.folder, or_its_worktree=bool(worker))
        worktree = self._parts.chats.worktree_holding(folder)
        privacy.check_place(ask, worktree)
        if ask.worktree:
            subject = given.task.title if given.task else given.title or ask.prompt.text
            beside = [chat.worktree for chat in siblings if chat.worktree]
            worktree = await self._plans.plan(folder, subject, ask.worktree, beside)
            folder = worktree.counterpart(self._plans.home_of(folder))
        named = first_line(given.title, TITLE_LENGTH)
        title = named or first_line(ask.prompt.text, TITLE_LENGTH) or ask.prompt.attachments[0].name
        access, now = Access.READ_ONLY if ask.read_only else Access.WRITE, time.time()
        chat = Chat(new_id(), title, project.folder, folder, now, now, access, status=TurnStatus.QUEUED)
        if worker:
            parent = self._parts.chats[worker.parent] if worker.parent else chat
            chat = replace(chat, id=new_id(32), worker=worker, memory=parent.memory)
        chat = replace(chat, is_renamed=bool(named), task=given.task)
        branch = worktree.branch if worktree else await branch_of(folder, self._parts.launcher)
        prompt_key = hashlib.sha256(
            " ".join(ask.prompt.text.split()).encode() or chat.id.encode()
        ).hexdigest()
        return replace(
            chat, worktree=worktree, branch=branch, prompt_key=prompt_key[:16], is_private=ask.private
        )

    async def _store(self, checked: _Checked) -> None:
        parts, ask, chat, turn = self._parts, checked.given.ask, checked.chat, checked.turn
        served = RequestServed(ask.request_id, turn.id)
        if ask.chat:
            parts.chats.set_parents(chat.id, ask.after, on=True)
            earlier = checked.given.takes_up
            aside = [replace(earlier, is_set_aside=True)] if earlier and earlier.is_held else []
            await parts.journal.commit(turn, served, *aside)
            for each in aside:
                parts.journal.announce(TurnRemoved(chat.id, each.id))
            if not (checked.given.yields_to_hold and parts.chats[chat.id].is_held):  # else its stall stands
                parts.chats.update(chat.id, choice=turn.choice, stall=None)
        else:
            chat = replace(
                chat, choice=turn.choice, is_task=turn.is_task, waits_for=tuple(dict.fromkeys(ask.after))
            )
            await parts.chats.add(chat, turn, served)
        await parts.store.snapshots.release(turn.prompt)
        if not chat.is_private:
            parts.projects.update(chat.project, opened_at=time.time())

    async def _submit(self, checked: _Checked) -> Turn:
        ask, turn, chat = checked.given.ask, checked.turn, self._parts.chats[checked.chat.id]
        if checked.given.yields_to_hold and chat.is_held:
            self._parts.journal.save(held := replace(turn, status=TurnStatus.INTERRUPTED))
            return held
        if chat.worker:  # a compaction says nothing of how its task stands
            stopped_as = chat.state if turn.prompt.is_compaction and not chat.status.is_open else None
            self._parts.chats.update(chat.id, worker=replace(chat.worker, stopped_as=stopped_as))
        submitted = await self._scheduler.submit(turn, steer=ask.steer)
        if submitted.id != turn.id:
            self._parts.journal.save(RequestServed(ask.request_id, submitted.id))
        return submitted

    def _known(self, choice: Choice) -> Choice:
        return (
            replace(choice, agent=self._parts.roster[choice.agent.lower()].info.id)
            if choice.agent
            else choice
        )
