"""What the window says while work lands, and afterwards."""

import pytest
from PySide6.QtWidgets import QApplication

from roost.model.landing import LandingStage
from roost.model.operations.landing import Land, RemoveWorktree
from roost.model.operations.system import ChangeSetting, TrustProject
from roost.model.operations.undoing import PlanUndo
from roost.model.worktrees import NewWorktree
from roost.ui.parallel.log import Log
from roost.ui.widgets.text import Icon, Label
from tests.support.landing import Gate, declare
from tests.support.tasks import write
from tests.support.waiting import until
from tests.ui.landing.test_land import reaches, with_work
from tests.ui.review.reviewer import play_turn

pytestmark = pytest.mark.usefixtures("repository", "scripted_claude")


async def with_check(desk, check):
    await desk.open()
    declare(desk.sandbox, check=check)
    await desk.link.run(TrustProject(str(desk.sandbox.project)))


def is_at_its_end(log):
    last = log.document().lastBlock()
    return log.blockBoundingGeometry(last).translated(log.contentOffset()).bottom() <= log.viewport().height()


@pytest.mark.slow
async def test_the_log_follows_to_a_failures_last_line(desk):
    await with_check(desk, "for n in $(seq 80); do echo test $n ok; sleep 0.01; done; echo 1 broke; exit 1")
    await with_work(desk)
    await desk.link.run(Land(desk.chat.id))
    await desk.click("Show")
    await until(lambda: desk.button("Land again…"))
    await desk.sees("1 broke")
    await desk.photograph("log-end")
    assert is_at_its_end(*desk.visible(Log))


async def test_a_log_follows_when_it_shrinks_but_not_once_it_is_scrolled_up():
    log, output = Log(), "line\n" * 80
    log.resize(300, 300)
    log.show()
    log.show_output(output)
    log.resize(300, 200)
    log.show_output(output := output + "more\n")
    assert is_at_its_end(log)
    log.verticalScrollBar().setValue(10)
    log.show_output(output + "more\n")
    log.resize(300, 150)
    assert log.verticalScrollBar().value() == 10
    log.close()


@pytest.mark.slow
async def test_a_long_check_says_its_length_and_a_queued_landing_has_committed(sandbox, desk):
    gate = Gate(sandbox)
    await with_check(desk, "true\n" * 24 + gate.command)
    await with_work(desk, branch="first")
    await desk.link.run(Land(desk.chat.id))
    await with_work(desk, {"other.py": "x\n"}, "second")
    desk.window.resize(720, 600)
    await desk.click("Land")
    await desk.sees("Scroll to read all 2")
    await desk.photograph("land-long-check")
    await desk.click("Land")
    await desk.sees("in the worktree.")
    await desk.sees("waiting for its turn")
    steps = {each.text(): each.parentWidget().findChild(Icon) for each in desk.visible(Label)}
    assert (steps["Commit"]._name, steps["Replay"]._name) == ("circle-check", "circle")
    await desk.photograph("queued")
    gate.open()
    await reaches(desk, LandingStage.LANDED)


@pytest.mark.slow
async def test_worktrees_are_cleaned_up_from_any_page_with_their_sizes(desk):
    await desk.open()
    (action,) = (each for each in desk.window.menus["Work"].actions() if each.text() == "Clean Up Worktrees…")
    assert not action.isEnabled()
    for number in (1, 2):
        await with_work(desk, branch=f"feature/rework-the-cart-again-with-a-rather-long-name-{number}")
    await desk.click("Processes")
    desk.window.resize(720, 600)
    await desk.link.run(ChangeSetting("appearance", "light"))
    action.trigger()
    await until(lambda: QApplication.activeModalWidget() and desk.text().count("not landed · ") == 2)
    await desk.photograph("clean-up-long")


@pytest.mark.slow
async def test_a_removed_worktree_offers_no_undo_and_recreating_it_clears_the_refusal(desk):
    await desk.open()
    await play_turn(desk, {"pages.py": "pages\n"}, worktree=NewWorktree("pages"))

    def offers():
        return {spot.name for each in desk.page.transcript.scene.scroller.placed for spot in each.sheet.spots}

    await until(lambda: "Undo turn 1" in offers())
    await desk.link.run(Land(desk.chat.id))
    await reaches(desk, LandingStage.LANDED)
    await desk.link.run(RemoveWorktree(desk.chat.id))
    await until(lambda: "Review turn 1" in offers() and "Undo turn 1" not in offers())
    assert "lands on" not in desk.text()
    await desk.send("/undo")
    await desk.sees("nothing can be undone")
    await desk.photograph("removed-refusal")
    await desk.click("Recreate")
    await until(lambda: "Undo turn 1" in offers())
    assert "nothing can be undone" not in desk.text()


async def test_a_refusal_goes_once_the_same_thing_succeeds(repository, desk):
    await desk.open()
    await play_turn(desk, {"README.md": "theirs\n"})
    write(repository, {"README.md": "mine\n"})
    await desk.link.do(PlanUndo(desk.chat.id))
    await desk.link.do(ChangeSetting("appearance", "light"))
    assert "Nothing was undone" in desk.text()
    write(repository, {"README.md": "theirs\n"})
    await desk.link.do(PlanUndo(desk.chat.id))
    assert "Nothing was undone" not in desk.text()
