import asyncio
import logging
import time

import pytest

from roost.host import logs, processes
from roost.host.child import start_child
from roost.host.json_lines import Oversized
from roost.host.ports import PORTS, free_range
from roost.host.updates import latest_release
from roost.model import limits
from roost.model.errors import RoostError
from roost.model.operations.editing import InstallBridge
from tests.support.agents.scripted import play, run_command
from tests.support.own_agent import answered
from tests.support.tasks import Job
from tests.support.waiting import until

pytest_plugins = ["tests.support.release_feed"]


async def started(sandbox, *command):
    return await start_child(list(command), "/", sandbox.environment)


@pytest.mark.parametrize("letter", ["x", "\N{OWL}"])  # one such letter makes Python's text four times as big
async def test_a_line_to_the_byte(sandbox, letter):
    start = f'{{"text":"{letter}'.encode()
    filling = limits.AGENT_LINE_BYTES - len(start) - 2
    with (file := sandbox.root / "lines").open("wb") as lines:
        lines.writelines(start + b"x" * size + b'"}\n' for size in (filling, filling + 1, 0))
    child = await started(sandbox, "cat", str(file))
    whole, over, following = [each async for each in child.messages()]
    await child.end()
    assert len(whole["text"]) == filling + 1
    assert isinstance(over, Oversized) and following == {"text": letter}


@pytest.mark.parametrize(("over", "first"), [(0, "<"), (1, "x")])
async def test_the_end_of_standard_error(sandbox, over, first):
    noise = "<" + "x" * (limits.DIAGNOSTIC_BYTES + over - 2) + ">"
    child = await started(sandbox, "sh", "-c", 'printf "$0" >&2; exit 3', noise)
    kept, status = (await child.finish()).diagnostic.split("\n")
    assert (len(kept), kept[0], kept[-1], status) == (limits.DIAGNOSTIC_BYTES, first, ">", "Exit status 3")


@pytest.mark.parametrize(("share", "status"), [(0.6, 0), (1.4, -9)])
async def test_the_time_to_tidy_up_after_sigterm(sandbox, share, status):
    tidying = f"trap 'sleep {limits.TERMINATE_SECONDS * share} && exit 0' TERM; echo ready; read line"
    child = await started(sandbox, "sh", "-c", tidying)
    await child.stdout.readline()
    began = time.monotonic()
    await child.end()
    assert child.exit_code == status
    assert time.monotonic() - began >= limits.TERMINATE_SECONDS * min(share, 1)


async def test_a_slow_login_shell(sandbox, caplog):
    async def variables(seconds):
        shell = sandbox.script(f"shell{seconds}", f'sleep {seconds}; export PROFILE=read; exec sh -c "$4"')
        sandbox.environment["SHELL"] = str(shell)
        return await sandbox.launcher().environment()

    caplog.set_level(logging.INFO)
    seconds = limits.LOGIN_SHELL_SECONDS
    under, over = await asyncio.gather(variables(seconds - 1), variables(seconds + 1))
    assert (under.get("PROFILE"), over.get("PROFILE")) == ("read", None)
    assert str(sandbox.bin) in over["PATH"] and f"more than {seconds} seconds" in caplog.text


async def test_the_ports_of_a_worktree_and_the_last_that_are_free(repository, scripted_claude, roost):
    first, second = [(await (await Job.add(roost, name)).chat()).worktree.port for name in ("One", "Two")]
    assert second - first == limits.WORKTREE_PORTS
    *others, last = PORTS[:: limits.WORKTREE_PORTS]
    assert free_range(others) == last
    with pytest.raises(RoostError, match=f"No {limits.WORKTREE_PORTS} ports in a row are free"):
        free_range([*others, last])


async def flagged(roost, command):
    turn = await roost.ask(play(run_command(command)))
    decision = await answered(roost, allow=False)
    assert (await roost.ended(turn)).turn.status == "completed"
    return decision.request.outside


@pytest.mark.parametrize("is_spelt_in_full", [False, True])
async def test_the_paths_of_a_command(sandbox, scripted_claude, roost, is_spelt_in_full):
    def reading(count):
        folder = f"'{sandbox.project}'/" * is_spelt_in_full
        return "cat " + " ".join(f"{folder}{number}" for number in range(count - 1))  # its folder is one

    assert await flagged(roost, reading(limits.COMMAND_PATHS + 1)) == ("/",)
    assert await flagged(roost, reading(limits.COMMAND_PATHS)) == ()


async def test_the_links_that_are_followed(sandbox, scripted_claude, roost):
    (sandbox.project / "link").symlink_to(sandbox.home)

    def touching(count, last):
        return "touch " + " ".join(map(str, range(count - 2))) + f" {last}"  # its folder is one

    assert await flagged(roost, touching(limits.RESOLVED_PATHS, "link/x")) == (str(sandbox.home / "x"),)
    assert await flagged(roost, touching(limits.RESOLVED_PATHS + 1, "link/x")) == ()
    assert await flagged(roost, touching(limits.RESOLVED_PATHS + 1, "~/x")) == (str(sandbox.home / "x"),)


async def test_a_slow_editor_launcher(sandbox, roost, monkeypatch):
    def takes(seconds):
        sandbox.script("code", f'[ "$1" = --list-extensions ] || sleep {seconds}; true')

    monkeypatch.setattr(limits, "BRIDGE_INSTALL_SECONDS", 2)
    takes(limits.BRIDGE_INSTALL_SECONDS + 1)
    with pytest.raises(RoostError, match="code did not finish within 2 seconds"):
        await roost.run(InstallBridge())
    assert not processes.marked({"HOME": str(sandbox.home)})
    takes(limits.BRIDGE_INSTALL_SECONDS - 0.7)
    assert "Installed" in await roost.run(InstallBridge())


async def test_a_long_answer_of_the_release_feed(feed):
    feed.announce("9.0")
    feed.body = feed.body.ljust(limits.UPDATE_FEED_BYTES + 1)
    with pytest.raises(RoostError, match=f"over {limits.UPDATE_FEED_BYTES:,} bytes"):
        await latest_release()
    feed.body = feed.body[:-1]
    assert (await latest_release()).version == "9.0"


async def test_a_slow_release_feed(feed):
    """The later request is answered as soon as the earlier one has given up."""
    feed.announce("9.0")
    feed.is_answering.clear()
    earlier = asyncio.ensure_future(latest_release())
    await until(lambda: feed.requests)
    await asyncio.sleep(1)
    later = asyncio.ensure_future(latest_release())
    with pytest.raises(RoostError, match=f"did not answer within {limits.UPDATE_FEED_SECONDS} seconds"):
        await earlier
    feed.is_answering.set()
    assert (await later).version == "9.0"


def test_the_log_files(tmp_path):
    def sizes():
        return [each.stat().st_size for each in sorted(tmp_path.iterdir())]

    note = logging.getLogger("roost.part").info
    with logs.logging_to(tmp_path / "log"):
        (before,) = sizes()
        note("")
        frame = sizes()[0] - before
        note("x" * (limits.LOG_BYTES - 1 - sizes()[0] - frame))
        assert sizes() == [limits.LOG_BYTES - 1]
        note("")
        assert sizes() == [frame, limits.LOG_BYTES - 1]
        for _ in range(5 * limits.LOG_BYTES // 10_000):
            note("x" * 10_000)
    assert len(sizes()) == 4 and max(sizes()) < limits.LOG_BYTES
