from pathlib import Path

import pytest
from PySide6.QtCore import QRectF, QTimer
from PySide6.QtWidgets import QApplication

from roost.model.operations.landing import (
    Land,
    ListConflicts,
    OpenPullRequest,
    RefreshPullRequest,
    RemoveWorktree,
)
from roost.model.operations.reading import ReadTurns
from roost.model.operations.system import ChangeSetting
from roost.ui.canvas.edges import CONFLICT
from roost.ui.canvas.faces import Shape
from roost.ui.canvas.table import HEADINGS
from roost.ui.navigator import CHANGES
from tests.support.agents.scripted import wait_for
from tests.support.forge import Forge, check_run
from tests.support.tasks import commit, write
from tests.support.waiting import until
from tests.ui.canvas.board import Board

pytestmark = pytest.mark.usefixtures("repository", "scripted_claude")


@pytest.fixture
def forge(sandbox, repository):
    return Forge(sandbox)


async def finished(board, title, branch, files):
    """Gives the chat's id and its folder."""
    gate, chats = board.desk.sandbox.folder("gates") / title, board.desk.link.chats
    chat = await board.start(title, wait_for(gate), branch=branch)
    await until(lambda: chats[chat].status == "running" and chats[chat].bookmark)
    write(folder := Path(chats[chat].folder), files)
    gate.touch()
    await board.shows(title, "Finished")
    return chat, folder


def joined(board, label):
    """The titles of the nodes at the ends of a label's red lines."""
    paths = (edge.path() for edge in board.canvas.edges if edge.stroke == CONFLICT)
    own = (path for path in paths if path.intersects(QRectF(-2, -2, 4, 4).translated(centre(board, label))))
    ends = [point for path in own for point in (path.pointAtPercent(0), path.currentPosition())]
    nodes = (node for node in board.canvas.nodes.values() if node.face.shape is not Shape.FLAG)
    return {it.face.title for it in nodes if any(map(it.scene_area.adjusted(-1, -1, 1, 1).contains, ends))}


def centre(board, title):
    return board.node(title).scene_area.center()


def buttons(board, title):
    return [deed.text for deed in board.node(title).face.deeds if not deed.icon]


def record(desk, *kinds):
    """The real operations still run."""
    asked, run = [], desk.link.run

    def recording(operation):
        asked.extend([operation] * isinstance(operation, kinds))
        return run(operation)

    desk.link.run = recording
    return asked


async def photograph(desk, name):
    for theme in ("dark", "light"):
        await desk.link.run(ChangeSetting("appearance", theme))
        await desk.photograph(f"{name}-{theme}")


@pytest.mark.slow
async def test_conflicts_are_red_edges_that_name_the_files_and_move_nothing(sandbox, desk):
    board = await Board.open(desk)
    _, first = await finished(board, "Retry webhooks", "fix/retry", {"api/settings.py": "retry\n"})
    await board.shows("Retry webhooks", "Finished · merges cleanly")
    await finished(
        board, "Paginate", "feature/paginate", {"api/settings.py": "pages\n", "urls.py": "pages\n"}
    )
    await finished(board, "Round VAT", "fix/vat", {"README.md": "VAT\n"})
    _, last = await finished(board, "Export", "feature/export", {"export.py": "export\n"})
    await finished(board, "Nothing", "feature/nothing", {})
    await board.shows("conflict in settings.py", "fix/retry and feature/paginate conflict in api/settings.py")
    assert joined(board, "conflict in settings.py") == {"fix/retry", "feature/paginate"}
    await board.shows("Paginate", "Finished · conflicts with fix/retry")
    await desk.sees("4 ready to land")
    assert buttons(board, "Nothing") == []
    board.view.fit()
    places = {title: centre(board, title) for title in ("Export", "fix/vat")}
    write(last, {"urls.py": "export\n"})
    desk.window.activated.emit()
    await board.shows("conflict in urls.py")
    assert joined(board, "conflict in urls.py") == {"feature/paginate", "feature/export"}
    commit(sandbox, {"README.md": "main\n"})
    await board.shows("Round VAT", "Finished · conflicts with main")
    assert joined(board, "conflict with main in README.md") == {"fix/vat", "мой проект"}
    assert buttons(board, "Round VAT") == ["Land"]
    await desk.sees("3 ready to land")
    assert places == {title: centre(board, title) for title in places}
    await photograph(desk, "conflicts")
    await desk.click("List")
    model, place = board.table.model(), HEADINGS.index("Conflicts")
    assert not board.table.isColumnHidden(place)
    assert [model.index(row, place).data() for row in (1, 2, 4)] == [
        "with fix/retry in api/settings.py\nwith feature/export in urls.py",
        "with main in README.md",
        "",
    ]
    await photograph(desk, "conflicts-list")
    await desk.click("Canvas")
    (first / "api/settings.py").unlink()
    desk.window.activated.emit()
    await until(lambda: not board.node("conflict in settings.py"))


@pytest.mark.slow
async def test_many_conflicts_keep_their_labels_apart(sandbox, desk):
    board = await Board.open(desk)
    await board.start("At home")
    for number in range(8):
        files = {"README.md": f"{number}\n"} if number % 2 else dict.fromkeys("abc", f"{number}\n")
        await finished(board, f"Task {number}", f"task/{number}", files)
    commit(sandbox, {"README.md": "main\n"})
    await board.shows("conflicts in README.md", "task/1 and task/7 conflict")
    await board.shows("conflicts in a +2 files")
    await until(lambda: joined(board, "conflicts in a +2 files") == {"task/0", "task/2", "task/4", "task/6"})
    await until(
        lambda: joined(board, "conflicts in README.md") == {"main", "task/1", "task/3", "task/5", "task/7"}
    )
    board.view.fit()
    await photograph(desk, "conflicts-many")
    nodes = board.canvas.nodes
    for flag in board.canvas.picture.flags:
        touched = {
            key for key, node in nodes.items() if node.scene_area.intersects(nodes[flag.key].scene_area)
        }
        assert touched <= {flag.key, flag.branch}


@pytest.mark.slow
async def test_a_card_lands_its_work_and_rests_once_its_worktree_is_removed(sandbox, desk):
    gate = sandbox.root / "gate"
    commit(sandbox, {".roost.toml": f"check = 'until test -e {gate}; do sleep 0.05; done'\n"})
    board = await Board.open(desk)
    chat, _ = await finished(board, "Paginate", "feature/paginate", {"pages.py": "pages\n"})
    await desk.link.run(Land(chat))
    await board.shows("Paginate", "running the check")
    await desk.sees("1 landing")
    await photograph(desk, "landing")
    await board.click("Paginate", "Cancel")
    await board.shows("Paginate", "merges cleanly")
    gate.touch()
    await board.click("Paginate", "Land")
    await until(QApplication.activeModalWidget)
    await desk.click("Land")
    await board.shows("Paginate", "Landed on main")
    await board.shows("feature/paginate", "landed on main")
    assert (sandbox.project / "pages.py").read_text() == "pages\n"
    assert buttons(board, "Paginate") == []
    if dialog := QApplication.activeModalWidget():
        dialog.close()
    await board.click("мой проект", "Clean up worktrees…")
    await until(QApplication.activeModalWidget)
    await desk.sees("Paginate")
    QApplication.activeModalWidget().close()
    await desk.link.run(RemoveWorktree(chat))
    await board.shows("feature/paginate", "landed · worktree removed")
    await board.shows("Paginate", "Landed on main")
    assert not board.node("мой проект").face.deeds
    await photograph(desk, "removed")


@pytest.mark.slow
async def test_one_click_sends_a_failed_landing_to_the_agent_or_shows_the_changes(sandbox, desk):
    commit(sandbox, {".roost.toml": "check = 'echo Two tests failed; false'\n"})
    board = await Board.open(desk)
    chat, _ = await finished(board, "Paginate", "feature/paginate", {"pages.py": "pages\n"})
    await desk.link.run(Land(chat))
    await board.shows("Paginate", "Not landed: the check failed")
    await desk.sees("1 not landed")
    await desk.loses("ready to land")
    await photograph(desk, "not-landed")
    await board.click("Paginate", "Send to agent")
    await until(lambda: desk.link.chats[chat].turn_count == 2)
    assert "Two tests failed" in (await desk.link.run(ReadTurns(chat, 1, 2)))[0].turn.prompt.text
    await board.click("Paginate", "Changes")
    assert (desk.shell.navigator.page, desk.chat.id) == (CHANGES, chat)


@pytest.mark.slow
async def test_a_refused_landing_is_not_also_ready(sandbox, desk):
    board = await Board.open(desk)
    for number in (1, 2):
        branch = f"feature/rework-the-cart-again-with-a-long-name-{number}"
        chat, _ = await finished(board, f"Cart {number}", branch, {f"{number}.py": "cart\n"})
    await desk.sees("2 ready to land")
    write(sandbox.project, {"2.py": "mine\n"})
    await desk.link.run(Land(chat))
    await until(lambda: not desk.link.chats[chat].is_landing)
    await desk.link.run(ListConflicts())
    await until(lambda: buttons(board, "Cart 2") == ["Land"])
    await desk.sees("1 ready to land · 1 not landed")
    await photograph(desk, "refused")


@pytest.mark.slow
async def test_a_pull_request_is_followed_only_while_shown_and_unsettled(sandbox, forge, desk):
    board = await Board.open(desk)
    chat, _ = await finished(board, "Paginate", "feature/paginate", {"pages.py": "pages\n"})
    clock = board.page.survey.prospects.clock
    clock.setInterval(50)
    await desk.link.run(OpenPullRequest(chat))
    await board.shows("Paginate", "PR #1")
    forge.change(statusCheckRollup=[check_run("tests")], reviewDecision="REVIEW_REQUIRED")
    await desk.click("New chat")
    assert not any(timer.isActive() for timer in board.page.findChildren(QTimer))
    asked = record(desk, RefreshPullRequest, ListConflicts)
    desk.window.activated.emit()
    await desk.link.run(ChangeSetting("appearance", "dark"))
    assert not asked
    await desk.click("Processes")
    await board.shows("Paginate", "PR #1 · 1 check pending · review needed")
    forge.change(statusCheckRollup=[check_run("tests", "FAILURE")], reviewDecision="CHANGES_REQUESTED")
    await board.shows("Paginate", "PR #1 · 1 check failed · changes requested")
    assert not clock.isActive() and "ready to land" not in desk.text()
    await photograph(desk, "pull-request")

    forge.sign_out()
    desk.window.activated.emit()
    await board.shows("Paginate", "could not be refreshed\ngh is not signed in")
    (forge.folder / "signed-out").unlink()
    forge.change(state="MERGED")
    desk.window.activated.emit()
    await board.shows("Paginate", "Landed by pull request\nPR #1 merged")
    assert buttons(board, "Paginate") == []
