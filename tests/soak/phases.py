"""The kinds of work during which Roost is killed. Each goes on until then, and tells where it has got to."""

import asyncio
import time

from roost.model.chats import Approve, Choice, Prompt
from roost.model.decisions import Answer
from roost.model.operations.chatting import AnswerDecision, Ask
from roost.model.worktrees import NewWorktree
from tests.soak.rig import AGENTS
from tests.support.agents.scripted import cued, run_command, spawn_detached, stream


class Phase:
    name = ""
    moments = ()  # each with a first guess at the seconds that it lasts

    def __init__(self, sandbox, evidence, chance):
        self.sandbox, self.evidence, self.chance = sandbox, evidence, chance
        self.lengths = dict(self.moments)
        self.chat = self.witness = self.moment = self._since = None

    async def work(self, witness):
        self.witness, self.moment = witness, None
        while True:
            await self.once()
            self.enter(None)

    def enter(self, moment):
        if moment != self.moment:
            if self.moment in self.lengths:
                self.lengths[self.moment] = time.monotonic() - self._since
            self.moment, self._since = moment, time.monotonic()
            self.witness.wake()

    def caught_in(self):
        """Asked once all that the killed Roost had sent has been read."""
        return self.moment

    async def breaches(self, run, shown):
        return []

    async def ask(self, *steps, label=None, **options):
        # The first line is the title, which memory quotes after later prompts. A cue there would be played.
        prompt = Prompt(f"Work\n{cued(label or next(self.evidence.labels), *steps)}")
        if not options.get("chat"):
            options |= {"folder": str(self.sandbox.project), "choice": Choice(self.chance.choice(AGENTS))}
        return await self.evidence.ask(self.witness.run, Ask(prompt, **options))

    async def have_run(self, command="true", **options):
        """By an agent, with nobody asked."""
        label = next(self.evidence.labels)
        self.evidence.permitted[label] += 1
        steps = stream(3, 50), run_command(f"log-run {label}; {command}")
        return await self.ask(*steps, label=label, approve=Approve.ALL, **options)

    async def completed(self, turn):
        await self.witness.until(lambda: self.witness.has_ended(turn))
        assert self.witness.turns[turn.id].status == "completed", self.witness.turns[turn.id]

    def place(self):
        """Mostly the chat that a kill has just interrupted."""
        is_kept = self.chat and self.chance.random() < 0.8
        return {"chat": self.chat} if is_kept else {"worktree": NewWorktree()}


class Streaming(Phase):
    name = "streaming"
    moments = (("text", 2.5),)

    async def once(self):
        stubborn = [spawn_detached()] if self.chance.random() < 0.1 else []
        self.turn = turn = await self.ask(*stubborn, stream(125, 50), **self.place())
        self.chat = turn.chat
        await self.witness.until(lambda: any(key[0] == turn.id for key in self.evidence.pieces))
        self.enter("text")
        await self.witness.until(lambda: not self._is_streaming())
        self.enter(None)
        await self.completed(turn)

    def caught_in(self):
        return self.moment and self._is_streaming() and self.moment

    def _is_streaming(self):
        sent = (pieces for key, pieces in self.evidence.pieces.items() if key[0] == self.turn.id)
        return not any(pieces[-1][1].endswith("word124 ") for pieces in sent)


class Approving(Phase):
    name = "approvals"
    moments = (("waiting", 0.05), ("answering", 0.005), ("acting", 0.15))

    async def once(self):
        label, witness = next(self.evidence.labels), self.witness
        command = f"log-run {label}; sleep 600 >/dev/null 2>&1 & sleep 0.1"
        self.turn = turn = await self.ask(run_command(command), label=label, **self.place())
        self.chat = turn.chat
        decision = await witness.until(lambda: witness.asked_in(turn))
        self.enter("waiting")
        await asyncio.sleep(0.05)
        self.evidence.permitted[label] += (allow := self.chance.random() < 0.8)
        self.enter("answering")
        await witness.run(AnswerDecision(decision.id, Answer(allow)))
        self.enter("acting")
        await witness.until(lambda: witness.has_acted(turn))
        self.enter(None)
        await self.completed(turn)

    def caught_in(self):
        return self.moment and not self.witness.has_acted(self.turn) and self.moment


class Queueing(Phase):
    """Messages behind a running turn, and a task that waits for that chat and then gets a worktree."""

    name = "queueing"
    moments = (("accepting", 0.2), ("draining", 1.0))

    async def once(self):
        first = await self.have_run(**self.place())
        self.chat, self.queued = first.chat, []
        self.enter("accepting")
        for _ in range(2):
            self.queued.append(await self.have_run(chat=first.chat))
        self.queued.append(await self.have_run(worktree=NewWorktree(), after=(first.chat,)))
        self.enter("draining")
        await self.witness.until(lambda: not self._is_waiting())
        self.enter(None)
        await self.completed(self.queued[-1])

    def caught_in(self):
        return (self.moment == "accepting" or (self.moment and self._is_waiting())) and self.moment

    def _is_waiting(self):
        return any(not self.witness.turns.get(turn.id, turn).was_sent for turn in self.queued)
