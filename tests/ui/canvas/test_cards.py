import re
import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint

from roost.model.operations.chatting import UpdateChat
from roost.model.operations.system import ForgetProject
from roost.ui.canvas.edges import WAITS_FOR
from tests.support import history
from tests.support.agents.scripted import ask_commands, exit_now, hang, say, start_command, wait_for
from tests.support.waiting import until
from tests.ui.canvas.board import Board, commit


def arrows(board):
    return sum(edge.stroke == WAITS_FOR for edge in board.canvas.edges)


@pytest.mark.slow
async def test_a_card_follows_its_agent_and_stops_it(sandbox, scripted_claude, desk):
    board = await Board.open(desk)
    await board.shows("No chats yet")
    await board.start("Build", start_command("make <b>all</b>"), hang())
    await board.shows("Build", "make <b>all</b>")
    await until(lambda: re.search(r" · ([2-9]|\d\d) s\nClaude Code.* · \d+ MB$", board.words("Build")))
    assert "1 running" in desk.text()
    await board.click("Build", "Stop")
    await board.shows("Build", "Interrupted")
    await board.shows("Build", "asleep")
    assert "Nothing is running" in desk.text()
    await board.click("Build")
    assert desk.shell.navigator.page == "chat" and desk.chat.title == "Build"


@pytest.mark.slow
async def test_a_shared_process_is_marked(scripted_codex, desk):
    board = await Board.open(desk)
    for title in ("One", "Two"):
        await board.start(title, hang(), agent="codex", read_only=True)
    await board.shows("One", "MB shared")


async def test_a_request_is_counted_and_reviewed_in_its_chat(scripted_claude, desk):
    board = await Board.open(desk)
    await board.start("Ask", ask_commands(1))
    await board.shows("Ask", "echo 0")
    await desk.sees("1 needs you")
    await board.click("Ask", "Review")
    await desk.click("Allow")
    await desk.reads("Allowed 1 of 1.")


async def test_a_card_opens_its_workspace_and_its_menu_and_is_deleted(sandbox, scripted_claude, desk):
    sandbox.script("code", 'echo "$@" > "$HOME/opened"')
    history.write_chat(sandbox, history.ordinary_turns(1), "Done")
    board = await Board.open(desk)
    kept = await board.start("Kept")
    await board.shows("Kept", "Finished")
    await desk.link.run(UpdateChat(kept, archived=True))
    await until(lambda: not board.node("Kept"))
    await board.click("Done", "Open workspace")
    opened = sandbox.home / "opened"
    await until(lambda: opened.exists() and str(sandbox.project) in opened.read_text())
    await board.click("Done", "More")
    await desk.choose_in_menu("Pin")
    await until(lambda: any(chat.pinned for chat in desk.link.chats.values()))
    await board.click("Done", "Delete")
    await desk.sees("Delete this chat?")
    await desk.click("Delete")
    await board.shows("No chats yet")


async def test_a_failure_says_why_and_blocks_its_dependant_until_retried(sandbox, scripted_claude, desk):
    commit(sandbox)
    board = await Board.open(desk)
    go = sandbox.root / "go"
    parent = await board.start("Parent", wait_for(go), exit_now(3), branch="feature/parent")
    await board.start("Child", branch="feature/child", after=(parent,))
    await board.shows("feature/child", "not created yet")
    go.touch()
    await board.shows("Parent", "Failed: Claude Code")
    await board.shows("Child", "Blocked: ")
    await desk.sees("1 blocked · 1 failed")
    states = {entry.text: entry.state for entry in desk.shell.chat_list.entries}
    assert states["Child"].startswith("Blocked: ") and "Parent" in states["Child"]
    go.unlink()
    await board.click("Child", "Retry")
    await desk.sees("1 running · 1 queued")


async def test_a_missing_worktree_is_noticed_and_recreated(sandbox, scripted_claude, desk):
    commit(sandbox)
    board = await Board.open(desk)
    chat = await board.start("Away", branch="feature/away")
    await board.shows("Away", "Finished")
    await desk.click("New chat")
    shutil.rmtree(folder := Path(desk.link.chats[chat].folder))
    desk.press("Ctrl+P")
    await board.shows("Away", "Its worktree is missing")
    await board.click("Away", "Recreate")
    await board.shows("Away", "Finished")
    assert (folder / "notes.txt").exists()


async def queue_two(desk):
    """First and Second both wait for Gate; Other runs beside it."""
    board = await Board.open(desk)
    gate = await board.start("Gate", say("so far"), hang(), read_only=True)
    await board.start("Other", hang(), read_only=True)
    queued = [await board.start(title, read_only=True, after=(gate,)) for title in ("First", "Second")]
    await until(lambda: arrows(board) == 2)
    await desk.click("Fit to view")
    await board.shows("Second")
    return board, *queued


async def test_a_drag_adds_a_wait_and_a_cycle_is_refused(scripted_claude, desk):
    board, first, second = await queue_two(desk)
    start, end = board.area("First").center(), board.area("Second").center()
    board.hold(start, end)
    assert "“Second” will wait for “First”" in desk.text() and board.canvas.tether
    assert board.node("Other").opacity() < 1 == board.node("Second").opacity()
    await desk.photograph("processes-drag")
    board.let_go(end)
    await until(lambda: arrows(board) == 3)
    assert first in desk.link.chats[second].waits_for and not board.canvas.tether
    board.drag(end, start)
    await until(lambda: desk.button("Dismiss"))
    assert second not in desk.link.chats[first].waits_for and desk.shell.navigator.page == "processes"


@pytest.mark.slow
async def test_a_drag_that_is_dropped_elsewhere_or_escaped_does_nothing(scripted_claude, desk):
    board, _, _ = await queue_two(desk)
    await board.has_the_keys()
    drawn = []
    board.view.wait_drawn.connect(lambda *chats: drawn.append(chats))
    start, end = board.area("Other").center(), board.area("Second").center()
    board.drag(start, QPoint(20, 20))
    board.hold(start, end)
    desk.press("Escape")
    board.let_go(end)
    assert not drawn and not board.canvas.tether and desk.shell.navigator.page == "processes"


@pytest.mark.slow
async def test_the_keyboard_adds_and_ends_a_wait(scripted_claude, desk):
    board, _, second = await queue_two(desk)
    await board.has_the_keys()
    desk.press(*["Up"] * 4, "W")
    await desk.choose("Other")
    await until(lambda: len(desk.link.chats[second].waits_for) == 2 and arrows(board) == 3)
    desk.press("W")
    await desk.sees("Stop waiting for Other")
    desk.press("Return")
    await until(lambda: len(desk.link.chats[second].waits_for) == 1 and arrows(board) == 2)


async def test_quitting_lists_only_what_it_interrupts(scripted_claude, desk):
    await queue_two(desk)
    await desk.sees("2 running")
    desk.press("Ctrl+Q")
    await desk.sees("Quit while agents work?")
    assert "Gate" in desk.text() and "First" not in desk.text()
    await desk.click("Cancel")


async def test_the_empty_page_leads_to_a_task_or_a_project(sandbox, scripted_claude, desk):
    board = await Board.open(desk)
    await board.shows("мой проект", "not in Git")
    await desk.photograph("processes-empty")
    await board.click("No chats yet")
    await desk.click("Cancel")
    await desk.click("New task")
    await desk.click("Cancel")
    await board.has_the_keys()
    desk.press("Ctrl+K")
    await desk.choose("New Task…")
    await desk.click("Cancel")
    await desk.link.run(ForgetProject(str(sandbox.project)))
    await desk.sees("No project is open")
    await desk.photograph("processes-no-project")
