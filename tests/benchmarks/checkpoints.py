"""Checkpoints of a large repository: `python -m tests.benchmarks.checkpoints`."""

import asyncio
import resource
import tempfile
import time
from pathlib import Path
from statistics import median

from roost.workspace.checkpoints import objects
from roost.workspace.checkpoints.staging import staged_tree
from tests.benchmarks.figures import Figure, report
from tests.benchmarks.worktrees import FILES, make_repository, write_files
from tests.support.checkpoints import Folder
from tests.support.sandbox import Sandbox

ROUNDS, EDITED = 15, 10


def clocks():
    used = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return time.perf_counter(), sum(each.ru_utime + each.ru_stime for each in used)


async def timed(work):
    """In milliseconds: on the wall, and of all processes."""
    began = clocks()
    await work()
    return [(end - start) * 1000 for start, end in zip(began, clocks(), strict=True)]


async def checkpointing(sandbox):
    launcher = sandbox.launcher()
    await launcher.environment()
    folder = Folder(sandbox, launcher)

    async def status():
        sandbox.git("status", "--porcelain")

    async def checkpoint():
        await objects.keep(folder.git, "chat", objects.objects_of([await folder.take()]))

    async def against_status(name, work, edited, limit):
        ours, gits = [], []
        for number in range(ROUNDS):
            write_files(sandbox, edited, "file", f"{name} {number}")
            write_files(sandbox, edited // 5, "new", f"{name} {number}")
            gits.append(await timed(status))
            ours.append(await timed(work))
        (wall, used), (gits_wall, gits_used) = (map(median, zip(*each, strict=True)) for each in (ours, gits))
        note = f"{wall:.0f} ms against {gits_wall:.0f} ms; {used / gits_used:.2f}x in processor time"
        return Figure(f"{name}, against git status", wall / gits_wall, limit, note=note)

    first, _ = await timed(checkpoint)
    figures = [
        Figure(f"The first checkpoint of {FILES:,} files", first, None, "ms"),
        await against_status("A repeat checkpoint", checkpoint, 0, 2),
        await against_status(f"A repeat checkpoint after {EDITED} edits", checkpoint, EDITED, 2),
        await against_status(
            "The tree as it would be committed", lambda: staged_tree(folder.git), EDITED, None
        ),
    ]
    assert len(await objects.versions_in(folder.git, (await folder.take()).tree)) == FILES + 1 + EDITED // 5
    await launcher.close()
    return figures


def measure():
    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(Path(folder).resolve())
        make_repository(sandbox)
        return asyncio.run(checkpointing(sandbox))


if __name__ == "__main__":
    report(measure())
