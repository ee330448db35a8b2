"""Follow-ups, cancelling, resuming, compacting and leases."""

import asyncio
import random
from contextlib import suppress

import psutil
import pytest

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.operations.chatting import StopChat
from roost.model.operations.delegating import CompactWorker, DiscardQueued, GroupAction, TendGroup
from roost.model.operations.reading import ListUnsent, ReadTurns
from roost.model.operations.system import ChangeSetting
from roost.model.workers import ParentPolicy
from tests.support.agents.scripted import exit_now, hang, ignore_interrupt, play, say, spawn_detached
from tests.support.workers import Owner, code_of, states

LEASED = {"parent_policy": ParentPolicy.CANCEL_ON_EXPIRY, "lease_seconds": 30}


@pytest.fixture
def owner(scripted_claude, scripted_codex, roost):
    return Owner(roost)


@pytest.fixture
def pass_time(loop, monkeypatch):
    """Moves the loop's clock on."""
    real, skipped = loop.time, []
    monkeypatch.setattr(loop, "time", lambda: real() + sum(skipped))
    return skipped.append


async def prompts(roost, worker):
    return [each.turn.prompt.text for each in await roost.run(ReadTurns(worker.id, 0, 999))]


async def test_follow_ups_queue_behind_the_active_turn_and_never_steer(owner, roost):
    worker = await owner.at_work()
    await owner.send(worker, "Second")
    assert states(await owner.send(worker, "Third")) == ["running", "queued", "queued"]
    owner.gate().touch()
    assert states(await owner.stopped(worker)) == ["completed"] * 3
    assert (await prompts(roost, worker))[1:] == ["Second", "Third"]


@pytest.mark.parametrize("by_the_user", [False, True])
async def test_cancel_holds_the_queue_until_a_resume(owner, roost, by_the_user):
    worker = await owner.at_work(model="claude")
    await owner.send(worker, "Second")
    await (roost.run(StopChat(worker.id)) if by_the_user else owner.cancel(worker))
    await roost.restart()
    held = await owner.send(worker, "Third")
    assert (held.state, held.busy, states(held)) == ("cancelled", False, ["cancelled", "held", "held"])
    assert "subagent_resume" in held.waiting_for
    owner.gate().touch()
    await asyncio.gather(*(owner.resume(worker, "r", model="codex", message="Mind the gap") for _ in "ab"))
    done = await owner.stopped(worker)
    assert (done.state, done.model, states(done)) == ("completed", "codex", ["completed"] * 3)
    assert [(each.id, each.attempts) for each in done.turns] == [
        (each.id, count) for each, count in zip(held.turns, (2, 1, 1), strict=True)
    ]
    first, again, *others = await prompts(roost, worker)
    assert first in again and "cut short" in again and again.endswith("Mind the gap")
    assert others == ["Second", "Third"] and not await roost.run(ListUnsent(worker.id))
    outputs = [(await owner.read(worker, turn_id=done.turns[0].id, attempt=n)).output for n in (1, 2)]
    assert outputs[0] == "begun" and outputs[1] != outputs[0]
    assert await code_of(owner.resume(worker)) == "invalid_state"


@pytest.mark.slow
async def test_it_is_busy_until_its_commands_have_ended(owner, scripted_claude):
    task = play(ignore_interrupt(), spawn_detached(), say("begun"), hang())
    worker = await owner.reaches(await owner.spawn(task, model="claude"), lambda view: view.output)
    cancelling = asyncio.create_task(owner.cancel(worker))
    assert (await owner.reaches(worker, lambda view: view.activity == "stopping")).busy
    assert await code_of(owner.resume(worker)) == "busy"
    assert states(await owner.send(worker, "Meanwhile")) == ["running", "held"]
    assert (await cancelling).state == "cancelled"
    with suppress(psutil.NoSuchProcess):
        assert psutil.Process(scripted_claude.detached[0]).status() == psutil.STATUS_ZOMBIE


async def test_one_that_never_started_resumes_with_its_task_as_it_was(owner, roost):
    await roost.run(ChangeSetting("tasks_at_once", 1))
    first, second = await owner.at_work(), await owner.spawn("Wait your turn")
    assert second.state == "queued" and "free place" in second.waiting_for
    stopped = await owner.call(TendGroup, action=GroupAction.STOP)
    assert set(stopped.workers) == {first.id, second.id} and not await prompts(roost, second)
    assert states(await owner.stopped(await owner.resume(second))) == ["completed"]
    assert await prompts(roost, second) == ["Wait your turn"]


async def test_after_a_discard_a_resume_needs_a_new_direction(owner, roost):
    await roost.run(ChangeSetting("tasks_at_once", 1))
    first, second = await owner.at_work(), await owner.spawn("Never")
    assert (await owner.call(DiscardQueued, second.id)).state == "cancelled"
    await owner.cancel(first)
    assert await code_of(owner.resume(second)) == "invalid_state"
    done = await owner.stopped(await owner.resume(second, message="This instead"))
    assert states(done) == ["discarded", "completed"] and await prompts(roost, second) == ["This instead"]


async def test_a_failure_and_a_quit_are_told_from_a_cancel(owner, roost):
    failed = await owner.stopped(await owner.spawn(play(exit_now(3)), model="claude"))
    assert failed.state == "failed" and failed.turns[0].error
    working = await owner.at_work()
    await roost.restart()
    assert (await owner.read(working)).state == "interrupted"
    assert (await owner.cancel(working)).state == "interrupted"


@pytest.mark.parametrize("summary", [None, "The key is under the mat."])
async def test_compaction_archives_and_leaves_the_task_as_it_stood(owner, summary):
    worker = await owner.at_work(model="claude")
    assert await code_of(owner.call(CompactWorker, worker.id, worker.revision)) == "busy"
    await owner.cancel(worker)
    assert await code_of(owner.call(CompactWorker, worker.id, worker.revision)) == "stale_revision"
    before = await owner.read(worker, message_limit=20)
    await owner.call(CompactWorker, worker.id, before.revision, summary=summary)
    await owner.stopped(worker)
    after = await owner.read(worker, message_limit=20)
    assert (after.state, after.output, states(after)) == ("cancelled", "begun", ["cancelled", "completed"])
    assert [each.messages for each in after.archives] == [before.message_count]
    assert after.messages[: before.message_count] == before.messages
    owner.gate().touch()
    assert (await owner.stopped(await owner.resume(worker))).state == "completed"


async def test_a_lease_cancels_its_group_only_once_it_is_not_renewed(owner, roost, pass_time):
    leased = [await owner.at_work(**LEASED), await owner.at_work(**LEASED | {"lease_seconds": 3600})]
    kept, others = await owner.at_work(), await Owner(roost, "you").at_work(**LEASED | {"lease_seconds": 900})
    for _ in range(3):
        pass_time(20)
        renewed = await owner.call(TendGroup, action=GroupAction.HEARTBEAT, lease_seconds=30)
        assert set(renewed.workers) == {each.id for each in leased}
    pass_time(31)
    for worker in leased:
        ended = await owner.stopped(worker)
        assert (ended.state, states(ended)) == ("cancelled", ["cancelled"]) and "lease" in ended.turns[
            0
        ].error
    assert [(await owner.read(each)).state for each in (kept, others)] == ["running"] * 2


async def test_over_a_restart_only_a_worker_without_a_lease_keeps_its_place(owner, roost):
    await roost.run(ChangeSetting("tasks_at_once", 1))
    await owner.at_work()
    leased, kept = await owner.spawn(**LEASED), await owner.spawn()
    await roost.restart()
    assert (await owner.stopped(kept)).state == "completed"
    assert states(await owner.read(leased)) == ["held"]


async def test_fan_out_and_queues_are_limited(owner, roost, monkeypatch):
    monkeypatch.setattr(limits, "BUSY_WORKERS", 2)
    monkeypatch.setattr(limits, "QUEUED_MESSAGES", 1)
    monkeypatch.setattr(limits, "STORED_WORKERS", 3)
    first, second = await owner.at_work(), await owner.at_work()
    assert await code_of(owner.spawn()) == "busy"
    await owner.send(second, "One")
    assert await code_of(owner.send(second, "Two")) == "busy"
    await owner.cancel(first)
    await owner.at_work()
    assert await code_of(owner.resume(first)) == "busy"
    assert await code_of(Owner(roost, "you").spawn()) == "limit"


@pytest.mark.parametrize("seed", range(3))
async def test_whatever_races_each_message_completes_once_or_is_discarded(owner, roost, seed):
    chance, worker = random.Random(seed), await owner.spawn("message 0", model="codex")

    async def act(number):
        moves = [lambda: owner.send(worker, f"message {number}")] * 4 + [lambda: owner.resume(worker)] * 3
        moves += [lambda: owner.cancel(worker)] * 2 + [lambda: owner.call(DiscardQueued, worker.id)]
        with suppress(RoostError):
            await chance.choice(moves)()

    for number in range(1, 31, 3):
        await asyncio.gather(*(act(number + each) for each in range(3)))
    await owner.stopped(worker)
    with suppress(RoostError):
        await owner.resume(worker)
    assert set(states(await owner.stopped(worker))) <= {"completed", "discarded", "cancelled"}
    turns = [each.turn for each in await roost.run(ReadTurns(worker.id, 0, 999))]
    completed = [turn.origin for turn in turns if turn.status == "completed"]
    assert len(completed) == len(set(completed))


async def test_a_turn_records_whether_the_owner_or_the_user_wrote_it(owner, roost):
    await roost.run(ChangeSetting("tasks_at_once", 1))
    await owner.at_work()
    worker = await owner.spawn()
    await owner.call(DiscardQueued, worker.id)
    await owner.resume(worker, message="The user's", by_user=True)
    await owner.send(worker, "The owner's")
    await owner.cancel(worker)
    await owner.resume(worker)
    unsent = await roost.run(ListUnsent(worker.id))
    assert [(each.prompt.text, each.is_from_owner) for each in unsent] == [
        ("The user's", False),
        ("The owner's", True),
    ]


async def test_a_second_resume_keeps_the_directions_of_the_first(owner, roost):
    worker = await owner.at_work()
    for attempt, message in enumerate(("Mind the gap", None), 2):
        await owner.cancel(worker)
        await owner.resume(worker, message=message)
        await owner.reaches(
            worker, lambda view, attempt=attempt: view.output_attempt == attempt and view.output
        )
    _, second, third = await prompts(roost, worker)
    assert second == third and second.endswith("Mind the gap")
