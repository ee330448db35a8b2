from pathlib import Path

import pytest
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from roost.model import limits
from roost.model.operations.chatting import DeleteChat
from roost.model.operations.reading import ReadTurns
from roost.model.operations.system import ChangeSetting
from roost.model.worktrees import NewWorktree
from roost.ui.review.file_tree import FileTree
from tests.runtime.test_opening import recorder
from tests.support.tasks import commit, write
from tests.support.waiting import until
from tests.ui.review.reviewer import LEFT, RETRYING, SEND, Reviewer, play_turn, start_turn

WORK = {
    "shop/webhooks/send.py": RETRYING,
    "tests/test_send.py": "def test_retries():\n\tassert '😀' != 'x'\n",
}


@pytest.fixture
def reviewer(sandbox, repository, scripted_claude, desk):
    commit(sandbox, {"shop/webhooks/send.py": SEND})
    return Reviewer(desk)


async def review(reviewer, files=WORK, **options):
    await reviewer.desk.open()
    await play_turn(reviewer.desk, files, **options)
    await reviewer.open("Added line")


def marks(desk):
    return {entry.key: entry.state for entry in desk.visible(FileTree)[0].entries}


async def test_files_and_hunks_are_read_from_the_keyboard(desk, reviewer):
    await review(
        reviewer, WORK | {"logo.png": "\0\1", "README.md": "one\r\ntwo\nthree"}, worktree=NewWorktree()
    )
    await desk.sees("4 files  +8 −5")
    assert "would land on main" in desk.text()
    assert desk.button("Land")
    assert not desk.button("Pull request")
    desk.press("N")
    assert reviewer.current == "Removed line 12:     response = await post(hook.url, body)"
    await desk.photograph("changes")
    desk.press("S")
    assert reviewer.current.endswith("; Added line 12:     response = await retried(post, hook.url, body)")
    await desk.link.run(ChangeSetting("appearance", "light"))
    await desk.photograph("changes-split")
    desk.press("N")
    assert reviewer.current.startswith("Removed line 24")
    desk.press("W")
    await reviewer.reads("Line 1: ")
    assert reviewer.current.startswith("Removed line 24")
    desk.press("N")
    await reviewer.reads("def test_retries")
    desk.press("J")
    await desk.sees("Added: 2 bytes")
    await desk.photograph("changes-binary")
    desk.press("J")
    await reviewer.reads("Removed line 1: one (LF); Added line 1: one (CRLF)")
    await reviewer.reads("Added line 3: three (no final newline)")
    await desk.photograph("changes-endings")
    desk.press("Escape")
    await desk.reads("Server errors are now retried.")
    desk.window.resize(720, 600)
    await until(lambda: desk.window.sidebar.width() + desk.page.width() == 720)


async def test_the_tree_folds_and_marks_outlast_a_restart_but_not_a_change(desk, reviewer, repository):
    await review(reviewer)
    await desk.choose("shop/webhooks")
    assert "shop/webhooks/send.py" not in marks(desk)
    await desk.choose("test_send.py")
    await reviewer.reads("def test_retries")
    await desk.click("Viewed")
    await desk.sees("1 viewed")
    desk.press("K", "V")
    await desk.sees("2 viewed")
    await desk.close()
    write(repository, {"tests/test_send.py": "changed\n"})
    await desk.open()
    await reviewer.open("Added line 1: changed")
    assert (marks(desk)["shop/webhooks/send.py"], marks(desk)["tests/test_send.py"]) == (
        "Changed, possibly yours, viewed",
        "Added, possibly yours",
    )


async def test_tab_reaches_the_tree_and_a_screen_reader_the_lines(desk, reviewer):
    await review(reviewer)
    table = QAccessible.queryAccessibleInterface(reviewer.view)
    said = [table.child(at).text(QAccessible.Text.Name) for at in range(table.childCount())]
    assert "Added line 13:     if response.status >= 500:" in said
    visited = []
    while QApplication.focusWidget() not in visited:
        visited.append(QApplication.focusWidget())
        desk.press("Tab")
    assert {desk.button("Viewed"), desk.button("Commit"), *desk.visible(FileTree)} <= set(visited)
    while not isinstance(QApplication.focusWidget(), FileTree):
        desk.press("Tab")
    desk.press("Down", "Left")
    assert "tests/test_send.py" not in marks(desk)
    desk.press("Right", "Down")
    await reviewer.reads("def test_retries")
    await desk.click("Keys")
    await desk.photograph("changes-keys", await until(QApplication.activePopupWidget))
    await desk.choose_in_menu("Previous file\tK")
    await reviewer.reads("Added line 13")


async def test_text_is_selected_copied_and_opened_in_the_editor(desk, reviewer, sandbox):
    started = recorder(sandbox, "edit")
    await review(reviewer)
    await desk.link.run(ChangeSetting("editor", "edit {line} {path}"))
    desk.press("S")
    reviewer.drag(reviewer.point("Added line 12", 21), reviewer.point("Added line 13", 6))
    desk.press("Ctrl+C")
    assert QApplication.clipboard().text() == "retried(post, hook.url, body)\n    if"
    QTest.mouseDClick(reviewer.view.viewport(), LEFT, pos=reviewer.point("Removed line 13", 25, is_old=True))
    desk.press("Ctrl+C")
    assert QApplication.clipboard().text() == "399"
    desk.press("Shift+Right", "Down", "O")
    assert await started() == ["14", str(sandbox.project / "shop/webhooks/send.py")]
    desk.press("J")
    await reviewer.reads("def test_retries")
    reviewer.drag(reviewer.point("Added line 2", 9), reviewer.point("Added line 2", 14))
    desk.press("Ctrl+C")
    assert QApplication.clipboard().text() == "😀' !="
    desk.press("Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text() + "\n" == WORK["tests/test_send.py"]


@pytest.mark.slow
async def test_comments_are_written_kept_and_sent_together(desk, reviewer):
    await review(reviewer)
    reviewer.drag(reviewer.point("Added line 13"), reviewer.point("Added line 14"))
    desk.type("Don't sleep")
    await desk.photograph("changes-writing")
    desk.press("Return")
    await desk.click("Edit comment")
    desk.type(" here")
    desk.press("Space", "J")
    await desk.click("Save")
    await desk.sees("Don't sleep here j")
    desk.press("End", "Up", "Up", "C")
    desk.type("Keep this")
    await desk.restart()
    await reviewer.open("Added line")
    await desk.sees("2 comments")
    await desk.photograph("changes-comments")
    await desk.link.run(ChangeSetting("appearance", "high-contrast"))
    desk.window.resize(720, 600)
    await desk.photograph("changes-narrow")
    await desk.pick("File", "tests/test_send.py")
    await reviewer.reads("def test_retries")
    reviewer.drag(reviewer.point("Added line 1"))
    await desk.fill("Comment", "Never mind")
    await desk.click("Save")
    await desk.sees("3 comments")
    await desk.click("Remove comment")
    await desk.sees("2 comments")
    await desk.click("Send to agent")
    await desk.settles(turns=2)
    (sent,) = await desk.link.run(ReadTurns(desk.chat.id, 1, 2))
    assert "send.py:13-14\n```\n    if response.status >= 500:\n        await" in sent.turn.prompt.text
    assert sent.turn.prompt.text.endswith(
        'send.py:24 (before the change)\n```\n    name = hook.name or "unnamed"\n```\nKeep this'
    )
    await desk.reads("I have reviewed")


@pytest.mark.slow
async def test_it_follows_a_turn_and_keeps_its_place(desk, reviewer, repository):
    lines = [f"line {number}\n" for number in range(400)]
    await review(reviewer, {"long.txt": "".join(lines)})
    desk.press("PgDown", "PgDown", "Return")
    desk.type("Why?")
    desk.press("Return")
    await desk.sees("1 comment")
    gate = await start_turn(desk, chat=desk.chat.id)
    await reviewer.open("line 399")
    place = reviewer.view.rowAt(0), reviewer.view.currentIndex().row()
    write(repository, {"long.txt": "".join(lines).upper(), "a.txt": "a\n"})
    gate.touch()
    await reviewer.reads("LINE 399")
    await until(lambda: "a.txt" in marks(desk))
    assert (reviewer.view.rowAt(0), reviewer.view.currentIndex().row()) == place > (0, 0)
    assert "which is not in this diff as it was" in desk.text()


@pytest.mark.slow
async def test_a_hunk_a_file_and_a_turn_are_undone(desk, reviewer, repository):
    async def confirm():
        await desk.click("Tick all")
        await desk.click("Undo")
        await desk.closes_its_dialog()

    send, test = (repository / path for path in WORK)
    await review(reviewer, WORK | {"big.bin": "x" * (limits.CHECKPOINT_FILE_BYTES + 1)})
    assert not desk.button("Undo file")
    await desk.pick("Changes of", "Turn 1: Retry failed webhooks (2 files)")
    await desk.sees("Possibly yours")
    await desk.sees("a repository of its own: big.bin")
    await until(lambda: desk.button("Undo hunk"))
    await desk.photograph("changes-turn")
    await desk.click("Undo hunk")
    await confirm()
    assert send.read_text() == SEND.replace('"unnamed"', '"no name"')
    await desk.choose("test_send.py")
    await desk.click("Undo file")
    await confirm()
    assert not test.exists()
    await desk.click("Undo turn")
    await confirm()
    assert send.read_text() == SEND
    await desk.sees("This turn has been undone")
    assert not desk.button("Undo turn")
    await desk.photograph("changes-undone")
    await desk.click("Redo")
    await desk.loses("This turn has been undone")
    assert "no name" in send.read_text()


async def test_a_rename_and_a_new_mode_are_told_in_words(desk, reviewer):
    await desk.open()
    await play_turn(desk, {}, worktree=NewWorktree())
    gate, folder = await start_turn(desk, worktree=NewWorktree()), Path(desk.chat.folder)
    (folder / "shop/webhooks/send.py").rename(folder / "send.py")
    (folder / "send.py").chmod(0o755)
    gate.touch()
    await desk.settles()
    await desk.click_in_transcript("Review turn 1")
    await desk.sees("The contents are the same")
    assert "renamed from shop/webhooks/send.py · plain file → executable" in desk.text()
    desk.window.resize(720, 600)
    await desk.photograph("changes-renamed")


@pytest.mark.slow
async def test_landed_work_is_still_shown_as_its_turns_left_it(desk, reviewer, sandbox):
    await review(reviewer, worktree=NewWorktree())
    commit(sandbox, {"theirs.txt": "x\n"})
    await desk.click("Land")
    await until(QApplication.activeModalWidget)
    await desk.click("Land")
    await until(lambda: desk.chat.is_landed)
    desk.press("Escape")
    await desk.closes_its_dialog()
    await desk.loses("would land on")
    assert [path for path in marks(desk) if not path.endswith("/")] == list(WORK)


async def test_a_comment_is_found_from_the_list(desk, reviewer):
    await review(reviewer)
    desk.press("End", "C")
    desk.type("Too terse")
    desk.press("Return", "J")
    await reviewer.reads("def test_retries")
    await desk.pick("Comments", "shop/webhooks/send.py:26  Too terse")
    await until(lambda: (reviewer.current or "").startswith("Line 26"))


async def test_a_very_long_line_is_shown_from_its_change(desk, reviewer, sandbox):
    commit(sandbox, {"min.js": "a;" * 500_000 + "old()\u202e\n"})
    await review(reviewer, {"min.js": "a;" * 500_000 + "new()\u202e\n"})
    assert reviewer.rows[2].endswith("a;new()\\u202e (characters 999,961–1,000,011 of 1,000,011)")


async def test_empty_and_failed_pages_say_why(desk, reviewer, repository):
    await desk.open()
    await play_turn(desk, {})
    desk.press("Ctrl+Shift+D")
    await desk.sees("No turn has changed a file.")
    await desk.photograph("changes-empty")
    desk.press("Escape")
    await play_turn(desk, WORK, chat=desk.chat.id)
    aside = repository.rename(repository.with_name("aside"))
    desk.press("Ctrl+Shift+D")
    assert "does not exist" in (await desk.refusal()).message
    await desk.photograph("changes-failed")
    Path(aside).rename(repository)
    await desk.click("Try again")
    await reviewer.reads("Added line 12")
    await desk.link.run(DeleteChat(desk.chat.id))
    await desk.sees("What shall we do")
