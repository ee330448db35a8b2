"""A plan that does not go as planned."""

import pytest

from roost.model.errors import RoostError
from roost.model.operations.chatting import DeleteChat
from roost.model.operations.landing import Land
from roost.model.operations.planning import (
    CreatePlan,
    HandOff,
    MarkDone,
    ReadBoard,
    RunPlan,
    StartAgent,
    StartTask,
    TraceTask,
)
from roost.model.operations.undoing import UndoChanges
from tests.support.agents.scripted import play, wait_for
from tests.support.plans import SPEC, Planner, job_of
from tests.support.tasks import commit, write
from tests.support.workers import code_of


@pytest.fixture
def user(repository, scripted_claude, roost):
    return Planner(roost)


async def plan_with(user, *tasks):
    """Each is the further keys of a task, whose agent works until the test lets it finish."""
    gates = user.roost.sandbox.folder("gates")
    sections = (
        f"[task.{at}]\ntitle = Task\nwave = 0\nnote = {play(wait_for(gates / str(at)))}\n{keys}\n"
        for at, keys in enumerate(tasks, 1)
    )
    await user.write("parallel", "".join(sections))


async def waits_because(user, cause):
    return await user.reaches(lambda board: cause in board.run.troubles.get("1", ""))


async def conflicting(user):
    await plan_with(user, "", "requires = 1")
    await user(RunPlan)
    await (job := await job_of(user, "1")).works()
    commit(user.roost.sandbox, {"README.md": "mine\n"})
    await job.finish({"README.md": "theirs\n", "other.txt": "a"})
    await waits_because(user, "conflicts with main in README.md")
    return job


async def test_nothing_builds_on_work_whose_chat_was_deleted_before_it_landed(user, roost):
    await roost.run(DeleteChat((await conflicting(user)).id))
    board = await waits_because(user, "deleted")
    assert not board.chats and not board.run.is_at_work


@pytest.mark.slow
async def test_a_conflict_that_the_user_mends_waits_for_them_to_land(user, roost):
    job = await conflicting(user)
    await roost.run(UndoChanges(job.id, path="README.md", confirmed=("README.md",)))
    await job.reaches(lambda chat: not chat.landing)
    assert not (await waits_because(user, "Land it")).run.is_at_work
    await roost.run(Land(job.id))
    assert (await (await job_of(user, "2")).works() / "other.txt").exists()


async def test_a_run_says_why_it_ends_early(user, roost):
    await plan_with(user, "")
    await user(StartTask, "1")
    await user(RunPlan)
    run = (await user.reaches(lambda board: not board.run.is_running)).run
    assert run.text.endswith("No other can start. In progress, but in no chat: 1.")


async def test_a_run_does_not_build_on_work_that_is_not_committed(user, roost):
    await plan_with(user, "touches = one.txt", "requires = 1")
    write(user.project, {"one.txt": "a", "unrelated.txt": "a"})
    assert (await user(MarkDone, "1")).passed
    with pytest.raises(RoostError, match=r"Commit one\.txt first"):
        await user(RunPlan)
    commit(roost.sandbox, {"one.txt": "a"})
    await user(RunPlan)
    await (await job_of(user, "2")).works()


async def test_a_plan_that_cannot_be_written_refuses_and_leaves_nothing(user, roost):
    await plan_with(user, "")
    write(user.project, {"spec/other": "A file, where the feature's folder would go"})
    assert await code_of(user(CreatePlan, "other"))
    assert (await user(ReadBoard)).plan.feature == "notes"
    await user(StartTask, "1")
    (roost.sandbox.root / "link").hardlink_to(user.project / SPEC)  # unlike a mode, this also stops root
    assert await code_of(user(HandOff, "1", next="All of it"))
    trace = await user(TraceTask, "1")
    assert trace.claim and not trace.memories


async def test_in_a_worktree_a_stray_needs_no_action_that_explains_it(user, roost):
    await plan_with(user, "touches = one.txt")
    await user(StartAgent, "1", worktree=True)
    await (job := await job_of(user, "1")).finish({"one.txt": "a", "generated.txt": "a"})
    assert (await job.reaches(lambda chat: chat.task.strays)).task.strays == ("generated.txt",)
