"""Changes to a chat's past: rewinding, forking, and adopting an agent's own conversations."""

import time
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Any

from roost.model.agents import Agent, Capability, PastConversation, PastEntry
from roost.model.changes import Undo
from roost.model.chats import Billing, Bookmark, Chat, Choice, Prompt, Turn, TurnStatus, first_line, new_id
from roost.model.errors import RoostError
from roost.model.items import Item, ItemKind, ItemStatus
from roost.model.operations.chatting import ForkChat, ListPast, ResumePast, RewindChat
from roost.runtime.chats import TITLE_LENGTH
from roost.runtime.conversations import Conversations
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.store import queries
from roost.store.changes import Change, TurnsCopied, TurnsDropped


class History:
    def __init__(self, parts: Parts, conversations: Conversations) -> None:
        self._parts = parts
        self._conversations = conversations

    @handles
    async def _rewind(self, rewind: RewindChat) -> Prompt:
        chat = self._parts.chats.stopped(rewind.chat)
        if chat.worker:
            raise RoostError("A worker's history is its owner's record, and stays whole. Fork it instead.")
        await self._parts.checkpoints.settled(chat)
        turns = await self._parts.store.read(queries.started_turns, chat.id, 0, chat.turn_count)
        if not 0 <= rewind.number < len(turns):
            raise RoostError(f"This chat has no turn {rewind.number}.")
        standing = await self._standing_before(chat, rewind.number)
        await self._conversations.release(chat.id)
        if self._parts.chats.stopped(chat.id).turn_count != chat.turn_count:
            raise RoostError("The chat went on meanwhile, so it was not rewound.")
        self._parts.journal.save(TurnsDropped(chat.id, rewind.number))
        self._parts.chats.update(
            chat.id, turn_count=rewind.number, context=None, status=TurnStatus.COMPLETED, **standing
        )
        await self._parts.journal.commit()
        dropped, remaining = turns[rewind.number :], turns[: rewind.number]
        await self._parts.checkpoints.release(chat.id, dropped, remaining)
        return dropped[0].prompt

    @handles
    async def _fork(self, fork: ForkChat) -> Chat:
        await self._parts.checkpoints.settled(self._parts.chats[fork.chat])
        source, now = self._parts.chats.stopped(fork.chat), time.time()
        chat = replace(
            source,
            id=new_id(),
            title=f"{first_line(source.title, TITLE_LENGTH - 7)} (fork)",
            created_at=now,
            updated_at=now,
            is_renamed=True,
            always_allow=False,
            pinned=False,
            archived=False,
            waits_for=(),
            heard_from=(),
            worker=None,
            task=None,
            landing=None if source.is_landing else source.landing,
            **await self._standing_before(source, source.turn_count),
        )
        chat = replace(chat, undos=await self._undos_for(chat.id, source))
        await self._parts.chats.add(chat, TurnsCopied(source.id, chat.id, source.turn_count))
        await self._parts.checkpoints.share(source, chat.id)
        return chat

    @handles
    async def _list_past(self, listing: ListPast) -> list[PastConversation]:
        _, folder = await self._parts.projects.require(listing.folder)
        agent = self._parts.roster[listing.agent]
        if Capability.HISTORY not in agent.info.capabilities:
            raise RoostError(f"{agent.info.name} does not list its past conversations.")
        found = await agent.past_conversations(folder)
        own = set[str]().union(*await self._parts.store.read_both(queries.sessions, folder))
        return [replace(past, agent=listing.agent) for past in found if past.session not in own]

    @handles
    async def _resume_past(self, resume: ResumePast) -> Chat:
        project, folder = await self._parts.projects.require(resume.folder)
        past, now = resume.conversation, time.time()
        agent = self._parts.roster[past.agent]
        entries = await agent.past_entries(folder, past.session)
        said = (
            "These messages were read from {}, without its actions."
            if entries
            else "{} gave none of this conversation's history to show."
        )
        turns = _split_at_prompts([*entries, PastEntry(ItemKind.NOTICE, said.format(agent.info.name))])
        bookmark = Bookmark(past.session)
        if already := next((chat for chat in self._parts.chats if chat.bookmark == bookmark), None):
            return already
        title = first_line(past.title, TITLE_LENGTH) or "Untitled"
        chat = Chat(new_id(), title, project.folder, folder, now, now, choice=Choice(past.agent))
        chat = replace(chat, agent=past.agent, bookmark=bookmark, turn_count=len(turns))
        chat = replace(chat, worktree=self._parts.chats.worktree_holding(folder))
        rows = [
            row for number, entries in enumerate(turns) for row in _rows(chat, number, entries, agent, past)
        ]
        await self._parts.chats.add(chat, *rows)
        return chat

    async def _undos_for(self, fork: str, source: Chat) -> tuple[Undo, ...]:
        """They must name the fork's copies of the turns."""
        if not source.undos:
            return ()
        turns = await self._parts.store.read(queries.started_turns, source.id, 0, source.turn_count)
        copies = {turn.id: f"{fork}-{turn.number}" for turn in turns}

        def copied(turns: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(copies[turn] for turn in turns if turn in copies)

        return tuple(
            replace(
                undo,
                whole_turns=copied(undo.whole_turns),
                part=undo.part and replace(undo.part, turns=copied(undo.part.turns)),
            )
            for undo in source.undos
        )

    async def _standing_before(self, chat: Chat, number: int) -> dict[str, Any]:
        """The chat's fields just before a turn. Its earlier agents start afresh, from a brief."""
        last = await self._parts.store.read(queries.last_sent, chat.id, number)
        agent = last.choice.agent if last else None
        has_record = agent in chat.parked or (agent == chat.agent and chat.bookmark)
        return {
            "agent": agent,
            "bookmark": await self._bookmark_before(chat, agent, number) if agent and has_record else None,
            "parked": {},
            "billing": last.billing if last else Billing.UNKNOWN,
            "request_class": last.request_class if last else None,
            "stall": None,
        }

    async def _bookmark_before(self, chat: Chat, agent: str, number: int) -> Bookmark:
        info = self._parts.roster[agent].info
        if Capability.FORK not in info.capabilities:
            raise RoostError(f"{info.name} cannot continue from an earlier point of a conversation.")
        if bookmark := await self._parts.store.read(queries.last_bookmark, chat.id, agent, number):
            return bookmark
        raise RoostError(f"{info.name} kept no point before that turn to continue from.")


def _split_at_prompts(entries: list[PastEntry]) -> list[list[PastEntry]]:
    prompts_so_far = accumulate(int(entry.kind is ItemKind.PROMPT) for entry in entries)
    groups = groupby(zip(prompts_so_far, entries, strict=True), key=lambda pair: pair[0])
    return [[entry for _, entry in group] for _, group in groups]


def _rows(
    chat: Chat, number: int, entries: list[PastEntry], agent: Agent, past: PastConversation
) -> list[Change]:
    prompt = Prompt(entries[0].text if entries[0].kind is ItemKind.PROMPT else "")
    point = next((entry.point for entry in reversed(entries) if entry.point), None)
    turn = Turn(
        new_id(),
        chat.id,
        prompt,
        chat.choice,
        past.updated_at,
        status=TurnStatus.COMPLETED,
        number=number,
        agent_name=agent.info.name,
        reason="in its own program",
        was_sent=True,
        model=next((entry.model for entry in reversed(entries) if entry.model), None),
        bookmark=Bookmark(past.session, point) if point else None,
    )
    items = [
        Item(chat.id, turn.id, index, entry.kind, ItemStatus.DONE, entry.text, model=entry.model)
        for index, entry in enumerate(entries)
    ]
    return [turn, *items]
