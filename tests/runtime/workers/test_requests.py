"""Spawning, retrying and reading workers."""

import asyncio
import re

import pytest

from roost.model import limits
from roost.model.operations.chatting import DiscardUnsent, ForkChat, RewindChat, UpdateChat
from roost.model.operations.delegating import (
    CancelWorker,
    CheckHealth,
    CompactWorker,
    DeleteWorker,
    DiscardQueued,
    ListModels,
    ListWorkers,
    ReadWorker,
    ResumeWorker,
    SendToWorker,
    WaitForWorkers,
)
from roost.model.operations.reading import ReadTurns
from roost.model.operations.system import ChangeSetting
from roost.model.workers import ParentPolicy
from tests.support.agents.scripted import play, say, start_command
from tests.support.workers import Owner, code_of, states


@pytest.fixture
def owner(scripted_claude, roost):
    return Owner(roost)


async def test_a_worker_is_a_read_only_task_with_an_owner(owner, roost):
    spawned = await owner.spawn(
        "Count the files", title="Census", owner_label="A shell", instructions="Be brief"
    )
    assert re.fullmatch("[0-9a-f]{32}", spawned.id) and spawned.busy
    done = await owner.stopped(spawned)
    assert (done.state, done.title, done.permission, done.owner_id) == (
        "completed",
        "Census",
        "read-only",
        "me",
    )
    assert done.model == "claude" and done.workspace_root == str(roost.sandbox.project)
    assert all(text in done.output for text in ("Count the files", "Be brief", "You may only read"))
    chat = await roost.chat(done.id)
    assert (chat.access, chat.is_task, chat.worker.owner_label) == ("read-only", True, "A shell")


async def test_racing_and_restarted_retries_get_the_one_worker(owner, roost):
    racers = await asyncio.gather(*(owner.spawn(request="a") for _ in range(8)))
    await owner.stopped(racers[0])
    await roost.restart()
    again = await owner.spawn(request="a", lease_seconds=120)  # a default, spelt out
    assert {each.id for each in (*racers, again)} == set(await owner.ids()) and len(again.turns) == 1


async def test_a_request_id_is_its_owners_and_for_one_set_of_arguments(owner, roost):
    first = await owner.stopped(await owner.spawn(request="a"))
    for misuse in (
        owner.spawn("Other", "a"),
        owner.spawn(request="a", title="Other"),
        owner.send(first, "Look", "a"),
    ):
        assert await code_of(misuse) == "request_conflict"
    assert await owner.ids() == [first.id]
    assert (await Owner(roost, "you").spawn(request="a")).id != first.id


@pytest.mark.parametrize("by_the_user", [False, True])
async def test_a_discarded_follow_up_does_not_come_back_by_a_retry(owner, roost, by_the_user):
    worker = await owner.at_work()
    queued = (await owner.send(worker, "Never", "f")).turns[1]
    await (roost.run(DiscardUnsent(queued.id)) if by_the_user else owner.call(DiscardQueued, worker.id))
    assert states(await owner.send(worker, "Never", "f")) == ["running", "discarded"]
    owner.gate().touch()
    assert states(await owner.stopped(worker)) == ["completed", "discarded"]


async def test_only_its_owner_changes_a_worker_and_anybody_reads_it(owner, roost):
    worker = await owner.stopped(await owner.spawn())
    changes = {
        SendToWorker: ("r", "More"),
        ResumeWorker: ("r",),
        CompactWorker: (worker.revision,),
        **dict.fromkeys((CancelWorker, DiscardQueued, DeleteWorker), ()),
    }
    for stranger in (Owner(roost, "you"), Owner(roost, None)):
        for operation, arguments in changes.items():
            assert await code_of(stranger.call(operation, worker.id, *arguments)) == "owner_mismatch"
        assert await stranger.read(worker) == worker


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"task": "x" * (limits.TASK_CHARACTERS + 1)}, "invalid_arguments"),
        ({"task": " \n"}, "invalid_arguments"),
        ({"lease_seconds": 29}, "invalid_arguments"),
        ({"owner_id": "chat:abc"}, "invalid_arguments"),
        ({"owner_id": None, "parent_policy": ParentPolicy.CANCEL_ON_EXPIRY}, "invalid_arguments"),
        ({"model": "nobody"}, "unknown_model"),
        ({"model": "claude/nothing"}, "unknown_model"),
        ({"workspace_root": "/"}, "foreign_root"),
        ({"workspace_root": "relative"}, "foreign_root"),
    ],
    ids=lambda value: value if isinstance(value, str) else next(iter(value)),
)
async def test_a_bad_spawn_has_a_code_and_uses_nothing_up(owner, options, code):
    assert await code_of(owner.spawn(request="a", **options)) == code
    assert not await owner.ids()
    assert (await owner.stopped(await owner.spawn("x" * limits.TASK_CHARACTERS, "a"))).state == "completed"


async def test_an_ordinary_chat_and_another_projects_worker_are_not_found(owner, roost):
    chat = (await roost.ended(await roost.ask("Mine"))).turn.chat
    elsewhere = await owner.spawn(workspace_root=await roost.another_project())
    for wanted in (chat, elsewhere.id, "0" * 32):
        assert await code_of(owner.call(ReadWorker, wanted)) == "not_found"
        assert await code_of(owner.call(WaitForWorkers, (wanted,))) == "not_found"


async def test_each_listed_model_can_be_named_and_the_default_is_a_setting(owner, roost):
    agent, *models = [each.id for each in (await owner.call(ListModels)).models]
    assert agent == "claude" and models
    worker = await owner.stopped(await owner.spawn(model=models[-1].upper()))
    (exchange,) = await roost.run(ReadTurns(worker.id, 0, 1))
    assert worker.model == models[-1] == f"claude/{exchange.turn.choice.model}"
    assert exchange.turn.reason == "chosen for this worker"
    await roost.run(ChangeSetting("worker_model", models[0]))
    assert (await owner.spawn()).model == models[0]
    assert [each.id for each in (await owner.call(ListModels)).models if each.is_default] == models[:1]


async def test_health_is_not_ready_without_an_agent(roost):
    health = await Owner(roost).call(CheckHealth)
    assert (health.ready, health.workspace_root) == (False, str(roost.sandbox.project))


async def test_output_and_history_are_paged_at_offsets_that_hold(owner):
    worker = await owner.stopped(await owner.spawn(play(say("één"), start_command("ls"), say("twee 🐦"))))
    pages, offset = [], 0
    while offset is not None:
        page = await owner.read(worker, output_offset=offset, output_limit=4)
        pages, offset = [*pages, page.output], page.next_output_offset
    assert pages == ["één\n", "\ntwe", "e 🐦"]
    before = await owner.read(worker, message_limit=20)
    assert [each.role for each in before.messages] == ["user", "notice", "assistant", "tool", "assistant"]
    later = await owner.stopped(await owner.send(worker, play(say("drie"))))
    assert later.output == "drie" and later.revision > worker.revision and not later.messages
    assert (await owner.read(worker, turn_id=worker.turns[0].id)).output == "".join(pages)
    page = await owner.read(worker, after_message=3, message_limit=2)
    assert (page.messages, page.next_message, page.message_count) == (before.messages[3:], 5, 7)
    assert await code_of(owner.read(worker, turn_id="none")) == "not_found"
    assert await code_of(owner.read(worker, attempt=2)) == "not_found"


async def test_the_list_is_paged_newest_first_and_by_owner(owner, roost):
    mine = [(await owner.spawn()).id for _ in range(3)]
    yours = await Owner(roost, "you").spawn()
    await roost.restart()
    assert await owner.ids() == [yours.id, *reversed(mine)]
    pages = [await owner.call(ListWorkers, offset=offset, limit=2) for offset in (0, 2, 9)]
    assert [[each.id for each in page.workers] for page in pages] == [mine[:0:-1], mine[:1], []]
    assert [(page.next_offset, page.total) for page in pages] == [(2, 3), (None, 3), (None, 3)]


async def test_a_wait_ends_with_the_first_that_stops_or_else_cancels_nothing(owner):
    ids = ((await owner.at_work("a")).id, (await owner.at_work("b")).id)
    assert (await owner.call(WaitForWorkers, ids, 10)).timed_out
    waiting = asyncio.create_task(owner.call(WaitForWorkers, ids))
    owner.gate("b").touch()
    waited = await waiting
    assert not waited.timed_out and [each.state for each in waited.workers] == ["running", "completed"]
    assert waited.workers[1].output == "begun\n\nb done"


async def test_only_a_stopped_worker_is_deleted_and_its_request_id_goes_with_it(owner):
    worker = await owner.at_work(request="a")
    assert await code_of(owner.call(DeleteWorker, worker.id)) == "busy"
    await owner.cancel(worker)
    assert (await owner.call(DeleteWorker, worker.id)).deleted == worker.id
    assert not await owner.ids() and (await owner.spawn(request="a")).id != worker.id


async def test_the_user_forks_a_worker_but_does_not_rewrite_it(owner, roost):
    worker = await owner.stopped(await owner.spawn())
    for refused in (RewindChat(worker.id, 0), UpdateChat(worker.id, read_only=False)):
        assert await code_of(roost.run(refused)) == "refused"
    assert not (await roost.run(ForkChat(worker.id))).worker
    assert await owner.ids() == [worker.id]
