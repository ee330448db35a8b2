"""The time of day may jump, as when a laptop wakes or its clock is corrected."""

import time

import pytest

from roost.model.operations.reading import ListUnsent, ReadTurns
from roost.model.operations.system import ChangeSetting
from roost.model.usage import Usage, UsageWindow
from roost.model.workers import ParentPolicy
from roost.runtime.journal import Journal
from roost.runtime.usage import UsageBook
from roost.store import Store
from tests.support.running import said
from tests.support.tasks import Job
from tests.support.workers import Owner

YEAR = 365 * 86_400


@pytest.fixture
def jump(monkeypatch):
    real, jumps = time.time, []
    monkeypatch.setattr(time, "time", lambda: real() + sum(jumps))
    return jumps.append


@pytest.mark.parametrize("seconds", [YEAR, -YEAR])
async def test_a_turn_and_a_lease_go_on_through_a_jump(repository, scripted_claude, roost, jump, seconds):
    owner = Owner(roost)
    worker = await owner.at_work(parent_policy=ParentPolicy.CANCEL_ON_EXPIRY)
    jump(seconds)
    await owner.send(worker, "Second")
    owner.gate().touch()
    assert (await owner.stopped(worker)).state == "completed"
    await roost.restart()
    replies = [said(each) for each in await roost.run(ReadTurns(worker.id, 0, 9))]
    assert replies == ["begun\njob done", "You said: Second"]


async def test_tasks_and_messages_keep_their_order_while_the_clock_runs_backwards(
    repository, scripted_claude, roost, jump
):
    await roost.run(ChangeSetting("tasks_at_once", 1))
    jobs = []
    for title in ("running", "first", "second"):
        jobs.append(await Job.add(roost, title, worktree=None))
        jump(-3600)
    await roost.ask("A follow-up", chat=jobs[1].id, as_task=True)
    await jobs[0].works()
    await roost.restart()
    await jobs[1].works()
    assert (await jobs[2].chat()).status == "queued"
    assert [each.prompt.text for each in await roost.run(ListUnsent(jobs[1].id))] == ["A follow-up"]


async def test_usage_is_not_stuck_at_what_was_seen_while_the_clock_was_ahead(sandbox, jump):
    book = UsageBook(store := Store(sandbox.folders.database), journal := Journal(store), [])
    for seconds, used in ((YEAR, 90), (-YEAR, 5)):
        jump(seconds)
        book.observe("codex", Usage((UsageWindow(300, used, None, time.time()),)))
    await journal.close()
    await store.close()
    assert [each.used_percent for each in book.of("codex").windows] == [5]
