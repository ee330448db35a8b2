"""An undo leaves a file that may be all that remains of an older one."""

import os
import subprocess
from dataclasses import replace

import pytest

from roost.model import limits
from tests.support.checkpoints import Work, files_in, put
from tests.support.tasks import commit


@pytest.fixture
def work(repository, plain):
    return Work(plain.sandbox, plain.launcher)


async def turn(sandbox, work, command, *accounted):
    def run():
        subprocess.run(["sh", "-c", command], cwd=sandbox.project, env=sandbox.environment, check=True)

    return replace(await work.turn(run), accounted=accounted)


@pytest.mark.parametrize(
    ("command", "heir"),
    [
        ("mv notes new", "new"),
        ("mv notes new; seq 100 >> new", "new"),
        ("cp notes new; echo other > notes", "new"),
        ("cat notes >> README.md; rm notes", "README.md"),
        ("gzip notes", "notes.gz"),
    ],
)
async def test_keeping_one_half_of_a_move_keeps_the_other(sandbox, repository, work, command, heir):
    commit(sandbox, {"notes": "a\nb\nc\n"})
    put(repository, {"notes": b"a\nb\nc\nmy thesis\n"})
    before = files_in(repository)
    step = await turn(sandbox, work, f"{command}; echo b > made", "made")
    content = (repository / heir).read_bytes()
    plan = await work.undo(step, kept=["notes"])
    assert (plan.deleted, plan.only_copies) == (("made",), (heir,))
    assert (repository / heir).read_bytes() == content
    await work.undo(step)
    assert files_in(repository) == before


async def test_a_committed_file_does_not_go_under_both_names(sandbox, work):
    step = await turn(sandbox, work, "mv README.md moved; echo one > made", "moved", "made")
    plan = await work.undo(step, kept=["README.md"])
    assert (plan.deleted, plan.only_copies) == (("made",), ("moved",))


async def test_a_file_that_is_kept_for_one_keeps_the_next(sandbox, repository, work):
    put(repository, {"a": b"first\n", "b": b"second\n"})
    step = await turn(sandbox, work, "mv b c; mv a b")
    assert (await work.undo(step, kept=["b"])).only_copies == ("c",)
    assert (repository / "c").read_bytes() == b"second\n"


async def test_one_file_is_not_undone_while_it_holds_anothers_lines(sandbox, repository, work):
    put(repository, {"notes": b"my thesis\n"})
    step = await turn(sandbox, work, "cat notes >> README.md; rm notes")
    assert not (await work.plan(step, path="README.md")).changes
    await work.undo(step, path="notes")
    assert (await work.undo(step, path="README.md")).restored == ("README.md",)


async def test_a_copy_stays_once_its_original_is_gone(sandbox, repository, work):
    first = await turn(sandbox, work, "echo agent > made")
    put(repository, {"notes": b"my thesis\n"})
    second = await turn(sandbox, work, "cp notes copy; mv made moved")
    put(repository, {"notes": None})
    plan = await work.undo(first, second)
    assert (plan.deleted, plan.only_copies) == (("moved",), ("copy",))


@pytest.mark.parametrize(
    ("command", "heir"),
    [
        ("mv .env app.env && echo PORT=1 >> app.env", "app.env"),
        ("cp .env app.env && rm .env", "app.env"),
        ("mv .env app.env && echo PORT=1 >> app.env && touch .env", "app.env"),
        ("cat .env >> README.md && rm .env", "README.md"),
        ("mv .env README.md", "README.md"),
        ("gzip big", "big.gz"),
        ("cp .env backup && echo A=1 > .env", "backup"),
        ("cat old.log >> README.md && rm old.log", "README.md"),
    ],
)
async def test_what_may_hold_an_unrecorded_file_stays(sandbox, repository, work, command, heir):
    put(repository, {".env": b"TOKEN=abc\n", "old.log": b"seen\n", "big": b""})
    os.truncate(repository / "big", limits.CHECKPOINT_FILE_BYTES + 1)
    step = await turn(sandbox, work, command)
    files = files_in(repository)
    assert (await work.undo(step)).only_copies == (heir,) and files_in(repository) == files


async def test_a_cleared_cache_holds_back_only_new_files_that_nothing_explains(sandbox, repository, work):
    put(repository, {".git/info/exclude": b"build\n", "build/a": b"made\n"})
    step = await turn(sandbox, work, "echo a > made; seq 3 > README.md; cp build/a copy; rm -r build", "made")
    plan = await work.undo(step)
    assert (plan.restored, plan.deleted, plan.only_copies) == (("README.md",), ("made",), ("copy",))
