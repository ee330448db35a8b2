"""The conflict radar on a large repository: `python -m tests.benchmarks.radar`."""

import asyncio
import tempfile
import time
from pathlib import Path
from statistics import median

from roost.host import environment
from roost.model.events import ConflictsChanged
from roost.model.items import Item
from roost.model.operations.landing import ListConflicts
from roost.model.worktrees import NewWorktree
from tests.benchmarks.figures import Figure, report
from tests.benchmarks.worktrees import FILES, make_repository
from tests.support.agents.scripted import ScriptedAgent, hang, play, wait_for
from tests.support.running import Running
from tests.support.sandbox import Sandbox
from tests.support.tasks import Job, write

WORKTREES, ROUNDS = 10, 7
REST_SECONDS = 6  # longer than the radar rests after an update


async def updating(sandbox):
    """On the wall, from the end of an agent's action until the conflict that it made or ended is told."""
    roost, heard = await Running(sandbox).start(), asyncio.Queue()
    gates = [sandbox.root / f"gate{number}" for number in range(ROUNDS)]
    try:
        for number in range(WORKTREES - 1):
            job = await Job.add(roost, f"Task {number}")
            edits = {
                f"part{part}/file{part}.txt": "Edited\n" for part in range(number * 20, number * 20 + 20)
            }
            await job.finish(edits | {f"new{number}.txt": "New\n"})
        steps = (step for gate in gates for step in (wait_for(gate), ["command_output", "written"]))
        turn = await roost.ask(play(*steps, hang()), worktree=NewWorktree())
        folder = await Job(roost, turn, gates[0]).works()
        assert await roost.run(ListConflicts()) == []
        roost.subscribe(lambda event: heard.put_nowait((event, time.perf_counter())))

        async def next_of(condition):
            while not condition((found := await heard.get())[0]):
                pass
            return found

        ours, gits = [], []
        for number, gate in enumerate(gates):
            await asyncio.sleep(REST_SECONDS)
            is_colliding = number % 2 == 0
            write(folder, {"own.txt": f"{number}\n", "new0.txt": "Other\n" if is_colliding else "New\n"})
            began = time.perf_counter()
            sandbox.git("status", "--porcelain", folder=folder)
            gits.append(time.perf_counter() - began)
            gate.touch()
            _, began = await next_of(lambda it: isinstance(it, Item) and it.action and not it.status.is_open)
            news, ended = await next_of(lambda it: isinstance(it, ConflictsChanged))
            assert (len(news.conflicts), len(news.mergeable)) == (is_colliding, WORKTREES)
            ours.append(ended - began)
    finally:
        await roost.close()
    note = f"{median(ours) * 1000:.0f} ms against {median(gits) * 1000:.0f} ms"
    name = f"The radar's update, {WORKTREES} worktrees of {FILES:,} files, against git status"
    return Figure(name, median(ours) / median(gits), 5, note=note)


def measure():
    environment.SYSTEM_FOLDERS = ()  # the developer's own agents may be there
    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(Path(folder).resolve())
        ScriptedAgent(sandbox, "claude")
        make_repository(sandbox)
        yield asyncio.run(updating(sandbox))


if __name__ == "__main__":
    report(measure())
