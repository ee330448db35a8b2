"""Recording a checkout's files, on real repositories."""

import asyncio
import os
import shutil
import subprocess
from dataclasses import replace

import pytest

from roost.model import limits
from roost.workspace.checkpoints import objects
from roost.workspace.checkpoints.comparing import compare, measured, notes_of
from roost.workspace.checkpoints.recording import Recording
from roost.workspace.checkpoints.staging import staged_tree
from tests.support.checkpoints import ODD_NAMES, Folder, files_in, put
from tests.support.tasks import commit, write


@pytest.fixture
def folder(plain):
    return Folder(plain.sandbox, plain.launcher)


async def test_the_tree_holds_the_files_byte_for_byte(sandbox, repository, folder):
    sandbox.git("config", "core.autocrlf", "true")
    sandbox.git("config", "core.safecrlf", "false")
    sandbox.git("config", "core.fileMode", "false")
    sandbox.git("config", "filter.loud.clean", "tr a-z A-Z")
    attributes = "* text=auto\n*.loud filter=loud\n*.c ident\n"
    commit(
        sandbox, {".gitattributes": attributes, "dos.txt": "a\r\nb\r\n", "a.loud": "hush", "a.c": "$Id: 1 $"}
    )
    put(
        repository,
        dict.fromkeys(ODD_NAMES, b"odd\r\n") | {"run": ("x", b"#!"), "link": ("->", "nowhere")},
    )
    assert await folder.recorded() == files_in(repository)
    put(repository, {"dos.txt": b"a\nb\r\n\n", "a.loud": b"HUSH", "run": b"#!", "link": ("->", "README.md")})
    assert await folder.recorded() == files_in(repository)


async def test_nothing_of_the_users_is_touched_and_no_hook_runs(sandbox, repository, folder):
    write(repository, {"README.md": "stashed\n"})
    sandbox.git("stash", "-q")
    sandbox.git("update-index", "--split-index")
    write(repository, {"README.md": "edited\n", "new.txt": "new\n"})
    ran = sandbox.root / "ran"
    for name in ("reference-transaction", "post-index-change", "monitor"):
        shutil.copy(sandbox.script("hook", f"touch '{ran}'"), repository / ".git/hooks" / name)
    sandbox.git("config", "core.fsmonitor", ".git/hooks/monitor")
    (repository / ".git/index.lock").write_text("the user's")
    (sandbox.home / ".gitconfig").unlink()

    def state():
        own = ("objects/", "refs/roost/")
        return {
            path: each for path, each in files_in(repository / ".git").items() if not path.startswith(own)
        }

    before, log = state(), sandbox.git("log", "--all", "--oneline")
    checkpoint = await folder.take()
    await objects.keep(folder.git, "chat", objects.objects_of([checkpoint]))
    tree = await objects.tree_with(folder.git, await staged_tree(folder.git), {"new.txt": None})
    await measured(folder.git, checkpoint, replace(checkpoint, tree=tree))
    assert state() == before
    assert not ran.exists()
    assert sandbox.git("log", "--all", "--oneline") == log


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
async def test_a_flag_in_the_index_hides_no_edit(sandbox, repository, folder, flag):
    sandbox.git("update-index", flag, "README.md")
    await folder.take()
    write(repository, {"README.md": "mine\n"})
    assert (await folder.recorded())["README.md"] == b"mine\n"


@pytest.mark.parametrize("times", [None, (1, 1)])
async def test_edits_within_one_second_are_told_apart(repository, folder, times):
    for number in range(10):
        write(repository, {"quick.txt": f"{number}"})
        os.utime(repository / "quick.txt", times)
        assert (await folder.recorded())["quick.txt"] == b"%d" % number


@pytest.mark.parametrize("target", [".", "folder"])
async def test_a_link_in_place_of_a_folder_is_not_followed(repository, folder, target):
    write(repository, {"folder/README.md": "a"})
    await folder.take()
    put(repository, {"folder": ("->", target)})
    assert not (await folder.take()).left_out
    assert await folder.recorded() == files_in(repository)


async def test_roosts_own_data_is_not_recorded(sandbox, repository, folder):
    data = repository / ".local/roost"
    write(data, {"roost.db": "rows"})
    checkpoint = await Recording(folder.git, data / "index", data).take()
    assert set(await objects.versions_in(folder.git, checkpoint.tree)) == {".gitignore", "README.md"}


async def test_a_merge_in_progress_is_recorded_with_its_markers(sandbox, repository, folder):
    sandbox.git("switch", "-qc", "other")
    commit(sandbox, {"README.md": "theirs\n"})
    sandbox.git("switch", "-q", "main")
    commit(sandbox, {"README.md": "ours\n"})
    with pytest.raises(subprocess.CalledProcessError):
        sandbox.git("merge", "other")
    assert b"<<<<<<<" in (await folder.recorded())["README.md"]
    assert "<<<<<<<" in sandbox.git("show", f"{await staged_tree(folder.git)}:README.md")
    assert sandbox.git("status", "--porcelain") == "UU README.md\n"


async def test_what_is_ignored_follows_the_rules_and_the_index_of_the_moment(sandbox, repository, folder):
    write(repository, {"notes.txt": "n", "build/kept": "k", "build/made": "m", "a.log": "l", "b.log": "l"})
    sandbox.git("add", "-f", "a.log", "build/kept")
    always = {".gitignore", "README.md", "build/kept"}
    assert set(await folder.recorded()) == always | {"notes.txt", "build/made", "a.log"}
    write(repository, {".git/info/exclude": "notes.txt\nbuild/\n"})
    assert set(await folder.recorded()) == always | {"a.log"}
    sandbox.git("rm", "-q", "--cached", "a.log")
    sandbox.git("add", "-f", "b.log")
    assert set(await folder.recorded()) == always | {"b.log"}
    folder.restart()
    assert set(await folder.recorded()) == always | {"b.log"}
    (notes,) = await notes_of(folder.git, await folder.take())
    assert notes.unrecorded == {"notes.txt", "build/made", "a.log"}


async def test_a_file_that_is_no_longer_ignored_was_not_created(repository, folder):
    write(repository, {".env": "KEY=1\n"})
    before = await folder.take()
    write(repository, {".gitignore": ""})
    step, changes = await measured(folder.git, before, await folder.take())
    assert [change.path for change in changes] == [".gitignore"]
    assert (step.files, step.added, step.removed) == (1, 0, 2)


async def test_large_files_and_other_repositories_are_named_and_never_read(sandbox, repository, folder):
    write(repository, {"grows": "small", "later/a.txt": "a", "empty/a.txt": "a", "full/a.txt": "a"})
    sandbox.git("init", "-q", "empty")
    sandbox.git("init", "-q", "full")
    commit(sandbox, {"b.txt": "b"}, repository / "full")
    sandbox.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", "./full", "module")
    os.mkfifo(repository / "pipe")
    assert (await folder.take()).left_out == ("empty", "full", "module")
    os.truncate(repository / "grows", limits.CHECKPOINT_FILE_BYTES + 1)
    sandbox.git("init", "-q", "later")
    assert (await folder.take()).left_out == ("empty", "full", "grows", "later", "module")
    assert set(await folder.recorded()) == {".gitignore", ".gitmodules", "README.md"}
    staged = sandbox.git("ls-tree", "--name-only", await staged_tree(folder.git))
    assert staged.split() == [".gitignore", ".gitmodules", "README.md", "module"]
    assert sandbox.git("hash-object", "grows").strip() not in sandbox.git(
        "cat-file", "--batch-check", "--batch-all-objects"
    )


async def test_what_cannot_be_read_is_left_out(repository, folder):
    write(repository, {"secret": "s", "closed/a": "a"})
    for name in ("secret", "closed"):
        (repository / name).chmod(0)
    if os.access(repository / "secret", os.R_OK):
        pytest.skip("root reads everything")
    before = await folder.take()
    for name in ("secret", "closed"):
        (repository / name).chmod(0o700)
    assert before.left_out == ("closed", "secret")
    assert not (await compare(folder.git, before, await folder.take())).changes


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
async def test_widening_a_sparse_checkout_creates_nothing(sandbox, repository, folder, index):
    commit(sandbox, {"in/a.txt": "a", "out/b.txt": "b"})
    sandbox.git("sparse-checkout", "set", index, "in")
    before = await folder.take()
    assert await folder.recorded() == files_in(repository)
    assert await staged_tree(folder.git) == sandbox.git("rev-parse", "HEAD^{tree}").strip()
    sandbox.git("sparse-checkout", "disable")
    comparison = await compare(folder.git, before, await folder.take())
    assert (comparison.changes, comparison.unknown) == ([], {"out/b.txt"})


async def test_checkpoints_and_the_private_index_outlive_pruning(sandbox, repository, folder):
    write(repository, {"new/a.txt": "kept by a ref"})
    kept = await folder.take()
    await objects.keep(folder.git, "chat", objects.objects_of([kept]))
    write(repository, {"new/b.txt": "kept by nothing"})
    os.utime(repository / "new/b.txt", (1, 1))
    await folder.take()
    sandbox.git("gc", "-q", "--prune=now")
    assert await folder.recorded() == files_in(repository)
    assert [each.path for each in (await compare(folder.git, kept, await folder.take())).changes] == [
        "new/b.txt"
    ]
    sandbox.git("fsck", "--no-dangling")


async def test_a_damaged_or_abandoned_private_index_is_made_again(sandbox, repository, folder):
    taking = asyncio.ensure_future(folder.take())
    await asyncio.sleep(0)
    taking.cancel()
    await folder.take()
    write(sandbox.folders.data, {"index/index": "rubbish" * 20, "index/index.lock": ""})
    assert await folder.recorded() == files_in(repository)


@pytest.mark.parametrize("kind", ["sha1", "sha256"])
async def test_a_repository_needs_no_commit(sandbox, folder, kind):
    sandbox.git("init", "-q", f"--object-format={kind}")
    assert await folder.recorded() == {}
    write(sandbox.project, {"a.txt": "a"})
    assert await folder.recorded() == {"a.txt": b"a"}
    assert await staged_tree(folder.git) == (await folder.take()).tree


async def test_the_staged_tree_is_what_adding_everything_gives(sandbox, repository, folder):
    sandbox.git("config", "filter.loud.clean", "tr a-z A-Z")
    commit(sandbox, {".gitattributes": "* text=auto\n*.loud filter=loud\n", "a": "a", "b/c": "c", "d/e": "e"})
    put(repository, {"a/now": b"a folder", "b": b"a file", "d": ("->", "a"), "README.md": None})
    put(repository, {"dos.txt": b"a\r\n", "a.loud": b"hush", ".env": b"KEY", "run": ("x", b"#!")})
    put(repository, dict.fromkeys(ODD_NAMES, b"odd"))
    tree = await staged_tree(folder.git)
    sandbox.git("add", "-A")
    assert tree == sandbox.git("write-tree").strip()
