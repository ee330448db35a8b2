import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from roost.model.landing import LandingStage
from roost.model.operations.landing import Land
from roost.model.operations.system import ChangeSetting
from roost.ui.navigator import CHANGES, COMPARE
from tests.support.forge import Forge, check_run
from tests.support.landing import hook
from tests.support.tasks import commit, write
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("repository", "scripted_claude")


def waiting_for(gate):
    return f"until [ -e {gate} ]; do sleep 0.05; done"


async def with_work(desk, files=None, branch="feature/one"):
    if not desk.window:
        await desk.open()
    write(folder := await desk.finished_in_a_worktree(branch), files or {"pages.py": "pages\n"})
    return folder


async def reaches(desk, stage):
    await until(lambda: desk.chat.landing and desk.chat.landing.stage is stage)


async def from_the_menu(desk, text):
    await desk.click("More")
    await desk.choose_in_menu(text)


async def menu_of(desk):
    await desk.click("More")
    menu = await until(QApplication.activePopupWidget)
    texts = {action.text() for action in menu.actions()}
    await desk.photograph("menu", menu)
    menu.close()
    return texts


@pytest.mark.slow
async def test_a_landing_confirms_its_check_shows_its_log_and_outlives_its_dialog(sandbox, desk):
    gate = sandbox.root / "gate"
    await with_work(desk)
    await desk.photograph("header")
    commit(sandbox, {".roost.toml": f'setup = "true"\ncheck = "echo 41 tests | tr 1 2; {waiting_for(gate)}"'})
    desk.window.resize(720, 600)
    await desk.click("Land")
    await desk.fill("Commit message", "Add pages")
    await desk.photograph("land")
    await desk.click("Land")
    await desk.sees("Run these commands?")
    desk.press("Escape")
    assert "not approved" in (await desk.refusal()).message and not desk.chat.landing
    await desk.photograph("land-refused")
    await desk.click("Land")
    await desk.click("Approve and run")
    await desk.sees("42 tests")
    await desk.photograph("landing")
    await desk.click("Close")
    await desk.closes_its_dialog()
    await desk.sees("Landing on main: running the check")
    await desk.photograph("landing-notice")
    desk.shell.quit()
    await desk.sees("Quit during a landing?")
    await desk.click("Cancel")
    await desk.click("Show")
    await desk.sees("42 tests")
    gate.touch()
    await desk.sees("Landed on main")
    await desk.photograph("landed")
    assert sandbox.git("log", "-1", "--format=%s") == "Add pages\n" and desk.window.width() == 720
    assert (sandbox.project / "pages.py").exists()


@pytest.mark.slow
async def test_a_landing_is_cancelled_and_then_squashed(sandbox, desk):
    gate = sandbox.root / "gate"
    commit(sandbox, {".roost.toml": f'check = "{waiting_for(gate)}"'})
    await desk.open()
    folder, tip = await desk.finished_in_a_worktree(), sandbox.git("rev-parse", "main").strip()
    for name in ("a.py", "b.py"):
        commit(sandbox, {name: name}, folder)
    await desk.send("/land")
    await desk.sees("Its commits land one by one.")
    await until(lambda: QApplication.focusWidget() is desk.button("Cancel"))
    desk.press("Ctrl+Return")
    await reaches(desk, LandingStage.CHECKING)
    await desk.click("Cancel landing")
    await desk.click("Land again…")
    assert sandbox.git("rev-parse", "main").strip() == tip
    gate.touch()
    await desk.click("Squash")
    await desk.fill("Commit message", "Both at once")
    desk.press("Ctrl+Return")
    await desk.sees("Landed on main")
    assert sandbox.git("log", "--format=%s", f"{tip}..main") == "Both at once\n"


async def test_a_worktree_without_a_target_lands_on_a_chosen_branch(sandbox, desk):
    sandbox.git("branch", "release")
    sandbox.git("checkout", "-q", "--detach")
    await with_work(desk)
    await desk.click("Land")
    await desk.sees("lands untested")
    await desk.click("Land")
    assert (await desk.refusal()).message == "Choose the branch to land on."
    await desk.photograph("land-no-target")
    await desk.pick("Target", "release")
    await desk.click("Land")
    await desk.sees("Landed on release")
    assert "pages.py" in sandbox.git("ls-tree", "--name-only", "release")


@pytest.mark.slow
async def test_one_click_in_the_chat_sends_a_conflict_to_the_agent(sandbox, desk):
    await with_work(desk, {"README.md": "left\n"})
    commit(sandbox, {"README.md": "right\n"})
    await desk.click("Land")
    await desk.sees("This work conflicts with main in README.md.")
    assert "A commit is made of 1 uncommitted file." in desk.text()
    await desk.photograph("land-conflict")
    await desk.click("Cancel")
    await desk.closes_its_dialog()
    await desk.link.run(Land(desk.chat.id))
    await desk.sees("Not landed")
    await desk.photograph("conflict-notice")
    await desk.click("Send to agent")
    await desk.settles(turns=2)
    await desk.reads("README.md")


@pytest.mark.slow
async def test_a_failed_check_shows_its_output_and_goes_to_the_agent(sandbox, desk):
    commit(sandbox, {".roost.toml": 'check = "echo 3 failed | tr 3 4; exit 1"'})
    await with_work(desk)
    await desk.link.run(ChangeSetting("appearance", "light"))
    await desk.click("Land")
    await desk.sees("Onto")
    await desk.click("Land")
    await desk.sees("Not landed")
    await desk.sees("4 failed")
    await desk.photograph("check-failed-light")
    await desk.click("Send to agent")
    await desk.closes_its_dialog()
    await desk.reads("4 failed")


async def test_a_slow_hook_can_be_put_away_and_its_rejection_loses_nothing(sandbox, desk):
    gate = sandbox.root / "gate"
    folder = await with_work(desk)
    hook(
        sandbox,
        "pre-commit",
        f"{waiting_for(gate)}; printf '\\033[31mpages.py:\\033[0m trailing space'; exit 1",
    )
    await from_the_menu(desk, "Commit…")
    message = await desk.fill("Commit message", "Add pages")
    await desk.click("Commit")
    await desk.click("Hide")
    await desk.closes_its_dialog()
    gate.touch()
    await desk.refusal()
    await from_the_menu(desk, "Commit…")
    await desk.sees("pages.py: trailing space")
    await desk.photograph("commit-rejected")
    assert message.text() == "Add pages"
    hook(sandbox, "pre-commit", "true")
    await desk.click("Commit")
    await desk.closes_its_dialog()
    assert sandbox.git("log", "-1", "--format=%s", folder=folder) == "Add pages\n"
    made = sandbox.git("rev-parse", "HEAD", folder=folder)
    await desk.sees(f"Committed 1 file to feature/one as {made[:7]}.")
    await desk.photograph("committed")
    await desk.send("/commit-files")
    await desk.sees("Nothing to commit")


@pytest.mark.slow
async def test_an_update_says_what_happened(sandbox, desk):
    folder = await with_work(desk)
    commit(sandbox, {"news.txt": "news\n"})
    hook(sandbox, "pre-commit", waiting_for(gate := sandbox.root / "gate"))
    await from_the_menu(desk, "Update from Target")
    await desk.sees("Updating feature/one")
    gate.touch()
    await desk.sees("Up to date with main")
    assert (folder / "news.txt").exists() and "Updating" not in desk.text()
    commit(sandbox, {"README.md": "left\n"}, folder)
    commit(sandbox, {"README.md": "right\n"})
    await desk.click("Land")
    await desk.click("Update from target")  # which the dialog advises
    await desk.sees("The merge is begun")
    await desk.photograph("update-conflict")
    await desk.settles(turns=2)


async def test_a_pull_request_is_opened_and_shows_its_checks(sandbox, desk):
    await with_work(desk)
    assert "Pull Request…" not in await menu_of(desk)
    forge = Forge(sandbox)
    await from_the_menu(desk, "Pull Request…")
    await desk.fill("Title", "Add pages")
    await desk.fill("Description", "Ten to a page.")
    await desk.click("Open it as a draft")
    await desk.photograph("pull-request")
    await desk.click("Push and open")
    await desk.sees("Pushed feature/one to pull request #1.")
    await desk.sees("Pull request #1 is a draft")
    (request,) = forge.requests
    assert (request["title"], request["body"]) == ("Add pages", "Ten to a page.")
    forge.change(reviewDecision="APPROVED", statusCheckRollup=[check_run("tests", "SUCCESS")])
    await desk.click("Refresh")
    await desk.sees("1 check passed · approved")
    await until(lambda: desk.button("Open in the browser"))
    await desk.photograph("pull-request-notice")
    write(desk.chat.folder, {"more.py": "more"})
    await from_the_menu(desk, "Pull Request…")
    await desk.click("Push")
    await desk.closes_its_dialog()
    assert "more.py" in sandbox.git("ls-tree", "--name-only", "feature/one", folder=forge.remote)


@pytest.mark.slow
async def test_landed_worktrees_go_in_bulk_and_a_refusal_stays_beside_its_row(sandbox, desk):
    torn = sandbox.root / "torn"
    folders = {}
    for name in ("open", "touched", "clean"):
        folders[name] = await with_work(desk, {f"{name}.py": name, f"{name}.log": "ignored"}, f"fix/{name}")
        if name != "open":
            await desk.link.run(Land(desk.chat.id))
            await reaches(desk, LandingStage.LANDED)
    commit(sandbox, {".roost.toml": f'teardown = "ls *.log >> {torn}"'})
    desk.window.resize(720, 600)
    desk.shell.chat_list.customContextMenuRequested.emit(QPoint(20, 20))
    await desk.choose_in_menu("Clean Up Worktrees…")
    await desk.sees("Removing 2 worktrees frees")
    assert "clean.log" in desk.text() and "ls *.log" in desk.text() and not desk.button("fix/open")
    await desk.photograph("clean-up")
    write(folders["touched"], {"late.py": "mine"})
    await desk.click("Remove")
    await desk.click("Approve and run")
    await desk.sees("1 worktree could not be removed.")
    await desk.photograph("clean-up-refused")
    assert {name for name, folder in folders.items() if folder.exists()} == {"open", "touched"}
    assert torn.read_text() == "clean.log\n" and len(desk.link.chats) == 3
    desk.press("Escape")
    await desk.sees("its worktree is removed")
    await desk.photograph("removed")
    assert not desk.button("Land")
    await desk.click("Recreate")
    await until((folders["clean"] / "clean.py").exists)


@pytest.mark.slow
async def test_the_menu_offers_what_applies_and_a_command_says_why_not(desk):
    await desk.open()
    await desk.send("Hello")
    await desk.settles(turns=1)
    offered = await menu_of(desk)
    assert {"Changes", "Commit…"} <= offered and offered.isdisjoint({"Land…", "Compare", "Redo Last Undo"})
    in_the_bar = {action.text() for action in desk.window.menus["Work"].actions() if action.isEnabled()}
    assert in_the_bar - {""} == {"Changes", "Undo Last Turn…", "Commit…"}
    await desk.send("/land")
    assert "Only a worktree can be landed" in (await desk.refusal()).message
    await desk.click("Changes")
    await until(lambda: desk.shell.navigator.page == CHANGES)
    for branch in ("one", "two"):
        await desk.finished_in_a_worktree(branch)
    assert {"Land…", "Update from Target"} <= await menu_of(desk)
    await from_the_menu(desk, "Compare")
    await until(lambda: desk.shell.navigator.page == COMPARE)


@pytest.mark.parametrize("is_approved", [False, True])
async def test_delete_names_a_new_teardown_and_runs_it_only_if_approved(sandbox, desk, is_approved):
    await desk.open()
    folder = await desk.finished_in_a_worktree()
    commit(sandbox, {".roost.toml": f'teardown = "touch {sandbox.root / "torn"}"'})
    await from_the_menu(desk, "Delete…")
    await desk.sees(f"touch {sandbox.root}")
    await desk.photograph("delete")
    if is_approved:
        await desk.click("Approve it, and run it first")
    await desk.click("Delete")
    await until(lambda: not desk.link.chats)
    assert not folder.exists() and (sandbox.root / "torn").exists() == is_approved
