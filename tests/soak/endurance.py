"""Ten agents work in the real window. Roost's memory, file descriptors and threads must level off."""

import asyncio
import random
import shlex
import statistics
import time
from collections import Counter
from itertools import count

import psutil

from roost.model.chats import Choice, Prompt
from roost.model.decisions import Answer
from roost.model.operations.chatting import AnswerDecision, Ask, DeleteChat, StopChat
from roost.model.operations.landing import Land
from roost.model.operations.system import Show, TrustProject
from roost.model.operations.undoing import PlanUndo, UndoChanges
from roost.model.worktrees import NewWorktree
from tests.benchmarks.figures import Figure
from tests.soak.rig import AGENTS, complaints, furnish, run_part, started, throwaway
from tests.soak.witness import Witness
from tests.support.agents.scripted import big_line, play, run_command, say, stream
from tests.support.outside import virtual_screen

SEATS, SAMPLES, WORDS, WORDS_A_SECOND = 10, 360, 150, 10
REPLY = (
    "It **retries** `post`.\n\n```python\nfor n in range(5):\n    post(n)\n```\n\n| A | B |\n|-|-|\n| 1 | 2 |"
)
PAGES = ("ctrl+i", "ctrl+p", "ctrl+shift+d")  # the inbox, the processes and a chat's changes
# By how much the last third of the run may exceed the middle one. The first is for warming up.
ALLOWED_GROWTH = {"Memory, MiB": 3, "File descriptors": 5, "Threads": 2, "Child processes": 3}


class Crew:
    def __init__(self, sandbox, witness, pace):
        self.sandbox, self.witness, self.pace = sandbox, witness, pace
        self.run = witness.run
        self.done = Counter()

    async def work(self, seat, chance):
        """Half of the seats keep one chat throughout. The others replace theirs now and then."""
        while True:
            choice, folder = Choice(AGENTS[seat % len(AGENTS)]), str(self.sandbox.project)
            hello = Ask(Prompt(f"Seat {seat}"), folder=folder, choice=choice, worktree=NewWorktree())
            chat = await self.see_through(await self.run(hello))
            for _ in range(chance.randint(8, 16)) if seat % 2 else count():
                await self.one_turn(chat, f"seat{seat}.txt", chance)
            await self.land(chat)
            await self.run(DeleteChat(chat.id))
            self.done["chats deleted"] += 1

    async def one_turn(self, chat, file, chance):
        edit = f"echo {chance.random()} > {shlex.quote(chat.folder)}/{file}"
        steps = stream(WORDS, WORDS_A_SECOND * self.pace), big_line(20_000), run_command(edit), say(REPLY)
        turn = await self.run(Ask(Prompt(play(*steps)), chat.id))
        if (luck := chance.random()) < 0.05:
            await asyncio.sleep(5 / self.pace)
            await self.run(StopChat(chat.id))
            await self.witness.at_rest(chat.id)
            self.done["stops"] += 1
            return
        await self.see_through(turn)
        if luck < 0.15:
            plan = await self.run(PlanUndo(chat.id))
            await self.run(UndoChanges(chat.id, confirmed=plan.possibly_yours))
            self.done["undos"] += 1

    async def see_through(self, turn):
        witness = self.witness
        await witness.until(lambda: witness.asked_in(turn) or witness.has_ended(turn))
        if decision := witness.asked_in(turn):
            await asyncio.sleep(1 / self.pace)
            await self.run(AnswerDecision(decision.id, Answer(allow=True)))
            await witness.until(lambda: witness.has_ended(turn))
        assert witness.turns[turn.id].status == "completed", witness.turns[turn.id]
        self.done["turns"] += 1
        return await witness.at_rest(turn.chat)

    async def land(self, chat):
        await self.run(Land(chat.id))
        await self.witness.until(lambda: self.witness.chats[chat.id].landing)
        assert (landing := (await self.witness.at_rest(chat.id)).landing).stage == "landed", landing
        self.done["landings"] += 1

    async def look_around(self, screen, chance):
        while True:
            await asyncio.sleep(4 / self.pace)
            if working := [chat.id for chat in self.witness.chats.values() if chat.status == "running"]:
                await self.run(Show(chance.choice(working)))
            if chance.random() < 0.3:
                await asyncio.to_thread(screen.focus)
                await asyncio.to_thread(screen.xdotool, "key", chance.choice(PAGES))
            elif chance.random() < 0.2:
                await self.run(Show(folder=str(self.sandbox.project)))
            self.done["views"] += 1


def sample(process):
    # Without mapped files, whose share changes with whatever else runs on the machine.
    memory = process.memory_info()
    own = (memory.rss - getattr(memory, "shared", 0)) / 2**20
    return own, process.num_fds(), process.num_threads(), len(process.children(recursive=True))


def levelling(samples):
    third = len(samples) // 3
    for (name, allowed), values in zip(ALLOWED_GROWTH.items(), zip(*samples, strict=True), strict=True):
        first, middle, last = (statistics.median(values[n * third : (n + 1) * third]) for n in range(3))
        note = f"medians {first:.1f}, {middle:.1f}, {last:.1f}; peak {max(values):.1f}"
        yield Figure(f"{name}: last third over the middle one", last - middle, allowed, "", note)


async def endure(sandbox, screen, seed, minutes, pace):
    async with started(sandbox) as (process, client), asyncio.TaskGroup() as group:
        await client.run(TrustProject(str(sandbox.project)))
        crew, roost, samples = Crew(sandbox, Witness(client), pace), psutil.Process(process.pid), []
        tasks = [group.create_task(crew.work(n, random.Random(f"{seed} {n}"))) for n in range(SEATS)]
        tasks.append(group.create_task(crew.look_around(screen, random.Random(seed))))
        began = time.monotonic()
        for number in range(1, SAMPLES + 1):
            await asyncio.sleep(began + minutes * 60 * number / SAMPLES - time.monotonic())
            samples.append(sample(roost))
            if number % 12 == 0:
                now = ", ".join(f"{n} {v:.1f}" for n, v in zip(ALLOWED_GROWTH, samples[-1], strict=True))
                print(f"{minutes * number / SAMPLES:.1f} min, {crew.done['turns']} turns: {now}", flush=True)
        print(dict(crew.done), f"in {sum(roost.cpu_times()[:2]):.0f} s of Roost's CPU time")
        for task in tasks:
            task.cancel()
    return samples


def measure(seed, minutes, pace):
    with throwaway() as sandbox, virtual_screen() as screen:
        furnish(sandbox)
        sandbox.environment |= {"DISPLAY": screen.display, "XDG_RUNTIME_DIR": str(sandbox.folders.data)}
        yield from levelling(asyncio.run(endure(sandbox, screen, seed, minutes, pace)))
        found = complaints(sandbox)
    yield Figure("Warnings and errors", len(found), 0, "", "\n".join(found[:20]))


if __name__ == "__main__":
    run_part(measure, minutes=30.0, pace=1.0)
