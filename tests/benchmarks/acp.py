"""What Roost adds to a stream of ACP updates: `python -m tests.benchmarks.acp`.

Both sides prompt a warm stand-in, in alternating rounds, and are timed on the wall until the turn is over.
"""

import asyncio
import tempfile
import time
from pathlib import Path
from statistics import median

import acp
from acp.schema import TextContentBlock

from roost.model.chats import Turn, TurnStatus
from tests.benchmarks.figures import Figure, report
from tests.support.agents.scripted import ScriptedAcp, play, stream
from tests.support.running import Running, said
from tests.support.sandbox import Sandbox

UPDATES, ROUNDS = 2000, 9
PROMPT = play(stream(UPDATES, 1e9))


class BareClient:
    def __init__(self):
        self.pieces = []

    async def start(self, sandbox, agent):
        pipe = asyncio.subprocess.PIPE
        self.process = await asyncio.create_subprocess_exec(
            sandbox.bin / agent.id, stdin=pipe, stdout=pipe, env=sandbox.environment
        )
        self.connection = acp.connect_to_agent(self, self.process.stdin, self.process.stdout)
        await self.connection.initialize(protocol_version=1)
        self.session = (await self.connection.new_session(cwd=str(sandbox.project))).session_id

    async def session_update(self, session_id, update, **_):
        if update.session_update == "agent_message_chunk":
            self.pieces.append(update.content.text)

    async def time_turn(self):
        self.pieces, start = [], time.perf_counter()
        await self.connection.prompt(
            session_id=self.session, prompt=[TextContentBlock(type="text", text=PROMPT)]
        )
        seconds = time.perf_counter() - start
        assert len(self.pieces) == UPDATES
        return seconds

    async def close(self):
        await self.connection.close()
        self.process.stdin.close()
        await self.process.wait()


async def time_roost_turn(roost, agent, chat):
    """From the request until the turn's end is announced, which is after it is stored."""
    over = asyncio.Event()

    def notice_end(event):
        if isinstance(event, Turn) and not event.status.is_open:
            over.set()

    unsubscribe, start = roost.subscribe(notice_end), time.perf_counter()
    turn = await roost.ask(PROMPT, agent, chat=chat)
    await over.wait()
    seconds = time.perf_counter() - start
    unsubscribe()
    exchange = await roost.ended(turn)
    assert exchange.turn.status is TurnStatus.COMPLETED and len(said(exchange).split()) == UPDATES
    return seconds


async def compare(sandbox):
    agent, bare = ScriptedAcp(sandbox), BareClient()
    roost = await Running(sandbox).start()
    await bare.start(sandbox, agent)
    try:
        chat = (await roost.ended(await roost.ask("Warm up", agent))).turn.chat
        await bare.time_turn()
        return [(await time_roost_turn(roost, agent, chat), await bare.time_turn()) for _ in range(ROUNDS)]
    finally:
        await bare.close()
        await roost.close()


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        rounds = asyncio.run(compare(Sandbox(Path(folder).resolve())))
    ours, bare = map(median, zip(*rounds, strict=True))
    note = f"{ours * 1000:.0f} ms against {bare * 1000:.0f} ms"
    return [Figure(f"{UPDATES:,} ACP updates, against a bare client", ours / bare, 1.5, note=note)]


if __name__ == "__main__":
    report(measure())
