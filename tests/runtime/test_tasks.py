import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from roost.model.chats import Chat, Choice, Prompt
from roost.model.errors import RoostError
from roost.model.operations.chatting import DeleteChat, DiscardUnsent, StopChat
from roost.model.operations.landing import PlanCommit
from roost.model.operations.parallel import AddTasks, RetryTask, WaitFor
from roost.model.operations.reading import ListChats, ListUnsent
from roost.model.operations.system import ChangeSetting
from roost.model.worktrees import NewWorktree
from tests.support.agents.scripted import exit_now, play, start_command, wait_for
from tests.support.tasks import Job, commit, write
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("repository")
READING = {"worktree": None, "read_only": True}


@pytest.mark.slow
async def test_the_queue_runs_as_many_as_the_setting_says(scripted_claude, roost):
    await roost.run(ChangeSetting("tasks_at_once", 2))
    jobs = [await Job.add(roost, f"Task {number}") for number in range(4)]
    assert [job.turn.status for job in jobs] == ["running", "running", "queued", "queued"]
    assert not Path((await jobs[3].chat()).folder).exists()
    assert (await roost.ended(await roost.ask("a chat is no task"))).turn.status == "completed"
    await jobs[0].finish()
    await jobs[2].works()
    await jobs[3].waits("slot")
    await roost.run(ChangeSetting("tasks_at_once", 3))
    await jobs[3].works()
    with pytest.raises(RoostError, match="from 1 to 32"):
        await roost.run(ChangeSetting("tasks_at_once", 33))


async def test_no_task_starts_while_memory_is_short(scripted_claude, roost):
    await roost.run(ChangeSetting("free_memory_mib", 10**9))
    job = await Job.add(roost, "Hungry")
    assert "memory" in (await job.waits("memory")).text
    await roost.run(ChangeSetting("free_memory_mib", 0))
    await job.finish()


async def test_shared_folder_tasks_take_turns(sandbox, scripted_claude, roost):
    first, second = [await Job.add(roost, title, worktree=None) for title in ("First", "Second")]
    assert "First" in (await second.waits("checkout")).text
    assert await first.finish() == await second.works() == sandbox.project


async def test_a_chat_tells_its_action_and_model(sandbox, scripted_claude, roost):
    turn = await roost.ask(play(start_command("pytest -x"), wait_for(sandbox.root / "go")))
    job = Job(roost, turn, sandbox.root / "go")
    await job.reaches(lambda chat: "pytest -x" in chat.action)
    await job.finish()
    assert ((chat := await job.chat()).action, chat.model) == ("", (await roost.ended(turn)).turn.model)


async def test_work_is_committed_only_when_asked_or_waited_for(sandbox, scripted_claude, roost):
    plain, committing = (
        await Job.add(roost, "Plain"),
        await Job.add(roost, "Tidy", worktree=NewWorktree(auto_commit=True)),
    )
    folders = [await job.finish({"new.txt": "x"}) for job in (plain, committing)]
    assert [sandbox.git("status", "--porcelain", folder=each) for each in folders] == ["?? new.txt\n", ""]
    assert sandbox.git("log", "-1", "--format=%s", folder=folders[1]) == "Tidy\n"
    late = await Job.add(roost, "Late", after=(plain.id,))
    assert (await late.works() / "new.txt").exists()


async def test_a_dependant_gets_its_parents_replies_and_commits(sandbox, scripted_claude, roost):
    api, docs = await Job.add(roost, "Api"), await Job.add(roost, "Docs")
    both = await Job.add(roost, "Both", after=(api.id, docs.id))
    await api.finish({"api.py": "a", "README.md": "ONE\ntwo\nthree\n"})
    assert "Docs" in (await both.waits("parents")).text
    await docs.finish({"README.md": "one\ntwo\nTHREE\n"})
    folder = await both.finish()
    assert (folder / "README.md").read_text() == "ONE\ntwo\nTHREE\n" and (folder / "api.py").exists()
    told = json.dumps(scripted_claude.received[-1])
    assert "Api is done" in told and "Docs is done" in told and "at work\\n" not in told
    assert sandbox.git("status", "--porcelain") == "" and not (sandbox.project / "api.py").exists()
    await roost.ended(await roost.ask("more", chat=both.id))
    assert "Api is done" not in json.dumps(scripted_claude.received[-1])


@pytest.mark.slow
async def test_a_conflict_blocks_a_dependant_but_not_a_coordinator(sandbox, scripted_claude, roost):
    left, right = await Job.add(roost, "Left"), await Job.add(roost, "Right")
    merging = await Job.add(roost, "Merging", after=(left.id, right.id))
    summing = await Job.add(roost, "Summing", after=(left.id, right.id), **READING)
    last = await Job.add(roost, "Last", after=(merging.id,))
    await left.finish({"README.md": "left"})
    folder = await right.finish({"README.md": "right"})
    assert "conflicts in README.md" in (await merging.waits("blocked")).text
    assert "“Merging” is blocked" in (await last.waits("blocked")).text
    await summing.finish()
    commit(sandbox, {"README.md": "left"}, folder)
    await roost.run(RetryTask(last.id))
    await merging.finish()
    assert (await last.works() / "README.md").read_text() == "left"


async def test_a_rejected_commit_blocks_those_who_wait(sandbox, scripted_claude, roost):
    write(sandbox.project, {".git/hooks/pre-commit": "#!/bin/sh\necho no tabs; exit 1"})
    (hook := sandbox.project / ".git/hooks/pre-commit").chmod(0o755)
    parent = await Job.add(roost, "Parent")
    child = await Job.add(roost, "Child", after=(parent.id,))
    await parent.finish({"new.txt": "x"})
    assert "no tabs" in (await child.waits("blocked")).diagnostic
    hook.unlink()
    await roost.run(RetryTask(child.id))
    assert (await child.works() / "new.txt").exists()


async def test_a_failed_or_cancelled_task_blocks_its_dependants_until_retried(scripted_claude, roost):
    failed = await roost.ask(f"Doomed\n{play(exit_now(1))}", as_task=True, **READING)
    assert (
        "“Doomed” failed"
        in (await (await Job.add(roost, "Orphan", after=(failed.chat,))).waits("blocked")).text
    )
    first = await Job.add(roost, "First")
    second = await Job.add(roost, "Second", after=(first.id,))
    third = await Job.add(roost, "Third", after=(second.id,))
    for stopped, blocked in ((second, third), (first, third)):
        await roost.run(StopChat(stopped.id))
        assert "“Second” was stopped" in (await blocked.waits("blocked")).text
    with pytest.raises(RoostError, match="“Third” waits for “Second”"):
        await roost.run(DeleteChat(second.id))
    await roost.run(RetryTask(third.id))
    for job in (first, second, third):
        await job.finish()
        assert await roost.run(ListUnsent(job.id)) == []


async def test_a_block_lifts_as_soon_as_the_parent_works_again(scripted_claude, roost):
    parent = await Job.add(roost, "Parent")
    child = await Job.add(roost, "Child", after=(parent.id,))
    await roost.run(StopChat(parent.id))
    await child.waits("blocked")
    await roost.ask(play(wait_for(parent.gate)), chat=parent.id)
    await child.waits("parents")


async def test_an_edited_task_is_still_a_task(scripted_claude, roost):
    await roost.run(ChangeSetting("tasks_at_once", 1))
    _, queued = await Job.add(roost, "Running"), await Job.add(roost, "Queued")
    await roost.run(DiscardUnsent(queued.turn.id))
    await roost.ask("Queued, but better", chat=queued.id)
    await queued.waits("slot")


async def test_a_worktree_is_followed_to_another_branch(sandbox, scripted_claude, roost):
    job = await Job.add(roost, "Wander", worktree=NewWorktree(auto_commit=True))
    sandbox.git("switch", "-qc", "its-own", folder=await job.works())
    await job.finish({"new.txt": "x"})
    assert "Commit to its-own" in [item.text for item in (await roost.ended(job.turn)).items]
    assert ((chat := await job.chat()).branch, chat.worktree.branch) == ("its-own", "its-own")


async def test_a_dependant_says_what_a_shared_folder_task_could_not_give_it(scripted_claude, roost):
    parent = await Job.add(roost, "Shared", worktree=None)
    child = await Job.add(roost, "Child", after=(parent.id,))
    await parent.finish({"loose.txt": "x"})
    assert not (await child.finish() / "loose.txt").exists()
    await roost.hears(child.turn, "What it left uncommitted is not in this one")
    assert "not in your folder" in json.dumps(scripted_claude.received[-1])


async def test_a_dependant_waits_for_its_parents_queued_follow_up(scripted_claude, roost):
    parent = await Job.add(roost, "Parent")
    child = await Job.add(roost, "Child", after=(parent.id,))
    await parent.works()
    await roost.ask("one more thing", chat=parent.id)
    await parent.finish()
    await child.finish()
    assert "You said: one more thing" in json.dumps(scripted_claude.received[-1])


async def test_waits_can_be_added_and_ended_but_never_in_a_cycle(scripted_claude, roost):
    first = await Job.add(roost, "First")
    second = await Job.add(roost, "Second", after=(first.id,))
    third = await Job.add(roost, "Third", after=(second.id,))
    for chat, parent, cause in (
        (second, third, "cycle"),
        (second, second, "itself"),
        (first, third, "cycle"),
    ):
        with pytest.raises(RoostError, match=cause):
            await roost.run(WaitFor(chat.id, parent.id))
    await roost.run(WaitFor(third.id, second.id, on=False))
    await third.works()
    with pytest.raises(RoostError, match="not queued"):
        await roost.run(WaitFor(first.id, third.id))
    await roost.run(WaitFor(second.id, third.id))
    await first.finish()
    await second.reaches(lambda chat: chat.wait.text == "Waits for “Third”.")


async def test_one_prompt_goes_to_several_agents_or_to_none(sandbox, scripted_claude, scripted_codex, roost):
    def to(*agents):
        choices = tuple(map(Choice, agents))
        return AddTasks(Prompt("Add search"), str(sandbox.project), choices, NewWorktree("feature/search"))

    with pytest.raises(RoostError, match="nobody"):
        await roost.run(to("codex", "nobody"))
    assert await roost.run(ListChats()) == []
    turns = await roost.run(adding := to("codex", "claude", "claude"))
    assert [turn.id for turn in await roost.run(adding)] == [turn.id for turn in turns]
    chats = [await roost.chat((await roost.ended(turn)).turn.chat) for turn in turns]
    assert [(chat.title, chat.branch, chat.status) for chat in chats] == [
        ("Add search · codex", "feature/search-codex", "completed"),
        ("Add search · claude", "feature/search-claude", "completed"),
        ("Add search · claude 2", "feature/search-claude-2", "completed"),
    ]
    assert (await roost.run(PlanCommit(chats[2].id))).message == "Add search"


async def test_the_queue_survives_a_restart_and_nothing_reruns(scripted_claude, roost):
    await roost.run(ChangeSetting("tasks_at_once", 1))
    running, queued = await Job.add(roost, "Running"), await Job.add(roost, "Queued")
    dependant = await Job.add(roost, "Dependant", after=(running.id,))
    await running.works()
    await roost.restart()
    await queued.finish()
    await dependant.waits("blocked")
    assert (await running.chat()).status == "interrupted"


@pytest.mark.parametrize("seed", range(3))
async def test_whatever_is_done_the_queue_keeps_its_rules_and_drains(scripted_codex, roost, seed):
    chance, jobs, seen, breaches = random.Random(seed), [], {}, []

    def watch(chat):
        if isinstance(chat, Chat):
            has_begun = chat.status == "running" and (
                chat.id not in seen or seen[chat.id].status != "running"
            )
            seen[chat.id] = chat
            if sum(each.status == "running" for each in seen.values()) > 2:
                breaches.append("too many at once")
            if has_begun and any(seen[parent].status != "completed" for parent in chat.awaited):
                breaches.append(f"{chat.title} began too early")

    await roost.run(ChangeSetting("tasks_at_once", 2))
    roost.subscribe(watch)
    for step in range(30):
        if len(jobs) < 2 or chance.random() < 0.3:
            after = tuple(job.id for job in jobs if chance.random() < 0.3)
            jobs.append(await Job.add(roost, f"Task {step}", after=after, **READING))
        elif chance.random() < 0.2:
            chance.choice(jobs).gate.touch()
        else:
            one, other = (job.id for job in chance.sample(jobs, 2))
            with suppress(RoostError):
                await roost.run(chance.choice([StopChat(one), RetryTask(one), WaitFor(one, other)]))
    for job in jobs:
        job.gate.touch()
        if (await job.chat()).status == "interrupted":
            await roost.run(RetryTask(job.id))
    await until(lambda: all(chat.status == "completed" for chat in seen.values()))
    assert not breaches
