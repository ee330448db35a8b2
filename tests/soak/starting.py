"""The window's start with 1,000 chats and a million items, against its start with none."""

import asyncio
import random
import statistics
from collections import defaultdict
from contextlib import closing

from roost.api.client import Client
from roost.model.chats import Project
from roost.model.items import Detail
from roost.store import changes, database
from tests.benchmarks.figures import Figure
from tests.benchmarks.window import started
from tests.soak.rig import furnish, run_part, throwaway
from tests.support import history
from tests.support.outside import virtual_screen

TURNS, TARGET = 100, 1.2
ENDS = ("a clean end", "a kill")
POINTS = {
    "first_paint": "First paint",
    "usable": "Usable",
    "first_paint_cpu": "CPU time to first paint",
    "usable_cpu": "CPU time until usable",
}
_COPIES = (
    "INSERT INTO chats SELECT :new, replace(body, :old, :new) FROM chats WHERE id = :old",
    """INSERT INTO turns SELECT replace(id, :old, :new), :new, number, is_open, replace(body, :old, :new)
       FROM turns WHERE chat = :old""",
    """INSERT INTO items SELECT NULL, replace(turn, :old, :new), position, kind, is_indexed, has_attachments,
       replace(body, :old, :new), text FROM items WHERE turn IN (SELECT id FROM turns WHERE chat = :old)""",
    """INSERT INTO details SELECT replace(turn, :old, :new), position, body
       FROM details WHERE turn IN (SELECT id FROM turns WHERE chat = :old)""",
)


def fill(sandbox, chats):
    """Turns of ten items. One chat is written as Roost would, and SQLite copies it, which is far quicker."""
    actions = [history.action(f"pytest test_{n}.py", detail=Detail(output="1 passed")) for n in range(8)]
    turns = (history.turn(each.items[0], *actions, each.items[1]) for each in history.ordinary_turns(TURNS))
    first = history.write_chat(sandbox, turns)
    with closing(database.connect(sandbox.folders.database)) as db, db:
        for number in range(1, chats):
            for statement in _COPIES:
                db.execute(statement, {"old": first.id, "new": f"{number:032x}"})
        return db.execute("SELECT count(*) FROM items").fetchone()[0]


def start_after(end, sandbox):
    """It also ends that way, for the next."""
    with started("roost", sandbox) as subject:
        if end == "a kill":
            asyncio.run(work_a_while(sandbox))
            subject.process.kill()
        return subject


async def work_a_while(sandbox):
    client = await Client.connect(sandbox.folders.socket)
    await history.write_until_the_file_changes(sandbox, client.run)
    await client.close()


def measure(seed, chats, starts):
    with throwaway() as empty, throwaway() as full, virtual_screen() as screen:
        for sandbox in (empty, full):
            furnish(sandbox)
            sandbox.environment["DISPLAY"] = screen.display
        with closing(database.connect(empty.folders.database)) as db, db:
            changes.apply(db, [Project(str(empty.project), 0)])
        items = fill(full, chats)
        yield Figure("Items stored", items, None, "", f"{full.folders.database.stat().st_size >> 20} MiB")
        runs, chance = defaultdict(list), random.Random(seed)
        for end in ENDS:
            for _ in range(starts + 1):
                for sandbox in chance.sample([empty, full], 2):
                    runs[end, sandbox].append(start_after(end, sandbox))
    for end in ENDS:
        for point, name in POINTS.items():
            few, many = (
                statistics.median(getattr(s, point) for s in runs[end, box][1:]) for box in (empty, full)
            )
            yield Figure(f"{name} after {end}", many / few, TARGET, note=f"{many:.3f} s against {few:.3f} s")


if __name__ == "__main__":
    run_part(measure, chats=1000, starts=15)
