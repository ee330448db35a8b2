"""The code graph on Python's own standard library: `python -m tests.benchmarks.graph`."""

import asyncio
import shutil
import sysconfig
import tempfile
import time
from pathlib import Path
from statistics import median

import tree_sitter
import tree_sitter_python

from roost.host import environment
from roost.model.operations.exploring import FindSymbol, ReadOutline
from roost.model.operations.system import TrustProject
from tests.benchmarks.figures import Figure, report
from tests.support.graph import indexers
from tests.support.running import Running
from tests.support.sandbox import Sandbox

LIBRARY = Path(sysconfig.get_path("stdlib"))
ROUNDS, EDITS, NAMES = 7, 101, 500


def copy(files, root):
    for file in files:
        (root / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(LIBRARY / file, root / file)
    return root


def parsing(files):
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    began = time.process_time()
    for file in files:
        parser.parse((LIBRARY / file).read_bytes())
    return time.process_time() - began


def indexers_seconds():
    """Linux also has CPU time to the nanosecond, which an edit needs."""
    exact = {each: Path(f"/proc/{each.pid}/schedstat") for each in indexers()}
    return sum(
        int(file.read_text().split()[0]) / 1e9 if file.exists() else sum(each.cpu_times()[:2])
        for each, file in exact.items()
    )


async def cost_of_finding(roost, name, root):
    """The CPU time of the runtime and the indexer, with whatever indexing the query waits for."""
    theirs, ours = indexers_seconds(), time.process_time()
    assert (await roost.run(FindSymbol(name, workspace_root=str(root)))).symbols
    return time.process_time() - ours + indexers_seconds() - theirs


async def building(roost, files):
    parses, builds = [], []
    for _ in range(ROUNDS):
        await roost.restart()
        shutil.rmtree(roost.sandbox.folders.graphs, ignore_errors=True)
        parses.append(parsing(files))
        builds.append(await cost_of_finding(roost, "dataclass", roost.sandbox.project))
    return median(builds), median(parses)


async def editing(roost, files):
    """Of files spread evenly over the sizes, from the smallest to the largest."""
    root, costs = roost.sandbox.project, []
    by_size = sorted(files, key=lambda file: (root / file).stat().st_size)
    for number in range(EDITS):
        file = root / by_size[number * (len(files) - 1) // (EDITS - 1)]
        file.write_bytes(f"def added_{number}(): pass\n".encode() + file.read_bytes())
        costs.append(await cost_of_finding(roost, f"added_{number}", root))
    return costs


async def querying(roost, files):
    """The same names, in a tenth of the library's bytes and in all of it. On the wall, in turn."""
    tenth, room = [], sum((LIBRARY / file).stat().st_size for file in files) // 10
    for file in (each for start in range(10) for each in files[start::10]):
        if (size := (LIBRARY / file).stat().st_size) <= room:
            tenth, room = [*tenth, file], room - size
    small = str(copy(tenth, roost.sandbox.folder("tenth")))
    await roost.run(TrustProject(small))
    outlines = [await roost.run(ReadOutline(str(file), workspace_root=small)) for file in tenth]
    names = sorted({symbol.name for outline in outlines for symbol in outline.symbols})
    times = {str(roost.sandbox.project): [], small: []}
    for name in names[:: max(1, len(names) // NAMES)]:
        for root, taken in times.items():
            began = time.perf_counter()
            await roost.run(FindSymbol(name, workspace_root=root))
            taken.append(time.perf_counter() - began)
    return map(median, times.values())


async def measure(sandbox):
    found = (file.relative_to(LIBRARY) for file in LIBRARY.rglob("*.py"))
    files = sorted(file for file in found if not {"site-packages", "dist-packages"} & {*file.parts})
    copy(files, sandbox.project)
    roost = await Running(sandbox).start()
    try:
        full, parse = await building(roost, files)
        edits = await editing(roost, files)
        large, small = await querying(roost, files)
    finally:
        await roost.close()

    def edit(name, cost, target=None):
        return Figure(name, 100 * cost / full, target, "%", f"{cost * 1000:.1f} ms")

    build_note = f"{full:.2f} s against {parse:.2f} s"
    query_note = f"{large * 1000:.2f} ms against {small * 1000:.2f} ms"
    return [
        Figure(
            f"A full index of {len(files):,} files, against parsing them", full / parse, 2, note=build_note
        ),
        edit("A re-index after one edit, of a full one: median", median(edits), 0.5),
        edit("The same: 90th percentile", sorted(edits)[EDITS * 9 // 10]),
        edit("The same: the slowest", max(edits)),
        Figure("A symbol query on ten times the code", large / small, 2, note=query_note),
    ]


if __name__ == "__main__":
    environment.SYSTEM_FOLDERS = ()  # the developer's own agents may be there
    with tempfile.TemporaryDirectory() as folder:
        report(asyncio.run(measure(Sandbox(Path(folder).resolve()))))
