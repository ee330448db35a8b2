from pathlib import Path

import pytest
from PySide6.QtCore import QFileSystemWatcher, QTimer

from roost.model.operations.parallel import CheckWorktree, MeasureChats, ReadRepository
from roost.ui.canvas.edges import SAME_PROJECT
from tests.support import history
from tests.support.agents.scripted import hang, start_command, wait_for
from tests.support.waiting import until
from tests.ui.canvas.board import Board, commit


def record_surveys(desk):
    """The real operations still run."""
    asked, run = [], desk.link.run

    def recording(operation):
        if isinstance(operation, ReadRepository | MeasureChats | CheckWorktree):
            asked.append(operation)
        return run(operation)

    desk.link.run = recording
    return asked


def is_at_rest(page):
    return not any(timer.isActive() for timer in page.findChildren(QTimer))


@pytest.mark.slow
async def test_a_branch_follows_commits_made_outside_and_others_are_folded(sandbox, scripted_claude, desk):
    commit(sandbox)
    board = await Board.open(desk)
    chat = await board.start("Away", branch="feature/away")
    await board.shows("Away", "Finished")
    await board.shows("feature/away", "no changes")
    folder = Path(desk.link.chats[chat].folder)
    commit(sandbox, text="one\nthree\nfour\n", folder=folder)
    await board.shows("feature/away", "+2 −1 · 1 ahead")
    commit(sandbox, "other.txt")
    await board.shows("feature/away", "1 ahead · 1 behind")
    (folder / "new.txt").write_text("five\n")
    desk.window.activated.emit()
    await board.shows("feature/away", "+3 −1 · 1 ahead · 1 behind · uncommitted")
    for name in ("old/one", "old/two"):
        sandbox.git("branch", name)
    await board.shows("2 more branches")
    assert not board.node("old/one")
    await board.click("2 more branches")
    await board.shows("old/two", "no changes")
    assert sum(edge.stroke == SAME_PROJECT for edge in board.canvas.edges) == 3
    await desk.photograph("processes-unfolded")
    await board.click("Hide 2 branches")
    await until(lambda: not board.node("old/one"))


async def test_an_agents_edit_shows_when_its_work_moves_on(sandbox, scripted_claude, desk):
    commit(sandbox)
    board = await Board.open(desk)
    go = sandbox.root / "go"
    await board.start("Edit", start_command("edit"), wait_for(go))
    await board.shows("Edit", "edit")
    await board.shows("main", "clean")
    (sandbox.project / "notes.txt").write_text("one\n")
    go.touch()
    await board.shows("main", "+0 −1 · uncommitted")


async def test_a_project_is_followed_from_no_git_to_a_detached_head(sandbox, scripted_claude, desk):
    history.write_chat(sandbox, history.ordinary_turns(1), "Old")
    board = await Board.open(desk)
    await board.shows("мой проект", "not in Git")
    place = board.area("Old")
    sandbox.git("init", "-q", "-b", "trunk")
    desk.window.activated.emit()
    await board.shows("мой проект", "trunk · no commits yet")
    await board.shows("trunk", "no commits yet")
    commit(sandbox)
    sandbox.git("checkout", "-q", "--detach")
    await board.shows(sandbox.git("rev-parse", "--short", "HEAD").strip(), "detached HEAD")
    await board.shows("1 more branch")
    await desk.photograph("processes-detached")
    assert board.area("Old") == place


async def test_an_unreadable_repository_says_so_and_its_chats_still_show(sandbox, scripted_claude, desk):
    commit(sandbox)
    history.write_chat(sandbox, history.ordinary_turns(1), "Old")
    config = sandbox.project / ".git" / "config"
    sound = config.read_text()
    config.write_text("[broken")
    board = await Board.open(desk)
    await board.shows("мой проект", "Git cannot be read")
    await board.shows("Old", "Finished")
    await board.click("мой проект", "Read Git again")
    await desk.click("Technical details")
    await desk.sees("bad config")
    await desk.photograph("processes-unreadable")
    config.write_text(sound)
    await board.click("мой проект", "Read Git again")
    await board.shows("мой проект", "main · clean")


@pytest.mark.parametrize("way", ["another page", "minimised"])
@pytest.mark.slow
async def test_nothing_ticks_or_is_asked_while_out_of_sight(sandbox, scripted_claude, desk, way):
    commit(sandbox)
    board = await Board.open(desk)
    go = sandbox.root / "go"
    chat = await board.start("Busy", wait_for(go), start_command("make"), hang(), branch="feature/busy")
    await board.shows("Busy", " MB")
    watcher = board.page.findChild(QFileSystemWatcher)
    await until(watcher.directories)
    assert not is_at_rest(board.page)
    desk.window.showMinimized() if way == "minimised" else await desk.click("Settings")
    asked = record_surveys(desk)
    commit(sandbox, "other.txt")
    go.touch()
    await until(lambda: "make" in desk.link.chats[chat].action)
    desk.window.activated.emit()
    assert is_at_rest(board.page) and not watcher.directories() and not asked
    desk.window.showNormal() if way == "minimised" else await desk.click("Processes")
    await board.shows("feature/busy", "1 behind")
    await until(lambda: {type(each) for each in asked} == {ReadRepository, MeasureChats, CheckWorktree})


async def test_a_burst_of_changes_is_read_once_and_then_the_page_rests(sandbox, scripted_claude, desk):
    commit(sandbox)
    history.write_chat(sandbox, history.ordinary_turns(1), "Old")
    board = await Board.open(desk)
    await board.shows("main")
    await until(lambda: is_at_rest(board.page))
    asked = record_surveys(desk)
    for number in range(20):
        sandbox.git("branch", f"b{number}")
    await board.shows("20 more branches")
    await until(lambda: is_at_rest(board.page))
    assert sum(isinstance(each, ReadRepository) for each in asked) <= 3
