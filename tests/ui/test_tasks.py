from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from roost.model.chats import Access, Prompt
from roost.model.operations.chatting import Ask, StopChat
from roost.model.operations.system import ChangeSetting, ReadSettings
from tests.support.agents.scripted import play, say, wait_for
from tests.support.tasks import commit
from tests.support.waiting import until


async def new_task(desk, prompt=""):
    await desk.send(f"/new-task {prompt}")
    await desk.sees("Isolation")


async def waiting_chat(desk, gate, **options):
    prompt = Prompt("Count the herons\n" + play(wait_for(gate), say("Forty herons.")))
    turn = await desk.link.run(Ask(prompt, folder=str(desk.sandbox.project), **options))
    return desk.link.chats[turn.chat]


@pytest.mark.slow
async def test_one_prompt_goes_to_two_agents_in_two_worktrees(
    sandbox, repository, scripted_codex, scripted_claude, desk
):
    commit(sandbox, {".gitignore": ".env\n", ".roost.toml": 'setup = "touch ready"'})
    (sandbox.project / ".env").write_text("mine")
    await desk.open()
    await new_task(desk, "Paginate the orders")
    await desk.sees("touch ready")
    await desk.click("Add an agent, to compare")
    for name in (".env", "Commit its work when it succeeds"):
        await desk.click(name)
    await desk.fill("Branch", "no good")
    await desk.photograph("task")
    desk.press("Return")
    assert "no good" in (await desk.refusal()).message and not desk.link.chats
    await desk.link.run(ChangeSetting("appearance", "light"))
    await desk.photograph("task-refused-light")
    await desk.fill("Branch", "feature/pages")
    await desk.click("Add task")
    chats = desk.link.chats.values()
    await until(lambda: [(chat.status, chat.turn_count) for chat in chats] == [("completed", 1)] * 2)
    assert {chat.choice.agent for chat in chats} == {"codex", "claude"}
    assert len({chat.branch for chat in chats}) == 2 and not QApplication.activeModalWidget()
    for chat in chats:
        assert chat.title.startswith("Paginate the orders") and Path(chat.folder, ".env").exists()
        assert "ready" in sandbox.git("ls-tree", "--name-only", chat.branch)


async def test_a_task_has_its_own_model_and_effort(sandbox, scripted_acp, desk):
    scripted_acp.offer("controls")
    await desk.open()
    await new_task(desk, "Go")
    await desk.pick("Agent and model", "Scripted's default")
    probe = await until(lambda: desk.link.agents["acp"].probe)
    await desk.pick("Agent and model", f"{probe.models[0].name} ({probe.models[0].route})")
    await desk.pick("Effort", "High effort")
    await desk.click("Add task")
    (chat,) = await until(desk.link.chats.values)
    assert (chat.choice.model, chat.choice.effort) == ("north/swift", "high")


async def test_outside_git_the_worktree_choices_say_why_they_are_off(scripted_claude, desk):
    await desk.open()
    await desk.click("Worktree")
    why = (await desk.refusal()).message
    assert "Git" in why and not desk.button("Worktree").isChecked()
    await new_task(desk)
    await desk.sees(why)
    await desk.photograph("task-no-git")
    assert (await until(lambda: desk.button("Shared folder"))).isChecked() and not desk.button("Worktree")
    await desk.click("Add task")
    await desk.sees("Say what the task should do.")
    await desk.fill("Prompt", "Tidy\nup")
    desk.press("Return")
    await desk.choose("Tidy")
    await desk.reads("You said: Tidy")
    assert desk.chat.worktree is None and desk.chat.access is Access.WRITE


async def test_a_coordinator_waits_is_blocked_and_goes_on_after_a_retry(sandbox, scripted_claude, desk):
    await desk.open()
    parent = await waiting_chat(desk, gate := sandbox.root / "gate")
    await new_task(desk)
    await desk.click("Add a chat")
    await desk.choose_in_menu((await until(QApplication.activePopupWidget)).actions()[0].text())
    await desk.click("Read-only")
    await desk.sees("This is a coordinator")
    await desk.click("Write a prompt that sums them up")
    await desk.photograph("coordinator")
    await desk.click("Add task")
    await desk.choose("Sum up")
    await desk.sees((await until(lambda: desk.chat.wait)).text)
    await desk.photograph("waits")
    assert desk.chat.waits_for == (parent.id,) and desk.chat.access is Access.READ_ONLY
    await until(lambda: desk.link.chats[parent.id].status == "running")
    await desk.link.run(StopChat(parent.id))
    await until(lambda: desk.button("Retry"))
    await desk.photograph("blocked")
    assert desk.text().count(desk.chat.wait.text) == 1
    gate.touch()
    await desk.click("Retry")
    await desk.settles(turns=1)
    await desk.reads("Forty herons.")
    assert not desk.button("Retry")


async def test_the_dialog_fits_a_small_window_and_tabs_in_reading_order(
    sandbox, repository, scripted_claude, desk
):
    commit(sandbox, {".gitignore": ".env*\n", ".roost.toml": 'setup = "npm ci"'})
    for number in range(8):
        (sandbox.project / f".env.{number}").touch()
    await desk.open()
    parent = await waiting_chat(desk, sandbox.root / "gate")
    desk.window.resize(720, 600)
    desk.shell.actions.new_task(after=(parent.id,))
    await desk.sees("npm ci")
    await desk.click("Add an agent, to compare")
    await desk.focus("Prompt")
    await desk.photograph("task-small")
    dialog, stops = QApplication.activeModalWidget(), []
    assert dialog.width() <= 720 and dialog.height() <= 600
    while "Add task" not in stops:
        desk.press("Tab")
        focus = QApplication.focusWidget()
        assert not focus.visibleRegion().isEmpty() and focus.accessibleName() != "Prompt"
        stops.append(focus.accessibleName() or focus.text())
    order = ["Remove this agent", "Add a chat", "Read-only", "Branch", ".env.7", "Set-up command", "Cancel"]
    assert list(dict.fromkeys(stop for stop in stops if stop in order)) == order
    desk.press("Escape")
    await until(lambda: not QApplication.activeModalWidget())
    assert list(desk.link.chats) == [parent.id]


async def test_a_set_up_that_was_scrolled_out_of_view_is_not_approved(
    sandbox, repository, scripted_claude, desk
):
    await desk.open()
    commit(sandbox, {".gitignore": ".env*\n", ".roost.toml": 'setup = "touch ready"'})
    for number in range(30):
        (sandbox.project / f".env.{number}").touch()
    await new_task(desk, "Paginate")
    await desk.sees("touch ready")
    dialog = QApplication.activeModalWidget()
    await until(lambda: dialog.height() == dialog.maximumHeight())
    assert desk.window.geometry().contains(dialog.geometry())
    await desk.click("Add task")
    (decision,) = await until(desk.link.decisions.values)
    assert decision.request.is_project_command and decision.request.subject == "touch ready"


async def test_the_queues_settings_are_saved_and_a_bad_number_is_refused(scripted_claude, desk):
    await desk.open()
    await desk.click("Settings")
    await desk.click("Keep the computer awake while agents work")
    for name, value in (("Memory floor", "1048576"), ("Tasks at once", "8"), ("Tasks at once", "33")):
        field = await desk.fill(name, value)
        desk.press("Return")
    await desk.sees("tasks_at_once must be from 1 to 32")
    await until(lambda: field.text() == "8")
    await desk.photograph("settings-tasks")
    saved = await desk.link.run(ReadSettings())
    assert (saved.tasks_at_once, saved.free_memory_mib, saved.keep_awake) == (8, 1048576, True)
    assert (await desk.focus("Memory floor")).text() == "1048576"
