import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roost.model.errors import RoostError
from roost.workspace.branch_names import branch_name, check_new_branch
from roost.workspace.branches import fetch_default, local_branches, resolve_base, tip_of


@pytest.mark.parametrize(
    ("prompt", "taken", "name"),
    [
        ("Fix the VAT rounding in invoices", [], "fix/vat-rounding-invoices"),
        ("Please add a dark mode!", [], "feature/dark-mode"),
        ("The login page crashes", [], "fix/login-page-crashes"),
        ("Prefix the fixtures", [], "feature/prefix-fixtures"),
        ("Créer la Größe", [], "feature/creer-la-grosse"),
        ("Новый отчёт", [], "feature/новый-отчёт"),
        ("ログイン画面", [], "feature/ログイン画面"),
        ("", [], "feature/task"),
        ("🎉 ../..", ["Feature/Task", "feature/task-2"], "feature/task-3"),
        ("Fix VAT", ["fix"], "fix-vat"),
        ("Fix VAT", ["fix/vat/old"], "fix/vat-2"),
    ],
)
def test_a_branch_is_named_from_the_prompt(prompt, taken, name):
    assert branch_name(prompt, taken) == name


def test_git_accepts_every_proposed_name(repo, loop):
    taken = ["feature"]

    @settings(max_examples=30)
    @given(st.text())
    def check(prompt):
        name = branch_name(prompt, taken)
        loop.run_until_complete(check_new_branch(repo.git, name, taken))
        taken.append(name)

    check()


async def test_a_bad_or_taken_name_is_refused(repo):
    repo("branch", "fix/vat")
    invalid = (
        "",
        "a b",
        "-f",
        "a..b",
        "a.lock",
        "HEAD",
        "@{-1}",
        "a/",
        "a\0",
        "a\udcff",
        "refs/heads/x",
        "x" * 300,
    )
    causes = {
        "Fix/VAT": "fix/vat already exists",
        "fix": "beside fix/vat",
        "main/next": "beside main",
        "queued": "queued task",
    }
    for name, cause in (dict.fromkeys(invalid, "not a valid") | causes).items():
        with pytest.raises(RoostError, match=cause):
            await check_new_branch(repo.git, name, ["queued"])
    await check_new_branch(repo.git, "fix/vat-é", ["queued"])


async def test_the_branch_that_changed_last_comes_first(repo):
    repo("switch", "-qc", "newer")
    repo("tag", "newer")
    repo.sandbox.environment["GIT_COMMITTER_DATE"] = "2090-01-01T00:00:00"
    repo.commit({"a.txt": "new"})
    assert await local_branches(repo.git) == ["newer", "main"]


@pytest.mark.parametrize("repo", ["sha1", "sha256"], indirect=True)
async def test_a_base_gives_its_start_and_where_to_land(repo):
    first = repo("rev-parse", "HEAD")
    repo("tag", "-am", "One", "v1")
    repo("tag", "main")
    second = repo.commit({"a.txt": "new"})
    for name in ("main", "theirs"):
        repo("update-ref", f"refs/remotes/origin/{name}", first)
    for base, expected in {
        "": ("refs/heads/main", "main"),
        " main ": ("refs/heads/main", "main"),
        "v1": (first, None),
        "HEAD~1": (first, None),
        first[:9]: (first, None),
        "origin/main": ("refs/remotes/origin/main", "main"),
        "origin/theirs": ("refs/remotes/origin/theirs", None),
    }.items():
        assert await resolve_base(repo.git, base) == expected
    for base in ("nothing", "--all", "^HEAD", "HEAD~1..HEAD", "HEAD:a.txt", "a\0"):
        with pytest.raises(RoostError, match=r"branch, (a )?tag or"):
            await resolve_base(repo.git, base)
    repo("switch", "-q", "--detach")
    assert await resolve_base(repo.git, "") == (second, None)


async def test_a_folder_that_can_have_no_worktree_says_why(plain):
    with pytest.raises(RoostError, match="not a Git repository"):
        await resolve_base(plain.git, "")
    plain("init", "-q")
    with pytest.raises(RoostError, match="no commits yet"):
        await resolve_base(plain.git, "")
    plain.write({".git/config": "[broken"})
    with pytest.raises(RoostError, match="Git refuses to open"):
        await resolve_base(plain.git, "")
    plain.sandbox.script("git", "echo git version 2.34.1")
    with pytest.raises(RoostError, match=r"2\.38 or later, not git version 2\.34"):
        await resolve_base(plain.git, "")


async def test_git_is_missing(plain):
    plain.sandbox.environment["PATH"] = str(plain.sandbox.bin)
    plain.launcher = plain.sandbox.launcher()
    with pytest.raises(RoostError, match="needs Git, which was not found"):
        await resolve_base(plain.at(plain.folder).git, "")


async def test_the_remotes_default_branch_is_fetched(repo):
    with pytest.raises(RoostError, match="no remote"):
        await fetch_default(repo.git)
    remote = repo.sandbox.root / "remote.git"
    repo("remote", "add", "upstream", remote)
    with pytest.raises(RoostError, match="could not fetch from upstream"):
        await fetch_default(repo.git)
    repo("init", "-q", "--bare", "-b", "trunk", remote)
    with pytest.raises(RoostError, match="no default branch"):
        await fetch_default(repo.git)
    mine, theirs = repo("rev-parse", "main"), repo.another("theirs", {"new.txt": "new"})
    theirs("push", "-q", remote, "main:trunk", "main:other")
    assert await fetch_default(repo.git) == "upstream/trunk"
    tips = [await tip_of(repo.git, ref) for ref in ("upstream/trunk", "upstream/other", "main")]
    assert tips == [theirs("rev-parse", "HEAD"), None, mine]
