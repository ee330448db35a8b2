"""Commit, and Update from target."""

import os
import subprocess

import pytest

from roost.model.errors import RoostError
from roost.model.operations.landing import Commit, PlanCommit, UpdateFromTarget
from roost.model.worktrees import NewWorktree
from roost.runtime.handover import commit_subject
from tests.support.agents.scripted import play, say, wait_for
from tests.support.landing import done, everything, hook, subjects
from tests.support.tasks import Job, commit, write

pytestmark = pytest.mark.usefixtures("repository", "scripted_claude")


async def test_only_the_given_paths_are_committed_and_the_rest_stays_staged(sandbox, roost):
    commit(
        sandbox, {"gone": "", "half": "", "was file": "", "mode": "", "untracked now.txt": "", "moved": "x"}
    )
    job = await done(roost, "Tidy up", {}, worktree=None)
    top = sandbox.project
    write(top, {"half": "staged", "staged new": "", "intended": "", "README.md": "staged"})
    sandbox.git("add", "half", "staged new", "README.md")
    sandbox.git("add", "-N", "intended")
    sandbox.git("mv", "moved", "moved here")
    sandbox.git("rm", "-q", "--cached", "untracked now.txt")
    for name in ("gone", "was file"):
        (top / name).unlink()
    odd = ["*", ":(top)é", "-a", "new\nline", os.fsdecode(b"latin\xe9")]
    write(top, {"half": "edited", "README.md": "a\r\n", "was file/mine": "", **dict.fromkeys(odd, "")})
    (top / "mode").chmod(0o755)
    (top / "link").symlink_to("half")
    plan = await roost.run(PlanCommit(job.id))
    kinds = {each.path: each.kind for each in plan.files}
    assert (plan.branch, plan.message) == ("main", "Tidy up")
    assert [kinds[name] for name in ("gone", "half", "link", "intended")] == [
        "delete",
        "update",
        "add",
        "add",
    ]

    picked = (*odd[:-1], "latin\ufffd", "gone", "was file", "mode", "link", "README.md")
    assert await roost.run(Commit(job.id, "# Mine", picked)) == sandbox.git("rev-parse", "HEAD").strip()
    assert len(sandbox.git("show", "--format=", "--no-renames", "--name-only").splitlines()) == len(picked)
    assert sandbox.git("status", "--short", "--no-renames").splitlines() == [
        *("MM half", " A intended", "D  moved", 'A  "moved here"', 'A  "staged new"'),
        *('D  "untracked now.txt"', '?? "untracked now.txt"', '?? "was file/"'),
    ]
    assert sandbox.git("show", ":half") == "staged" and subjects(sandbox)[0] == "# Mine"


@pytest.mark.slow
async def test_a_refused_commit_leaves_the_index_as_it_was(sandbox, roost):
    async def refused(cause, message="Work", paths=("new", "README.md")):
        before = everything(sandbox), (sandbox.project / ".git/index").read_bytes()
        with pytest.raises(RoostError, match=cause) as caught:
            await roost.run(Commit(job.id, message, paths))
        assert (everything(sandbox), (sandbox.project / ".git/index").read_bytes()) == before
        return caught.value.problem.diagnostic

    job = await Job.add(roost, "Work", worktree=None)
    await job.works()
    await refused("is writing")
    await job.finish({"new": "", "README.md": "edited"})
    await refused("needs a message", " \n")
    await refused("Choose the files", paths=None)
    await refused("Choose the files", paths=())
    await refused("no change to commit", paths=("../outside",))
    hook(sandbox, "pre-commit", "echo line too long; exit 1")
    assert "line too long" in await refused("hook rejected")
    (sandbox.project / ".git/index.lock").touch()
    await refused("index.lock exists")
    (sandbox.project / ".git/index.lock").unlink()
    write(sandbox.home, {".gitconfig": "[user]\nuseConfigOnly = true\n"})
    await refused("no user.name")
    sandbox.git(
        "merge", "-q", "--no-ff", "--no-commit", sandbox.git("commit-tree", "-p@", "-mx", "@:").strip()
    )
    await refused("merge is in progress")
    sandbox.git("merge", "--quit")
    sandbox.git("commit", "-qnam", "Mine")
    with pytest.raises(subprocess.CalledProcessError):
        sandbox.git("rebase", "--exec", "false", "HEAD~")
    await refused("rebase is in progress")


async def test_what_a_hook_reformats_is_committed_and_not_left_staged(sandbox, roost):
    job = await done(roost, "Work", {"a": "rough"}, worktree=None)
    hook(sandbox, "pre-commit", "echo neat > a; echo also > b; git add a b")
    await roost.run(Commit(job.id, "Work", ("a",)))
    assert sandbox.git("show", "HEAD:a", "HEAD:b") == "neat\nalso\n" and not sandbox.git("status", "--short")


@pytest.mark.parametrize("options", [(), ("--sparse-index",)])
async def test_a_commit_in_a_sparse_checkout_deletes_nothing(sandbox, roost, options):
    commit(sandbox, {"in/a": "", "out/b": ""})
    sandbox.git("sparse-checkout", "set", *options, "in")
    job = await done(roost, "Work", {"in/a": "edited"}, worktree=None)
    assert [each.path for each in (await roost.run(PlanCommit(job.id))).files] == ["in/a"]
    await roost.run(Commit(job.id, "Work", ("in/a",)))
    assert sandbox.git("show", "--format=", "--name-only") == "in/a\n" and not sandbox.git(
        "status", "--short"
    )


async def test_a_first_commit_can_be_made(sandbox, roost):
    sandbox.git("switch", "-q", "--orphan", "fresh")
    (sandbox.project / ".git/index").unlink()
    job = await done(roost, "Work", {"a": "", "b": ""}, worktree=None)
    await roost.run(Commit(job.id, "First", ("a",)))
    assert sandbox.git("status", "--short") == "?? b\n" and subjects(sandbox, "fresh") == ["First"]


async def test_an_update_commits_and_merges_without_overwriting_an_ignored_file(sandbox, roost):
    job = await done(roost, "Work", {"a": "", "mine.log": "mine"})
    write(sandbox.project, {"mine.log": "theirs"})
    sandbox.git("add", "--force", "mine.log")
    commit(sandbox, {"b": ""})
    with pytest.raises(RoostError, match=r"mine\.log"):
        await roost.run(UpdateFromTarget(job.id))
    (job.folder / "mine.log").rename(job.folder / "kept.log")
    for _ in range(2):
        assert await roost.run(UpdateFromTarget(job.id)) == ()
    assert len(sandbox.git("rev-list", "main..HEAD", folder=job.folder).split()) == 2
    assert (job.folder / "b").exists() and (await job.chat()).turn_count == 1
    with pytest.raises(RoostError, match="nothing to commit"):
        await roost.run(Commit(job.id, "Again"))


async def test_markers_are_never_committed_and_the_merge_is_concluded_without_them(sandbox, roost):
    async def refused(name):
        with pytest.raises(RoostError, match=f"unresolved conflicts in {name}"):
            await roost.run(Commit(job.id, "Merge"))

    job = await done(roost, "Work", {"é f": "ours\r\n"}, worktree=NewWorktree(auto_commit=True))
    commit(sandbox, {"é f": "theirs\r\n", "manual": "<<<<<<< HEAD\nis what a conflict looks like\n"})
    assert await roost.run(UpdateFromTarget(job.id)) == ("é f",)
    await job.reaches(lambda chat: chat.status == "completed" and chat.turn_count == 2)
    await refused("é f")
    write(job.folder, {"é f": "ours\r\n=======\r\ntheirs\r\n"})
    await refused("é f")
    write(job.folder, {"é f": "ours\r\n>>>>>>> main\r\n"})
    sandbox.git("add", "--all", folder=job.folder)
    await refused("é f")
    (job.folder / "é f").rename(job.folder / "moved")
    await refused("moved")
    (job.folder / "moved").unlink()

    gate = sandbox.root / "again"
    again = Job(roost, await roost.ask(play(say("at work"), wait_for(gate)), chat=job.id), gate)
    await roost.hears(again.turn, "at work")
    await again.finish({"é f": "both\r\n"})
    assert sandbox.git("rev-parse", "HEAD^2", folder=job.folder) == sandbox.git("rev-parse", "main")
    assert not sandbox.git("status", "--short", folder=job.folder)


async def test_a_merge_that_the_user_began_is_theirs_to_conclude(sandbox, roost):
    job = await done(roost, "Work", {"a": "ours"})
    commit(sandbox, {"a": "theirs"})
    await roost.run(UpdateFromTarget(job.id))
    await job.reaches(lambda chat: chat.status == "completed" and chat.turn_count == 2)
    sandbox.git("merge", "--abort", folder=job.folder)
    with pytest.raises(subprocess.CalledProcessError):
        sandbox.git("merge", "main", folder=job.folder)
    write(job.folder, {"a": "both"})
    for operation in (UpdateFromTarget(job.id), Commit(job.id, "Merge")):
        with pytest.raises(RoostError, match="merge is in progress"):
            await roost.run(operation)


@pytest.mark.parametrize(
    ("prompt", "subject"),
    [
        ("a" * 60 + " " + "b" * 11 + "\nMore", "a" * 60 + " " + "b" * 11),
        ("a" * 60 + " " + "b" * 12, "a" * 60 + "…"),
        ("a" * 71 + " b", "a" * 71 + "…"),
        ("Fix " + "字" * 80, "Fix " + "字" * 67 + "…"),
    ],
)
def test_a_long_prompt_is_cut_between_words_for_a_commit(prompt, subject):
    assert commit_subject(prompt) == subject
