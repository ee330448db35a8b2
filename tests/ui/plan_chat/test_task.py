import pytest

from roost.model.operations.system import ChangeSetting, ReadSettings
from tests.support.agents.scripted import hang, play
from tests.support.agents.steps import Run, Say
from tests.support.tasks import commit, write
from tests.support.waiting import until
from tests.ui.canvas.board import Board
from tests.ui.plan_chat.notes import SAVING, plan, task_chat


def in_header(status):
    return f"Task 1.1, {status}. Show it on the Board"


async def test_the_toolbar_comes_and_goes_with_the_plan(coded, scripted_claude, desk):
    await desk.open()
    assert not desk.button("/status")
    write(coded, plan())
    await until(lambda: desk.button("/status"))
    assert not desk.button("/done")
    (coded / "spec/workflow.kvx").unlink()
    await until(lambda: not desk.button("/status"))


async def test_the_header_follows_the_plans_file_and_leads_to_the_board(planned, scripted_claude, desk):
    await task_chat(desk)
    await until(lambda: desk.button(in_header("in progress")))
    spec = planned / "spec/notes/spec.kvx"
    spec.write_text(spec.read_text().replace("in_progress", "done"))
    await desk.loses("task 1.1 is not done")
    await desk.click(in_header("done"))
    await desk.sees("survives a restart")
    assert desk.shell.navigator.page == "board"


async def test_an_unqualified_chat_can_be_marked_done(planned, scripted_claude, desk):
    await task_chat(desk)
    write(planned, SAVING)
    await desk.click("Done")
    await until(lambda: desk.chat.task.status == "done")
    await desk.loses("task 1.1 is not done")


async def test_a_stopped_chat_can_release_its_task(planned, scripted_claude, desk):
    await task_chat(desk)
    await desk.send(play(hang()))
    await desk.loses("task 1.1 is not done")
    await desk.click("Stop")
    await desk.sees("The turn was stopped, and task 1.1 is not done.")
    await desk.click("Release")
    await until(lambda: desk.button(in_header("released")))
    assert not desk.button("Release") and not desk.button("/done")


@pytest.mark.parametrize("by_dialog", [True, False])
async def test_a_handoff_reaches_the_next_brief(planned, scripted_claude, desk, by_dialog):
    await task_chat(desk)
    if by_dialog:
        await desk.click("Hand off…")
        await desk.fill("Left to do", "Mind the encoding")
    else:
        await desk.click("/handoff")
        await until(lambda: desk.draft == "/handoff ")
        desk.type("Mind the encoding")
    desk.press("Return")
    await until(lambda: desk.button(in_header("handed off")))
    await desk.settles(turns=1 if by_dialog else 2)
    await desk.send("/brief")
    await desk.reads("The last handoff:")


async def test_a_stray_edit_is_pointed_out_in_the_chat_and_on_its_card(sandbox, coded, claude, desk):
    commit(sandbox, plan(mode="prod"))
    claude.model.script([Run("echo notes > setup.cfg")], [Say("Saved.")])
    await task_chat(desk, "running", worktree=True)
    await desk.click("Allow")
    await desk.settles()
    await desk.sees("Edited outside the paths of task 1.1: setup.cfg.")
    await desk.photograph("strays")
    await desk.link.run(ChangeSetting("appearance", "light"))
    desk.window.resize(720, 640)
    await until(lambda: desk.button("More commands"))
    assert (
        desk.window.width() == 720 and desk.button("/implemented") and desk.button(in_header("in progress"))
    )
    await desk.photograph("strays-narrow")
    await desk.click("More commands")
    await desk.choose_in_menu("/guard")
    await desk.reads("/guard  Found problems")
    desk.window.resize(1280, 800)
    await desk.click("Processes")
    await Board(desk).shows("1.1 Save a note", "Task 1.1 in progress · 1 file out of scope")
    await desk.photograph("strays-canvas")


async def test_tab_goes_down_the_page(planned, scripted_claude, desk):
    await task_chat(desk)
    await until(lambda: desk.button("/brief"))
    await desk.focus("Message")
    await desk.tab_to(in_header("in progress"))
    names = desk.tab_through(30)
    order = ["More", "/brief", "/handoff", "Done", "Release", "Message"]
    assert list(dict.fromkeys(name for name in names if name in order)) == order


async def test_project_tools_can_be_switched_in_settings(desk):
    await desk.open()
    before = (await desk.link.run(ReadSettings())).project_tools
    await desk.click("Settings")
    await desk.click("Give agents Roost's project tools")
    await until(lambda: desk.link.settings.project_tools is not before)
    await desk.photograph("project-tools")
