"""What a landing leaves alone."""

import shutil
import subprocess
from contextlib import suppress

import pytest

from roost.model.errors import RoostError
from roost.model.operations.landing import Land
from tests.support.landing import approve, done, everything, hook, land, subjects
from tests.support.tasks import Job, commit, write

pytestmark = pytest.mark.usefixtures("repository", "scripted_claude")


async def test_the_users_work_survives_a_landing(sandbox, roost):
    commit(sandbox, {"edited": "", "staged": ""})
    job = await done(roost, "Work", {"README.md": "landed", "logs/keep": ""})
    rival = await Job.add(roost, "Rival", worktree=None)
    await rival.works()
    mine = {"edited": "mine", "staged": "mine", "untracked": "mine", ".env": "mine", "logs/a.log": "mine"}
    write(sandbox.project, mine)
    sandbox.git("add", "staged")
    status = sandbox.git("status", "--short", "--ignored", "-uall")
    assert (await land(job)).stage == "landed"
    assert sandbox.git("status", "--short", "--ignored", "-uall") == status
    assert all((sandbox.project / name).read_text() == "mine" for name in mine)
    assert (sandbox.project / "README.md").read_text() == "landed"


@pytest.mark.parametrize(
    ("landed", "users", "named"),
    [
        ("README.md", "echo mine > README.md", "README.md"),
        ("README.md", "rm README.md", "README.md"),
        (
            "README.md",
            "echo mine > README.md; git add README.md; git show @:README.md > README.md",
            "README.md",
        ),
        ("README.md", "git update-index --assume-unchanged README.md; echo mine > README.md", "README.md"),
        ("README.md", "git update-index --skip-worktree README.md; echo mine > README.md", "README.md"),
        ("né w", "echo mine > 'né w'", "né w"),
        ("new", "echo mine > new; git add new; rm new", "new"),
        (".env", "echo mine > .env", ".env"),
        ("new", "mkdir new; echo mine > new/a.log", "new/a.log"),
        ("a.log/inner", "echo mine > a.log", "a.log"),
        ("a.log/inner", "ln -s nowhere a.log", "a.log"),
    ],
)
async def test_a_landing_that_would_touch_the_users_work_is_refused(sandbox, roost, landed, users, named):
    job = await done(roost, "Work", {landed: "landed"})
    sandbox.git("add", "--force", landed, folder=job.folder)
    sandbox.script("meanwhile", f'cd "{sandbox.project}"; {users}; cp -a . ../copy')
    await approve(roost, check="meanwhile")
    tip = sandbox.git("rev-parse", "main")
    landing = await land(job)
    assert landing.stage == "refused" and landing.problem.message.endswith(f": {named}.")
    assert sandbox.git("rev-parse", "main") == tip and not sandbox.git("for-each-ref", "refs/roost/landed")
    assert everything(sandbox) == everything(sandbox, sandbox.root / "copy")


async def test_a_folder_that_becomes_a_file_keeps_its_ignored_files(sandbox, roost):
    commit(sandbox, {"docs/a": ""})
    job = await done(roost, "Work", {})
    shutil.rmtree(job.folder / "docs")
    write(job.folder, {"docs": "a file"})
    write(sandbox.project, {"docs/mine.log": ""})
    assert "docs/mine.log" in (await land(job)).problem.message
    (sandbox.project / "docs/mine.log").unlink()
    assert (await land(job)).stage == "landed"


@pytest.mark.parametrize(
    ("operation", "command"),
    [
        ("merge", ("merge", "side")),
        ("rebase", ("rebase", "side")),
        ("rebase", ("rebase", "--apply", "side")),
        ("bisect", ("bisect", "start", "main", "main~2")),
    ],
)
async def test_an_operation_under_way_on_the_target_is_refused(sandbox, roost, operation, command):
    job = await done(roost, "Work", {"a": ""})
    sandbox.git("switch", "-qc", "side")
    commit(sandbox, {"README.md": "side"})
    sandbox.git("switch", "-q", "main")
    commit(sandbox, {"README.md": "main"})
    commit(sandbox, {"b": ""})
    with suppress(subprocess.CalledProcessError):
        sandbox.git(*command)
    before = everything(sandbox), subjects(sandbox)
    with pytest.raises(RoostError, match=f"A {operation} is in progress on main"):
        await roost.run(Land(job.id))
    assert (everything(sandbox), subjects(sandbox)) == before


@pytest.mark.parametrize("lock", ["index.lock", "HEAD.lock", "refs/heads/main.lock"])
async def test_a_stale_lock_is_named_and_left_alone(sandbox, roost, lock):
    job = await done(roost, "Work", {"a": ""})
    (sandbox.project / ".git" / lock).touch()
    before = everything(sandbox)
    landing = await land(job)
    assert landing.stage == "refused" and lock in landing.problem.message + landing.problem.diagnostic
    assert everything(sandbox) == before and (sandbox.project / ".git" / lock).exists()


async def test_a_hook_that_guards_the_branch_leaves_the_files_too(sandbox, roost):
    job = await done(roost, "Work", {"a": ""})
    hook(sandbox, "reference-transaction", "! grep -q refs/heads/main || { echo protected >&2; exit 1; }")
    before = everything(sandbox)
    assert "protected" in (await land(job)).problem.diagnostic and everything(sandbox) == before


async def test_a_git_that_fails_among_the_files_is_not_passed_over(sandbox, roost):
    job = await done(roost, "Work", {"a": "", "b.big": ""})
    write(sandbox.project, {".git/info/attributes": "*.big filter=big\n", "README.md": "mine"})
    for key, value in (("clean", "cat"), ("smudge", "false"), ("required", "true")):
        sandbox.git("config", f"filter.big.{key}", value)
    assert "left some new files" in (await land(job)).problem.message
    assert len(subjects(sandbox)) == 1 and (sandbox.project / "README.md").read_text() == "mine"


async def test_the_target_moves_wherever_it_is_checked_out(sandbox, roost):
    job = await done(roost, "Work", {"a": "1"})
    sandbox.git("switch", "-qc", "other")
    before = everything(sandbox)
    assert (await land(job)).stage == "landed" and sandbox.git("show", "main:a") == "1"

    elsewhere = sandbox.root / "else where"
    sandbox.git("worktree", "add", "-q", str(elsewhere), "main")
    write(job.folder, {"a": "2"})
    write(elsewhere, {"a": "mine"})
    assert str(elsewhere) in (await land(job)).problem.message
    write(elsewhere, {"a": "1"})
    assert (await land(job)).stage == "landed" and (elsewhere / "a").read_text() == "2"

    write(job.folder, {"a": "3"})
    elsewhere.rename(sandbox.root / "unplugged")
    with pytest.raises(RoostError, match="which is not there"):
        await roost.run(Land(job.id))
    assert everything(sandbox) == before
