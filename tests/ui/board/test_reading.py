"""What the Board shows, and how it follows the files."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QFileSystemWatcher
from PySide6.QtWidgets import QApplication, QWidget

from roost.model.operations.system import ChangeSetting, ForgetProject, Show, TrustProject
from roost.ui.board.page import BoardPage
from tests.runtime.test_opening import recorder
from tests.support.plans import NOTES, SAVING, SPEC, workflow
from tests.support.tasks import commit, write
from tests.support.waiting import until
from tests.ui.board.planning import Planning

SAMPLE = Path(__file__).parents[2] / "knowledge/plan/sample/spec"


def many(count):
    return "".join(
        f'[task.{at}]\ntitle = "Step {at}"\nwave = {at // 25}\nverify_cmd = "test -f step-{at}"\n'
        f'status = "{"done" if at < count // 2 else "pending"}"\n'
        for at in range(count)
    )


async def test_tasks_stand_by_wave_with_the_next_one_marked(repository, desk):
    spec = NOTES.replace('title   = "Write', 'status = "implemented"\ntitle   = "Write')
    board = await Planning.open(desk, spec, "prod")
    await board.shows("1.1", "Next · Ready")
    assert [each.key or each.text for each in board.cards.entries] == [
        "Wave 0",
        "1.1",
        "1.10",
        "2",
        "Wave 1",
        "1.2",
    ]
    assert board.card("1.10").endswith("Name the notes · Ready")
    assert board.card("2").endswith("Awaiting qualification")
    assert board.card("1.2").endswith("Waiting · Requires 1.1 first")
    for text in ("0 of 4 done · 1 awaiting qualification", "Wave 0 0 of 3 done", "Prod mode"):
        await desk.sees(text)


async def test_a_task_opens_to_its_demands_and_its_evidence(repository, desk, sandbox):
    started = recorder(sandbox, "edit")
    board = await Planning.open(desk)
    await desk.link.run(ChangeSetting("editor", "edit {line} {path}"))
    for text in (
        "A saved note survives a restart.",
        "Write it to a file.",
        "Not defined yet",
        "Not changed yet",
    ):
        await desk.sees(text)
    write(repository, {**SAVING, "use.py": "from notes.store import save_note\nsave_note()\n"})
    sandbox.git("add", "notes")
    sandbox.git("commit", "-qm", "Save notes [spec:notes/1.1]")
    await board.select("1.2")
    await desk.click("1.1 Save a note")
    for text in ("Function · ", "Changed notes/store.py", "Save notes [spec:notes/1.1]"):
        await desk.sees(text)
    await desk.photograph("board-evidence")
    await desk.click("notes/store.py:1")
    assert await started() == ["1", str(repository / "notes/store.py")]


async def test_edits_from_outside_show_by_themselves(repository, desk, sandbox):
    board = await Planning.open(desk, None)
    await desk.sees("No plan yet")
    commit(sandbox, {"spec/workflow.kvx": workflow("standard"), SPEC: NOTES})
    await board.shows("1.1", "Save a note")
    for title in ("Renamed once", "Renamed twice"):  # as an editor saves
        write(repository, {"saving": NOTES.replace("Save a note", title)})
        (repository / "saving").replace(repository / SPEC)
        await board.shows("1.1", title)
    write(repository, {SPEC: NOTES})
    await board.shows("1.1", "Save a note")
    sandbox.git("checkout", "-qb", "other")
    commit(sandbox, {"spec/workflow.kvx": workflow("prod").replace("notes", "tags")})
    await desk.sees("active feature has no spec/tags/spec.kvx")
    commit(sandbox, {"spec/tags/spec.kvx": many(2)})
    await board.shows("1", "Step 1")
    sandbox.git("checkout", "-q", "main")
    await board.shows("1.1", "Save a note")
    sandbox.git("checkout", "-q", "HEAD~1")
    await desk.sees("No plan yet")
    sandbox.git("checkout", "-q", "main")
    await desk.sees("Write the manual")


async def test_only_a_project_in_view_is_watched(repository, desk, sandbox):
    board = await Planning.open(desk)
    await board.shows("1.1", "Ready")
    write(other := sandbox.folder("other"), {"spec/workflow.kvx": workflow("prod"), SPEC: many(2)})
    await desk.link.run(TrustProject(str(other)))
    await desk.pick("Project", "other")
    await board.shows("1", "Step 1")

    def watched():
        return {path for each in desk.shell.plans.findChildren(QFileSystemWatcher) for path in each.files()}

    await until(lambda: watched() == {str(other / SPEC), str(other / "spec/workflow.kvx")})
    await desk.click("Settings")
    await until(lambda: not watched())
    write(repository, {SPEC: NOTES.replace("List notes", "Changed meanwhile")})
    desk.shell.navigator.show_board(str(repository), "1.2")
    await board.shows("1.2", "Changed meanwhile")
    assert board.cards.selected == "1.2"


async def test_errors_name_their_line_and_hold_every_change_back(repository, desk, sandbox):
    started = recorder(sandbox, "edit")
    board = await Planning.open(desk, NOTES.replace('requires = ["1.1"]', 'requires = ["7"]'))
    await desk.link.run(ChangeSetting("editor", "edit {line} {path}"))
    await desk.sees("The plan has 1 error")
    await desk.sees("spec.kvx:18")
    await desk.photograph("board-errors")
    assert not any(map(desk.button, ("Start", "Run plan…", "Add task")))
    await desk.choose(desk.window.findChild(BoardPage).board.plan.errors[0].message.capitalize()[:8])
    assert await started() == ["18", str(repository / SPEC)]
    write(repository, {SPEC: NOTES})
    await board.shows("1.1", "Next")
    await desk.loses("spec.kvx:")
    warnings = desk.window.findChild(BoardPage).board.plan.findings
    await desk.click(f"{len(warnings)} warnings")
    await desk.sees(f"spec.kvx:{warnings[0].line}")


async def test_plan_text_is_only_text(repository, desk):
    odd = "<b>Bold</b> & ${HOME}"
    await Planning.open(desk, NOTES.replace("Save a note", odd).replace("Write it to a file.", f"{odd}!"))
    await desk.sees(f"1.1 {odd}")
    await desk.sees(f"{odd}!")
    assert str(desk.sandbox.home) not in desk.text()


@pytest.mark.slow
async def test_the_sample_plan_by_keys_in_a_narrow_window(repository, desk):
    shutil.copytree(SAMPLE, repository / "spec")
    board = await Planning.open(desk, None)
    await desk.sees("MEMORIES")
    await desk.photograph("board-sample")
    await desk.link.run(ChangeSetting("appearance", "light"))
    await desk.photograph("board-sample-light")
    desk.window.resize(720, 560)
    await desk.loses("MEMORIES")
    await desk.photograph("board-narrow")
    desk.press("Home", "Down", "Return")
    await desk.sees("MEMORIES")
    assert not board.cards.isVisible() and board.cards.selected == board.cards.keys[1]
    await desk.photograph("board-narrow-task")
    assert desk.window.width() == 720 and desk.tab_through(1) == ["Open in the editor"]
    desk.press("Escape")
    assert board.cards.hasFocus()


async def test_five_hundred_tasks_make_no_more_widgets_than_a_few(repository, desk):
    board = await Planning.open(desk, many(4))
    await desk.sees("MEMORIES")
    few = len(desk.visible(QWidget))
    write(repository, {SPEC: many(500)})
    await desk.sees("250 of 500 done")
    assert len(desk.visible(QWidget)) < few + 15
    await desk.click("Hide done")
    assert len(board.cards.keys) == 250
    await desk.fill("Find a task", "step 499")
    assert board.cards.keys == ["499"]
    await desk.sees("test -f step-499")
    desk.type("9")
    await desk.sees("No task matches")
    desk.shell.navigator.show_board(str(repository), "3")
    await desk.sees("test -f step-3")


async def test_trusting_lists_twenty_verify_commands_within_the_window(desk, sandbox):
    files = {"spec/workflow.kvx": workflow("prod"), SPEC: many(20), ".roost.toml": 'check = "make test"\n'}
    write(folder := sandbox.folder("planned"), files)
    await desk.open()
    desk.shell.navigator.go_to(Show(folder=str(folder)))
    for text in ("commands of .roost.toml and the plan", "make test", "$ test -f step-19", "all 20 lines"):
        await desk.sees(text)
    await desk.photograph("board-trust")
    assert QApplication.activeModalWidget().height() < 600
    await desk.click("Trust and open")
    await until(lambda: str(folder) in desk.link.projects)
    assert len(desk.link.projects[str(folder)].approved) == 21


async def test_a_project_that_cannot_be_read_or_is_closed_says_so(repository, desk, sandbox):
    board = await Planning.open(desk)
    await board.shows("1.1", "Ready")
    await desk.click("Settings")
    repository.rename(away := sandbox.root / "away")
    desk.press("Ctrl+B")
    assert str(repository) in (await desk.refusal()).message
    await desk.photograph("board-failed")
    away.rename(repository)
    await desk.click("Try again")
    await desk.sees("Write the manual")
    await desk.link.run(ForgetProject(str(repository)))
    await desk.sees("No project is open")


@pytest.mark.slow
async def test_an_opened_task_tells_how_far_the_first_index_is(repository, desk):
    write(repository, {f"code/part_{at}.py": "def part(): ...\n" * 200 for at in range(300)})
    board = await Planning.open(desk)
    await desk.sees("Indexing the code: ")
    await board.select("2")  # it has no symbols, and so need not wait
    await desk.sees("Not changed yet")
    await board.select("1.1")
    await desk.sees("Not defined yet")
    assert "Indexing" not in desk.text()
