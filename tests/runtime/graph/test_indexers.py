import asyncio
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest

from roost.knowledge.graph.database import home_of
from roost.model.code import IndexProgress
from roost.model.errors import RoostError
from roost.model.operations.exploring import FindImpact, FindSymbol, FindTests, ReadIndex
from tests.support.graph import indexers, many_files, put
from tests.support.waiting import until


async def places(roost, name, root=None):
    found = await roost.run(FindSymbol(name, workspace_root=str(root or roost.sandbox.project)))
    return [each.path for each in found.symbols]


def progress(roost):
    return [each for each in roost.events if isinstance(each, IndexProgress)]


def commit(sandbox, files):
    put(sandbox.project, files)
    for command in ("init -q", "add .", "commit -qm First"):
        sandbox.git(*command.split())


async def test_queries_share_one_build_which_starts_on_first_need(roost, sandbox):
    put(sandbox.project, many_files(50))
    assert not indexers() and not sandbox.folders.graphs.exists()
    found = await asyncio.gather(*(places(roost, f"work_{number}_0") for number in range(5)))
    assert found == [[f"many/file{number}.py"] for number in range(5)] and len(indexers()) == 1
    first, *between, last = progress(roost)
    assert first == IndexProgress(str(sandbox.project), 0, 50) and last.is_over
    assert not any(each.is_over or not each.done for each in between)
    assert [each.name for each in sandbox.project.iterdir()] == ["many"]


async def test_the_query_right_after_an_edit_sees_it(roost, sandbox):
    for number in range(100, 150):
        put(sandbox.project, {"a.py": f"def name{number}(): pass"})
        assert await places(roost, f"name{number}") == ["a.py"]


async def test_a_cancelled_query_leaves_the_build_to_the_next(roost, sandbox):
    put(sandbox.project, many_files(100, 300))
    asking = asyncio.ensure_future(places(roost, "work_0_0"))
    await until(lambda: progress(roost))
    (building,) = indexers()
    asking.cancel()
    assert await places(roost, "work_99_0") == ["many/file99.py"] and indexers() == [building]


@pytest.mark.parametrize("ending", ["kill", "quit"])
@pytest.mark.slow
async def test_an_ended_build_leaves_a_usable_index(roost, sandbox, ending):
    put(sandbox.project, many_files(100, 300))
    asking = asyncio.ensure_future(places(roost, "work_99_0"))
    await until(lambda: any(each.done for each in progress(roost)))
    if ending == "kill":
        indexers()[0].kill()
        assert await asking == ["many/file99.py"]
    else:
        await roost.restart()
        assert not indexers() and progress(roost)[-1].is_over
        with pytest.raises(RoostError, match="quit"):
            await asking
    status = await roost.run(ReadIndex(workspace_root=str(sandbox.project)))
    assert (status.definitions, status.flaws) == (30_000, {})


async def test_a_file_that_stalls_the_parser_is_skipped_until_it_changes(roost, sandbox):
    put(sandbox.project, {"slow.js": "f(" * 1_000_000, "z.py": "def fine(): pass"})
    asking = asyncio.ensure_future(roost.run(ReadIndex(workspace_root=str(sandbox.project))))
    note = home_of(sandbox.folders.graphs, sandbox.project) / "parsing"
    await until(lambda: note.exists() and note.read_text().strip())
    indexers()[0].send_signal(signal.SIGPROF)  # as its timer would, later
    assert [(each.path, each.flaw) for each in (await asking).flawed] == [("slow.js", "broken")]
    assert note.with_name("blamed").read_text().strip()
    put(sandbox.project, {"slow.js": "function fine() {}"})
    assert await places(roost, "fine") == ["slow.js", "z.py"]


@pytest.mark.parametrize("kept", [0, 4096, 2 * 16_384])
async def test_a_damaged_index_is_rebuilt(roost, sandbox, kept):
    put(sandbox.project, {"a.py": "def one(): pass"})
    await places(roost, "one")
    home = home_of(sandbox.folders.graphs, sandbox.project)
    await roost.restart()
    with closing(sqlite3.connect(home / "index.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    whole = (home / "index.db").read_bytes()
    (home / "index.db").write_bytes(whole[:kept].ljust(len(whole), b"x"))
    assert await places(roost, "one") == ["a.py"]


async def test_a_folder_that_cannot_hold_the_index_is_named(roost, sandbox):
    sandbox.folders.graphs.write_text("")
    with pytest.raises(RoostError, match=f"cannot be kept in {sandbox.folders.graphs}"):
        await places(roost, "one")
    sandbox.folders.graphs.unlink()
    assert await places(roost, "one") == []


async def test_each_checkout_has_one_index_which_goes_with_it(roost, sandbox):
    commit(sandbox, {"src/a.py": "def one(): pass"})
    sandbox.git("worktree", "add", "-q", tree := sandbox.root / "tree")
    put(tree, {"b.py": "def one(): pass"})
    assert await places(roost, "one", sandbox.project / "src") == ["src/a.py"]
    assert await places(roost, "one", tree / "src") == ["b.py", "src/a.py"]
    assert await places(roost, "one") == ["src/a.py"] and len(list(sandbox.folders.graphs.iterdir())) == 2
    shutil.rmtree(tree)
    await roost.restart()
    await places(roost, "one")
    assert list(sandbox.folders.graphs.iterdir()) == [home_of(sandbox.folders.graphs, sandbox.project)]


async def test_nothing_is_indexed_without_trust(roost, sandbox):
    with pytest.raises(RoostError, match="not a trusted project"):
        await places(roost, "one", sandbox.folder("strange"))
    assert not sandbox.folders.graphs.exists()


async def test_without_a_subject_it_is_the_uncommitted_changes(roost, sandbox):
    root = str(sandbox.project)
    with pytest.raises(RoostError, match="not in a Git repository"):
        await roost.run(FindImpact(workspace_root=root))
    tests = "def test_a(): one()\ndef test_b(): two()\ndef test_c(): three()\n"
    commit(sandbox, {"a.py": "def one(): pass", "b.py": "def two(): pass", "test_all.py": tests})
    assert (await roost.run(FindTests(workspace_root=root))).tests == ()
    put(sandbox.project, {"a.py": "def one(): return 1", "new é.py": "def three(): pass"})
    (sandbox.project / "outside.py").symlink_to(sandbox.home)
    found = await roost.run(FindTests(workspace_root=root))
    assert sorted(each.name for each in found.tests) == ["test_a", "test_c"]
