"""Workers under their owners: in the sidebar, on the canvas, and in a parent's chat."""

from itertools import pairwise

import pytest
from PySide6.QtWidgets import QApplication

from roost.model.operations.chatting import UpdateChat
from roost.model.operations.system import Show
from roost.model.workers import Isolation, Permission
from roost.ui.canvas.table import HEADINGS
from tests.support.agents.scripted import ask_commands, exit_now, hang
from tests.support.tasks import write
from tests.support.waiting import until
from tests.ui.canvas.board import Board
from tests.ui.workers.crew import LABEL, Crew, store_workers

WRITES = {"permission": Permission.WRITE}
ISOLATED = {**WRITES, "isolation": Isolation.WORKTREE}


async def board_of(desk):
    await desk.click("Processes")
    return Board(desk)


@pytest.mark.slow
async def test_workers_hang_under_their_owners_and_a_fold_hides_none_that_asks(
    repository, scripted_claude, desk
):
    crew = await Crew.open(desk)
    parent = await crew.parent("Paginate the orders API")
    await crew.reaches(parent, "completed")
    reader = await crew.finished("Find the callers", caller=parent)
    await crew.works(await crew.spawn("Read the tests", hang(), caller=reader))
    await crew.spawn("Run the benchmark", ask_commands(1), caller=parent, **ISOLATED)
    await crew.reaches(await crew.spawn("Check VAT rounding", exit_now(3)), "failed")
    await crew.lists(
        *("Paginate the orders API", "  3 workers", "  Run the benchmark", "  Find the callers"),
        *("    1 worker", "    Read the tests", LABEL, "  Check VAT rounding"),
    )
    await until(lambda: "1 needs you · 1 working · 1 finished" in crew.entry("3 workers").state)
    board = await board_of(desk)
    await board.shows("3 workers", "1 needs you · 1 working · 1 finished")
    await board.shows(LABEL, "1 worker · 1 failed")
    await crew.photograph("canvas")
    chain = [board.area(each) for each in ("Paginate the orders API", "Find the callers", "Read the tests")]
    assert all(a.left() < b.left() and a.top() < b.top() for a, b in pairwise(chain))

    place = board.area("3 workers")
    await board.click("3 workers")
    await until(lambda: not board.node("Find the callers"))
    assert abs(board.area("3 workers").top() - place.top()) <= 1
    await desk.choose(LABEL)
    await crew.lists("Paginate the orders API", "  3 workers", "  Run the benchmark", LABEL)
    await until(lambda: not board.node("Check VAT rounding"))
    await board.click("Run the benchmark", "Review")
    await desk.sees("Asked by “Run the benchmark”, a worker of “Paginate the orders API”")
    await crew.photograph("approval")

    await desk.click("Open its owner, Paginate the orders API")
    await desk.sees("Run the benchmark Waiting for approval")
    assert "Read the tests" not in desk.text()
    await desk.click("3 workers")
    await desk.sees("Read the tests Working")
    await crew.photograph("parent")
    desk.window.resize(720, 600)
    await crew.photograph("parent-narrow")
    await desk.choose("Read the tests")
    await crew.lists(  # the open chat is shown, with the way down to it
        *("Paginate the orders API", "  3 workers", "  Run the benchmark", "  Find the callers"),
        *("    1 worker", "    Read the tests", LABEL),
    )


async def test_a_group_outlives_its_parent_and_labels_are_only_text(scripted_claude, desk):
    crew = await Crew.open(desk)
    await crew.reaches(parent := await crew.parent("Plan"), "completed")
    await crew.finished("Survey", caller=parent)
    board = await board_of(desk)
    await board.shows("Survey")
    await board.click("Plan", "Delete")
    await desk.sees("What it handed to 1 worker is kept")
    await desk.click("Delete")
    await until(lambda: parent not in desk.link.chats)
    await crew.finished("Stray", owner_id=None, owner_label="")
    await crew.finished("Marked", owner_label="<b>a&b</b>\x1b[31m\nsecond line")
    await crew.lists(r"<b>a&b</b>\x1b[31m", "  Marked", "No owner", "  Stray", "Plan (deleted)", "  Survey")
    await board.shows("Plan (deleted)", "1 worker · 1 finished")
    await desk.choose("Survey")
    await desk.sees("Worker of “Plan (deleted)”")


async def test_stopped_workers_are_archived_with_their_parent(scripted_claude, desk):
    crew = await Crew.open(desk)
    await crew.reaches(parent := await crew.parent("Plan"), "completed")
    await crew.finished("Done", caller=parent)
    await crew.spawn("Busy", hang(), caller=parent)
    await desk.link.run(UpdateChat(parent, archived=True))
    await crew.lists("Plan", "  Busy")


async def test_tab_reaches_both_strips_of_a_worker_that_has_workers(scripted_claude, desk):
    crew = await Crew.open(desk)
    await crew.reaches(parent := await crew.parent("Plan"), "completed")
    await crew.finished("Below", caller=await crew.finished("Middle", caller=parent))
    await desk.choose("Middle")
    await desk.tab_to("More", "Backtab")
    assert desk.tab_through(3) == ["Open its owner, Plan", "Compact…", "1 worker"]
    desk.press("Return")
    await desk.tab_to("This chat's workers")
    desk.press("Return")
    assert desk.chat.title == "Below"


async def test_the_keyboard_folds_unfolds_and_opens(sandbox, scripted_claude, desk):
    store_workers(sandbox, ["one"] * 10)
    crew = await Crew.open(desk)
    await desk.click("New chat")
    await crew.lists("one")
    await desk.tab_to("Chats")
    desk.press("End", "Right")
    await crew.lists("one", *(f"  Job {at}" for at in range(9, 3, -1)), "  4 older workers")
    desk.press("End", "Return")
    await crew.lists("one", *(f"  Job {at}" for at in range(9, -1, -1)))
    desk.press("Down", "Left")
    await crew.lists("one")
    desk.press("Right", "Down", "Down", "Return")
    assert desk.chat.title == "Job 8"
    await desk.sees("This worker has not started")
    desk.press("Ctrl+PgUp", "Ctrl+PgUp")  # round the end, past the group's own rows
    assert desk.chat.title == "Job 4"


async def test_a_thousand_stored_workers_make_few_rows_and_the_open_one_is_among_them(sandbox, desk):
    oldest, *_ = store_workers(sandbox, ["one"] * 500 + [f"owner {at}" for at in range(500)])
    await desk.open(Show(oldest.id))
    crew = Crew(desk)
    await crew.lists(*(f"owner {at}" for at in range(499, 493, -1)), "one", "  Job 0", "494 older groups")
    board = await board_of(desk)
    await board.shows("495 older groups")
    assert len(board.canvas.nodes) < 12
    await crew.photograph("thousand")
    await board.click("495 older groups")
    await board.shows("445 older groups")
    await desk.click("List")
    await until(lambda: board.table.model().rowCount() == 1000)
    assert board.table.model().index(0, HEADINGS.index("Owner")).data() == "one"


@pytest.mark.slow
async def test_isolated_workers_show_their_branches_and_their_conflict(repository, scripted_claude, desk):
    crew = await Crew.open(desk)
    for title in ("Left", "Right"):
        write(desk.link.chats[await crew.finished(title, **ISOLATED)].folder, {"README.md": title})
    board = await board_of(desk)
    await board.shows("conflict in README.md")
    await crew.photograph("conflict")
    assert not any("Reading Git" in node.face.in_words for node in board.canvas.nodes.values())
    for chat in desk.link.chats.values():
        assert abs(board.area(chat.branch).center().y() - board.area(chat.title).center().y()) <= 1


async def test_a_whole_group_is_cancelled_with_its_workers_own(scripted_claude, desk):
    crew = await Crew.open(desk)
    first, second = await crew.spawn("First", hang()), await crew.spawn("Second", hang())
    below = await crew.spawn("Below", hang(), caller=first)
    stray = await crew.spawn("Stray", hang(), owner_id=None, owner_label="")
    await crew.works(stray)
    assert await crew.menu_of(LABEL) == ["Fold", "Cancel All"]
    await desk.choose_in_menu("Cancel All")
    for worker in (first, second, below):
        await crew.reaches(worker, "cancelled")
    assert desk.link.chats[stray].state == "running" and not QApplication.activePopupWidget()
    await (await board_of(desk)).click("No owner", "Cancel all")
    await crew.reaches(stray, "cancelled")
