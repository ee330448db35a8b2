import shutil
import subprocess

import pytest

from roost.model.errors import RoostError
from roost.workspace.removal import plan_removal, remove


@pytest.fixture
def made(repo, loop):
    return loop.run_until_complete(repo.make())


@pytest.fixture
def with_submodule(repo, loop):
    repo.add_submodule(repo.another("library", {"lib.txt": "lib", ".gitignore": "*.o"}), "lib")
    repo("config", "submodule.lib.ignore", "all")
    return loop.run_until_complete(repo.make())


async def is_refused(repo, made, cause):
    before = repo.traces()
    with pytest.raises(RoostError, match=cause):
        await plan_removal(repo.git, made.worktree)
    with pytest.raises(RoostError, match=cause):
        await remove(repo.git, made.worktree, ("node_modules/",))
    assert repo.traces() == before


async def test_a_commit_left_on_a_detached_head_counts_and_an_amended_one_does_not(repo, made):
    made.commit({"draft.txt": ""})
    made("commit", "--amend", "-qm", "Better")
    assert await plan_removal(repo.git, made.worktree) == ()
    made("switch", "-q", "--detach")
    left = made.commit({"experiment.txt": ""})
    made("switch", "-q", "fix/vat")
    await is_refused(repo, made, f"git branch NAME {left[:10]}")
    repo("branch", "kept", left)
    await remove(repo.git, made.worktree, ())


@pytest.mark.parametrize("repo", ["sha1", "sha256"], indirect=True)
async def test_ignored_files_go_once_confirmed_and_the_branch_stays(repo, made):
    tip = made.commit({"work.txt": ""})
    made.write({".env": "", "node_modules/x/y.js": "", "new/.env": ""})
    (made / "node_modules/link").symlink_to(repo.folder)
    (made / "node_modules/x").chmod(0o555)
    planned = await plan_removal(repo.git, made.worktree)
    assert planned == (".env", "new/.env", "node_modules/")
    made.write({".env.late": ""})
    with pytest.raises(RoostError, match=r"not confirmed: \.env\.late"):
        await remove(repo.git, made.worktree, planned)
    await remove(repo.git, made.worktree, (*planned, ".env.late"))
    assert repo.traces()[1] == [] and repo("rev-parse", "fix/vat") == tip and (repo / "a.txt").exists()


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo x >> a.txt", "uncommitted changes: a.txt"),
        ("rm a.txt", "uncommitted changes: a.txt"),
        ("git config status.showUntrackedFiles no; touch src/new", "untracked files: src/new"),
        ("git update-index --assume-unchanged a.txt; echo x >> a.txt", "uncommitted changes: a.txt"),
        ("git update-index --skip-worktree a.txt; echo x >> a.txt", "uncommitted changes: a.txt"),
        ("git switch --detach; git commit --allow-empty -m x", "commits on no branch"),
        ("git update-ref refs/worktree/x $(git commit-tree -m x HEAD:)", "commits on no branch"),
        ("git merge --no-ff --no-commit $(git commit-tree -p HEAD -m x HEAD:)", "merge is in progress"),
        ("git -c sequence.editor='echo break >' rebase -i HEAD", "rebase is in progress"),
        ("git worktree lock --reason 'on a stick' .", r"locked \(on a stick\)"),
        ("git init node_modules/x/fork", "another Git repository, node_modules/x/fork"),
        ("git init --bare node_modules/fork.git", "another Git repository"),
        ("git init src", "another Git repository, src"),
        ("git worktree add node_modules/inner", "another Git repository"),
        ("rm .git; git init", "not the worktree that Roost made"),
        ('cd "$MAIN"; git worktree remove "$OLDPWD"; git worktree add "$OLDPWD" fix/vat', "not the worktree"),
        ('cd ..; rm -r fix-vat; ln -s "$MAIN" fix-vat', "not the worktree that Roost made"),
    ],
)
async def test_work_that_would_be_lost_refuses_the_removal(repo, made, script, cause):
    repo("config", "user.name", "User")
    repo("config", "user.email", "user@example.invalid")
    environment = repo.sandbox.environment | {"MAIN": str(repo.folder)}
    subprocess.run(["sh", "-ec", script], cwd=made.folder, env=environment, check=True)
    await is_refused(repo, made, cause)


async def test_marks_and_a_detached_head_that_hide_nothing_do_not_refuse(repo, made):
    made("update-index", "--assume-unchanged", "a.txt")
    made("update-index", "--skip-worktree", "src/b.txt")
    made("switch", "-q", "--detach")
    assert await plan_removal(repo.git, made.worktree) == ()


async def test_work_in_a_submodule_refuses_whatever_the_settings_hide(repo, with_submodule):
    made, inner = with_submodule, with_submodule.at(with_submodule / "lib")
    inner.write({"lib.o": ""})
    assert await plan_removal(repo.git, made.worktree) == ("lib/lib.o",)
    inner("config", "status.showUntrackedFiles", "no")
    inner.write({"new.txt": ""})
    await is_refused(repo, made, "untracked files: lib/new.txt")
    inner.commit({})
    await is_refused(repo, made, "uncommitted changes: lib")
    made("add", "--force", "lib")
    made("-c", "submodule.lib.ignore=none", "commit", "-qm", "Move the library on")
    await is_refused(repo, made, "submodule lib has commits that exist only")
    repo("-C", "lib", "fetch", "-q", inner.folder, "HEAD:refs/heads/kept")
    await remove(repo.git, made.worktree, ["lib/lib.o"])
    assert not made.folder.exists()


async def test_a_submodule_that_is_not_checked_out_can_still_hold_work(repo, with_submodule):
    made, inner = with_submodule, with_submodule.at(with_submodule / "lib")
    inner.write({"lib.txt": "stashed"})
    inner("stash", "-q")
    made("submodule", "-q", "deinit", "lib")
    inner.write({"notes.txt": ""})
    await is_refused(repo, made, "untracked files: lib/")
    shutil.rmtree(made.folder)
    await is_refused(repo, made, "submodule lib has commits that exist only")


async def test_a_missing_worktree_loses_only_its_own_record(repo, made):
    other = await repo.make("other")
    made("switch", "-q", "--detach")
    stray = made.commit({"work.txt": ""})
    for each in (made, other):
        shutil.rmtree(each.folder)
    await is_refused(repo, made, "commits on no branch")
    repo("branch", "kept", stray)
    for _ in range(2):
        await remove(repo.git, made.worktree, ())
    assert [each.name for each in repo.traces()[1]] == ["other"]


async def test_a_worktree_that_outlived_its_repository_is_kept(repo, made):
    shutil.rmtree(repo.folder)
    with pytest.raises(RoostError, match=r"repository .* is gone"):
        await remove(repo.git, made.worktree, ())
    shutil.rmtree(made.folder)
    await remove(repo.git, made.worktree, ())
