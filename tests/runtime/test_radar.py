import gc
import os
import random
import shutil
from itertools import combinations
from pathlib import Path
from subprocess import CalledProcessError

import pytest

from roost.host.child import Finished
from roost.model.events import ConflictsChanged
from roost.model.landing import Conflict
from roost.model.operations.chatting import DeleteChat, ForkChat, UpdateChat
from roost.model.operations.landing import Commit, Land, ListConflicts
from roost.model.worktrees import NewWorktree
from tests.support.agents.scripted import play, wait_for
from tests.support.tasks import Job, commit, write
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("repository", "scripted_claude", "git_calls")


def poem(**changed):
    """Thirty lines, of which `l5="five"` replaces the sixth."""
    return {"poem.txt": "".join(f"{changed.get(f'l{number}', number)}\n" for number in range(30))}


@pytest.fixture
def git_calls(sandbox, repository):
    """Gives the calls since it was last asked, each as its folder and its arguments."""
    commit(sandbox, poem())
    log = sandbox.root / "git-calls"
    sandbox.script("git", f'echo "$(pwd -P) $*" >> "{log}"\nexec /usr/bin/git "$@"')

    def take():
        calls = log.read_text(errors="replace").splitlines() if log.exists() else []
        log.write_text("")
        return calls

    return take


async def finished(roost, title, files=None, **options):
    job = await Job.add(roost, title, **options)
    return job.id, await job.finish(files)


def news(roost):
    told = (event for event in reversed(roost.events) if isinstance(event, ConflictsChanged))
    own = (event for event in told if event.project == str(roost.sandbox.project))
    return next(own, ConflictsChanged("", ()))


@pytest.mark.slow
async def test_only_changes_that_really_collide_are_a_conflict(sandbox, roost):
    one, _ = await finished(roost, "One", poem(l2="one") | {"new.txt": "one\n"})
    two, folder = await finished(roost, "Two", poem(l20="two"))
    await finished(roost, "Idle")
    fork = await roost.run(ForkChat(one))
    assert await roost.run(ListConflicts()) == []
    write(folder, {"new.txt": "two\n", "ignored.log": "two\n"})
    commit(sandbox, poem(l2="two"), folder)
    assert await roost.run(ListConflicts()) == [Conflict((one, two), ("new.txt", "poem.txt"))]
    assert await roost.run(ListConflicts(await roost.another_project())) == []
    await roost.run(UpdateChat(two, archived=True))
    await until(lambda: not news(roost).conflicts)
    assert news(roost).mergeable == (one, fork.id)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
async def test_conflicts_are_exactly_the_lines_that_two_sides_changed(sandbox, roost, seed):
    """The worktrees start from different commits of the target, whose changes are not theirs."""
    chance, lines = random.Random(seed), [f"l{number}" for number in range(0, 30, 5)]
    target, sides = {}, {}
    for number in range(4):
        own = dict.fromkeys(chance.sample(lines, 2), f"task {number}")
        chat, folder = await finished(roost, f"Task {number}", poem(**target | own))
        if chance.random() < 0.5:
            commit(sandbox, poem(**target | own), folder)
        sides[chat] = own, dict(target)
        target[chance.choice(lines)] = f"main {number}"
        commit(sandbox, poem(**target))
    expected = {
        pair for pair in combinations(sides, 2) if sides[pair[0]][0].keys() & sides[pair[1]][0].keys()
    }
    expected |= {
        (chat,) for chat, (own, base) in sides.items() if any(base.get(it) != target.get(it) for it in own)
    }
    assert {each.chats for each in await roost.run(ListConflicts())} == expected


async def test_a_sibling_is_not_blamed_for_the_targets_commits(sandbox, roost):
    old, _ = await finished(roost, "Old", poem(l2="old"))
    commit(sandbox, poem(l2="main"))
    new, _ = await finished(roost, "New", poem(l2="main", l20="new"))
    assert await roost.run(ListConflicts()) == [Conflict((old,), ("poem.txt",), "main")]
    assert news(roost).mergeable == (new,)


async def test_line_ends_that_git_converts_are_no_conflict(sandbox, roost):
    commit(sandbox, {".gitattributes": "* text=auto\n"})
    await finished(roost, "Windows", {"poem.txt": poem(l2="one")["poem.txt"].replace("\n", "\r\n")})
    await finished(roost, "Unix", poem(l20="two"))
    assert await roost.run(ListConflicts()) == []
    assert len(news(roost).mergeable) == 2


@pytest.mark.parametrize("squash", [False, True])
@pytest.mark.slow
async def test_a_dependant_builds_on_its_parent_before_and_after_that_has_landed(sandbox, roost, squash):
    parent = await Job.add(roost, "Parent")
    child = await Job.add(roost, "Child", after=(parent.id,))
    await parent.finish(poem(l2="parent"))
    await child.finish(poem(l2="child"))
    assert await roost.run(ListConflicts()) == []
    commit(sandbox, {"other.txt": "so that the landing makes copies\n"})
    await roost.run(Land(parent.id, squash))
    await parent.reaches(lambda chat: chat.is_landed)
    await until(lambda: news(roost).mergeable == (child.id,))
    later, _ = await finished(roost, "Later", poem(l2="parent", l20="later"))
    assert await roost.run(ListConflicts()) == []
    commit(sandbox, poem(l2="main"))
    assert await roost.run(ListConflicts()) == [Conflict((child.id,), ("poem.txt",), "main")]
    assert news(roost).mergeable == (later,)
    sandbox.git("gc", "--quiet", "--prune=now")
    write(Path((await child.chat()).folder), {"more.txt": "more\n"})
    assert await roost.run(ListConflicts()) == [Conflict((child.id,), ("poem.txt",), "main")]


async def test_a_merge_under_way_conflicts_until_it_is_resolved(sandbox, roost):
    chat, folder = await finished(roost, "Merging")
    commit(sandbox, poem(l2="mine"), folder)
    commit(sandbox, poem(l2="main"))
    with pytest.raises(CalledProcessError):
        sandbox.git("merge", "main", folder=folder)
    assert await roost.run(ListConflicts()) == [Conflict((chat,), ("poem.txt",), "main")]
    write(folder, poem(l2="both"))
    sandbox.git("add", "poem.txt", folder=folder)
    assert await roost.run(ListConflicts()) == []


async def test_odd_names_survive_and_nothing_is_touched_or_needed(sandbox, roost):
    names = ["-n", 'a "b"\n\tc.txt', "déjà vu/*.txt", os.fsdecode(b"latin-\xe9")]
    one, first = await finished(roost, "One", dict.fromkeys([*names, "both"], "one\n"))
    two, second = await finished(roost, "Two", dict.fromkeys([*names, "both/inner"], "two\n"))
    await roost.restart()
    (sandbox.home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n")

    def everything():
        paths = (path for top in (sandbox.project, first, second) for path in top.rglob("*"))
        files = (path for path in paths if path.is_file() and "objects" not in path.parts)
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files}

    before = everything()
    expected = tuple(sorted([*names[:3], "latin-\N{REPLACEMENT CHARACTER}", "both"]))
    assert await roost.run(ListConflicts()) == [Conflict((one, two), expected)]
    assert everything() == before


@pytest.mark.slow
async def test_broken_worktrees_and_pruned_objects_do_not_blind_it(sandbox, roost):
    (one, _), (two, folder), (_, gone), (_, broken) = [
        await finished(roost, f"Task {number}", poem(l2=f"task {number}")) for number in range(4)
    ]
    await roost.restart()
    assert len(await roost.run(ListConflicts())) == 6
    shutil.rmtree(gone)
    Path(sandbox.git("rev-parse", "--git-path", "index", folder=broken).strip()).write_text("nonsense")
    assert await roost.run(ListConflicts()) == [Conflict((one, two), ("poem.txt",))]
    assert news(roost).mergeable == (one, two)
    Path(sandbox.git("rev-parse", "--git-path", "index", folder=broken).strip()).unlink()
    shutil.rmtree(broken)
    sandbox.git("gc", "--quiet", "--prune=now")
    write(folder, poem(l2="again"))
    assert await roost.run(ListConflicts()) == [Conflict((one, two), ("poem.txt",))]


@pytest.mark.slow
async def test_it_starts_idle_and_tries_again_only_what_changed(sandbox, roost, git_calls):
    (one, first), (two, second), (_, third) = [
        await finished(roost, f"Task {number}", {f"{number}.txt": "own\n"}) for number in range(3)
    ]
    await roost.close()
    git_calls()
    await roost.start()
    await roost.chat(one)
    assert not [call for call in git_calls() if "merge-tree" in call or "write-tree" in call]

    async def merges():
        await roost.run(ListConflicts())
        return sum(" merge-tree " in call for call in git_calls())

    assert [await merges(), await merges()] == [6, 0]
    write(second, poem(l2="two"))
    assert await merges() == 3
    write(first, poem(l2="one"))
    await roost.run(Commit(one, "Change the poem"))
    await until(lambda: news(roost).conflicts == (Conflict((one, two), ("poem.txt",)),))
    assert not [call for call in git_calls() if str(second) in call or str(third) in call]


@pytest.mark.slow
async def test_it_keeps_no_answers_about_work_that_is_gone(sandbox, roost):
    _, folder = await finished(roost, "One", poem(l2="one"))
    await finished(roost, "Two", poem(l20="two"))

    async def kept_after(edits):
        for edit in edits:
            write(folder, poem(l2=f"edit {edit}"))
            await roost.run(ListConflicts())
        gc.collect()
        return sum(isinstance(each, Finished) for each in gc.get_objects())

    at_first = await kept_after(range(3))
    assert 0 < await kept_after(range(3, 15)) < 2 * at_first


@pytest.mark.slow
async def test_it_follows_an_action_a_turn_and_a_deletion_unasked(sandbox, roost):
    one, _ = await finished(roost, "One", poem(l2="one"))
    await until(lambda: news(roost).mergeable == (one,))
    three = await Job.add(roost, "Three")
    await three.finish(poem(l2="three"))
    await until(lambda: news(roost).conflicts == (Conflict((one, three.id), ("poem.txt",)),))
    go, end = sandbox.root / "go", sandbox.root / "end"
    steps = play(wait_for(go), ["command_output", "written"], wait_for(end))
    two = Job(roost, await roost.ask(steps, worktree=NewWorktree()), end)
    write(await two.works(), {"README.md": "two\n"})
    go.touch()
    await until(lambda: two.id in news(roost).mergeable)
    assert (await two.chat()).status == "running"
    await two.finish()
    folder = Path((await three.chat()).folder)
    sandbox.git("restore", ".", folder=folder)
    await roost.run(DeleteChat(three.id))
    await until(lambda: not news(roost).conflicts)
