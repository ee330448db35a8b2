"""What the user does to a worker in its own chat."""

import pytest
from PySide6.QtWidgets import QApplication

from roost.model.operations.chatting import StopChat
from roost.model.operations.reading import ListUnsent
from roost.model.operations.system import ChangeSetting
from roost.model.workers import ParentPolicy, Permission
from tests.support.agents.scripted import hang, question, say, wait_for
from tests.support.agents.steps import Hold, Run, Say
from tests.support.waiting import until
from tests.ui.canvas.board import Board
from tests.ui.workers.crew import LABEL, Crew


async def test_a_follow_up_queues_and_the_task_is_not_shown_as_the_users(sandbox, scripted_claude, desk):
    crew, gate = await Crew.open(desk), sandbox.folder("gates") / "go"
    lease = {"parent_policy": ParentPolicy.CANCEL_ON_EXPIRY, "lease_seconds": 600}
    worker = await crew.spawn("Find the callers", say("Looking."), wait_for(gate), **lease)
    await desk.choose("Find the callers")
    await desk.reads("Looking.")
    for fact in (f"Task from “{LABEL}”", f"Worker of “{LABEL}”", "Read-only", "Lease until"):
        assert fact in desk.text()
    await desk.send("And the tests")
    await crew.send(worker, "And the docs")
    await desk.sees("2 messages not yet started")
    assert desk.text().split("\n").count("Edit") == 1  # the owner's is not the user's to reword
    await crew.photograph("queued")
    gate.touch()
    await crew.reaches(worker, "completed", turns=3)
    await desk.reads("You said: And the docs")
    assert desk.transcript().count(f"Message from “{LABEL}”") == 1
    await desk.sees("Lease of 10 min")
    await crew.photograph("finished")
    desk.window.resize(720, 600)
    await crew.photograph("finished-narrow")
    assert desk.window.width() == 720 and await until(lambda: desk.button("Compact…"))


async def test_cancel_holds_the_queue_and_resume_takes_it_up_on_another_agent(claude, scripted_codex, desk):
    crew, hold = await Crew.open(desk), Hold()
    claude.model.script([hold, Say("Too late.")])
    worker = await crew.spawn("Survey")
    await until(lambda: hold.reached)
    await crew.send(worker, "Then the docs")
    await desk.choose("Survey")
    await desk.click("Stop")
    await desk.sees("This worker was cancelled.")
    await desk.sees("Held")
    hold.release()
    await crew.photograph("cancelled")
    await desk.click("Resume…")
    await desk.sees("It takes up the request that was cut short, and then 1 held message.")
    await desk.fill("Further directions", "Be brief")
    await desk.click("As before: Claude Code")
    menu = await until(QApplication.activePopupWidget)
    await desk.choose_in_menu(next(each.text() for each in menu.actions() if each.text().startswith("Codex")))
    await crew.photograph("resume")
    await desk.click("Resume")
    assert (await crew.reaches(worker, "completed", turns=3)).agent == "codex"
    await desk.reads("You said: Then the docs")
    assert "Be brief" in str(scripted_codex.received)
    await desk.loses("This worker was cancelled.")
    await crew.photograph("resumed")


async def test_queued_messages_are_discarded_while_the_turn_goes_on(scripted_claude, desk):
    crew = await Crew.open(desk)
    await crew.works(worker := await crew.spawn("Survey", hang()))
    assert "Discard Queued Messages" not in await crew.menu_of("Survey")
    QApplication.activePopupWidget().close()
    await desk.choose("Survey")
    for by_menu in (False, True):
        for _ in range(3):
            await crew.send(worker, "Never mind")
        await desk.sees("Never mind")
        if by_menu:
            await crew.menu_of("Survey")
        await (desk.choose_in_menu("Discard Queued Messages") if by_menu else desk.click("Discard queued"))
        await until(lambda: "Held" in desk.text() or "Never mind" not in desk.text())
        assert "Held" not in desk.text()
        await until(lambda: not desk.shell.actions.workers.discarding)
    assert not await desk.link.run(ListUnsent(worker)) and desk.chat.state == "running"


async def test_a_card_cancels_and_offers_resume_in_place_of_retry(scripted_claude, desk):
    crew = await Crew.open(desk)
    await crew.works(worker := await crew.spawn("Survey", hang()))
    await desk.click("Processes")
    board = Board(desk)
    await board.click("Survey", "Cancel")
    await board.shows("Survey", "Cancelled")
    assert "Retry" not in [deed.text for deed in board.node("Survey").face.deeds]
    await board.click("Survey", "Resume…")
    await desk.click("Resume")
    await crew.reaches(worker, "running", turns=2)


async def test_messages_that_a_follow_up_left_held_can_still_be_resumed(scripted_claude, desk):
    crew = await Crew.open(desk)
    await crew.works(worker := await crew.spawn("Survey", hang()))
    await crew.send(worker, "Later")
    await desk.choose("Survey")
    await desk.click("Stop")
    await desk.sees("This worker was cancelled.")
    await desk.send("Instead")
    await crew.reaches(worker, "completed", turns=2)
    await desk.loses("This worker was cancelled.")
    await desk.click("Resume…")
    await desk.sees("It takes up 1 held message.")
    await desk.click("Resume")
    await desk.reads("You said: Later")


async def test_after_a_restart_an_interrupted_worker_is_listed_and_resumed(scripted_claude, desk):
    crew = await Crew.open(desk)
    await crew.works(worker := await crew.spawn("Survey", hang()))
    await desk.restart()
    await desk.sees("This worker was interrupted.")
    await crew.lists(LABEL, "  Survey")
    await desk.click("Resume…")
    await desk.click("Resume")
    await crew.reaches(worker, "running", turns=2)
    await desk.reads("Sent on resume")


async def test_a_workers_question_says_whose_it_is(scripted_claude, desk):
    crew = await Crew.open(desk)
    await crew.spawn("Survey", question())
    await until(lambda: desk.link.decisions)
    await desk.click("Inbox")
    await desk.sees("Which colour?")
    await desk.sees(f"Asked by “Survey”, a worker of “{LABEL}”")


async def test_a_worker_is_compacted_to_the_users_summary_or_its_own(claude, desk):
    crew = await Crew.open(desk)
    claude.model.script([Say("Found three callers.")], [Say("Going on.")], [Say("Short version.")])
    worker = await crew.finished("Survey")
    await desk.choose("Survey")
    await desk.click("Compact…")
    await desk.click("I write it")
    await desk.click("Compact")
    await desk.sees("Write the summary")
    await desk.fill("Summary", "Only billing is left.")
    await crew.photograph("compact")
    await desk.click("Compact")
    await desk.closes_its_dialog()
    await crew.reaches(worker, "completed", turns=2)
    await desk.send("Go on")
    await desk.reads("Going on.")
    sent = str(claude.model.requests[-1])
    assert "Only billing is left." in sent and "Found three callers." not in sent
    await crew.reaches(worker, "completed", turns=3)
    await desk.send("/compact")
    await desk.click("Compact")
    await crew.reaches(worker, "completed", turns=4)
    await crew.photograph("compacted")


async def test_a_summary_is_refused_if_the_worker_has_moved_on_meanwhile(scripted_claude, desk):
    crew = await Crew.open(desk)
    worker = await crew.finished("Survey")
    await desk.choose("Survey")
    await desk.click("Compact…")
    await desk.sees("Compact “Survey”?")
    await crew.send(worker, "More")
    await crew.reaches(worker, "completed", turns=2)
    await desk.click("Compact")
    await desk.sees("has worked since you opened this")
    assert desk.chat.turn_count == 2


async def test_all_turns_are_undone_at_once_and_the_worker_is_exported(repository, sandbox, claude, desk):
    crew = await Crew.open(desk)
    claude.model.script(
        [Run("echo 1 > first.txt")], [Say("One.")], [Run("echo 2 > README.md")], [Say("Two.")]
    )
    worker = await crew.spawn("Edit", permission=Permission.WRITE)
    await desk.choose("Edit")
    await desk.click("Allow")
    await crew.reaches(worker, "completed")
    await crew.send(worker, "Again")
    await desk.click("Allow")
    await crew.reaches(worker, "completed", turns=2)
    await crew.photograph("writer")
    await desk.click("Undo all turns…")
    await desk.sees("first.txt delete")
    await desk.click("Undo")
    await until(lambda: not sandbox.git("status", "--porcelain"))
    await desk.closes_its_dialog()
    await desk.click("More")
    await desk.choose_in_menu("Export as Markdown…")
    await desk.choose_file(saved := sandbox.home / "worker.md")
    await until(lambda: saved.exists() and "Two." in saved.read_text())


@pytest.mark.parametrize("command", ["/clear", "/rewind"])
async def test_what_the_runtime_would_refuse_is_not_offered(scripted_claude, desk, command):
    crew = await Crew.open(desk)
    await crew.finished("Survey")
    await desk.choose("Survey")
    assert command not in [each.text for each in await desk.page.composer.slash.entries()]
    await desk.send(command)
    await desk.sees(f"so it has no {command}")
    assert "Rewind…" not in [each.text() for each in desk.window.menus["Chat"].actions() if each.isEnabled()]
    desk.page.composer.choices.pick_mode()
    await desk.sees("Read-only, as its owner asked")
    assert "Ask to write" not in desk.text()
    desk.press("Escape")
    assert "Rewind…" not in await crew.menu_of("Survey")
    QApplication.activePopupWidget().close()


async def test_what_the_user_types_into_resume_is_not_shown_as_the_owners(scripted_claude, desk):
    crew = await Crew.open(desk)
    await desk.link.run(ChangeSetting("tasks_at_once", 1))
    first, worker = await crew.spawn("First", hang()), await crew.spawn("Second")
    await desk.choose("Second")
    await desk.click("Discard")
    await crew.reaches(worker, "interrupted")
    await desk.link.run(StopChat(first))
    await desk.click("Resume…")
    await desk.fill("Further directions", "Do this instead")
    await desk.click("Resume")
    await desk.reads("You said: Do this instead")
    assert f"from “{LABEL}”" not in desk.transcript()
