"""The built-in agent's tools, in a real runtime and a real folder."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from roost.model import limits
from roost.model.chats import Attachment, Prompt
from roost.model.operations.chatting import Ask, StopChat
from roost.model.operations.permitting import SetLevel
from roost.model.operations.system import ChangeSetting
from roost.model.permissions import Level
from tests.support.agents import scripted
from tests.support.agents.steps import Delegate, Edit, Look, Run, Say, Write
from tests.support.own_agent import (
    acted,
    actions,
    answered,
    begun,
    detail_of,
    notices,
    results,
    statuses,
    tool,
    tools_in,
)
from tests.support.waiting import until

MCP_SERVER = Path(scripted.__file__).parent / "scripted_process/mcp_server.py"
EFFECTS = {"write_file", "patch_file", "rename_file", "delete_file", "make_folder", "run_command"}


async def test_files_are_read_by_the_page_listed_and_searched(sandbox, builtin, roost):
    sandbox.git("init", "-q")
    (sandbox.project / ".gitignore").write_text("built\n")
    (sandbox.project / "built").write_text("line 3\n")
    (sandbox.folder("мой проект/src") / "é a.txt").write_bytes(
        b"".join(b"line %d\r\n" % n for n in range(1, 6))
    )
    await acted(
        roost,
        builtin,
        tool("read_file", path="src/é a.txt", start="2", lines=2),
        tool("list_files"),
        tool("search_files", pattern="LINE [34]", ignore_case=True),
    )
    assert results(builtin) == [
        "2\tline 2\n3\tline 3\n[There are 5 lines. For more, call again with start=4.]",
        ".gitignore\nsrc/é a.txt",
        "src/é a.txt:3:line 3\nsrc/é a.txt:4:line 4",
    ]


async def test_globs_mean_the_same_to_listing_and_searching(sandbox, builtin, roost):
    for name in ("a.py", "src/b.py", "src/c.md", "src/[id]/deep/d.py"):
        (sandbox.project / name).parent.mkdir(parents=True, exist_ok=True)
        (sandbox.project / name).write_text("word\n")
    wanted = {
        "*.py": "abd",
        "**/*.py": "abd",
        "./src/**/*.py": "bd",
        "src/*.{py,md}": "bc",
        "src/**": "bcd",
    }
    lists = (tool("list_files", pattern=glob) for glob in wanted)
    searches = (tool("search_files", pattern="word", path=glob) for glob in (*wanted, "src/[id]"))
    await acted(roost, builtin, [*lists, *searches])
    found = ["".join(sorted(re.findall(r"(\w)\.(?:py|md)", told))) for told in results(builtin)]
    assert found == [*wanted.values(), *wanted.values(), "d"]


async def test_a_search_takes_perls_short_classes(sandbox, builtin, roost):
    (sandbox.project / "f").write_text("add\nport\t80\nx-y\n\\d\n")
    wanted = {r"\d\d": 2, r"(?:port|host)\t": 2, r"^[\w-]+y$": 3, r"[[:alpha:]][\s][\d]": 2, r"\\d": 4}
    await acted(roost, builtin, [tool("search_files", pattern=each) for each in wanted])
    assert [re.findall(r"f:(\d)", told) for told in results(builtin)] == [[str(n)] for n in wanted.values()]


async def test_files_and_folders_are_made_moved_and_deleted(sandbox, builtin, roost):
    exchange = await acted(
        roost,
        builtin,
        tool("make_folder", path="a/b"),
        Write("c/one", "1\n"),
        Write("c/two", "2\n"),
        tool("rename_file", path="c/one", new_path="c/two"),
        tool("rename_file", path="c/one", new_path="a/one"),
        tool("delete_file", path="c"),
        tool("delete_file", path="c/two"),
        tool("delete_file", path="c"),
    )
    assert statuses(exchange) == ["done", "done", "done", "failed", "done", "failed", "done", "done"]
    left = sorted(str(each.relative_to(sandbox.project)) for each in sandbox.project.rglob("*"))
    assert left == ["a", "a/b", "a/one"]


@pytest.mark.parametrize("step", [Edit("f", "two", "2\n2½"), Write("f", "one\n2\n2½\n")])
async def test_an_edit_keeps_line_ends_mark_and_mode(sandbox, builtin, roost, step):
    (file := sandbox.project / "f").write_bytes("\ufeffone\r\ntwo\r\n".encode())
    file.chmod(0o751)
    await acted(roost, builtin, Look("f"), step)
    assert (file.read_bytes().decode(), file.stat().st_mode & 0o777) == ("\ufeffone\r\n2\r\n2½\r\n", 0o751)


async def test_a_bad_call_fails_with_its_cause_and_changes_nothing(sandbox, builtin, roost):
    (file := sandbox.project / "f").write_text("same\nsame\n")
    (sandbox.project / "latin").write_bytes(b"caf\xe9")
    (sandbox.home / "secret").write_text("s")
    causes = {
        "have not read it": Write("f", "new"),
        "more than once": Edit("f", "same", "x"),
        "is not in f": Edit("f", "other", "x"),
        "does not exist": Edit("g", "a", "b"),
        "not UTF-8": Edit("latin", "caf", "b"),
        "outside this chat's folder": Look(str(sandbox.home / "secret")),
        "may not change .git": Write(".git/config", "x"),
        "null byte": Look("a\0b"),
        "no tool fly": tool("fly"),
        "unknown field `colour`": tool("read_file", path="f", colour="red"),
        "search failed": tool("search_files", pattern="("),
        "nowhere does not exist": tool("search_files", pattern="same", path="nowhere"),
        "at most 256": tool("list_files", pattern="{a,b}" * 40),
        "~ is not expanded": Write("~/notes", "x"),
        "new/ names a folder": Write("new/", "x"),
        "old/ names a folder": tool("rename_file", path="f", new_path="old/"),
    }
    exchange = await acted(roost, builtin, *causes.values())
    assert (exchange.turn.status, set(statuses(exchange))) == ("completed", {"failed"})
    assert [
        (cause, told) for cause, told in zip(causes, results(builtin), strict=True) if cause not in told
    ] == []
    assert file.read_text() == "same\nsame\n"


async def test_a_file_that_changed_since_it_was_read_is_left_alone(sandbox, builtin, roost):
    (file := sandbox.project / "f").write_text("one\n")
    chat = (await acted(roost, builtin, Look("f"))).turn.chat
    file.write_text("one\nthe user's\n")
    await roost.restart()
    exchange = await acted(roost, builtin, Write("f", "1\n"), tool("delete_file", path="f"), chat=chat)
    assert (statuses(exchange), file.read_text()) == (["failed"] * 2, "one\nthe user's\n")
    assert "changed since it was read" in results(builtin)[-1]


async def test_attachments_and_a_skills_files_can_still_be_read_after_a_restart(sandbox, builtin, roost):
    skill = sandbox.folder("data/skills/deploy")
    (skill / "SKILL.md").write_text("See more.txt.")
    files = skill / "more.txt", sandbox.home / "attached.txt", sandbox.home / "other.txt"
    for file in files:
        file.write_text(file.stem)
    prompt = Prompt("Deploy this", (Attachment("attached.txt", str(files[1]), "text/plain", 8),))
    turn = (await roost.ended(await roost.run(Ask(prompt, folder=str(sandbox.project))))).turn
    await roost.restart()
    paths = files[0], turn.prompt.attachments[0].path, files[2]
    exchange = await acted(roost, builtin, [Look(str(path)) for path in paths], chat=turn.chat)
    assert (results(builtin)[:2], statuses(exchange)[2]) == (["1\tmore", "1\tattached"], "failed")


async def test_the_approval_of_a_record_names_its_file(builtin, roost):
    turn = await begun(roost, builtin, tool("remember", text="It rounds up.", type="fact", path="vat.py"))
    assert (await answered(roost)).title == "Use memory, to keep this fact about vat.py: It rounds up."
    assert statuses(await roost.ended(turn)) == ["done"]


async def test_a_file_that_changes_while_the_approval_waits_is_left_alone(sandbox, builtin, roost):
    (file := sandbox.project / "f").write_text("one\n")
    turn = await begun(roost, builtin, Edit("f", "one", "1"))
    await roost.decisions()
    file.write_text("one\nthe user's\n")
    await answered(roost)
    assert (statuses(await roost.ended(turn)), file.read_text()) == (["failed"], "one\nthe user's\n")


@pytest.mark.parametrize("level", [Level.EDITS, Level.SANDBOXED])
async def test_commands_deleting_and_emptying_ask_at_every_level(sandbox, builtin, roost, level):
    await roost.run(SetLevel(str(sandbox.project), level))
    removals = Write("f", " \n"), Edit("f", "text", ""), tool("delete_file", path="f")
    steps = Write("f", "text\n"), tool("make_folder", path="d"), *removals, tool("delete_file", path="d")
    turn = await begun(roost, builtin, *steps, Run("rm f"))
    titles = [(await answered(roost, False)).title for _ in range(5)]
    assert titles == ["Empty f", "Empty f", "Delete f", "Delete d/", "Run rm f"]
    assert statuses(await roost.ended(turn)) == ["done"] * 2 + ["denied"] * 5
    assert (sandbox.project / "f").read_text() == "text\n"


async def test_success_failure_denial_and_skip_are_told_apart(sandbox, builtin, roost):
    turn = await begun(roost, builtin, [Run("echo a"), Run("echo b; exit 3"), Run("touch c"), Run("touch d")])
    await answered(roost)
    await answered(roost)
    await answered(roost, False, reason="Not now.")
    exchange = await roost.ended(turn)
    assert statuses(exchange) == ["done", "failed", "denied", "skipped"]
    assert [told.split()[0] for told in results(builtin)] == ["a", "[failed]", "[denied]", "[skipped]"]
    assert (results(builtin)[1], "Not now." in results(builtin)[2]) == ("[failed] b\nExit status 3\n", True)
    assert (await detail_of(roost, actions(exchange)[1])).exit_code == 3
    assert not any(sandbox.project.iterdir())


async def test_a_command_is_ended_at_its_limits_of_time_and_output(builtin, roost, monkeypatch):
    monkeypatch.setattr(limits, "COMMAND_OUTPUT_CHARACTERS", 200_000)
    slow = tool("run_command", command="echo begun; sleep 600 & sleep 600", seconds=1)
    assert statuses(await acted(roost, builtin, slow, Run("yes"))) == ["failed"] * 2
    late, loud = results(builtin)
    assert ("begun" in late, "after 1 seconds" in late, "printed over 200,000" in loud) == (True, True, True)
    assert len(loud) <= limits.TOOL_RESULT_CHARACTERS + len("[failed] ")


async def test_the_start_is_on_disk_before_the_effect_and_the_model_learns_that_it_was_cut_short(
    sandbox, builtin, roost
):
    turn = await begun(roost, builtin, [Run("touch begun; sleep 600"), Run("touch next")])
    await answered(roost)
    await until((sandbox.project / "begun").exists)
    with roost.database() as db:
        (entry,) = db.execute("SELECT entry FROM diary ORDER BY id DESC").fetchone()
    assert json.loads(entry) == {"type": "started"}
    await roost.run(StopChat(turn.chat))
    await roost.restart()
    await roost.ended(await roost.ask("What happened?", chat=turn.chat))
    assert [told.split()[0] for told in results(builtin)] == ["[uncertain]", "[skipped]"]


async def test_a_read_only_chat_has_no_tool_that_writes_and_no_coder(sandbox, builtin, roost):
    exchange = await acted(roost, builtin, Write("f", "x"), Delegate("Write f"), read_only=True)
    assert (statuses(exchange), list(sandbox.project.iterdir())) == (["failed"] * 2, [])
    assert not tools_in(builtin.model.requests[0]) & {*EFFECTS, "remember"}


@pytest.mark.parametrize("role", ["guide", "plan-reviewer", "code-reviewer", "coder"])
async def test_only_the_coder_can_edit_and_each_sub_agent_is_a_nested_card(sandbox, builtin, roost, role):
    builtin.model.script([Write("f", "x")], [Say("My report.")], when="the sub-task")
    exchange = await acted(roost, builtin, Delegate("Do the sub-task", role=role))
    card, inner = actions(exchange)
    assert (card.action, card.status, inner.parent) == ("subagent", "done", card.index)
    assert ((sandbox.project / "f").exists(), results(builtin)) == (role == "coder", ["My report."])
    asked = builtin.model.requests[1]
    assert tools_in(asked) & {*EFFECTS, "delegate", "ask_user"} == (EFFECTS if role == "coder" else set())
    assert "Go on" not in asked.text


async def test_the_coders_command_asks_in_its_name(builtin, roost):
    builtin.model.script([Run("true")], when="the sub-task")
    turn = await begun(roost, builtin, Delegate("Do the sub-task"))
    assert (await answered(roost)).request.asker == "Coder: Do the sub-task"
    await roost.ended(turn)


async def test_a_tool_of_the_users_mcp_server_asks_first_and_a_broken_server_is_named(
    sandbox, builtin, roost
):
    stamp = sandbox.root / "stamp"
    command = shlex.join([sys.executable, str(MCP_SERVER), str(stamp)])
    await roost.run(ChangeSetting("mcp_servers.demo", {"command": command}))
    await roost.run(ChangeSetting("mcp_servers.broken", {"command": "false"}))
    turn = await begun(roost, builtin, tool("mcp__demo__stamp"))
    await roost.decisions()
    assert not stamp.exists()
    assert (await answered(roost)).title == "Use demo: stamp"
    exchange = await roost.ended(turn)
    assert (stamp.exists(), results(builtin)) == (True, ["Stamped"])
    assert notices(exchange) == ["The MCP server broken cannot be used, so the agent works without it."]


async def test_null_leaves_an_argument_out_and_a_request_names_its_deed(builtin, roost):
    (roost.sandbox.project / "a.txt").write_text("one\n")
    steps = (tool("read_file", path="a.txt", start=None), tool("rename_file", path="a.txt", new_path="b.txt"))
    turn = await begun(roost, builtin, *steps, tool("make_folder", path="new"))
    assert [(await answered(roost)).title for _ in range(2)] == ["Rename a.txt to b.txt", "Make new/"]
    assert statuses(await roost.ended(turn)) == ["done"] * 3
