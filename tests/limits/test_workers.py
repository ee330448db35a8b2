"""Workers: their tasks, their number and depth, and what an owner is shown of them."""

from dataclasses import replace

import pytest

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.operations.delegating import CheckHealth, DeleteWorker, ListWorkers
from roost.store import changes
from tests.support.agents.scripted import play, say
from tests.support.remembering import chat_in
from tests.support.workers import Owner, states

pytestmark = pytest.mark.usefixtures("scripted_claude")


@pytest.fixture
def owner(roost):
    return Owner(roost)


async def refused(call, code, words):
    with pytest.raises(RoostError, match=words) as caught:
        await call
    assert caught.value.problem.code == code


async def test_a_task_and_a_message(owner):
    text = "🐦" * limits.TASK_CHARACTERS
    await refused(owner.spawn(text + "!"), "invalid_arguments", "200,000 characters long, not 200,001")
    worker = await owner.stopped(await owner.spawn(text))
    await refused(owner.send(worker, text + "!"), "invalid_arguments", "200,000 characters long")
    await owner.stopped(await owner.send(worker, text))
    output, offset = "", 0
    while offset is not None:
        page = await owner.read(worker, output_offset=offset, output_limit=50_000)
        output, offset = output + page.output, page.next_output_offset
    assert output == f"You said: {text}" and states(page) == ["completed"] * 2


async def test_the_depth(owner, roost):
    await owner.allow("tools")
    parent = Owner(roost, caller=await chat_in(roost))
    for _ in range(limits.WORKER_DEPTH):
        assert (await parent.call(CheckHealth)).ready
        worker = await parent.stopped(await parent.spawn())
        assert worker.state == "completed"
        parent = Owner(roost, caller=worker.id)
    await refused(parent.spawn(), "limit", "nest at most 2 deep")
    assert not (await parent.call(CheckHealth)).ready and len(await owner.ids()) == limits.WORKER_DEPTH


async def test_busy_workers(owner, roost):
    stopped = await owner.cancel(await owner.at_work())
    busy = [await owner.spawn(owner.gated("job")) for _ in range(limits.BUSY_WORKERS)]
    for one_more in (owner.spawn(), owner.send(stopped, "More"), owner.resume(stopped)):
        await refused(one_more, "busy", "20 busy workers already")
    busy.append(await Owner(roost, "another").spawn())
    owner.gate().touch()
    assert {(await owner.stopped(each)).state for each in busy} == {"completed"}
    assert (await owner.stopped(await owner.resume(stopped))).state == "completed"


async def test_a_workers_queue_and_the_turns_that_its_status_lists(owner):
    worker = await owner.at_work()
    views = [await owner.send(worker, f"Message {number}") for number in range(limits.QUEUED_MESSAGES)]
    await refused(owner.send(worker, "One more"), "busy", "50 messages already wait")
    assert states(views[limits.VIEWED_TURNS - 2]) == ["running", *["queued"] * (limits.VIEWED_TURNS - 1)]
    assert states(views[limits.VIEWED_TURNS - 1]) == ["queued"] * limits.VIEWED_TURNS

    await owner.cancel(worker)
    await refused(owner.send(worker, "One more"), "limit", "50 messages already wait")
    owner.gate().touch()
    assert states(await owner.stopped(await owner.resume(worker))) == ["completed"] * limits.VIEWED_TURNS
    assert (await owner.read(worker, turn_id=worker.turns[0].id)).output.endswith("job done")


async def test_stored_workers(owner, roost):
    first = await roost.chat((await owner.stopped(await owner.spawn())).id)
    with roost.database() as db, db:
        copies = (replace(first, id=f"{at:032}", turn_count=0) for at in range(limits.STORED_WORKERS - 2))
        changes.apply(db, copies)
    await roost.restart()
    last = await owner.stopped(await owner.spawn())
    await refused(owner.spawn(), "limit", "keeps 5,000 workers already")
    page = await owner.call(ListWorkers, offset=limits.STORED_WORKERS - 1)
    assert (page.total, [each.id for each in page.workers]) == (limits.STORED_WORKERS, [first.id])
    await owner.call(DeleteWorker, last.id)
    assert (await owner.stopped(await owner.spawn())).state == last.state == "completed"


async def test_a_message_in_a_page_of_history(owner):
    whole, longer = "a" * limits.HISTORY_CHARACTERS, "b" * (limits.HISTORY_CHARACTERS + 1)
    worker = await owner.stopped(await owner.spawn(play(say(whole), say(longer))))
    view = await owner.read(worker, message_limit=20, output_limit=50_000)
    replies = [(each.text, each.is_cut) for each in view.messages if each.role == "assistant"]
    assert replies == [(whole, False), (longer[:-1], True)] and view.output == f"{whole}\n\n{longer}"
