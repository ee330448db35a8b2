"""Edits that stay inside a folder, and keep a file's own style."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.model.errors import RoostError
from roost.workspace import edits
from roost.workspace.line_ends import in_style_of, plain


@pytest.fixture
def folder(sandbox):
    top = sandbox.project
    (sandbox.home / "theirs").write_text("theirs")
    (top / ".git").mkdir()
    (top / "out").symlink_to(sandbox.home)
    (top / "dangling").symlink_to(sandbox.home / "new")
    (top / "innocent").symlink_to(".git")
    (top / "settings").mkdir()
    (top / ".vscode").symlink_to("settings")
    os.link(sandbox.home / "theirs", top / "twin")
    return str(top)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        *((each, "outside") for each in ("../home/theirs", "/nowhere", "out/theirs", "dangling")),
        *((each, "may not change") for each in (".git/config", ".GIT/x", "a/.git", "a/../.codex/x")),
        *((each, "may not change") for each in (".claude/x", ".roost.toml", "innocent/x", "settings/x")),
        ("twin", "hard-linked"),
    ],
)
def test_a_path_that_would_change_something_else_is_refused(folder, path, cause):
    with pytest.raises(RoostError, match=cause):
        edits.writable(folder, path)


def test_a_folder_that_became_a_link_after_the_approval_is_refused(sandbox, folder):
    file = edits.writable(folder, "later/new")
    (sandbox.project / "later").symlink_to(sandbox.home)
    with pytest.raises(RoostError, match="outside"):
        edits.put(folder, file, None, b"x")
    assert not (sandbox.home / "new").exists()


def test_of_racing_edits_from_the_same_text_one_wins(sandbox):
    (file := sandbox.project / "f").write_bytes(b"old")
    with ThreadPoolExecutor(8) as pool:
        tries = [pool.submit(edits.put, str(sandbox.project), file, b"old", b"%d" % n) for n in range(8)]
    (winner,) = (number for number, each in enumerate(tries) if not each.exception())
    assert (file.read_text(), list(sandbox.project.iterdir())) == (str(winner), [file])


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(sandbox, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    (file := sandbox.project / "f").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        edits.put(str(sandbox.project), file, b"old", b"new")
    assert (file.read_text(), list(sandbox.project.iterdir())) == ("old", [file])


LINES = st.lists(st.tuples(st.text("aé \f", max_size=3), st.sampled_from(["\n", "\r\n"])), max_size=8)


@given(st.sampled_from(["", "\ufeff"]), LINES, st.sampled_from(["", "last"]), st.integers(0, 8))
def test_an_added_line_leaves_every_other_byte(mark, lines, last, place):
    numbered = [f"{number}{text}{end}" for number, (text, end) in enumerate(lines)]
    original = mark + "".join(numbered) + last
    edited = plain("".join([*numbered[:place], "new\n", *numbered[place:], last]))
    styled = in_style_of(original, edited)
    assert plain(styled) == edited
    assert styled.replace("new\r\n", "").replace("new\n", "") == original
