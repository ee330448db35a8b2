"""Deleting many workers at once."""

from pathlib import Path

import pytest

from roost.model.operations.chatting import UpdateChat
from roost.model.workers import Isolation, Permission
from tests.support.agents.scripted import hang
from tests.support.landing import declare
from tests.support.tasks import write
from tests.support.waiting import until
from tests.ui.workers.crew import LABEL, Crew, store_workers

ISOLATED = {"permission": Permission.WRITE, "isolation": Isolation.WORKTREE}


def titles(desk):
    return {chat.title for chat in desk.link.chats.values()}


@pytest.mark.slow
async def test_a_groups_stopped_workers_go_and_the_rest_stay_with_a_reason(repository, scripted_claude, desk):
    crew = await Crew.open(desk)
    await crew.finished("Plain")
    await crew.finished("Another owner's", owner_id="other", owner_label="Other")
    await desk.link.run(UpdateChat(await crew.finished("Pinned"), pinned=True))
    await crew.spawn("Busy", hang(), caller=await crew.finished("Its owner"))
    clean, dirty = [desk.link.chats[await crew.finished(each, **ISOLATED)] for each in ("Clean", "Dirty")]
    write(clean.folder, {"build.log": "ignored"})
    write(dirty.folder, {"precious.txt": "in no commit"})
    await crew.menu_of(LABEL)
    await desk.choose_in_menu("Clean Up Workers…")
    await desk.sees("To stay: 4 workers")
    for said in (
        "1 clean worktree",
        "build.log",
        "It is pinned.",
        "It has not stopped.",
        "own workers stays",
    ):
        assert said in desk.text()
    await crew.photograph("clean-up")
    await desk.click("Delete 2 workers")
    await desk.sees("Deleted 2 workers. 4 stayed.")
    assert titles(desk) == {"Another owner's", "Pinned", "Its owner", "Busy", "Dirty"}
    assert not Path(clean.folder).exists() and Path(dirty.folder, "precious.txt").exists()
    assert clean.branch in desk.sandbox.git("branch")
    await desk.click("Why")
    await desk.sees("“Dirty” cannot be deleted.")
    await crew.photograph("stayed")
    await desk.click("Close")


async def test_what_changes_after_the_confirmation_opened_stays(repository, scripted_claude, desk):
    crew = await Crew.open(desk)
    await crew.finished("Plain")
    revived = await crew.finished("Revived")
    folder = desk.link.chats[await crew.finished("Edited", **ISOLATED)].folder
    await crew.menu_of(LABEL)
    await desk.choose_in_menu("Clean Up Workers…")
    await desk.sees("Delete 3 workers")
    write(folder, {"late.txt": "mine"})
    await crew.send(revived, "More")
    await crew.reaches(revived, "completed", turns=2)
    await desk.click("Delete 3 workers")
    await desk.sees("2 workers stayed")
    assert "It has been given more work since." in desk.text()
    assert titles(desk) == {"Revived", "Edited"} and Path(folder, "late.txt").exists()
    await desk.click("Close")


async def test_a_projects_workers_go_only_once_confirmed_and_its_chats_stay(sandbox, scripted_claude, desk):
    store_workers(sandbox, ["one", "two", ""] * 20)
    crew = await Crew.open(desk)
    await crew.reaches(await crew.parent("Mine"), "completed")
    for answer in ("Cancel", "Delete 60 workers"):
        assert len(desk.link.chats) == 61
        await crew.menu_of(sandbox.project.name)
        await desk.choose_in_menu("Clean Up Workers…")
        await desk.sees("To be deleted: 60 finished")
        await desk.click(answer)
        await desk.closes_its_dialog()
    await desk.sees("Deleted 60 workers.")
    await crew.lists("Mine")


async def test_with_nothing_to_delete_it_only_says_why(scripted_claude, desk):
    crew = await Crew.open(desk)
    await crew.reaches(parent := await crew.parent("Plan"), "completed")
    await desk.link.run(UpdateChat(await crew.finished("Kept", caller=parent), pinned=True))
    await desk.choose("Plan")
    await desk.click("Clean up…")
    await desk.sees("No worker can be deleted now.")
    assert not desk.button("Delete")
    await desk.click("Close")
    await until(lambda: "Kept" in titles(desk) and desk.button("Clean up…"))


@pytest.mark.slow
async def test_a_new_teardown_asks_once_and_runs_in_each_worktree(repository, sandbox, scripted_claude, desk):
    crew, record = await Crew.open(desk), sandbox.root / "torn-down"
    folders = {desk.link.chats[await crew.finished(each, **ISOLATED)].folder for each in ("One", "Two")}
    declare(sandbox, teardown=f'pwd >> "{record}"')
    await crew.menu_of(LABEL)
    await desk.choose_in_menu("Clean Up Workers…")
    await desk.sees("torn-down")
    await crew.photograph("teardown")
    await desk.click("Delete 2 workers")
    await desk.click("Approve and run")
    await desk.sees("Deleted 2 workers.")
    assert set(record.read_text().splitlines()) == folders
