import asyncio
import shlex
import sys

import pytest

from roost.model import limits
from roost.model.operations.system import ChangeSetting
from tests.support.agents.steps import Delegate, Edit, Fail, Hold, Run, Say, Use
from tests.support.own_agent import acted, actions, begun, detail_of, results, statuses, tool
from tests.support.running import said
from tests.support.waiting import until

IDLE = tool("get_editor_context")
SLEEPER = """
import json, sys, time
hints = {"readOnlyHint": True}
for line in sys.stdin:
    call, result = json.loads(line), {}
    if call.get("method") == "initialize":
        result = call["params"] | {"capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}}
    elif call.get("method") == "tools/list":
        result = {"tools": [{"name": "sleep", "inputSchema": {"type": "object"}, "annotations": hints}]}
    elif call.get("method") == "tools/call":
        time.sleep(call["params"]["arguments"]["seconds"])
        result = {"content": [{"type": "text", "text": "Awake"}]}
    if "id" in call:
        print(json.dumps({"jsonrpc": "2.0", "id": call["id"], "result": result}), flush=True)
"""


def busy(seconds):
    return [Fail(429, "Slow down.", "rate_limit_error", headers={"retry-after": seconds})]


def printing(size):
    return Run(f"yes 0123456 | head -c {size - 1}; echo")


async def goes_on(roost, exchange):
    return (await roost.ended(await roost.ask("Go on", chat=exchange.turn.chat))).turn.status == "completed"


async def test_the_rounds_of_a_turn(builtin, roost):
    under = await acted(roost, builtin, *[IDLE] * (limits.TOOL_ROUNDS - 1))
    assert (said(under), len(builtin.model.requests)) == ("Done.", limits.TOOL_ROUNDS)
    over = await acted(roost, builtin, *[IDLE] * limits.TOOL_ROUNDS)
    assert f"after {limits.TOOL_ROUNDS} rounds" in over.turn.problem.message
    assert await goes_on(roost, over) and len(results(builtin)) == limits.TOOL_ROUNDS


async def test_the_rounds_of_a_sub_agent(builtin, roost):
    builtin.model.script(*[[IDLE]] * limits.DELEGATE_ROUNDS, when="long task")
    builtin.model.script(*[[IDLE]] * (limits.DELEGATE_ROUNDS - 1), [Say("My report.")], when="short task")
    exchange = await acted(roost, builtin, Delegate("A long task"), Delegate("A short task"))
    over, under = results(builtin)
    assert over.startswith(f"[failed] The sub-agent was stopped after {limits.DELEGATE_ROUNDS} rounds")
    assert (under, exchange.turn.status) == ("My report.", "completed")


async def test_the_tries_of_a_request(builtin, roost):
    assert said(await acted(roost, builtin, *[busy(0)] * (limits.MODEL_TRIES - 1))) == "Done."
    over = await acted(roost, builtin, *[busy(0)] * limits.MODEL_TRIES)
    assert "rate-limited" in over.turn.problem.message
    assert len(builtin.model.requests) == 2 * limits.MODEL_TRIES and await goes_on(roost, over)


async def test_a_retry_after(builtin, roost, monkeypatch):
    over = await acted(roost, builtin, busy(limits.RETRY_SECONDS + 1))
    assert "no more requests for 3 minutes" in over.turn.problem.message and await goes_on(roost, over)
    monkeypatch.setattr(limits, "RETRY_SECONDS", 1)
    assert said(await acted(roost, builtin, busy(limits.RETRY_SECONDS))) == "Done."


async def test_a_pause_in_a_reply(any_builtin, roost, monkeypatch):
    monkeypatch.setattr(limits, "MODEL_SECONDS", 2)
    turn = await begun(roost, any_builtin, Say("Half", pause := Hold(), " and half"))
    await until(lambda: pause.reached)
    await asyncio.sleep(limits.MODEL_SECONDS - 0.7)
    pause.release()
    assert said(await roost.ended(turn)) == "Half and half"
    any_builtin.model.script([Say("Half", Hold(), " and half")], when="Again")
    over = await roost.ended(await roost.ask("Again", any_builtin))
    assert (said(over), "said nothing for 2 seconds" in over.turn.problem.message) == ("Half", True)
    assert await goes_on(roost, over)


async def test_the_result_of_a_tool(builtin, roost):
    size = limits.TOOL_RESULT_CHARACTERS
    exchange = await acted(roost, builtin, [printing(size), printing(size + 1)])
    under, over = results(builtin)
    assert (len(under), "left out" in under) == (size, False)
    assert len(over) <= size and "characters are left out" in over and over.endswith("0123456\n\n")
    assert len((await detail_of(roost, actions(exchange)[1])).output) == size + 1


@pytest.mark.parametrize("line", ["{:031}\n", "{:07}\n", "0\n"])
async def test_a_file_that_a_tool_reads_and_edits(sandbox, builtin, roost, line):
    count = limits.TOOL_FILE_BYTES // len(line.format(0)) - 4
    rest = "".join(line.format(number % 500) for number in range(count))
    text = "first\n".rjust(limits.TOOL_FILE_BYTES - len(rest)) + rest
    (sandbox.project / "under").write_text(text)
    (sandbox.project / "over").write_text(text + "\n")
    reads = [tool("read_file", path=name, start=count + 1) for name in ("over", "under")]
    edits = [
        Edit("over", "first", "FIRST"),
        Edit("under", "first", "second"),
        Edit("under", "first", "FIRST"),
    ]
    assert statuses(await acted(roost, builtin, reads, edits)) == [
        "failed",
        "done",
        "failed",
        "failed",
        "done",
    ]
    assert [told for told in results(builtin) if "10 MiB" not in told] == [
        f"{count + 1}\t{line.format((count - 1) % 500).strip()}",
        "Changed.",
    ]
    is_edited = (sandbox.project / "under").read_text() == text.replace("first", "FIRST")
    assert is_edited and (sandbox.project / "over").stat().st_size == limits.TOOL_FILE_BYTES + 1


async def test_the_output_of_a_command(builtin, roost):
    size = limits.COMMAND_OUTPUT_CHARACTERS
    exchange = await acted(roost, builtin, [printing(size + 1), Run("yes"), printing(size)])
    assert statuses(exchange) == ["failed", "failed", "done"]
    assert [f"printed over {size:,} characters" in told for told in results(builtin)] == [True, True, False]
    assert len((await detail_of(roost, actions(exchange)[2])).output) == size


async def test_the_time_of_a_command(builtin, roost):
    allowed = [(limits.COMMAND_SECONDS + 1, 0), (limits.COMMAND_SECONDS, 0), (2, 2.5), (2, 1.3)]
    calls = [
        tool("run_command", command=f"echo begun; sleep {takes}", seconds=most) for most, takes in allowed
    ]
    assert statuses(await acted(roost, builtin, calls)) == ["failed", "done", "failed", "done"]
    refused, _, ended, _ = results(builtin)
    assert f"<= {limits.COMMAND_SECONDS}" in refused and "begun" in ended and "after 2 seconds" in ended


async def test_the_time_of_an_mcp_call(sandbox, builtin, roost, monkeypatch):
    monkeypatch.setattr(limits, "COMMAND_SECONDS", 2)
    (server := sandbox.root / "server.py").write_text(SLEEPER)
    await roost.run(ChangeSetting("mcp_servers.slow", {"command": shlex.join([sys.executable, str(server)])}))
    calls = [Use("slow", "sleep", {"seconds": limits.COMMAND_SECONDS + more}) for more in (0.2, -0.8)]
    await acted(roost, builtin, calls)
    assert results(builtin) == ["[failed] The MCP server slow did not answer within 2 seconds.", "Awake"]


async def test_the_last_words_of_an_mcp_server(sandbox, builtin, roost):
    noise = "x" * limits.DIAGNOSTIC_BYTES
    server = sandbox.script("server", f"echo 'Starting {noise} The cause' >&2; exit 1")
    await roost.run(ChangeSetting("mcp_servers.broken", {"command": str(server)}))
    (notice,) = (item for item in (await acted(roost, builtin)).items if item.kind == "notice")
    told = (await detail_of(roost, notice)).output
    assert told.endswith("The cause") and "Starting" not in told
