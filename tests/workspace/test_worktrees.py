import asyncio
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from roost.model.errors import RoostError
from roost.workspace.removal import plan_removal, remove
from roost.workspace.worktrees import create, is_present, recreate
from tests.support.waiting import until

MAKE_ELSEWHERE = """
import asyncio, os, pathlib, sys
from roost.host.launcher import Launcher
from roost.model.worktrees import Worktree
from roost.workspace.git import Git
from roost.workspace.worktrees import create
git = Git(Launcher(pathlib.Path(os.environ["ROOST_HOME"]), os.environ), ".")
asyncio.run(create(git, Worktree(sys.argv[1], ".", "fix/vat", "", None, 0), "HEAD", len))
"""


def stall_at(repo, step):
    """Gives a file that appears once Git has reached that step, where it then stays until the file goes."""
    sign = repo.sandbox.root / "stalled"
    stay = f"while [ -e '{sign}' ]; do sleep 0.05; done"
    wait = f"[ -e '{sign}.once' ] || {{ touch '{sign}.once' '{sign}'; {stay}; }}"
    if step == "branch":
        repo.hook("reference-transaction", f'[ "$1" != committed ] || {wait}')
    elif step == "files":
        repo.write({".git/info/attributes": "b.txt filter=slow"})
        repo("config", "filter.slow.smudge", f"{wait}; cat")
    else:
        repo.hook("post-checkout", wait)
    return sign


@pytest.mark.parametrize("repo", ["sha1", "sha256"], indirect=True)
async def test_a_worktree_starts_from_the_commit_and_leaves_the_checkout_alone(repo):
    start = repo("rev-parse", "HEAD")
    repo.commit({"later.txt": ""})
    repo.write({"a.txt": "uncommitted"})
    repo("config", "branch.autoSetupMerge", "always")
    repo.hook("post-checkout", 'echo "$2 $3" > .env.hook')
    made = await repo.make(start=start)
    assert made("status", "--short", "--branch") == "## fix/vat"
    assert (made / "a.txt").read_text() == "one\ntwo\n" and not (made / "later.txt").exists()
    assert (made / ".env.hook").read_text() == f"{start} 1\n"
    assert repo("status", "--short", "--branch") == "## main\n M a.txt"
    assert "locked" not in repo("worktree", "list") and not repo("for-each-ref", "refs/roost")
    assert is_present(made.worktree) and not is_present(repo.plan("other"))


async def test_a_repeat_keeps_the_finished_worktree(repo):
    made = await repo.make()
    made.write({"work.txt": "mine"})
    await repo.make()
    assert (made / "work.txt").read_text() == "mine"


async def test_many_are_made_at_once(repo):
    repo.add_submodule(repo.another("library", {"lib.txt": "lib"}), "lib")
    repo("config", "--remove-section", "submodule.lib")
    everything = await asyncio.gather(*(repo.make(f"task/{number}") for number in range(6)))
    for number, made in enumerate(everything):
        assert made("status", "--short", "--branch") == f"## task/{number}"
        assert (made / "lib/lib.txt").exists()


async def test_only_one_of_two_gets_the_same_branch(repo):
    plans = [repo.plan(), replace(repo.plan("other"), branch="fix/vat")]
    results = await asyncio.gather(
        *(create(repo.git, each, "HEAD", len) for each in plans), return_exceptions=True
    )
    assert sorted(map(is_present, plans)) == [False, True]
    assert any(isinstance(each, RoostError) for each in results) and repo("branch", "--list", "fix/vat")


async def test_a_branch_or_folder_of_the_users_is_neither_adopted_nor_deleted(repo):
    repo("branch", "theirs")
    folder = Path(repo.plan().path)
    repo("worktree", "add", "-q", "--detach", folder)
    before = repo.traces()
    with pytest.raises(RoostError, match="theirs already exists"):
        await repo.make("theirs")
    with pytest.raises(RoostError, match="not this chat's worktree"):
        await repo.make()
    assert repo.traces() == before and (folder / "a.txt").exists()


async def test_a_failure_leaves_nothing_behind(repo):
    repo.write({".git/info/attributes": "b.txt filter=broken"})
    repo("config", "filter.broken.smudge", "false")
    repo("config", "filter.broken.required", "true")
    before = repo.traces()
    with pytest.raises(RoostError, match="could not make the worktree") as caught:
        await repo.make()
    assert "broken" in caught.value.problem.diagnostic and repo.traces() == before
    repo("config", "--remove-section", "filter.broken")
    assert is_present((await repo.make()).worktree)


async def test_a_failing_hook_is_shown_and_the_worktree_stays(repo):
    repo.hook("post-checkout", "echo no such tool; exit 1")
    assert is_present((await repo.make()).worktree) and "no such tool" in repo.said[-1]


@pytest.mark.parametrize("step", ["branch", "files", "hook"])
async def test_a_cancellation_leaves_nothing_behind(repo, step):
    sign, before = stall_at(repo, step), repo.traces()
    making = asyncio.ensure_future(repo.make())
    await until(sign.exists)
    making.cancel()
    sign.unlink()
    with pytest.raises(asyncio.CancelledError):
        await making
    assert repo.traces() == before


async def test_a_cancellation_spares_a_worktree_that_somebody_has_worked_in(repo):
    sign, typed = stall_at(repo, "hook"), Path(repo.plan().path, "typed.txt")
    making = asyncio.ensure_future(repo.make())
    await until(sign.exists)
    typed.write_text("mine")
    making.cancel()
    with pytest.raises(asyncio.CancelledError):
        await making
    await repo.make()
    assert is_present(repo.plan()) and typed.read_text() == "mine"


async def crash_at(repo, step):
    sign = stall_at(repo, step)
    command = [sys.executable, "-c", MAKE_ELSEWHERE, repo.plan().path]
    with subprocess.Popen(command, cwd=repo.folder, env=repo.sandbox.environment) as process:
        try:
            await until(sign.exists)
        finally:
            process.kill()
    await repo.launcher.end_all()


@pytest.mark.parametrize("step", ["branch", "files", "hook"])
async def test_a_retry_works_after_a_crash(repo, step):
    await crash_at(repo, step)
    assert not is_present(repo.plan())
    newer = repo.commit({"later.txt": ""})
    made = await repo.make()
    assert (made("rev-parse", "HEAD"), made("status", "--short")) == (newer, "")
    assert len(repo("worktree", "list").splitlines()) == 2 and not repo("for-each-ref", "refs/roost")


@pytest.mark.parametrize("step", ["branch", "files", "hook"])
async def test_what_a_crash_left_can_be_removed(repo, step):
    before = repo.traces()
    await crash_at(repo, step)
    assert await plan_removal(repo.git, repo.plan()) == ()
    await remove(repo.git, repo.plan(), ())
    assert repo.traces() == before


async def test_work_in_what_a_crash_left_is_kept(repo):
    await crash_at(repo, "hook")
    work = Path(repo.plan().path, "work.txt")
    work.touch()
    for careless in (repo.make, lambda: remove(repo.git, repo.plan(), ())):
        with pytest.raises(RoostError, match=r"has changes: work\.txt"):
            await careless()
    assert work.exists()


async def test_a_retry_spares_what_the_user_committed_after_the_crash(repo):
    await crash_at(repo, "branch")
    repo("switch", "-q", "fix/vat")
    theirs = repo.commit({"work.txt": ""})
    repo("switch", "-q", "main")
    with pytest.raises(RoostError, match="already exists"):
        await repo.make()
    assert repo("rev-parse", "fix/vat") == theirs


@pytest.mark.parametrize("by_git", [False, True])
async def test_a_removed_worktree_comes_back_from_its_branch(repo, by_git):
    repo.write({".env": "KEY=1"})
    made, other = await repo.make(copies=(".env",)), await repo.make("unmounted")
    tip = made.commit({"work.txt": "done"})
    shutil.rmtree(other.folder)
    repo("worktree", "remove", made.folder) if by_git else shutil.rmtree(made.folder)
    assert not is_present(made.worktree)
    await recreate(repo.git, made.worktree, len)
    assert is_present(made.worktree) and made("rev-parse", "HEAD") == tip and (made / ".env").exists()
    assert "[unmounted]" in repo("worktree", "list")


async def test_without_its_branch_it_comes_back_from_its_base(repo):
    made = await repo.make()
    repo("worktree", "remove", made.folder)
    repo("switch", "-q", "fix/vat")
    with pytest.raises(RoostError, match="is checked out in"):
        await recreate(repo.git, made.worktree, len)
    repo("switch", "-q", "main")
    repo("branch", "-qD", "fix/vat")
    with pytest.raises(RoostError, match="and so is its base"):
        await recreate(repo.git, replace(made.worktree, base="refs/heads/gone"), len)
    tip = repo.commit({"later.txt": ""})
    await recreate(repo.git, made.worktree, len)
    assert made("rev-parse", "fix/vat", "HEAD").split() == [tip, tip]


async def test_recreating_keeps_a_record_that_alone_holds_a_commit(repo):
    made = await repo.make()
    made("switch", "-q", "--detach")
    stray = made.commit({"work.txt": ""})
    shutil.rmtree(made.folder)
    with pytest.raises(RoostError, match=f"git branch NAME {stray[:10]}"):
        await recreate(repo.git, made.worktree, len)
    assert stray in repo("rev-list", "--all")
