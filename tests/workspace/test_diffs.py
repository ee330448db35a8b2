import os

import pytest

from roost.model import limits
from roost.model.changes import ChangedFile
from roost.model.errors import RoostError
from roost.workspace.diffs import changed_files, changed_paths, diff_of
from tests.support.tasks import commit, write

LONG = "".join(f"line {number}\n" for number in range(30))


@pytest.fixture
def git(plain):
    return plain.git


def tree(sandbox):
    sandbox.git("add", "-A")
    return sandbox.git("write-tree").strip()


async def changed(git, sandbox):
    return {file.path: file for file in await changed_files(git, "HEAD^{tree}", tree(sandbox))}


async def test_each_kind_of_change_is_told_apart(sandbox, repository, git):
    commit(sandbox, {"old name.py": LONG, "run.sh": "x\n", "gone": "a\nb", "link": "l\n", "crlf": "a\nb\n"})
    (repository / "old name.py").unlink()
    (repository / "gone").unlink()
    (repository / "link").unlink()
    (repository / "link").symlink_to("README.md")
    (repository / "run.sh").chmod(0o755)
    write(repository, {"src/né.py": LONG + "more\n", "crlf": "a\r\nb\r\n", "logo": "\0" * 9, "empty": ""})
    files = await changed(git, sandbox)
    assert {path: (file.kind, file.added, file.removed) for path, file in files.items()} == {
        "src/né.py": ("update", 1, 0),
        "gone": ("delete", 0, 2),
        "link": ("update", 1, 1),
        "run.sh": ("update", 0, 0),
        "crlf": ("update", 2, 2),
        "logo": ("add", 0, 0),
        "empty": ("add", 0, 0),
    }
    assert files["src/né.py"].old_path == "old name.py"
    assert (files["run.sh"].new_mode, files["link"].new_mode) == ("100755", "120000")
    diffs = {path: await diff_of(git, file) for path, file in files.items()}
    assert diffs["gone"].hunks == "@@ -1,2 +0,0 @@\n-a\n-b\n\\ No newline at end of file\n"
    assert diffs["crlf"].hunks == "@@ -1,2 +1,2 @@\n-a\n-b\n+a\r\n+b\r\n"
    assert "+README.md\n" in diffs["link"].hunks
    assert diffs["logo"].sizes == (0, 9)
    assert diffs["run.sh"].hunks == diffs["empty"].hunks == ""
    assert " line 0\n" not in diffs["src/né.py"].hunks
    assert " line 0\n" in (await diff_of(git, files["src/né.py"], is_whole=True)).hunks


async def test_odd_names_and_bytes_are_shown(sandbox, repository, git):
    names = [":colon R", "-rf", "tab\there", "new\nline", "*", "1\t2\t", os.fsdecode(b"caf\xe9")]
    before = tree(sandbox)
    for number, name in enumerate(names):
        (repository / name).write_bytes(b"d\xe9j\xe0 %d\n" % number)
    files, shown = await changed(git, sandbox), [*names[:-1], "caf\ufffd"]
    assert set(files) == set(shown)
    assert await changed_paths(git, [(before, before), (before, tree(sandbox))] * 2) == dict.fromkeys(
        shown, 2
    )
    for number, name in enumerate(shown):
        assert (await diff_of(git, files[name])).hunks == f"@@ -0,0 +1,1 @@\n+d\\xe9j\\xe0 {number}\n"


async def test_no_setting_runs_a_program_or_bends_the_diff(sandbox, repository, git):
    commit(sandbox, {"a.txt": "one\n\ntwo\n", ".gitattributes": "* diff=own\n"})
    write(repository, {"a.txt": "one\n\n2\n"})
    after, program = tree(sandbox), f"touch {sandbox.home}/ran; cat"
    for name, value in {
        **dict.fromkeys(["diff.external", "diff.own.command", "diff.own.textconv"], program),
        "color.ui": "always",
        "diff.context": "0",
        "diff.suppressBlankEmpty": "true",
    }.items():
        sandbox.git("config", name, value)
    (file,) = await changed_files(git, "HEAD^{tree}", after)
    assert (await diff_of(git, file)).hunks == "@@ -1,3 +1,3 @@\n one\n \n-two\n+2\n"
    assert not (sandbox.home / "ran").exists()


async def test_a_huge_file_and_a_submodule_are_listed(sandbox, repository, git):
    write(repository, {"huge.txt": "x" * limits.DIFF_FILE_BYTES + "\n"})
    sandbox.git("add", "huge.txt")
    sandbox.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    huge, vendor = await changed_files(git, "HEAD^{tree}", sandbox.git("write-tree").strip())
    assert (await diff_of(git, huge)).sizes == (0, limits.DIFF_FILE_BYTES + 1)
    assert f"+Subproject commit {'1' * 40}" in (await diff_of(git, vendor)).hunks


async def test_binary_and_huge_files_are_recognised_without_counting(sandbox, repository, git):
    commit(sandbox, {"changed": "\0a"})
    write(repository, {"changed": "\0bb", "huge": "x" * limits.DIFF_FILE_BYTES + "\n", "new": "\0"})
    files = await changed_files(git, "HEAD^{tree}", tree(sandbox), is_counted=False)
    sizes = [(await diff_of(git, file)).sizes for file in files]
    assert sizes == [(2, 3), (0, limits.DIFF_FILE_BYTES + 1), (0, 1)]


async def test_only_an_id_names_contents(repository, git):
    with pytest.raises(RoostError, match="not named by Git's ids"):
        await diff_of(git, ChangedFile("a", "update", old_blob="--output=x", new_blob="1" * 40))
