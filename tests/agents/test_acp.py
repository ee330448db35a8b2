"""The ACP adapter's own duties, shown with a stand-in whose capabilities each test chooses."""

import asyncio
import base64
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from roost.agents.registry import agents_for
from roost.host import processes
from roost.model.agents import Capability, ToolServer
from roost.model.chats import AUTOMATIC, Access, Bookmark, Choice, ContextUse, Prompt, Tokens, TurnStatus
from roost.model.decisions import Answer, RequestKind
from roost.model.errors import RoostError
from roost.model.items import ActionKind, Attachment, ItemKind, ItemStatus, StepStatus
from roost.model.reports import (
    BackgroundWork,
    Described,
    ItemReported,
    Reopened,
    Restoration,
    SessionLost,
    Titled,
    UsageReported,
    Withdrawn,
)
from roost.model.settings import AgentSettings, Settings
from tests.support.agents import scripted as do
from tests.support.agents.driver import ALLOW, DENY
from tests.support.agents.scripted import play
from tests.support.waiting import until

SERVERS = (
    ToolServer("notes", ("notes", "--stdio"), {"A": "b"}),
    ToolServer("web", url="http://127.0.0.1/mcp"),
)
ONCE = [{"optionId": "yes", "name": "Yes", "kind": "allow_once"}]


def permission(options=ONCE, **call):
    return do.request("session/request_permission", toolCall={"toolCallId": "a", **call}, options=options)


def patch(**fields):
    return do.update("tool_call_update", toolCallId="a", **fields)


async def said_as_json(chat, *steps, choice=AUTOMATIC):
    await chat.turn(play(*steps), choice)
    return [json.loads(text) for text in chat.said]


def test_settings_add_agents_with_the_traits_of_their_program(sandbox):
    added = {
        "mine": AgentSettings(acp="/opt/bin/jcode acp"),
        "other": AgentSettings(acp="other --acp"),
        "bold": AgentSettings(acp="other", never_asks=True),
        "work": AgentSettings(like="gemini"),
    }
    infos = {agent.info.id: agent.info for agent, _ in agents_for(Settings(agents=added), sandbox.launcher())}
    assert {"opencode", "gemini", "jcode", "qwen", "claude-acp", "codex-acp"} < infos.keys()
    unasking = {key for key, info in infos.items() if Capability.ASKS_PERMISSION not in info.capabilities}
    assert unasking == {"jcode", "mine", "bold"}
    assert {key for key, info in infos.items() if not info.is_slow_to_start} == {"codex", "claude"}
    assert (infos["work"].name, infos["other"].name) == ("Gemini CLI (work)", "other")


def test_the_library_is_not_imported_with_the_registry():
    code = "import sys, roost.agents.registry; sys.exit('acp' in sys.modules or 'pydantic' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


async def test_a_probe_gives_the_catalog_from_outside_any_project(driver, sandbox, scripted_acp):
    scripted_acp.offer("controls")
    probe = await driver.adapter(scripted_acp).probe()
    assert [(m.name, m.route, m.is_default, m.is_available) for m in probe.models] == [
        ("Swift", "North", True, True),
        ("Swift", "South", False, True),
        ("Deep", "South", False, False),
    ]
    assert (probe.version, probe.models[0].efforts, probe.sign_in_methods) == ("0.0.1", ("low", "high"), ())
    assert [[each.id for each in offers] for offers in (probe.modes, probe.controls, probe.commands)] == [
        ["plan"],
        ["tone", "brief"],
        ["compact"],
    ]
    [opened] = scripted_acp.sent("session/new")
    assert not Path(opened["cwd"]).exists() and not scripted_acp.sent("session/prompt")


async def test_a_choice_is_applied_and_then_taken_back(driver, scripted_acp):
    scripted_acp.offer("controls")
    chat = await driver.open(scripted_acp)
    assert chat.last(Described).probe.commands
    choice = Choice(
        None, "south/swift", "high", "plan", {"tone": "warm", "brief": "true", "auto_approve": "true"}
    )
    [chosen] = await said_as_json(chat, do.say_options(), choice=choice)
    assert list(chosen.values()) == ["south/swift", "high", "plan", "warm", True, False]
    [restored] = await said_as_json(chat, do.say_options())
    assert list(restored.values()) == ["north/swift", "low", "ask", "dry", False, False]


@pytest.mark.parametrize("form", ["controls", "older-controls"])
async def test_a_mode_that_skips_approvals_is_left_and_never_entered(driver, sandbox, scripted_acp, form):
    scripted_acp.offer(form, "yolo")
    chat = await driver.open(scripted_acp)
    [options] = await said_as_json(chat, do.say_options(), choice=Choice(model="south/swift"))
    assert (options["mode"], options["model"]) == ("ask", "south/swift")
    for choice in (Choice(mode="yolo"), Choice(model="south/deep")):
        with pytest.raises(RoostError, match="does not offer"):
            await chat.send("go", choice)
    before = len(scripted_acp.received)
    await chat.send(play(do.update("current_mode_update", currentModeId="yolo"), do.hang()))
    await until(lambda: any('"ask"' in json.dumps(each["params"]) for each in scripted_acp.received[before:]))


async def test_an_agent_that_will_not_leave_such_a_mode_gets_no_prompt(driver, scripted_acp):
    scripted_acp.offer("controls", "yolo", "stuck")
    with pytest.raises(RoostError, match="stays in a mode that skips approvals"):
        await (await driver.open(scripted_acp)).send("go")
    assert not scripted_acp.sent("session/prompt")


async def test_a_turn_that_is_stopped_while_it_is_prepared_sends_no_prompt(driver, scripted_acp):
    chat = await driver.open(scripted_acp)
    await asyncio.gather(chat.send("go"), chat.session.interrupt())
    assert (await chat.ended()).status is TurnStatus.INTERRUPTED
    await chat.turn("next")
    assert len(scripted_acp.sent("session/prompt")) == 1


async def test_sign_in_methods_are_named(driver, scripted_acp):
    chat = await driver.open(scripted_acp)
    ended = await chat.turn(play(do.say("Hm"), do.finish(error={"code": -32000, "message": "No"})))
    assert ended.problem.message.endswith("refused. It offers: Browser; Key.")
    scripted_acp.sign_out()
    assert (await driver.adapter(scripted_acp).probe()).sign_in_methods == ("Browser", "Key")
    with pytest.raises(RoostError, match="Browser; Key"):
        await driver.open(scripted_acp, chat.bookmark)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"result": {"stopReason": "max_tokens"}}, "Scripted reached its limit of tokens for one reply."),
        ({"result": None}, "Scripted gave an answer that Roost does not understand."),
        ({"error": "Oops"}, "Scripted could not finish: Oops"),
        ({"error": {"code": 400, "message": '{"raw": 1}'}}, "Scripted could not finish this turn."),
    ],
)
async def test_a_bad_ending_fails_only_its_turn(driver, scripted_acp, reply, message):
    chat = await driver.open(scripted_acp)
    ended = await chat.turn(play(do.finish(**reply)))
    assert (ended.status, ended.problem.message) == (TurnStatus.FAILED, message)
    assert (await chat.turn("again")).status is TurnStatus.COMPLETED


@pytest.mark.parametrize(
    ("traits", "restoration"),
    [(("resume", "load"), Restoration.RESUMED), (("load",), Restoration.LOADED), ((), Restoration.NONE)],
)
async def test_reopening_says_what_happened_and_repeats_nothing(driver, scripted_acp, traits, restoration):
    scripted_acp.offer(*traits)
    first = await driver.open(scripted_acp)
    await first.turn("Plums")
    assert not first.last(Reopened)
    again = await driver.open(scripted_acp, first.bookmark)
    assert again.last(Reopened) == Reopened(restoration) and not again.last(ItemReported)
    await again.turn("Pears")
    assert (again.said, again.bookmark == first.bookmark) == (["You said: Pears"], bool(traits))
    info = driver.adapter(scripted_acp).info
    assert (info.id, info.name, Capability.RESUME in info.capabilities) == ("acp", "Scripted", bool(traits))


async def test_a_point_in_a_conversation_is_not_claimed_as_restored(driver, scripted_acp):
    first = await driver.open(scripted_acp)
    await first.turn("Plums")
    again = await driver.open(scripted_acp, Bookmark(first.bookmark.session, "earlier"))
    assert again.last(Reopened) == Reopened(Restoration.NONE)


async def test_past_conversations_are_listed_over_pages_and_read(driver, sandbox, scripted_acp):
    adapter, chats = driver.adapter(scripted_acp), []
    for folder, prompt in (
        (None, "Title: Plums"),
        (sandbox.folder("other"), "Figs"),
        (None, "/Title: Pears"),
    ):
        chats.append(await driver.open(scripted_acp, folder=folder))
        await chats[-1].turn(prompt)
    found = await adapter.past_conversations(str(sandbox.project))
    assert sorted(each.title for each in found) == ["Pears", "Plums"]
    entries = await adapter.past_entries(str(sandbox.project), chats[2].bookmark.session)
    assert [entry.kind for entry in entries] == [ItemKind.PROMPT, ItemKind.MESSAGE]
    assert entries[0].text == "/Title: Pears"


async def test_only_a_command_begins_with_a_slash_and_images_need_the_capability(
    driver, sandbox, scripted_acp
):
    scripted_acp.offer()
    chat = await driver.open(scripted_acp)
    await chat.turn(Prompt("/compact", is_command=True))
    await chat.turn(" /compact")
    texts = [each["prompt"][0]["text"] for each in scripted_acp.sent("session/prompt")]
    assert [text.strip().startswith("/") for text in texts] == [True, False]
    with pytest.raises(RoostError, match="does not take images"):
        await chat.send(Prompt("See", (Attachment("a.png", "/a.png", "image/png", 1),)))


async def test_each_kind_of_update_is_reported(driver, sandbox, scripted_acp):
    diff = {"type": "diff", "path": "a.txt", "oldText": "one\n", "newText": "two\n"}
    usage = {"inputTokens": 6, "cachedReadTokens": 4, "outputTokens": 1, "totalTokens": 11}
    steps = [
        do.update("agent_thought_chunk", content={"type": "text", "text": "Hmm"}),
        do.update("tool_call", toolCallId="a", title="edit", kind="edit", status="pending"),
        patch(content=[diff], locations=[{"path": "a.txt"}]),
        patch(status="completed"),
        do.update(
            "agent_message_chunk", content={"type": "image", "data": base64.b64encode(b"PNG").decode()}
        ),
        do.update("plan", entries=[{"content": "Look", "status": "in_progress"}]),
        do.update("plan", entries=[{"content": "Look", "status": "completed"}]),
        do.update("session_info_update", title="Fruit"),
        do.update("usage_update", used=5, size=10),
        do.finish(result={"stopReason": "end_turn", "usage": usage}),
    ]
    chat = await driver.open(scripted_acp)
    await chat.turn(play(*steps))
    thought, edit, image, plan = chat.items.values()
    assert (thought.text, thought.status, image.detail.images) == ("Hmm", ItemStatus.DONE, (b"PNG",))
    assert (edit.text, edit.action, edit.status) == ("Edit a.txt", ActionKind.EDIT, ItemStatus.DONE)
    assert edit.paths == (str(sandbox.project / "a.txt"),)
    assert edit.detail.changes[0].diff == "@@ -1 +1 @@\n-one\n+two\n"
    assert ([step.status for step in plan.steps], chat.last(Titled)) == ([StepStatus.DONE], Titled("Fruit"))
    assert chat.all(UsageReported) == [
        UsageReported(context=ContextUse(5, 10)),
        UsageReported(Tokens(10, 4, 1)),
    ]


async def test_a_command_that_outlives_its_turn_is_background_work(driver, scripted_acp):
    chat = await driver.open(scripted_acp)
    await chat.turn(play(patch(kind="execute", title="serve", status="in_progress")))
    assert chat.all(BackgroundWork) == [BackgroundWork(True)]
    await chat.turn(play(patch(status="completed")))
    assert chat.all(BackgroundWork) == [BackgroundWork(False)]


async def test_a_standing_permission_is_never_given_to_the_agent(driver, scripted_acp):
    always = [{"optionId": kind, "name": "Yes", "kind": kind} for kind in ("allow_always", "reject_always")]
    chat = await driver.open(scripted_acp)
    assert await said_as_json(chat, permission(always)) == [{"outcome": {"outcome": "cancelled"}}]
    assert "could not allow it only once" in chat.all(ItemKind.NOTICE)[0].text


async def test_a_request_with_a_diff_is_an_edit_whatever_it_calls_itself(driver, scripted_acp):
    chat = await driver.open(scripted_acp)
    await chat.send(play(permission(kind="read", content=[{"type": "diff", "path": "a", "newText": "b"}])))
    assert (await chat.asked()).request.kind is RequestKind.EDIT


async def test_a_reason_follows_once_even_if_the_agent_asks_again(driver, scripted_acp):
    chat = await driver.open(scripted_acp)
    await chat.turn(play(do.ask_commands(1)), answering=Answer(allow=False, reason=play(do.ask_commands(1))))
    assert chat.said == ["Allowed 0 of 1."] * 2


async def test_a_request_that_the_agent_cancels_is_withdrawn(driver, scripted_acp):
    asking = {"id": "x", "method": "session/request_permission"}
    chat = await driver.open(scripted_acp)
    await chat.turn("hello")
    params = {"sessionId": chat.bookmark.session, "toolCall": {"toolCallId": "a"}, "options": ONCE}
    cancelling = {"method": "$/cancel_request", "params": {"requestId": "x"}}
    await chat.send(play(do.raw(asking | {"params": params}), do.raw(cancelling), do.hang()))
    await until(lambda: chat.all(Withdrawn))


async def test_another_chats_ids_reach_nothing_of_it(driver, sandbox, scripted_acp):
    victim, chat = await driver.open(scripted_acp), await driver.open(scripted_acp)
    await victim.send(play(do.ask_commands(1)))
    theirs, session = await victim.asked(), victim.bookmark.session
    chunk = {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": "Intruder"}}
    steps = [
        do.ask_commands(1),  # under the same request id
        do.raw({"method": "session/update", "params": {"sessionId": session, "update": chunk}}),
        do.request(
            "session/request_permission", sessionId=session, toolCall={"toolCallId": "a"}, options=ONCE
        ),
        do.request("fs/write_text_file", sessionId=session, path="a", content=""),
    ]
    await chat.send(play(*steps))
    ours = await chat.asked()
    chat.session.answer(theirs.key, DENY)
    chat.answer(ours, ALLOW)
    await chat.ended()
    assert chat.said[:2] == ["Allowed 1 of 1.", '{"outcome": {"outcome": "cancelled"}}']
    assert not list(sandbox.project.iterdir())
    await victim.ended(answering=DENY)
    assert victim.said == ["Allowed 0 of 1."]


@pytest.mark.parametrize(
    ("traits", "access", "passed", "refused"),
    [
        (("http",), Access.WRITE, ["notes", "web"], []),
        ((), Access.WRITE, ["notes"], ["web."]),
        (("http", "refuses-mcp"), Access.WRITE, [], ["notes, web."]),
        (("http",), Access.READ_ONLY, [], []),
    ],
)
async def test_tool_servers_go_where_they_are_taken(driver, scripted_acp, traits, access, passed, refused):
    scripted_acp.offer(*traits)
    chat = await driver.open(scripted_acp, access=access, tool_servers=SERVERS)
    assert (await chat.turn("go")).status is TurnStatus.COMPLETED
    assert [server["name"] for server in scripted_acp.sent("session/new")[-1]["mcpServers"]] == passed
    assert [notice.text.rpartition(": ")[2] for notice in chat.all(ItemKind.NOTICE)] == refused


def read(path, **more):
    return do.request("fs/read_text_file", path=str(path), **more)


def write(path, content="new"):
    return do.request("fs/write_text_file", path=str(path), content=content)


async def test_files_inside_the_folder_are_read_and_written(driver, sandbox, scripted_acp):
    (script := sandbox.project / "run.sh").write_bytes(b"one\r\ntwo\r\nthree")
    script.chmod(0o750)
    (link := sandbox.project / "link").symlink_to(script)
    chat = await driver.open(scripted_acp)
    steps = [read(link, line=2, limit=1), write(link), write(sandbox.project / "a/b"), read("absent")]
    part, _, _, absent = await said_as_json(chat, *steps)
    assert (part, absent["code"]) == ({"content": "two\r\n"}, -32002)
    assert (script.read_text(), script.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o750, True)
    assert (sandbox.project / "a/b").read_text() == "new"


async def test_files_outside_the_folder_or_in_git_are_refused(driver, sandbox, scripted_acp):
    (secret := sandbox.folder("мой проект 2") / "secret").write_text("secret")
    (sandbox.project / "out").symlink_to(secret.parent)
    (sandbox.project / "dangling").symlink_to(secret.with_name("planted"))
    (sandbox.project / "hooks").symlink_to(sandbox.folder("мой проект/.git/hooks"))
    os.mkfifo(sandbox.project / "pipe")
    outside = [secret, "../мой проект 2/secret", "out/secret", "dangling", "pipe", "nul\0"]
    steps = [*map(read, outside), *map(write, [*outside, ".git/config", "a/.GIT/config", "hooks/pre-commit"])]
    replies = await said_as_json(await driver.open(scripted_acp), *steps)
    assert [reply.get("code") for reply in replies] == [-32602] * len(steps)
    assert (list(secret.parent.iterdir()), secret.read_text()) == ([secret], "secret")


async def test_a_write_that_fails_leaves_the_file_whole(driver, sandbox, scripted_acp, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (file := sandbox.project / "a").write_text("old")
    chat = await driver.open(scripted_acp)
    monkeypatch.setattr(os, "fsync", fail)
    [reply] = await said_as_json(chat, write(file))
    assert "No space" in reply["message"]
    assert (list(sandbox.project.iterdir()), file.read_text()) == ([file], "old")


async def test_gemini_reads_a_missing_file_as_empty(driver, scripted_acp):
    scripted_acp.offer("name=gemini-cli")
    assert await said_as_json(await driver.open(scripted_acp), read("absent")) == [{"content": ""}]


async def test_an_agent_that_runs_elsewhere_gets_no_file_of_ours(driver, sandbox, scripted_acp):
    (sandbox.project / "a").write_text("ours")
    scripted_acp.settings = replace(scripted_acp.settings, prefix="env")
    [reply] = await said_as_json(await driver.open(scripted_acp), read("a"))
    assert reply["code"] == -32601
    assert not any(scripted_acp.sent("initialize")[0]["clientCapabilities"]["fs"].values())


async def test_a_read_only_chat_reads_and_does_not_write(driver, sandbox, scripted_acp):
    (file := sandbox.project / "a").write_text("old")
    chat = await driver.open(scripted_acp, access=Access.READ_ONLY)
    looked = patch(kind="execute", title="ls 2>/dev/null", status="completed")
    refusal, content = await said_as_json(chat, looked, write(file), read(file))
    assert (refusal["message"], content) == ("This chat is read-only.", {"content": "old"})


@pytest.mark.parametrize("call", [{"kind": "edit"}, {"kind": "delete"}, {"kind": "execute", "title": "rm a"}])
@pytest.mark.parametrize("kind", [{"access": Access.READ_ONLY}, {"is_worker": True}])
async def test_an_unasked_write_fails_a_read_only_turn_or_a_workers(driver, scripted_acp, call, kind):
    chat = await driver.open(scripted_acp, **kind)
    lost = await chat.turn(play(patch(**call), patch(status="completed"), do.hang()))
    assert isinstance(lost, SessionLost) and "changed files without asking" in lost.problem.message
    await until(lambda: not processes.marked(chat.marker))


@pytest.mark.parametrize("name", ["jcode", "OpenCode"])
async def test_a_wrapped_agent_that_would_not_ask_is_found_out(driver, scripted_acp, name):
    scripted_acp.offer(f"name={name}")
    with pytest.raises(RoostError, match="acts without asking"):
        await driver.open(scripted_acp, access=Access.READ_ONLY)
    assert not scripted_acp.sent("session/new")
