import pytest
from PySide6.QtWidgets import QApplication

from roost.model.operations.chatting import DeleteChat
from roost.model.worktrees import NewWorktree
from roost.ui.review.candidate import Candidate
from roost.ui.widgets.text import Label
from tests.support.tasks import commit
from tests.support.waiting import until
from tests.ui.review.reviewer import RETRYING, SEND, play_turn

LONG = "feature/retry-failed-webhooks-with-a-growing-pause"


def diffs(desk):
    sheets = [each.pane.view.sheet for each in desk.visible(Candidate)]
    return ["\n".join(map(sheet.spoken, range(sheet.row_count))) for sheet in sheets]


@pytest.mark.slow
async def test_tasks_with_one_prompt_stand_side_by_side(sandbox, repository, scripted_claude, desk):
    commit(sandbox, {"send.py": SEND})
    await desk.open()
    await play_turn(desk, {"other.py": "x\n"}, title="Something else", worktree=NewWorktree("other"))
    await play_turn(desk, {"send.py": RETRYING, "notes.md": "Notes\n"}, worktree=NewWorktree(f"{LONG}-first"))
    first = desk.chat.id
    await play_turn(desk, {"send.py": SEND.replace("399", "499")}, worktree=NewWorktree(f"{LONG}-second"))
    desk.press("Ctrl+Shift+D")
    await desk.click("Compare")
    await until(
        lambda: [">= 500" in diff for diff in diffs(desk)] == [True, False] and "499" in diffs(desk)[1]
    )
    await until(lambda: desk.text().count("Server errors are now retried.") == 2)
    for fact in (
        "Claude Code",
        "scripted-model",
        "Finished",
        "first",
        "2 files  +5 −3",
        "second",
        "1 file  +1 −1",
    ):
        await desk.sees(fact)
    await desk.photograph("compare")
    desk.window.resize(720, 600)
    await desk.pick("File", "notes.md (1 of 2)")
    await desk.sees("This task left the file as it was.")
    await until(lambda: "Added line 1: Notes" in diffs(desk)[0])
    await desk.photograph("compare-narrow")
    shown = {label.shown for label in desk.visible(Label)}
    assert {"Model", "Branch", "Changes", "Tokens"} <= shown
    assert {each.rpartition("-")[2] for each in shown if "…" in each} >= {"first", "second"}
    assert desk.button("Land").variant == "primary"
    await desk.click("Land")
    await until(QApplication.activeModalWidget)
    await desk.sees("first")
    await desk.click("Land")
    await desk.sees("Landed on main")
    await desk.click("Close")
    await desk.closes_its_dialog()
    await until(lambda: desk.button("Land").variant == "outline")
    await desk.click("Open")
    assert desk.chat.id == first


async def test_a_deleted_task_leaves_the_comparison(repository, scripted_claude, desk):
    await desk.open()
    await play_turn(desk, {})
    first = desk.chat.id
    await play_turn(desk, {})
    desk.shell.navigator.compare(desk.chat.id)
    await until(lambda: desk.text().count("No turn has changed a file.") == 2)
    assert not desk.button("Land")
    await desk.link.run(DeleteChat(first))
    await until(lambda: len(desk.visible(Candidate)) == 1)
