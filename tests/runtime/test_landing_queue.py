"""The order of landings, their scratch worktree, their log and their cancellation."""

import shutil
from pathlib import Path

import psutil
import pytest

from roost.host.processes import is_alive
from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.chatting import DeleteChat
from roost.model.operations.landing import CancelLanding, Land, ReadLandingLog, UpdateFromTarget
from roost.model.worktrees import NewWorktree
from tests.support.agents.scripted import play, say, wait_for
from tests.support.landing import Gate, approve, done, everything, hook, land, outcome, subjects
from tests.support.tasks import Job, commit, write
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("repository", "scripted_claude")


@pytest.mark.slow
async def test_landings_go_one_at_a_time_in_order_and_again_if_the_target_moved(sandbox, roost):
    gate = Gate(sandbox)
    await approve(roost, check=f'{gate.command}; git rev-parse HEAD >> "{sandbox.root}/checked"')
    jobs = [await done(roost, name, {name: ""}) for name in "ABCD"]
    for job in jobs:
        await roost.run(Land(job.id))
    await until(gate.arrivals)
    for job in jobs[1:]:
        await until(lambda job=job: not sandbox.git("--no-optional-locks", "status", "-s", folder=job.folder))
        await job.reaches(lambda chat: chat.landing.stage == "queued")
    for operation in (Land, DeleteChat, UpdateFromTarget):
        with pytest.raises(RoostError, match="is landing"):
            await roost.run(operation(jobs[0].id))
    await roost.run(CancelLanding(jobs[1].id))
    write(jobs[3].folder, {"unseen": ""})
    commit(sandbox, {"mine": ""})
    assert len(gate.arrivals()) == 1
    gate.open()
    assert [(await outcome(job)).stage for job in jobs] == ["landed", "cancelled", "landed", "landed"]
    assert subjects(sandbox)[:-1] == ["D", "C", "A", "Change mine"]
    assert (sandbox.root / "checked").read_text().split()[:0:-1] == sandbox.git(
        "rev-list", "-3", "main"
    ).split()
    assert not (sandbox.project / "unseen").exists() and (jobs[3].folder / "unseen").exists()
    stages = (each.landing for each in roost.events if isinstance(each, Chat) and each.id == jobs[0].id)
    assert list(dict.fromkeys(each.stage for each in stages if each)) == (
        ["queued", "committing", "replaying", "setting-up", "checking", "moving", "landed"]
    )


@pytest.mark.slow
async def test_the_scratch_worktree_is_set_up_like_any_other_and_reused(sandbox, roost):
    async def lands(files):
        """Gives how often the scratch worktree has been set up."""
        write(job.folder, files)
        assert (await land(job)).stage == ("check-failed" if "broken" in files else "landed")
        return len(record.read_text().splitlines()) - 1

    record = sandbox.root / "setups"
    write(sandbox.project, {".env": "secret"})
    await approve(
        roost,
        setup=f'echo "$ROOST_PORT $PWD" >> "{record}"; touch built.log; git symbolic-ref HEAD || touch made',
        check="cat .env built.log made; test ! -e stray -a ! -e broken; grep -q two README.md\n"
        "touch stray; echo spoilt > README.md; git switch -q side",
    )
    sandbox.git("branch", "side")
    side = sandbox.git("rev-parse", "side")
    job = await done(roost, "Work", {}, worktree=NewWorktree(copies=(".env",)))
    assert [await lands(files) for files in ({"a": "1"}, {"a": "2"}, {"uv.lock": ""})] == [1, 1, 2]
    assert await lands({"broken": ""}) == 2
    (job.folder / "broken").unlink()
    assert await lands({"a": "3"}) == 3
    write(sandbox.project, {".env": "renewed"})
    assert await lands({"a": "4"}) == 4 and "renewed" in await roost.run(ReadLandingLog(job.id))
    own, *others = (line.split(" ", 1) for line in record.read_text().splitlines())
    port, scratch = others[-1]
    assert Path(scratch).is_relative_to(sandbox.folders.data) and {each[1] for each in others} == {scratch}
    shutil.rmtree(scratch)
    assert await lands({"a": "5"}) == 5
    later = await done(roost, "Later", {})
    assert len({own[0], port, str((await later.chat()).worktree.port)}) == 3
    assert sandbox.git("rev-parse", "side") == side and len(sandbox.git("branch").splitlines()) == 4


async def test_a_turn_can_run_during_the_check_and_its_work_does_not_land(sandbox, roost):
    gate, turn_gate = Gate(sandbox), sandbox.root / "again"
    await approve(roost, check=gate.command)
    job = await done(roost, "Work", {"a": "1"})
    commit(sandbox, {"b": ""})
    await roost.run(Land(job.id, squash=True))
    await until(gate.arrivals)
    again = Job(roost, await roost.ask(play(say("at work"), wait_for(turn_gate)), chat=job.id), turn_gate)
    await roost.hears(again.turn, "at work")
    await again.finish({"a": "2"})
    gate.open()
    assert await outcome(job) is None and sandbox.git("show", "main:a") == "1"
    assert (await land(job)).stage == "landed" and sandbox.git("show", "main:a") == "2"


async def test_a_failed_setup_is_refused_with_its_output(sandbox, roost):
    job = await done(roost, "Work", {"a": ""})
    await approve(roost, setup="echo no network; exit 2", check="true")
    landing = await land(job)
    assert landing.stage == "refused" and "\nno network" in landing.problem.diagnostic


@pytest.mark.parametrize("step", ["pre-commit", "setup", "check", "quit"])
async def test_a_cancel_ends_every_process_and_changes_nothing(sandbox, roost, step):
    gate = Gate(sandbox)
    job = await done(roost, "Work", {"a": "work"})
    if step == "pre-commit":
        hook(sandbox, step, gate.command)
    else:
        detached = f"(nohup {sandbox.script('daemon', gate.command).name} >/dev/null 2>&1 &); {gate.command}"
        await approve(roost, **{"check": "true", step.replace("quit", "check"): detached})
    before = everything(sandbox)
    await roost.run(Land(job.id))
    await until(lambda: len(gate.arrivals()) == (1 if step == "pre-commit" else 2))
    held = [psutil.Process(pid) for pid in gate.arrivals()]
    await (roost.restart() if step == "quit" else roost.run(CancelLanding(job.id)))
    landing = (await job.chat()).landing
    assert landing.stage == "cancelled" and ("quit" in landing.problem.message) == (step == "quit")
    assert not any(map(is_alive, held)) and everything(sandbox) == before
    with pytest.raises(RoostError, match="is not landing"):
        await roost.run(CancelLanding(job.id))
    gate.open()
    assert (await land(job)).stage == "landed"


@pytest.mark.slow
async def test_a_moving_target_is_stopped_neither_by_cancel_nor_by_quit(sandbox, roost):
    gate = Gate(sandbox)
    job = await done(roost, "Work", {"a": "work"})
    hook(sandbox, "post-merge", gate.command)
    await roost.run(Land(job.id))
    await until(gate.arrivals)
    try:
        with pytest.raises(RoostError, match="too late"):
            await roost.run(CancelLanding(job.id))
        await roost.restart()
        assert (await job.chat()).landing.stage == "moving"
    finally:
        gate.open()
    assert (await outcome(job)).stage == "landed"
