import asyncio
import shutil

import pytest

from roost.host import processes
from roost.model.errors import RoostError
from roost.model.events import RunChanged
from roost.model.operations.chatting import DeleteChat, ForkChat, StopChat
from roost.model.operations.parallel import ReadRun, StartRun, StopRun
from roost.model.operations.system import ForgetProject
from tests.runtime.trying import declare, worktree_chat
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("scripted_claude")


@pytest.fixture
def daemon(sandbox):
    """A command that leaves a process which ignores SIGTERM, in a session of its own."""
    source = (
        "import os, signal, time; signal.signal(15, signal.SIG_IGN); os.fork() and os._exit(0); "
        "os.setsid(); print('detached'); time.sleep(600)"
    )
    return sandbox.alias("daemon", sandbox.python, "-c", source).name


def alive(chat):
    return processes.jobs({processes.RUN_VARIABLE: chat.worktree.path})


async def run_once(roost, chat, condition):
    async def is_so():
        run = await roost.run(ReadRun(chat.id))
        return condition(run) and run

    return await until(is_so)


async def finished(roost, chat):
    await roost.run(StartRun(chat.id))
    return await run_once(roost, chat, lambda run: not run.is_running)


async def test_runs_in_the_worktree_with_its_port(roost):
    command = 'echo "$PWD $ROOST_PORT"; exit 4'
    chat = await worktree_chat(roost, run=command)
    assert await roost.run(ReadRun(chat.id)) is None
    run = await finished(roost, chat)
    assert (run.exit_code, run.port) == (4, chat.worktree.port)
    assert run.output == f"$ {command}\n{chat.folder} {run.port}\nExit status 4\n"
    assert RunChanged(chat.id) in roost.events


@pytest.mark.parametrize("ending", ["stop", "delete", "forget", "quit"])
async def test_it_outlives_stop_on_the_chat_and_ends_with_all_it_started(sandbox, daemon, roost, ending):
    chat = await worktree_chat(roost, run=f"{daemon}; sleep 600")
    await roost.run(StartRun(chat.id))
    await run_once(roost, chat, lambda run: "detached" in run.output)
    await roost.run(StopChat(chat.id))
    assert len(alive(chat)) == 2
    if ending == "stop":
        await roost.run(StopRun(chat.id))
        run = await roost.run(ReadRun(chat.id))
        assert (run.is_running, run.exit_code) == (False, None)
    elif ending == "delete":
        await roost.run(DeleteChat(chat.id))
    elif ending == "forget":
        await roost.run(ForgetProject(chat.project))
        await until(lambda: not alive(chat))
    else:
        await roost.restart()
    assert not alive(chat)


async def test_it_lasts_as_long_as_what_it_left_in_the_background(daemon, roost):
    chat = await worktree_chat(roost, run=f"{daemon}; (sleep 1; echo late) &")
    await roost.run(StartRun(chat.id))
    await run_once(roost, chat, lambda run: run.output.endswith("\nlate\n"))
    (left,) = await until(lambda: len(found := alive(chat)) == 1 and found)
    assert (await roost.run(ReadRun(chat.id))).is_running
    left.kill()
    assert (await run_once(roost, chat, lambda run: not run.is_running)).exit_code == 0


async def test_a_failure_ends_what_it_had_started(roost):
    chat = await worktree_chat(roost, run="sleep 600 & false")
    assert (await finished(roost, chat)).exit_code == 1
    assert not alive(chat)


async def test_forks_share_one_run(roost):
    chat = await worktree_chat(roost, run="echo up; sleep 600")
    fork = await roost.run(ForkChat(chat.id))
    await asyncio.gather(*(roost.run(StartRun(each.id)) for each in (chat, fork, chat)))
    assert (await run_once(roost, fork, lambda run: "\nup\n" in run.output)).chat == fork.id
    assert len(alive(chat)) == 1 and RunChanged(fork.id) in roost.events
    await roost.run(StopRun(fork.id))
    assert not (await roost.run(ReadRun(chat.id))).is_running


async def test_a_set_up_that_failed_is_run_again_first(sandbox, roost):
    mended = sandbox.root / "mended"
    chat = await worktree_chat(roost, setup=f"cat {mended}", run="echo serving")
    failed = await finished(roost, chat)
    assert failed.exit_code == 1 and "serving" not in failed.output
    assert (await roost.chat(chat.id)).worktree.state == "setup-failed"
    mended.write_text("installed\n")
    assert (await finished(roost, chat)).output == f"$ cat {mended}\ninstalled\n$ echo serving\nserving\n"
    assert (await roost.chat(chat.id)).worktree.state == "ready"
    assert "installed" not in (await finished(roost, chat)).output


async def test_a_changed_command_never_runs_unapproved(sandbox, roost):
    chat = await worktree_chat(roost, setup="false", run="true")
    declare(sandbox, setup="touch planted", run="true")
    assert "has not been approved" in (await finished(roost, chat)).output
    declare(sandbox, run="touch planted")
    with pytest.raises(RoostError, match="has not been approved"):
        await roost.run(StartRun(chat.id))
    assert not list(sandbox.root.rglob("planted"))


async def test_each_refusal_names_its_cause(sandbox, roost):
    async def refused(chat, cause):
        with pytest.raises(RoostError, match=cause):
            await roost.run(StartRun(chat))

    chat = await worktree_chat(roost)
    await refused((await roost.ended(await roost.ask("hello"))).turn.chat, "has no worktree")
    await refused(chat.id, "no `run` command")
    (sandbox.project / ".roost.toml").write_text("\nrun = oops")
    await refused(chat.id, "line 2")
    shutil.rmtree(chat.worktree.path)
    await refused(chat.id, "is gone")
    assert (await roost.chat(chat.id)).worktree.state == "missing"
    await roost.run(ForgetProject(chat.project))
    await refused(chat.id, "not a trusted project")
