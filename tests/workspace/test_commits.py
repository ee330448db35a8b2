import subprocess

import pytest

from roost.model.errors import RoostError
from roost.workspace.commits import commit_all, fast_forward
from roost.workspace.merges import MergeConflict, merge_commits


@pytest.fixture
def made(repo, loop):
    repo("config", "user.name", "User")
    repo("config", "user.email", "user@example.invalid")
    return loop.run_until_complete(repo.make())


def beside(repo, files):
    """A commit on top of main, which stays where it is."""
    repo("switch", "-q", "--detach", "main")
    tip = repo.commit(files)
    repo("switch", "-q", "main")
    return tip


async def test_everything_but_ignored_files_is_committed(repo, made):
    made.write({".env": "secret"})
    assert await commit_all(made.git, "Nothing") is None
    repo.hook("commit-msg", 'echo Hooked >> "$1"')
    made.write({"new é.txt": ""})
    (made / "a.txt").unlink()
    assert await commit_all(made.git, "# --amend $(x)") == made("rev-parse", "fix/vat")
    assert made("log", "-1", "--format=%an: %B") == "User: # --amend $(x)\nHooked"
    assert made("status", "--short", "--ignored") == "!! .env"


async def test_a_commit_that_cannot_be_made_says_why_and_keeps_the_work(repo, made):
    async def fails(cause):
        with pytest.raises(RoostError, match=cause) as caught:
            await commit_all(made.git, "Work")
        assert made("show", ":a.txt") == "only staged" and "?? new" in made("status", "--short")
        assert (made / "a.txt").read_text() == "work" and made("rev-list", "--count", "HEAD") == "1"
        return caught.value.problem.diagnostic

    made.write({"a.txt": "only staged"})
    made("add", "a.txt")
    made.write({"a.txt": "work", "new": ""})
    repo("config", "commit.gpgSign", "true")
    repo("config", "gpg.program", "false")
    await fails("could not sign")
    repo.hook("pre-commit", "echo line too long; exit 3")
    assert "line too long" in await fails("hook rejected")
    repo("config", "--remove-section", "user")
    repo("config", "user.useConfigOnly", "true")
    await fails("no user.name")
    made("init", "-q", "inner")
    await fails("inner/ is a Git repository")


async def test_conflict_markers_are_never_committed(repo, made):
    theirs = beside(repo, {"a.txt": "theirs"})
    made.commit({"a.txt": "ours"})
    with pytest.raises(subprocess.CalledProcessError):
        made("merge", theirs)
    with pytest.raises(RoostError, match="merge is in progress"):
        await commit_all(made.git, "Work")
    made("merge", "--quit")
    with pytest.raises(RoostError, match=r"unresolved conflicts in a\.txt"):
        await commit_all(made.git, "Work")


@pytest.mark.parametrize("repo", ["sha1", "sha256"], indirect=True)
async def test_commits_merge_without_a_checkout_or_an_identity(repo):
    repo("config", "user.useConfigOnly", "true")
    base, tips = repo("rev-parse", "main"), [beside(repo, {name: name}) for name in "xyz"]
    before = repo.traces()
    assert await merge_commits(repo.git, [base, tips[0], tips[0]], "Merge") == tips[0]
    merged = await merge_commits(repo.git, [base, *tips], "Merge")
    assert repo("diff", "--name-only", base, merged).split() == ["x", "y", "z"]
    assert set(tips) < set(repo("rev-list", merged).split())
    assert repo.traces() == before and repo("status", "--short") == ""


async def test_a_conflict_names_its_files(repo):
    tips = [beside(repo, {"a.txt": text, "é b.txt": text, text: ""}) for text in "xy"]
    with pytest.raises(MergeConflict) as caught:
        await merge_commits(repo.git, tips, "Merge")
    assert caught.value.paths == ("a.txt", "é b.txt")
    with pytest.raises(RoostError, match="could not merge"):
        await merge_commits(repo.git, [tips[0], repo("commit-tree", "-m", "Unrelated", "HEAD:")], "Merge")


async def test_a_fast_forward_overwrites_nothing(repo, made):
    tip, other = beside(repo, {".gitignore": "", ".env": "theirs"}), beside(repo, {"x": ""})
    made.write({".env": "mine"})
    with pytest.raises(RoostError, match="in the way"):
        await fast_forward(made.git, tip)
    assert (made / ".env").read_text() == "mine"
    (made / ".env").unlink()
    await fast_forward(made.git, tip)
    with pytest.raises(RoostError, match="commits of its own"):
        await fast_forward(made.git, other)
    assert repo("rev-parse", "fix/vat") == tip
