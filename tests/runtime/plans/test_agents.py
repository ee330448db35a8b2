"""Chats that hold tasks, and the run of a whole plan."""

import asyncio
from pathlib import Path

import pytest

from roost.model import limits
from roost.model.chats import Choice
from roost.model.operations.chatting import DeleteChat, StopChat
from roost.model.operations.planning import (
    DraftPlan,
    HandOff,
    HandToAgent,
    MarkDone,
    ReadBoard,
    ReleaseTask,
    RunPlan,
    StartAgent,
    StartTask,
    StopPlan,
)
from roost.model.operations.reading import ListChats
from roost.model.operations.undoing import UndoChanges
from tests.support.agents.scripted import hang, play, wait_for
from tests.support.agents.steps import Say
from tests.support.own_agent import answered, notices, tool
from tests.support.plans import NOTES, SAVING, SPEC, Planner, job_of
from tests.support.running import said
from tests.support.tasks import Job, write
from tests.support.workers import Owner, code_of

WORK = {"1.1": SAVING, "1.2": {"listing.txt": "a"}, "1.10": {"notes/names.txt": "a"}, "2": {"manual.md": "a"}}


@pytest.fixture
def user(repository, scripted_claude, roost):
    return Planner(roost)


def gated(sandbox):
    """The plan, in which each task's agent works until the test lets it finish."""
    spec = NOTES
    for task in WORK:
        note = play(wait_for(sandbox.folder("gates") / task))
        spec = spec.replace(f"[task.{task}]\n", f"[task.{task}]\nnote = {note}\n")
    return spec


async def test_an_agent_gets_the_brief_and_holds_the_claim_while_it_works(user, roost, monkeypatch):
    await user.write(spec=gated(roost.sandbox))
    turn = await user(StartAgent, "1.1")
    monkeypatch.setattr(limits, "CLAIM_SECONDS", 0.5)
    job = await job_of(user, "1.1")
    await job.works()
    assert await code_of(user(StartAgent, "1.1")) == "owner_mismatch" and await code_of(
        user(ReleaseTask, "1.1")
    )
    await job.finish()
    chat, card = await job.chat(), (await roost.ended(turn)).items[1]
    assert (chat.title, chat.task.status, chat.is_unqualified) == ("1.1 Save a note", "in_progress", True)
    assert (card.kind, card.text, chat.request_class) == ("card", "The brief of task 1.1", "regular")
    await user.reaches(lambda board: not board.claims)
    user.edit('"in_progress"', '"done"')
    await user(ReadBoard)
    assert ((await job.chat()).task.status, (await job.chat()).is_unqualified) == ("done", False)


async def test_a_refused_start_leaves_the_plan_and_a_failed_one_can_be_released(user, roost, scripted_claude):
    await user.write()
    for task in ("1.1", "2"):  # the second has no status line
        assert await code_of(user(StartAgent, task, Choice("nobody")))
    assert (user.project / SPEC).read_text() == NOTES and not await roost.run(ListChats())
    turn = (await roost.ended(await user(StartAgent, "1.1", Choice("codex")))).turn
    assert turn.status == "failed" and (await roost.chat(turn.chat)).is_unqualified
    await roost.run(DeleteChat(turn.chat))
    assert not (await user(ReadBoard)).claims and (await user(ReleaseTask, "1.1")).status == "pending"
    assert (user.project / SPEC).read_text() == NOTES


async def test_checks_run_in_the_tasks_worktree_and_status_lives_in_the_project(user, roost):
    await user.write("parallel", gated(roost.sandbox))
    write(user.project, SAVING)  # of no use to the task
    await user(StartAgent, "1.1", worktree=True)
    folder = await (job := await job_of(user, "1.1")).finish()
    assert not (await user(MarkDone, "1.1")).passed
    assert "symbol save_note has no definition" in said(
        await roost.ended(await roost.run(HandToAgent(job.id)))
    )
    await user(HandOff, "1.1", next="All of it")
    second = await roost.ended(await user(StartAgent, "1.1", worktree=True))
    assert (await roost.chat(second.turn.chat)).folder == str(
        folder
    ) and "All of it" in second.turn.prompt.card.text
    write(folder, SAVING)
    assert await code_of(Planner(roost, caller=job.id)(MarkDone)) == "owner_mismatch"
    assert (await Planner(roost, caller=second.turn.chat)(MarkDone)).passed
    assert '"pending"' in (folder / SPEC).read_text() and await user.status("1.1") == "done"
    await user(StartAgent, "1.2", worktree=True)
    assert (
        await (await job_of(user, "1.2")).works() / "notes/store.py"
    ).exists()  # although it has not landed


async def test_a_chat_that_may_not_write_cannot_change_the_plan(user, roost):
    await user.write()
    owner = await Owner(roost).allow("writes")
    chats = [(await roost.ask(play(hang()), **{each: True})).chat for each in ("read_only", "private")]
    for chat in (*chats, (await owner.spawn(permission="workspace-write")).id):
        for operation in (StartTask, MarkDone):
            assert await code_of(Planner(roost, caller=chat)(operation, "1.1")) == "permission_denied"


@pytest.mark.parametrize("answer", ["allow", "deny", "stop"])
async def test_a_new_command_asks_in_the_agents_turn(user, roost, answer):
    await user.write()
    user.edit("grep -q saved notes/store.py", "touch ran")
    turn = await roost.ask(play(hang()))
    await roost.is_doing(turn, "thinking")
    await (agent := Planner(roost, caller=turn.chat))(StartTask, "1.1")
    finishing = asyncio.create_task(code_of(agent(MarkDone)))
    if answer == "stop":
        await roost.decisions()
        await roost.run(StopChat(turn.chat))
    else:
        assert (await answered(roost, answer == "allow")).request.subject == "touch ran"
    assert await finishing == (None if answer == "allow" else "permission_denied")
    assert (user.project / "ran").exists() == (answer == "allow")


async def test_edits_and_commands_outside_the_task_are_pointed_out(repository, builtin, roost):
    user = await Planner(roost).write()
    files = ("notes/store.py", "stray.txt")
    steps = [[tool("write_file", path=each, content="a")] for each in files]
    builtin.model.script(*steps, [tool("run_command", command="touch later.txt")], [Say("Done.")])
    turn = await user(StartAgent, "1.1", Choice(builtin.id))
    for _ in range(3):
        await answered(roost)
    warnings = [each for each in notices(await roost.ended(turn)) if "may touch" in each]
    assert warnings[0] == "Outside what task 1.1 may touch: stray.txt."
    assert (await roost.chat(turn.chat)).task.strays == ("stray.txt", "later.txt")
    user.edit('["notes/*.py"]', '["notes/*.py", "stray.txt"]')
    await user(ReadBoard)
    assert (await roost.chat(turn.chat)).task.strays == ("later.txt",)
    await roost.run(UndoChanges(turn.chat, path="later.txt", confirmed=("later.txt",)))
    await Job(roost, turn, None).reaches(lambda chat: not chat.task.strays)


@pytest.mark.slow
async def test_a_run_respects_requires_and_touches_and_lands_what_qualifies(user, roost):
    await user.write("parallel", gated(roost.sandbox))
    await user(RunPlan)
    first, manual = await job_of(user, "1.1"), await job_of(user, "2")
    await user.reaches(lambda board: "Under way: tasks " in board.run.text)  # a bare id reads as a count
    await manual.finish(WORK["2"])
    folder = await first.finish({"notes/store.py": "# not yet\n"})
    board = await user.reaches(lambda board: not board.run.is_at_work)
    assert set(board.chats) == {"1.1", "2"} and "2 of 3 checks failed" in board.run.troubles["1.1"]
    write(folder, SAVING)
    await roost.run(HandToAgent(first.id))
    for task in ("1.10", "1.2"):
        assert (await (await job_of(user, task)).finish(WORK[task]) / "notes/store.py").exists()
    assert (await user.reaches(lambda board: not board.run.is_running)).run.text == "4 of 4 tasks are done."
    subjects = roost.sandbox.git("log", "-4", "--format=%s").splitlines()
    assert subjects[2:] == ["Save a note [spec:notes/1.1]", "Write the manual [spec:notes/2]"]
    assert all(Path(user.project, name).exists() for files in WORK.values() for name in files)
    assert roost.sandbox.git("status", "--porcelain") == f" M {SPEC}\n"


@pytest.mark.slow
async def test_a_stopped_or_restarted_run_does_nothing_more_until_it_is_asked_again(user, roost):
    await user.write(spec=gated(roost.sandbox))
    await user(RunPlan)
    job = await job_of(user, "1.1")
    await user(StopPlan)
    await job.finish(SAVING)
    await roost.restart()
    board = await user(ReadBoard)
    assert (board.run, set(board.chats), await user.status("1.1")) == (None, {"1.1"}, "in_progress")
    await user(RunPlan)
    await (following := await job_of(user, "1.10")).works()
    assert (await job.chat()).is_landed
    await roost.run(StopChat(following.id))
    assert (await user.reaches(lambda board: not board.run.is_at_work)).run.troubles == {
        "1.10": "Its chat was stopped."
    }
    await user(ReleaseTask, "1.10")
    await (await job_of(user, "2")).works()
    assert (await user(ReadBoard)).chats["1.10"] == following.id


async def test_a_run_needs_its_commands_approved_and_a_landing_that_fails_waits(user, roost):
    write(user.project, {".roost.toml": 'check = "false"\n'})
    await user.write(
        spec="[task.1]\ntitle = One\nwave = 0\nnote = " + play(wait_for(roost.sandbox.folder("gates") / "1"))
    )
    user.edit("wave = 0", "wave = 0\nverify_cmd = true")
    assert await code_of(user(RunPlan)) and not (await user(ReadBoard)).run
    user.edit("\nverify_cmd = true", "")
    await user(RunPlan)
    await (await job_of(user, "1")).finish({"one.txt": "a"})
    assert (
        "check command failed"
        in (await user.reaches(lambda board: not board.run.is_at_work)).run.troubles["1"]
    )


async def test_a_draft_is_asked_for_with_a_sample_that_is_itself_a_sound_plan(user, roost):
    heard = said(await roost.ended(await user(DraftPlan, "Search the articles")))
    assert "Search the articles" in heard
    for path in ("spec/workflow.kvx", "spec/search/spec.kvx"):
        lines = heard.partition(f"\n{path}:\n")[2].split("\n")
        end = next(at for at, line in enumerate(lines) if line and not line.startswith(" "))
        write(user.project, {path: "\n".join(lines[:end])})
    board = await user(ReadBoard)
    assert not board.plan.errors and board.eligible == ("1",)
