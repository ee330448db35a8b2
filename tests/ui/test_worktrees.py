from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from roost.model.chats import Prompt
from roost.model.operations.chatting import Ask
from roost.model.operations.system import ChangeSetting, Show
from roost.model.worktrees import NewWorktree
from roost.ui.widgets.picker import Picker
from tests.support.agents.scripted import hang, play
from tests.support.agents.steps import Call
from tests.support.tasks import commit
from tests.support.waiting import until

TAKE_TURNS = "Use the same folder and take turns"


@pytest.fixture(autouse=True)
def application_files(sandbox, repository):
    commit(sandbox, {"app.py": "one\n", ".gitignore": ".env*\n"})


async def meet_a_rival(desk, prompt="Fix the VAT rounding"):
    await desk.open()
    await desk.send(play(hang()))
    await desk.settles("running")
    await desk.click("New chat")
    await desk.send(prompt)


async def propose_directly(desk, prompt="Paginate the orders"):
    await desk.click("Worktree")
    await desk.send(prompt)
    await desk.sees("Work in a new worktree?")


async def test_a_second_writer_is_offered_a_worktree_and_gets_what_was_shown(sandbox, scripted_claude, desk):
    commit(sandbox, {".roost.toml": 'setup = "cp .env ready"'})
    for name in ("app.py", ".env", ".env.local"):
        (sandbox.project / name).write_text("mine")
    await meet_a_rival(desk)
    await desk.sees("is already working in мой проект")
    for words in ("committed HEAD", "uncommitted changes stay behind", "lands on main", "cp .env ready"):
        assert words in desk.text()
    branch = await desk.focus("Branch")
    assert branch.text().startswith("fix/") and "vat" in branch.text() and len(desk.link.chats) == 1
    await desk.click(".env")
    await desk.photograph("proposal")
    await desk.fill("Branch", "fix/vat")
    desk.press("Return")
    await desk.settles(turns=1)
    folder = Path(desk.chat.folder)
    assert (folder / "app.py").read_text() == "one\n" and (folder / "ready").read_text() == "mine"
    assert not (folder / ".env.local").exists() and desk.draft == ""
    assert "fix/vat" in desk.text() and "lands on main" in desk.text()
    await desk.photograph("worktree-chat")
    desk.window.resize(720, 600)
    await desk.photograph("worktree-chat-narrow")
    await until(lambda: desk.button("Run"))
    assert "fix/vat" in desk.text() and desk.window.width() == 720


async def test_cancelling_keeps_the_draft_and_sharing_says_why_it_waits(scripted_claude, desk):
    await meet_a_rival(desk, "//fix it")
    await desk.sees(TAKE_TURNS)
    desk.press("Escape")
    await until(lambda: desk.draft == "//fix it")
    assert len(desk.link.chats) == 1
    await desk.send("")
    await desk.click(TAKE_TURNS)
    wait = await until(lambda: desk.chat and desk.chat.wait)
    await desk.sees(wait.text)
    assert desk.chat.worktree is None


@pytest.mark.parametrize("name", ["main", "a..b"])
async def test_a_taken_or_invalid_name_is_refused_inside_the_proposal(scripted_claude, desk, name):
    await desk.open()
    await propose_directly(desk)
    assert not desk.button(TAKE_TURNS)
    await desk.fill("Branch", name)
    desk.press("Return")
    assert name in (await desk.refusal()).message and not desk.link.chats
    await desk.fill("Branch", "feature/free")
    await desk.click("Create worktree")
    await desk.settles(turns=1)
    assert desk.chat.branch == "feature/free"


async def test_a_detached_head_lands_nowhere_until_a_branch_is_the_base(sandbox, scripted_claude, desk):
    sandbox.git("switch", "-qc", "release")
    commit(sandbox, {"app.py": "released\n"})
    sandbox.git("switch", "-q", "--detach", "main")
    await desk.open()
    await desk.send("/worktree Paginate")
    await until(lambda: desk.draft == "Paginate" and desk.button("Worktree").isChecked())
    await desk.send("")
    await desk.sees("no branch to land on")
    await desk.pick("Start from", "release")
    await desk.sees("lands on release")
    await desk.click("Create worktree")
    await desk.settles(turns=1)
    assert desk.chat.worktree.target == "release"
    assert Path(desk.chat.folder, "app.py").read_text() == "released\n"


async def test_many_branches_are_searched_within_the_dialog(sandbox, scripted_claude, desk):
    for number in range(30):
        sandbox.git("branch", f"release/a-branch-with-a-rather-long-name-{number}")
    await desk.open()
    await propose_directly(desk, "Paginate the orders, the customers and the invoices of every shop")
    await desk.focus("Branch")
    desk.press("Tab", "Space")
    await until(lambda: desk.visible(Picker))
    desk.press("Escape", "Space")
    desk.type("name-17")
    await desk.photograph("bases")
    desk.press("Return")
    await desk.sees("lands on release/a-branch-with-a-rather-long-name-17")
    await desk.photograph("long-base")
    await desk.click("Create worktree")
    await desk.settles(turns=1)
    for width in (1210, 950, 720):
        desk.window.resize(width, 600)
        await desk.photograph(f"header-{width}")
        await until(lambda: desk.button("Run") and desk.button("More"))
        assert desk.window.width() == width


async def test_the_default_branch_is_fetched_or_the_dialog_says_why_not(sandbox, scripted_claude, desk):
    remote = sandbox.root / "remote"
    sandbox.git("remote", "add", "origin", str(remote))
    await desk.open()
    await propose_directly(desk)
    await desk.pick("Start from", "The default branch, freshly fetched")
    await desk.refusal()
    sandbox.git("clone", "-q", ".", str(remote))
    (remote / "app.py").write_text("newer\n")
    sandbox.git("commit", "-qam", "Newer", folder=remote)
    await desk.pick("Start from", "The default branch, freshly fetched")
    await desk.sees("origin/main")
    assert "lands on main" in desk.text()
    await desk.click("Create worktree")
    await desk.settles(turns=1)
    assert Path(desk.chat.folder, "app.py").read_text() == "newer\n" and desk.chat.worktree.target == "main"


@pytest.mark.slow
async def test_a_second_enter_does_not_approve_a_set_up_that_nobody_has_read(sandbox, scripted_claude, desk):
    await desk.open()
    commit(sandbox, {".roost.toml": 'setup = "touch ready"', ".worktreeinclude": ".env"})
    (sandbox.project / ".env").write_text("mine")
    await propose_directly(desk)
    await desk.sees("New or changed in .roost.toml")
    await desk.link.run(ChangeSetting("appearance", "light"))
    await desk.photograph("proposal-light")
    await until(lambda: QApplication.focusWidget() is desk.button("Cancel"))
    desk.press("Return")
    await until(lambda: desk.draft)
    assert desk.link.projects[str(sandbox.project)].approved == ()
    await desk.send("")
    await desk.click("Create worktree")
    await desk.settles(turns=1)
    assert Path(desk.chat.folder, "ready").exists() and Path(desk.chat.folder, ".env").exists()


async def test_a_malformed_project_file_still_lets_a_second_writer_take_turns(sandbox, scripted_claude, desk):
    await desk.open()
    (sandbox.project / ".roost.toml").write_text('run = "x"\nsetup = npm ci\n')
    await desk.send(play(hang()))
    await desk.settles("running")
    await desk.click("New chat")
    await desk.send("Fix it")
    assert "line 2" in (await desk.refusal()).message
    await desk.click(TAKE_TURNS)
    await desk.settles("queued")


@pytest.mark.parametrize("way_on", ["Try again", "Go on without it"])
async def test_a_failed_set_up_can_be_tried_again_or_skipped(sandbox, scripted_claude, desk, way_on):
    mended = sandbox.root / "mended"
    commit(sandbox, {".roost.toml": f'setup = "cat {mended} && touch ready"'})
    await desk.open()
    await propose_directly(desk)
    await desk.click("Create worktree")
    await desk.sees("set-up failed, so the agent has not started")
    await desk.photograph("setup-failed")
    assert not desk.button("Send again")
    mended.touch()
    await desk.click(way_on)
    await desk.reads("You said: Paginate the orders")
    await desk.loses("so the agent has not started")
    assert Path(desk.chat.folder, "ready").exists() == (way_on == "Try again")


async def test_an_unapproved_set_up_is_asked_for_by_roost(sandbox, scripted_claude, desk):
    await desk.open()
    commit(sandbox, {".roost.toml": 'setup = "touch ready"'})
    turn = await desk.link.run(Ask(Prompt("Go"), folder=str(sandbox.project), worktree=NewWorktree()))
    desk.shell.navigator.open_chat(turn.chat)
    await desk.sees("Roost asks, not the agent: this command in .roost.toml")
    await desk.photograph("setup-asks")
    assert "touch ready" in desk.text() and "Always allow" not in desk.text()
    await desk.click("Allow")
    await desk.settles(turns=1)
    assert Path(desk.chat.folder, "ready").exists()


async def test_a_removed_worktree_is_noticed_on_opening_and_recreated(sandbox, scripted_claude, desk):
    await desk.open()
    folder = await desk.finished_in_a_worktree()
    await desk.click("New chat")
    sandbox.git("worktree", "remove", str(folder))
    await desk.choose("Paginate")
    await desk.sees("worktree is gone")
    await desk.reads("You said: Paginate")
    await desk.photograph("missing")
    assert not desk.button("Open terminal")
    await desk.click("Recreate")
    await until(lambda: desk.button("Open terminal"))
    assert (folder / "app.py").exists() and "worktree is gone" not in desk.text()


async def test_a_write_in_another_checkout_is_flagged_by_name(sandbox, claude, desk):
    await desk.open()
    sibling = await desk.finished_in_a_worktree()
    await desk.finished_in_a_worktree("feature/two")
    for top, name in (
        (sandbox.project, "the main checkout"),
        (sibling, "the sibling worktree of feature/one"),
    ):
        claude.model.script([Call("Write", {"file_path": str(top / "new.txt"), "content": "x"})])
        await desk.send("Write it")
        await desk.sees(f"outside the chat's folder, in {name}")
        await desk.photograph("outside")
        assert str(top / "new.txt") in desk.text() and "Always allow" not in desk.text()
        await desk.click("Deny")
        await desk.settles()


async def test_the_header_and_the_menu_open_the_worktree(sandbox, scripted_claude, desk):
    opened = sandbox.root / "opened"
    sandbox.script("opener", f'echo "$1" >> {opened}; if [ -f "$1" ]; then cat "$1" >> {opened}; fi')
    sandbox.folders.settings.write_text('editor = "opener {path}"\nterminal = "opener {script}"')
    opened.touch()
    await desk.open()
    await desk.send("Hello")
    await desk.settles(turns=1)
    assert not desk.button("Run")
    assert {"Run…", "Retry"}.isdisjoint(dict(desk.shell.actions.menu.for_any_chat(desk.chat)))
    folder = await desk.finished_in_a_worktree()
    await desk.click("Open workspace")
    await until(lambda: opened.read_text() == f"{folder}\n")
    await desk.click("More")
    await desk.choose_in_menu("Open Terminal")
    await until(lambda: f"ROOST_PORT={desk.chat.worktree.port}" in opened.read_text())


async def test_delete_refuses_unsaved_work_and_names_the_ignored_files(sandbox, scripted_claude, desk):
    await desk.open()
    folder = await desk.finished_in_a_worktree()
    (folder / "notes.txt").write_text("mine")
    (folder / ".env.local").write_text("mine")
    await desk.click("More")
    await desk.choose_in_menu("Delete…")
    await desk.refusal()
    assert not QApplication.activeModalWidget()
    (folder / "notes.txt").unlink()
    await desk.click("More")
    await desk.choose_in_menu("Delete…")
    await desk.sees("Its worktree goes too. The branch feature/one and its commits stay.")
    await desk.photograph("delete")
    assert ".env.local" in desk.text()
    await desk.click("Delete")
    await until(lambda: not desk.link.chats)
    assert not folder.exists() and "feature/one" in sandbox.git("branch")


async def test_trusting_approves_only_the_commands_that_were_shown(sandbox, scripted_claude, desk):
    file = sandbox.project / ".roost.toml"
    file.write_text('setup = "npm ci"\nrun = "npm start"')
    await desk.launch(Show(folder=str(sandbox.project)))
    await desk.sees("npm ci")
    await desk.photograph("trust")
    file.write_text('setup = "something else"')
    await desk.click("Trust and open")
    (project,) = await until(lambda: desk.window.shell.link.projects.values())
    assert [command.text for command in project.approved] == ["npm ci", "npm start"]


async def test_a_project_with_a_malformed_file_is_trusted_without_commands(sandbox, scripted_claude, desk):
    (sandbox.project / ".roost.toml").write_text('run = "x"\nsetup = npm ci\n')
    await desk.launch(Show(folder=str(sandbox.project)))
    await desk.sees("line 2")
    await desk.photograph("trust-malformed")
    await desk.click("Trust and open")
    (project,) = await until(lambda: desk.window.shell.link.projects.values())
    assert project.approved == ()
