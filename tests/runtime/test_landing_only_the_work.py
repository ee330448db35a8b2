"""What must not land: commits that the target dropped, open conflicts, and copied secrets."""

import pytest

from roost.model.errors import RoostError
from roost.model.operations.landing import (
    Land,
    ListConflicts,
    MendLanding,
    PlanCommit,
    ReadLandingLog,
    UpdateFromTarget,
)
from roost.model.operations.reviewing import ReadChanges
from roost.model.operations.undoing import UndoChanges
from roost.model.worktrees import NewWorktree
from tests.support.landing import approve, done, land, subjects
from tests.support.tasks import Job, commit, write

pytestmark = pytest.mark.usefixtures("repository", "scripted_claude")


async def changes(job):
    return {
        each.path: (each.added, each.removed) for each in (await job.roost.run(ReadChanges(job.id))).files
    }


async def again(job, files):
    turn = await Job.add(
        job.roost, f"Turn {(await job.chat()).turn_count}", chat=job.id, worktree=None, as_task=False
    )
    await job.roost.hears(turn.turn, "at work")
    await turn.finish(files)


async def mended(job):
    assert (await land(job)).stage == "conflict"
    await job.roost.ended(await job.roost.run(MendLanding(job.id)))
    await job.reaches(lambda chat: chat.status == "completed")


@pytest.mark.parametrize("removal", ["amend", "reset"])
@pytest.mark.parametrize("way", ["started", "merged", "started, then updated"])
@pytest.mark.slow
async def test_a_commit_that_the_user_removed_does_not_come_back(sandbox, roost, removal, way):
    job = await done(roost, "Work", {"a": "1\n"}) if way == "merged" else None
    commit(sandbox, {"secret": "key\n", "README.md": "draft\n"})
    job = job or await done(roost, "Work", {"a": "1\n"})
    await roost.run(UpdateFromTarget(job.id))
    if removal == "amend":
        write(sandbox.project, {"README.md": "final\n"})
        sandbox.git("rm", "-q", "secret")
        sandbox.git("commit", "-qam", "Amended", "--amend")
    else:
        sandbox.git("reset", "-q", "--hard", "HEAD~")
    before, earlier = sandbox.git("rev-parse", "main").strip(), subjects(sandbox)
    if way == "started, then updated":
        assert await roost.run(UpdateFromTarget(job.id)) == () and not (job.folder / "secret").exists()
    assert await changes(job) == {"a": (1, 0)} and await roost.run(ListConflicts()) == []
    assert (await land(job)).stage == "landed"
    assert sandbox.git("diff", "--name-only", before, "main") == "a\n" and subjects(sandbox)[1:] == earlier
    write(job.folder, {"README.md": "later\n"})
    assert (await land(job)).stage == "landed" and not (sandbox.project / "secret").exists()


async def test_another_base_lands_with_the_work_although_the_target_once_had_it(sandbox, roost):
    commit(sandbox, {"feature": ""})
    sandbox.git("branch", "topic")
    sandbox.git("reset", "-q", "--hard", "HEAD~")
    await land(await done(roost, "Work", {"a": ""}, worktree=NewWorktree(base="topic")), target="main")
    assert subjects(sandbox)[:-1] == ["Work", "Change feature"]


async def test_its_own_commits_land_again_after_the_user_took_them_back(sandbox, roost):
    job = await done(roost, "Work", {"a": ""})
    await land(job)
    sandbox.git("reset", "-q", "--hard", "HEAD~")
    assert (await land(job)).stage == "landed" and subjects(sandbox)[:-1] == ["Work"]


async def test_a_conflict_without_markers_waits_until_it_is_settled(sandbox, roost):
    commit(sandbox, {"i.png": "\0base", "b": "base\n"})
    job = await done(roost, "Work", {"i.png": "\0ours", "b": "ours\n"})
    sandbox.git("rm", "-q", "b")
    commit(sandbox, {"i.png": "\0theirs"})
    await mended(job)
    with pytest.raises(RoostError, match=r"conflicts in b, i\.png\..*git add"):
        await roost.run(Land(job.id))
    sandbox.git("add", "b", folder=job.folder)
    with pytest.raises(RoostError, match=r"conflicts in i\.png\."):
        await roost.run(Land(job.id))
    write(job.folder, {"i.png": "\0both"})
    assert (await land(job)).stage == "landed"
    assert sandbox.git("show", "main:b", "main:i.png") == "ours\n\0both"


async def test_markers_that_an_undo_brings_back_do_not_land(sandbox, roost):
    fixture = f"<<<<<<< HEAD\na\n=======\nb\n>>>>>>> {'1' * 40}\n"
    job = await done(roost, "Work", {"README.md": "ours\n", "fixture": fixture})
    commit(sandbox, {"README.md": "theirs\n"})
    await mended(job)
    await again(job, {"README.md": "both\n"})
    assert (await land(job)).stage == "landed"
    await roost.run(UndoChanges(job.id, confirmed=("README.md",)))
    assert "committed, because of unresolved conflicts in README.md" in (await land(job)).problem.message
    sandbox.git("commit", "-qam", "By hand", folder=job.folder)
    assert "landed, because of unresolved conflicts in README.md" in (await land(job)).problem.message
    assert sandbox.git("show", "main:README.md", "main:fixture") == f"both\n{fixture}"


async def test_after_a_conflict_only_the_chats_own_work_is_proposed_and_counted(sandbox, roost):
    job = await done(roost, "Work", {"README.md": "one\ntwo\nthree\nours\n"})
    commit(sandbox, {"README.md": "1\ntwo\nthree\ntheirs\n", "b": "", "c": ""})
    await mended(job)
    await again(job, {"README.md": "1\ntwo\nthree\ntheirs\nours\n"})
    plan = await roost.run(PlanCommit(job.id))
    assert (plan.message, [each.path for each in plan.files]) == ("Work", ["README.md"])
    await land(job, squash=True, message=plan.message)
    assert subjects(sandbox)[0] == "Work" and await changes(job) == {"README.md": (1, 0)}


@pytest.mark.slow
async def test_the_targets_changes_are_not_the_chats_after_any_landing(sandbox, roost):
    job = await done(roost, "Work", {"README.md": "one\ntwo\nthree\nours\n"})
    commit(sandbox, {"README.md": "1\ntwo\nthree\n"})
    await roost.run(UpdateFromTarget(job.id))
    await land(job)
    await again(job, {"a": "1\n"})
    await land(job)
    assert await changes(job) == {"README.md": (1, 0), "a": (1, 0)}


@pytest.mark.parametrize("is_automatic", [False, True])
async def test_a_copied_file_is_not_committed_whatever_the_rules_say(sandbox, roost, is_automatic):
    write(sandbox.project, {".env": "TOKEN=abc\n"})
    wish = NewWorktree(copies=(".env",), auto_commit=is_automatic)
    job = await done(roost, "Work", {".gitignore": "!.env\n"}, worktree=wish)
    assert list(await changes(job)) == [".gitignore"]
    sandbox.git("add", ".env", folder=job.folder)
    assert ".env" not in [each.path for each in (await roost.run(PlanCommit(job.id))).files]
    assert (await land(job)).stage == "landed"
    assert not sandbox.git("log", "--branches", "--", ".env") and (job.folder / ".env").exists()


async def test_an_unknown_key_of_the_project_file_is_named(roost):
    await approve(roost, chek="false")
    await land(job := await done(roost, "Work", {"a": ""}))
    assert "does not know: chek." in await roost.run(ReadLandingLog(job.id))
