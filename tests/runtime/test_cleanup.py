"""Sizes, teardown, and the removal of landed worktrees."""

import os
from dataclasses import replace

import pytest

from roost.model.errors import RoostError
from roost.model.landing import PullRequest, PullRequestState
from roost.model.operations.chatting import DeleteChat
from roost.model.operations.landing import Land, PlanCleanup, RemoveWorktree
from roost.model.operations.parallel import CheckWorktree, RecreateWorktree
from roost.store import changes
from tests.support.landing import approve, declare, done, land
from tests.support.tasks import commit, write

pytestmark = pytest.mark.usefixtures("repository", "scripted_claude")


async def plan_of(job):
    plans = await job.roost.run(PlanCleanup(str(job.roost.sandbox.project)))
    return next((each for each in plans if each.chat == job.id), None)


async def test_only_what_git_knows_to_have_landed_can_go(sandbox, roost):
    async def stays():
        assert not (await plan_of(job)).is_landed
        with pytest.raises(RoostError, match=r"not landed|untracked"):
            await roost.run(RemoveWorktree(job.id, ("big.log",)))

    job = await done(roost, "Work", {})
    (job.folder / "big.log").write_bytes(os.urandom(300_000))
    await stays()
    write(job.folder, {"a": ""})
    commit(sandbox, {"b": ""})
    await land(job, squash=True)
    plan = await plan_of(job)
    assert plan.is_landed and plan.ignored == ("big.log",) and 300_000 < plan.size < 1_000_000
    sandbox.git("worktree", "lock", str(job.folder))
    assert "locked" in (await plan_of(job)).refusal.message
    sandbox.git("worktree", "unlock", str(job.folder))
    write(job.folder, {"later": ""})
    await stays()
    commit(sandbox, {"later": ""}, job.folder)
    await stays()


async def test_a_merged_pull_request_counts_for_its_own_commit(sandbox, roost):
    job = await done(roost, "Work", {})
    commit(sandbox, {"a": ""}, job.folder)
    head = sandbox.git("rev-parse", "HEAD", folder=job.folder).strip()
    chat = replace(await job.chat(), pull_request=PullRequest(1, "", PullRequestState.MERGED, head))
    await roost.close()
    with roost.database() as db, db:
        changes.apply(db, [chat])
    await roost.start()
    assert (await plan_of(job)).is_landed
    commit(sandbox, {"b": ""}, job.folder)
    assert not (await plan_of(job)).is_landed


@pytest.mark.slow
async def test_a_removed_worktree_keeps_its_chat_and_can_be_recreated(sandbox, roost):
    async def refused(cause, ignored=("mine.log",)):
        with pytest.raises(RoostError, match=cause) as caught:
            await roost.run(RemoveWorktree(job.id, ignored))
        assert (job.folder / "mine.log").exists() and not record.exists()
        return caught.value.problem.diagnostic

    record = sandbox.root / "torn down"
    job = await done(roost, "Work", {"a": "1", "mine.log": ""})
    commit(sandbox, {"b": ""})
    await land(job, squash=True)
    await approve(roost, teardown="echo still in use; exit 1")
    assert "\nstill in use" in await refused("teardown command failed")
    await approve(roost, teardown="touch stray")
    await refused(r"`teardown` command left something behind.*stray")
    (job.folder / "stray").unlink()
    teardown = f'echo $ROOST_PORT > "{record}"; touch teardown.log'
    declare(sandbox, teardown=teardown)
    await refused("not been approved")
    await approve(roost, teardown=teardown)
    await refused("not confirmed", ())

    await roost.run(RemoveWorktree(job.id, ("mine.log",)))
    await roost.run(CheckWorktree(job.id))
    worktree = (await job.chat()).worktree
    assert worktree.state == "removed" and not job.folder.exists() and not await plan_of(job)
    assert int(record.read_text()) == worktree.port
    for refusal in (
        roost.ask("More", chat=job.id),
        roost.run(Land(job.id)),
        roost.run(RemoveWorktree(job.id)),
    ):
        with pytest.raises(RoostError, match="was removed after its work had landed"):
            await refusal
    await roost.run(RecreateWorktree(job.id))
    write(job.folder, {"a": "2"})
    assert (await land(job)).stage == "landed"


@pytest.mark.slow
async def test_the_scratch_worktree_goes_with_the_last_other_one(sandbox, roost):
    record = sandbox.root / "torn down"
    await approve(roost, check="true", teardown=f'pwd >> "{record}"')
    first, last = [await done(roost, name, {name: ""}) for name in "AB"]
    await land(first)
    await land(last)
    await roost.run(RemoveWorktree(first.id))
    await roost.run(DeleteChat(first.id))
    assert len(sandbox.git("worktree", "list").splitlines()) == 3
    await roost.run(DeleteChat(last.id))
    assert len(sandbox.git("worktree", "list").splitlines()) == 1
    assert len(set(record.read_text().splitlines())) == 3 and not any(sandbox.folders.data.glob("landing/*"))


async def test_delete_leaves_out_a_teardown_that_is_not_approved(sandbox, roost):
    job = await done(roost, "Work", {})
    declare(sandbox, teardown=f'touch "{sandbox.root}/ran"')
    await roost.run(DeleteChat(job.id))
    assert not job.folder.exists() and not (sandbox.root / "ran").exists()
