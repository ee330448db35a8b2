"""Accepting a prompt: it is checked and stored before anything else happens to it."""

import asyncio
import time
from dataclasses import replace
from pathlib import Path

from roost.model import limits
from roost.model.chats import AUTOMATIC, Access, Chat, Choice, Turn, TurnStatus, first_line, new_id
from roost.model.errors import RoostError
from roost.model.operations.chatting import Ask, Choose
from roost.runtime.chats import TITLE_LENGTH
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.refusals import check_agent, check_prompt
from roost.runtime.scheduler import Scheduler
from roost.store import queries
from roost.store.changes import RequestServed
from roost.workspace.checkouts import checkout_of


class Intake:
    def __init__(self, parts: Parts, scheduler: Scheduler) -> None:
        self._parts = parts
        self._scheduler = scheduler
        self._accepting = (
            asyncio.Lock()
        )  # keeps prompts in order, and a repeated request from racing its twin

    @handles
    async def _ask(self, ask: Ask) -> Turn:
        async with self._accepting:
            if earlier := await self._parts.store.run(queries.turn_of_request, ask.request_id):
                return earlier
            turn, checkout = await self._accept(ask)
        submitted = await self._scheduler.submit(turn, checkout, steer=ask.steer)
        if submitted.id != turn.id:
            self._parts.journal.save(RequestServed(ask.request_id, submitted.id))
        await self._parts.journal.settled()
        return submitted

    @handles
    async def _choose(self, choose: Choose) -> None:
        if choose.chat:
            chat = self._parts.chats[choose.chat]
            self._parts.chats.update(chat.id, choice=self._choice_for(chat, choose.choice))
        self._parts.projects.update(choose.project, choice=choose.choice)
        await self._parts.journal.commit()

    async def _accept(self, ask: Ask) -> tuple[Turn, Path]:
        parts = self._parts
        await asyncio.to_thread(check_prompt, ask.prompt)
        await parts.preferences.reload()
        if not (wanted_folder := parts.chats[ask.chat].folder if ask.chat else ask.folder):
            raise RoostError("A prompt needs a chat, or a folder to start one in.")
        project, folder = await parts.projects.require(wanted_folder)
        checkout = await asyncio.to_thread(checkout_of, Path(folder))
        chat = parts.chats[ask.chat] if ask.chat else _new_chat(ask, project.folder, folder)
        if len(self._scheduler.queued_in(chat.id)) >= limits.QUEUED_MESSAGES:
            raise RoostError(f"{limits.QUEUED_MESSAGES} messages already wait in this chat.")
        choice = self._choice_for(chat, ask.choice or chat.choice)
        access = Access.READ_ONLY if ask.read_only else chat.access
        turn = Turn(new_id(), chat.id, ask.prompt, choice, time.time(), access, ask.approve)
        if choice.agent:
            check_agent(turn, folder, parts.roster.status(choice.agent))
        served = RequestServed(ask.request_id, turn.id)
        if ask.chat:
            await parts.journal.commit(turn, served)
            parts.chats.update(chat.id, choice=choice)
        else:
            await parts.chats.add(replace(chat, choice=choice), turn, served)
        parts.projects.update(project.folder)
        return turn, checkout

    def _choice_for(self, chat: Chat, wanted: Choice) -> Choice:
        """A conversation lives in its agent's own history, so it stays with that agent."""
        if wanted.agent:
            wanted = replace(wanted, agent=self._parts.roster[wanted.agent.lower()].info.id)
        is_bound = chat.bookmark or chat.status is TurnStatus.RUNNING
        if not is_bound or not chat.choice.agent:
            return wanted
        if wanted.agent not in (None, chat.choice.agent):
            name = self._parts.roster[chat.choice.agent].info.name
            raise RoostError(f"This chat is with {name}. Start a new chat to ask another agent.")
        return replace(wanted, agent=chat.choice.agent)


def _new_chat(ask: Ask, project: str, folder: str) -> Chat:
    title = first_line(ask.prompt.text, TITLE_LENGTH) or ask.prompt.attachments[0].name
    access = Access.READ_ONLY if ask.read_only else Access.WRITE
    now = time.time()
    return Chat(new_id(), title, project, folder, now, now, access, AUTOMATIC, status=TurnStatus.QUEUED)
