from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from roost.model.chats import Prompt
from roost.model.errors import RoostError
from roost.model.operations.accounts import ReadSpending
from roost.model.operations.chatting import Ask, DeleteChat
from roost.model.operations.system import ChangeSetting, OpenShell, TrustProject
from roost.ui.tour.opening import OpeningPage
from tests.support.waiting import until


def files_of(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


async def test_the_whole_tour_by_clicks_touches_nothing_of_the_users(sandbox, desk):
    trap = f"touch {sandbox.root}/sprung; exit 1"
    for program in ("codex", "claude", "opencode", "hooks/pre-commit", "hooks/post-checkout"):
        sandbox.script(program, trap)
    config = f"[core]\nhooksPath = {sandbox.bin}/hooks\n[commit]\ngpgsign = true\n"
    (sandbox.home / ".gitconfig").write_text(config)
    sandbox.environment["GIT_CONFIG_GLOBAL"] = str(sandbox.home / ".gitconfig")
    before = files_of(sandbox.root)

    await desk.begin()
    await desk.click("Allow")
    await desk.reach_the_question()
    await desk.click("25")
    await desk.click("Send answer")
    await desk.click("Show the radar")
    await desk.sees("two tasks changed the same place in shop/settings.py")
    await desk.click("Next")
    await desk.land("Land Wren's work…")
    await desk.sees("FAILED  WEBHOOK_ATTEMPTS has no row")
    await desk.is_told("check failed, so main is untouched")
    assert "WEBHOOK_ATTEMPTS" not in desk.on_main("shop/settings.py")
    await desk.click("Send to agent")
    await desk.land("Land it again…")
    await desk.is_told("Checked, and landed on main.")
    await desk.click("Close")

    assert "WEBHOOK_ATTEMPTS" in desk.on_main("docs/settings.md")
    assert not (desk.project / "scripts/resend.sh").exists()
    paginating = next(chat for chat in desk.link.chats.values() if chat.agent == "finch")
    assert "PAGE_SIZE = 25" in Path(paginating.folder, "shop/settings.py").read_text()
    names = [agent.info.name for agent in desk.link.agents.values()]
    assert names == ["Wren (scripted)", "Finch (scripted)", "Robin (scripted)"]
    assert not any(chat.model or chat.context for chat in desk.link.chats.values())
    assert not await desk.link.run(ReadSpending())

    await desk.click("End the tour")
    await desk.has_quit()
    assert files_of(sandbox.root) == before


@pytest.mark.slow
async def test_a_user_who_denies_answers_otherwise_and_lands_in_another_order(desk):
    await desk.begin(size=(720, 600))
    await desk.choose("Paginate the orders API")
    await desk.fill("Or write your own answer", "as many as fit")
    await desk.click("Send answer")
    await desk.reads("understands only a number")
    await desk.settles()
    await desk.land("Land")
    await desk.sees("Landed on main")
    await desk.click("Close")
    await desk.click("Go to Wren")
    await desk.click("Deny")
    await desk.click("Show the radar")
    await desk.sees("a task and main changed the same place")
    await desk.click("Skip step")
    await desk.land("Land Wren's work…")
    await desk.is_told("The work conflicts with what has landed")
    await desk.click("Close")
    await desk.closes_its_dialog()
    QTest.mouseClick(desk.window.guide._action, Qt.MouseButton.LeftButton)
    await desk.reads("so I kept both")
    await desk.land("Land Wren's work…")
    await desk.click("Send to agent")
    await desk.land("Land it again…")
    await desk.is_told("Checked, and landed on main.")
    assert desk.on_main("shop/settings.py").endswith("= 10\nWEBHOOK_ATTEMPTS = 5\nPAGE_SIZE = 50\n")
    assert (desk.project / "scripts/resend.sh").exists()


@pytest.mark.slow
async def test_a_user_who_stops_deletes_and_types_a_prompt_of_their_own(desk):
    await desk.begin()
    await desk.click("Stop")
    await desk.sees("Wren stopped before its task was done")
    await desk.send("What is the capital of Peru?")
    await desk.reads("I am a scripted agent with no model behind me")
    await desk.click("Send the task again")
    await desk.click("Allow")
    await desk.settles(turns=3)
    assert Path(desk.chat.folder, "shop/settings.py").read_text().count("WEBHOOK_ATTEMPTS") == 1

    await desk.reach_the_question()
    await desk.click("Stop")
    await desk.settles("interrupted")
    await desk.link.run(DeleteChat(desk.chat.id))
    await desk.click("Start its task again")
    await desk.click("Cancel")
    await desk.reads("You left it to me")
    await until(lambda: desk.button("Show the radar"))

    await desk.click("New chat")
    await desk.send("Explain how this project is put together")
    await desk.settles(turns=1)
    await desk.reads("I am a scripted agent with no model behind me")


@pytest.mark.slow
async def test_a_user_who_skips_is_still_told_what_holds_the_landing_up(desk):
    await desk.begin()
    for _ in range(3):
        await desk.click("Skip step")
    await desk.is_told("Wren cannot finish without your approval")
    for _ in range(2):
        await desk.click("Skip step")
    assert desk.guide_says().startswith("That is the tour.")
    desk.window.close()  # with two agents waiting, and no question
    await desk.has_quit()


async def test_the_tour_keeps_to_its_own_folder(sandbox, desk):
    await desk.open()
    (link := desk.project / "link").symlink_to(sandbox.project)
    for operation, cause in (
        (TrustProject(str(sandbox.project)), "keeps to its throwaway project"),
        (TrustProject(str(link)), "keeps to its throwaway project"),
        (Ask(Prompt("Hello"), folder=str(sandbox.project)), "not a trusted project"),
        (ChangeSetting("agents.mine.acp", "opencode acp"), "only its scripted agents"),
        (ChangeSetting("Start_at_login", True), "changes nothing on this computer"),
        (ChangeSetting("hotkey", "Ctrl+Alt+T"), "changes nothing on this computer"),
        (OpenShell("any"), "starts no other program"),
    ):
        with pytest.raises(RoostError, match=cause):
            await desk.link.run(operation)
    assert (await desk.link.run(ChangeSetting("appearance", "dark"))).appearance == "dark"
    desk.shell.navigator.choose_project()
    await desk.choose_file(sandbox.project)
    await desk.sees("keeps to its throwaway project")
    assert list(desk.link.projects) == [str(desk.project)]


async def test_the_smallest_window_shows_how_to_start(desk):
    await desk.open(size=(720, 480))
    start = await until(lambda: desk.button("Start the three tasks"))
    page = desk.window.findChild(OpeningPage)
    page.verticalScrollBar().setValue(0)
    assert start.visibleRegion().boundingRect() == start.rect()
