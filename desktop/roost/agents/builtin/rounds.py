"""The loop of one agent, the root or a sub-agent: ask the model, carry out its calls, and ask again."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from roost.agents.builtin import compaction, prompting
from roost.agents.builtin.endpoint.terms import Interruption, Refusal, Reply
from roost.agents.builtin.entries import Call, Replied, Said, estimate
from roost.agents.builtin.replying import Replying
from roost.agents.builtin.thread import Thread
from roost.agents.builtin.tools import Toolbox
from roost.agents.builtin.tools.act import Act
from roost.agents.builtin.tools.servers import ToolServers
from roost.agents.builtin.turn import TurnState
from roost.model import limits
from roost.model.chats import Access
from roost.model.errors import Failure, RoostError
from roost.model.items import ItemStatus
from roost.model.knowledge import Role
from roost.model.reports import Taken


class Worker:
    def __init__(
        self,
        turn: TurnState,
        thread: Thread,
        servers: ToolServers | None = None,
        role: Role = Role.ROOT,
        card: str | None = None,
    ) -> None:
        """`card` is the key of the item in which a sub-agent's work is shown."""
        self._turn = turn
        self._thread = thread
        self._servers = servers
        self._role = role
        self._card = card
        spec = turn.place.spec
        self._may_write = spec.access is Access.WRITE and role in (Role.ROOT, Role.CODER)
        self._tools = Toolbox(
            role, may_write=self._may_write, may_run=spec.may_run_commands, has_memory=bool(spec.memories)
        )
        self._instructions = ""
        self._may_compact = True

    async def briefed(self, said: Said) -> Said:
        """With the skills that bear on it. They go into the message, so that the provider's cache holds."""
        turn, place = self._turn, self._turn.place
        guidance = await place.guide.guidance(said.text, self._role)
        self._instructions = place.hide(
            prompting.instructions(self._role, place.folder, guidance.instructions, may_write=self._may_write)
        )
        if names := ", ".join(each.name for each in guidance.instructions):
            turn.notice_once(f"The agent follows {names}.")
        for problem in guidance.problems:
            turn.notice_once(problem)
        readable = (*said.readable, *(str(Path(skill.path).parent) for skill in guidance.skills))
        place.readable.update(readable)
        earlier = [each.text for each in self._thread.shown() if isinstance(each, Said)]
        texts = {skill.name: place.hide(prompting.skill_text(skill)) for skill in guidance.skills}
        if not (
            new := {name: text for name, text in texts.items() if not any(text in each for each in earlier)}
        ):
            return said
        turn.notice(f"Skills for this task: {', '.join(new)}.", "\n\n".join(new.values()), self._card)
        return Said("\n\n".join([said.text, *new.values()]), said.images, readable)

    async def work(self) -> str:
        """Until the model has nothing more to call, and nobody has steered. Gives its last message."""
        turn, is_root = self._turn, self._role is Role.ROOT
        await turn.learn_size()
        if self._servers:
            self._tools.add(await self._servers.tools(turn))
        most = limits.TOOL_ROUNDS if is_root else limits.DELEGATE_ROUNDS
        for _ in range(most):
            while is_root and turn.steered:
                await self._thread.add(await self.briefed(said := turn.steered.pop(0)))
                turn.report(Taken(said.text))
            reply = await self._reply()
            too_long = (
                "The reply stopped at the model's limit of length. Raise `max_tokens`, or say to go on."
            )
            await self._carry_out(reply.replied.calls, too_long if reply.is_too_long else "")
            if reply.is_too_long:
                raise RoostError(too_long)
            if not reply.replied.calls and not (is_root and turn.steered):
                return reply.replied.text
        if not is_root:
            raise RoostError(
                f"The sub-agent was stopped after {most} rounds of tools. Give it a smaller task."
            )
        raise RoostError(
            f"Stopped after {most} rounds of tools, the most in one turn. Say to go on, if it should."
        )

    async def _reply(self) -> Reply:
        turn, thread = self._turn, self._thread
        overhead = estimate(self._instructions + msgspec.json.encode(self._tools.specs).decode())
        if thread.tokens(overhead) > turn.context_size * compaction.FULL:
            await self._make_room()
        try:
            reply = await self._streamed()
        except Refusal as refusal:
            if refusal.problem.failure is not Failure.CONTEXT or not await self._make_room():
                raise
            reply = await self._streamed()
        if not reply.replied.calls and not reply.replied.text.strip():
            if not isinstance(thread.shown()[-1], Said) and not reply.is_too_long:
                return reply  # some models have nothing to add after a tool; an API refuses an empty message
            raise RoostError(f"{turn.model} gave no answer{', only reasoning' * reply.is_too_long}.")
        await thread.add(reply.replied)
        if not self._card:
            turn.show_context(reply.replied.context_tokens)
        return reply

    async def _make_room(self) -> bool:
        try:
            return self._may_compact and await compaction.make_room(self._turn, self._thread, self._card)
        except Interruption:
            raise
        except RoostError:
            self._may_compact = False  # for this turn, since each try costs tokens
            return False

    async def _streamed(self) -> Reply:
        replying = Replying(self._turn, self._card)
        try:
            return await replying.to(
                self._turn.request(self._instructions, self._thread.shown(), self._tools.specs)
            )
        except (Refusal, asyncio.CancelledError):
            if replying.said:  # the user has read it, and may refer to it
                with suppress(RoostError):
                    await self._thread.add(
                        Replied(f"{''.join(replying.said)}\n[This reply was cut off here.]")
                    )
            raise

    async def _carry_out(self, calls: Sequence[Call], why_not: str) -> None:
        for call in calls:
            result = await self._tools.carry_out(
                Act(self._turn, self._thread, call, self._card, self._delegate), why_not
            )
            await self._thread.add(result)
            if result.status is ItemStatus.DENIED:  # the later calls were planned on its success
                why_not = "An earlier call of the same reply was denied, so this one was not tried."

    async def _delegate(self, role: Role, task: str, card: str) -> str:
        """It gets no history: only the task, and the memory and skills that bear on it."""
        place = self._turn.place
        # Its thread is not kept, but what it has reported is stored before each of its effects.
        thread = Thread(lambda _: place.diary.append("", ()))
        worker = Worker(self._turn, thread, role=role, card=card)
        said = await worker.briefed(Said(task))
        remembered = await place.spec.memories.recall(task, role) if place.spec.memories else ""
        await thread.add(Said("\n\n".join(filter(None, (said.text, remembered)))))
        return await worker.work()
