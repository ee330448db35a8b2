"""What is done on the Board."""

import pytest
from PySide6.QtWidgets import QApplication

from roost.model import limits
from roost.model.operations.planning import StartTask
from tests.support.agents.scripted import play, wait_for
from tests.support.plans import NOTES, SAVING, SPEC
from tests.support.tasks import write
from tests.support.waiting import until
from tests.ui.board.planning import Planning

VERIFY = "grep -q saved notes/store.py"


def with_gate(gate):
    """Its first task's agent works until this file is there."""
    return NOTES.replace("[task.1.1]\n", f"[task.1.1]\nnote = {play(wait_for(gate))}\n")


async def test_a_plan_is_created_and_given_tasks(repository, desk):
    board = await Planning.open(desk, None)
    await desk.sees("No plan yet")
    await desk.photograph("board-empty")
    await desk.click("Create a plan…")
    await desk.click("Create")
    await desk.sees("Name the feature.")
    await desk.fill("Feature", "notes")
    await desk.click("Parallel")
    await desk.photograph("board-create")
    await desk.click("Create")
    await desk.click("Add the first task…")
    for name, text in {
        "Title": "Save a note",
        "Requires": "9",
        "Touches": "a b.py, tests/",
        "Wave": "x",
    }.items():
        await desk.fill(name, text)
    await desk.fill("Steps, one on each line", "Write it\nTest it")
    await desk.click("Add task")
    await desk.sees("A wave is a whole number")
    await desk.fill("Wave", "3")
    await desk.click("Add task")
    await desk.sees("Nothing was added")
    await desk.photograph("board-add")
    await desk.fill("Requires", " ")
    desk.press("Return")
    await board.shows("1", "Save a note · Next")
    for text in ("Parallel mode", "Wave 3", "Test it", "a b.py"):
        await desk.sees(text)


async def test_an_agent_drafts_a_plan_in_a_chat(repository, scripted_claude, desk):
    await Planning.open(desk, None)
    await desk.click("Draft with an agent…")
    await desk.fill("What the plan is to achieve", "Keep notes")
    await desk.photograph("board-draft")
    await desk.click("Draft")
    await desk.settles()
    assert desk.page.isVisible() and "Draft a plan: Keep notes" in desk.chat.title


async def test_done_runs_the_checks_and_shows_those_that_fail(repository, desk, sandbox):
    gate = sandbox.root / "gate"
    slow = f"until test -e {gate}; do sleep 0.02; done; echo Looking; {VERIFY}"
    board = await Planning.open(desk, NOTES.replace(VERIFY, slow))
    await desk.click("Start")
    await board.shows("1.1", "In progress · Claimed by you")
    await board.shows("2", "This plan allows 1 in progress at once")
    assert not desk.button("Implemented")
    await desk.click("Done")
    await desk.sees("Checking…")
    await desk.photograph("board-checking")
    await desk.click("Hide")
    await board.shows("1.1", "Checking…")
    await desk.click("Done")
    await until(QApplication.activeModalWidget)
    gate.touch()
    for text in ("3 of 3 checks failed", "Looking", "has no definition", "matches no change"):
        await desk.sees(text)
    await board.shows("1.1", "In progress · Claimed by you")
    await desk.photograph("board-refused")
    assert not desk.button("Hand to the agent") and '"in_progress"' in board.spec
    write(repository, SAVING)
    await desk.click("Check again")
    await board.shows("1.1", "Save a note · Done")
    await desk.sees("3 of 3 checks passed")
    assert board.spec == NOTES.replace(VERIFY, slow).replace('"pending"', '"done"')


async def test_a_refusal_that_comes_after_its_dialog_was_put_away_is_still_told(repository, desk, sandbox):
    gate = sandbox.root / "gate"
    board = await Planning.open(desk, NOTES.replace(VERIFY, f"until test -e {gate}; do sleep 0.02; done"))
    await until(lambda: desk.button("Start"))
    await desk.pick("More", "Done")
    await desk.click("Hide")
    gate.touch()
    await desk.sees("2 of 3 checks failed")
    await board.shows("1.1", "Ready")
    assert not QApplication.activeModalWidget()


async def test_forcing_takes_the_typed_id(repository, desk):
    board = await Planning.open(desk)
    await board.select("1.2")
    assert not desk.button("Start")
    await desk.pick("More", "Force start…")
    await desk.sees("Task 1.2 requires 1.1 first.")
    await desk.fill("The task's id", "1.2")
    await desk.click("Force start")
    await desk.click("Done")
    await desk.click("Force…")
    await desk.fill("The task's id", "1.1")
    desk.press("Return")
    await desk.photograph("board-force")
    assert not desk.button("Force done") and '"done"' not in board.spec
    await desk.fill("The task's id", "1.2")
    desk.press("Return")
    await board.shows("1.2", "List notes · Done")
    await desk.sees("The user forced task 1.2")


async def test_an_implemented_task_awaits_qualification_and_cannot_be_forced(repository, desk):
    board = await Planning.open(desk, mode="prod")
    await desk.click("Start")
    write(repository, {"notes/store.py": "def save_note(): ...\n"})
    await desk.click("Implemented")
    await board.shows("1.1", "Awaiting qualification")
    await board.shows("1.2", "Ready")
    await desk.closes_its_dialog()
    await desk.click("More")
    assert [each.text() for each in QApplication.activePopupWidget().actions()] == ["Open in the editor"]
    QApplication.activePopupWidget().close()
    await desk.click("Done")
    await desk.sees("1 of 3 checks failed")
    assert not desk.button("Force…")


async def test_a_changed_command_runs_only_once_it_is_approved(repository, desk):
    board = await Planning.open(desk)
    await desk.click("Start")
    await board.shows("1.1", "In progress")
    write(repository, {SPEC: board.spec.replace(VERIFY, "touch ran")})
    await desk.sees("Not approved yet: 1 command in the plan.")
    await desk.click("Done")
    await desk.sees("Run this command?")
    await desk.click("Cancel")
    await board.shows("1.1", "In progress")
    await desk.click("Review…")
    await desk.sees("touch ran")
    await desk.click("Approve")
    await desk.closes_its_dialog()
    await desk.loses("Not approved yet")
    assert not (repository / "ran").exists()
    await desk.click("Done")
    await desk.sees("2 of 3 checks failed")
    assert (repository / "ran").exists()


@pytest.mark.slow
async def test_anothers_claim_is_named_until_it_lapses(repository, desk, monkeypatch):
    board = await Planning.open(desk)
    monkeypatch.setattr(limits, "CLAIM_SECONDS", 2)
    await desk.link.run(StartTask("1.1", workspace_root=str(repository), agent="Cursor"))
    await board.shows("1.1", "Claimed by Cursor")
    assert not desk.button("Start agent…")
    await board.shows("1.1", "Nobody holds it")
    await desk.pick("More", "Release")
    await board.shows("1.1", "Next · Ready")


@pytest.mark.slow
async def test_a_chat_that_ends_unqualified_is_sent_back_or_handed_off(
    repository, scripted_claude, desk, sandbox
):
    board = await Planning.open(desk, with_gate(gate := sandbox.root / "gate"))
    chat = await board.start_agent("1.1", "Worktree")
    await until(lambda: desk.link.chats[chat.id].bookmark)
    await board.shows("1.1", "Claude Code")
    assert not desk.button("Release")
    gate.touch()
    await board.shows("1.1", "Its chat ended before the task qualified.")
    await desk.photograph("board-unqualified")
    await desk.click("Done")
    await desk.sees("checks failed")
    await desk.click("Hand to the agent")
    await until(lambda: desk.link.chats[chat.id].turn_count == 2 and desk.link.chats[chat.id].is_unqualified)
    await desk.click("Hand off…")
    await desk.click("Hand off")
    await desk.sees("A handoff needs some notes")
    await desk.fill("Left to do", "All of it")
    await desk.photograph("board-handoff")
    await desk.click("Hand off")
    await board.shows("1.1", "Ready")
    await desk.sees("Next: All of it")
    board.follow_link("1.1")
    assert desk.page.isVisible() and desk.chat.id == chat.id


@pytest.mark.slow
async def test_a_chat_that_fails_to_start_offers_a_release(repository, scripted_claude, desk):
    board = await Planning.open(desk)
    scripted_claude.break_down()
    await board.start_agent("1.1")
    await board.shows("1.1", "Its chat failed")
    await desk.click("Release")
    await board.shows("1.1", "Ready")
    assert board.spec == NOTES


async def test_a_task_starts_in_a_terminal(repository, scripted_claude, desk, sandbox):
    opened = sandbox.root / "opened"
    sandbox.script("terminal", f'for last; do :; done; cp "$last" {opened}.new; mv {opened}.new {opened}')
    sandbox.folders.settings.write_text('terminal = "terminal"')
    await Planning.open(desk)
    await until(lambda: desk.button("Start"))
    await desk.pick("More", "Start Claude Code in a terminal")
    await until(opened.exists)
    assert "plan work --agent claude -- 1.1" in opened.read_text()


@pytest.mark.slow
async def test_a_run_asks_about_its_commands_tells_its_troubles_and_stops(repository, scripted_claude, desk):
    board = await Planning.open(desk, NOTES.split("[task.1.10]")[0], approved=False)
    await desk.click("Run plan…")
    await desk.photograph("board-run")
    await desk.click("Run plan")
    await desk.sees(VERIFY)
    await desk.click("Approve and run")
    await desk.sees("Waits for you at 1.1")
    await board.shows("1.1", "3 of 3 checks failed")
    await desk.photograph("board-troubled")
    await desk.click("Stop")
    await desk.sees("Stopped.")
    await desk.click("Dismiss")
    assert "Stopped." not in desk.text()
    await until(lambda: desk.button("Run plan…"))
