"""A new worktree runs first time: ignored files, submodules, sparse checkouts and LFS."""

import os
import shutil

import pytest

from roost.model.errors import RoostError
from roost.workspace.commits import commit_all
from roost.workspace.removal import remove
from tests.support.waiting import unavailable


async def test_copies_keep_their_modes_and_stay_ignored_under_an_uncommitted_rule(repo):
    modes = {".env": 0o600, "bin/my [tool]* ": 0o755, ":clé.pem": 0o400}
    repo.write({".gitignore": ".env\nbin/\n*.pem\n", **dict.fromkeys(modes, "secret")})
    for name, mode in modes.items():
        (repo / name).chmod(mode)
    made = await repo.make(copies=tuple(modes))
    assert {name: (made / name).stat().st_mode & 0o777 for name in modes} == modes
    assert (made / ".env").read_text() == "secret" and made("status", "--short") == ""
    rules = (repo / ".git/info/exclude").read_text()
    await repo.make("second", copies=tuple(modes))
    assert (repo / ".git/info/exclude").read_text() == rules and "/.env" not in rules


async def test_a_copy_never_replaces_a_tracked_file_or_leaves_the_worktree(repo):
    outside = repo.sandbox.folder("outside")
    repo("switch", "-qc", "base")
    (repo / "conf").symlink_to(outside)
    repo.commit({".gitignore": "!.env.shown\n", ".env": "tracked"})
    repo("switch", "-q", "main")
    ignored = (".env", "conf/.env", ".env.shown")
    repo.write(dict.fromkeys((*ignored, "notes.txt", "../.env.up"), "secret"))
    os.mkfifo(repo / ".env.pipe")
    strange = ("notes.txt", "../.env.up", str(repo / ".env"), ".git/config", ".env.gone", ".env.pipe")
    made = await repo.make(start="base", copies=ignored + strange)
    assert made("status", "--short", "--ignored") == "" and not list(outside.iterdir())
    assert not (made / "../.env.up").exists() and "?? notes.txt" in repo("status", "--short")
    assert len([line for line in repo.said if line.startswith("Not copied")]) == 5


async def test_a_copied_link_never_leads_out_of_the_worktree(repo):
    repo.write({".env.real": "real", "../vault": "vault", ".env.unlisted": "unlisted"})
    links = {
        ".env": repo / ".env.real",
        ".env.out": "../vault",
        ".env.left": ".env.unlisted",
        ".env.up": "..",
    }
    for name, target in links.items():
        (repo / name).symlink_to(target)
    made = await repo.make(copies=(*links, ".env.real"))
    assert (made / ".env").resolve() == made / ".env.real" and not os.path.lexists(made / ".env.up")
    for name, text in ((".env.out", "vault"), (".env.left", "unlisted")):
        assert not (made / name).is_symlink() and (made / name).read_text() == text


async def test_submodules_come_from_the_users_checkout_without_their_remotes(repo):
    library, deep = repo.another("library", {"lib.txt": "lib"}), repo.another("deep", {"deep.txt": "deep"})
    library.add_submodule(deep, "deep")
    repo.add_submodule(library, "vendor/my lib")
    mine = repo.at(repo / "vendor/my lib")
    mine("switch", "-q", "--detach")
    mine.commit({"unpushed.txt": ""})
    repo.commit({})
    for each in (library, deep):
        shutil.rmtree(each.folder)
    settings = repo("config", "--local", "--list")
    made = await repo.make()
    assert (made / "vendor/my lib/deep/deep.txt").exists() and (made / "vendor/my lib/unpushed.txt").exists()
    assert made("-C", "vendor/my lib", "remote", "get-url", "origin") == str(library.folder)
    assert made("status", "--short") == "" and repo("config", "--local", "--list") == settings
    await remove(repo.git, made.worktree, ())
    assert not made.folder.exists() and (mine / "deep/deep.txt").exists() and mine("status", "--short") == ""


async def test_a_submodule_commit_that_the_user_lacks_comes_from_its_remote(repo):
    library = repo.another("library", {"lib.txt": "old"})
    repo.add_submodule(library, "lib")
    repo("update-index", "--cacheinfo", f"160000,{library.commit({'lib.txt': 'new'})},lib")
    repo("commit", "-qm", "Move on")
    before = repo.traces()
    with pytest.raises(RoostError, match="submodule lib could not"):  # Git's default is against local remotes
        await repo.make()
    assert repo.traces() == before
    repo("config", "--global", "protocol.file.allow", "always")
    assert (await repo.make() / "lib/lib.txt").read_text() == "new"


async def test_a_submodule_that_the_user_does_without_may_be_out_of_reach(repo):
    repo.add_submodule(repo.another("library", {"lib.txt": "lib"}), "lib")
    repo("submodule", "-q", "deinit", "lib")
    settings = repo("config", "--local", "--list")
    assert not list((await repo.make() / "lib").iterdir()) and "left empty" in repo.said[-1]
    repo("config", "--global", "protocol.file.allow", "always")
    assert (await repo.make("second") / "lib/lib.txt").exists()
    assert repo("config", "--local", "--list") == settings


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
async def test_a_sparse_checkout_stays_sparse_and_loses_nothing(repo, index):
    repo.commit({"docs/far.txt": "far"})
    repo.add_submodule(repo.another("library", {"lib.txt": "lib"}), "docs/lib")
    repo("submodule", "-q", "deinit", "docs/lib")
    repo("sparse-checkout", "set", "--cone", index, "src")
    repo("config", "user.name", "User")
    repo("config", "user.email", "user@example.invalid")
    made = await repo.make()
    assert (made / "src/b.txt").exists() and not (made / "docs").exists()
    made.write({"src/b.txt": "new", "beyond/new.txt": "new"})
    await commit_all(made.git, "Work")
    assert made("diff", "--name-status", "main", "HEAD") == "A\tbeyond/new.txt\nM\tsrc/b.txt"
    await remove(repo.git, made.worktree, ())
    assert not made.folder.exists()


async def test_lfs_files_are_real_files(repo):
    repo.sandbox.alias("git-lfs", shutil.which("git-lfs") or unavailable("git-lfs is not installed"))
    repo("lfs", "install")
    repo("lfs", "track", "*.bin")
    repo.commit({"big.bin": "the real content"})
    assert repo("show", "HEAD:big.bin").startswith("version ")
    made = await repo.make()
    assert (made / "big.bin").read_text() == "the real content"
    await remove(repo.git, made.worktree, ())
    assert not made.folder.exists()
