"""What every adapter does, shown with the real programs against a scripted model.

Tests that take `rich_agent` are of things that ACP has no words for, and those that take `real_agent` of what
only a program has. See test_acp_programs.py and builtin/ for their own.
"""

import base64
import json
import uuid
from contextlib import suppress

import psutil
import pytest

from roost.host import processes
from roost.model.agents import Capability
from roost.model.chats import Access, Billing, Bookmark, Choice, Prompt, Tokens, TurnStatus
from roost.model.decisions import Answer, RequestKind
from roost.model.errors import RoostError
from roost.model.items import ActionKind, Attachment, ItemKind, ItemStatus, StepStatus
from roost.model.reports import (
    ModelReported,
    Reconnecting,
    SessionLost,
    SessionSaved,
    TurnEnded,
    UsageReported,
)
from tests.support.agents.driver import ALLOW, DENY
from tests.support.agents.steps import Ask, Delegate, Edit, Fail, Hold, Look, Plan, Run, Say, Think, Write
from tests.support.waiting import until

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)


def can(driver, agent, capability):
    return capability in driver.adapter(agent).info.capabilities


def needs(driver, agent, capability):
    if not can(driver, agent, capability):
        pytest.skip(f"{agent.name} lacks {capability}")


def without_route(model):
    return model.removeprefix("north/").removeprefix("north:")


def is_acp(agent):
    return agent.id in ("opencode", "jcode")


async def test_a_probe_gives_the_catalog_without_asking_the_model(driver, real_agent):
    probe = await driver.adapter(real_agent).probe()
    assert (probe.signed_in, probe.billing) == (True, Billing.KEY)
    assert probe.version[0].isdigit()
    assert [bool(model.efforts) for model in probe.models if model.is_default] == [True]
    assert [mode.id for mode in probe.modes] == ["plan"]
    assert {("compact", False), ("login", True)} <= {(c.id, c.terminal_only) for c in probe.commands}
    assert not real_agent.model.requests


async def test_a_probe_sees_a_signed_out_program(driver, real_agent):
    real_agent.sign_out()
    probe = await driver.adapter(real_agent).probe()
    assert (probe.signed_in, probe.account) == (False, None)


async def test_a_reply_streams_with_reasoning_plan_model_and_usage(driver, any_real_agent):
    hold, plan = Hold(), Plan({"Look": "completed", "Fix": "in_progress"})
    has_plans = any_real_agent.id != "jcode"
    any_real_agent.model.script(*[[plan]] * has_plans, [Think("Hmm."), Say("Hello, ", hold, "мир")])
    chat = await driver.open(any_real_agent)
    await chat.send("/compact is only text here")
    await until(lambda: chat.said == ["Hello, "])
    hold.release()
    assert ((await chat.ended()).status, chat.said) == (TurnStatus.COMPLETED, ["Hello, мир"])
    assert "/compact is only text here" in any_real_agent.model.requests[0].prompts
    assert [item.text for item in chat.all(ItemKind.REASONING)] == ["Hmm."]
    statuses = [step.status for item in chat.all(ItemKind.PLAN) for step in item.steps]
    assert statuses == [StepStatus.DONE, StepStatus.ACTIVE] * has_plans
    assert {without_route(each.model) for each in chat.all(ModelReported)} == {
        any_real_agent.model.requests[0].model
    }
    # OpenCode counts only a turn's last request.
    counted = 1 if is_acp(any_real_agent) else 2
    assert chat.all(UsageReported)[-1].tokens == Tokens(1000 * counted, 400 * counted, 50 * counted)
    used = [each.context.used for each in chat.all(UsageReported) if each.context]
    assert used[-1:] == {"opencode": [1000], "jcode": []}.get(any_real_agent.id, [1050])


@pytest.mark.essential
async def test_a_turn_uses_tools(driver, sandbox, any_real_agent):
    command = "printenv ROOST_CHAT; exit 3"
    any_real_agent.model.script([Say("Looking"), Run(command)], [Write("a.txt", "new\n")], [Say("Done")])
    chat = await driver.open(any_real_agent)
    assert (await chat.turn("go", answering=ALLOW)).status is TurnStatus.COMPLETED
    ran, wrote = chat.all(ItemKind.ACTION)
    assert (ran.text, ran.status, ran.detail.exit_code) == (command, ItemStatus.FAILED, 3)
    assert chat.marker["ROOST_CHAT"] in ran.detail.output
    assert (wrote.action, wrote.status) == (ActionKind.EDIT, ItemStatus.DONE)
    [change] = wrote.detail.changes
    assert (change.path, change.diff) == (str(sandbox.project / "a.txt"), "@@ -0,0 +1 @@\n+new\n")
    assert (chat.said, (sandbox.project / "a.txt").read_text()) == (["Looking", "Done"], "new\n")


async def test_a_command_runs_only_when_allowed_and_a_reason_reaches_the_model(
    driver, sandbox, any_real_agent
):
    needs(driver, any_real_agent, Capability.ASKS_PERMISSION)
    command = "touch yes; printenv ROOST_CHAT"
    any_real_agent.model.script([Run(command)], [Run("touch no")])
    chat = await driver.open(any_real_agent)
    await chat.send("go")
    asked = await chat.asked()
    assert (asked.request.kind, asked.request.folder) == (RequestKind.COMMAND, str(sandbox.project))
    assert command in asked.request.subject and json.loads(asked.request.raw)
    assert not (sandbox.project / "yes").exists()
    chat.answer(asked, ALLOW)
    await chat.ended(answering=Answer(allow=False, reason="Use the Makefile."))
    ran, denied = chat.all(ItemKind.ACTION)
    assert (ran.text, ran.status, ran.detail.exit_code) == (command, ItemStatus.DONE, 0)
    assert ran.detail.output.strip() == chat.marker["ROOST_CHAT"]
    assert denied.status is ItemStatus.DENIED
    assert [path.name for path in sandbox.project.iterdir()] == ["yes"]
    assert "Use the Makefile." in any_real_agent.model.requests[2].text


async def test_an_edit_shows_its_diff_before_it_is_made(driver, sandbox, any_real_agent):
    needs(driver, any_real_agent, Capability.ASKS_PERMISSION)
    (file := sandbox.project / "a.txt").write_text("one\ntwo\n")
    any_real_agent.model.script([Edit("a.txt", "two", "три")], [Write("b.txt", "new\n")])
    chat = await driver.open(any_real_agent)
    await chat.send("go")
    asked = await chat.asked()
    assert [(c.path, c.diff) for c in asked.request.changes] == [
        (str(file), "@@ -1,2 +1,2 @@\n one\n-two\n+три\n")
    ]
    chat.answer(asked, ALLOW)
    await chat.ended(answering=DENY)
    edit, denied = chat.all(ItemKind.ACTION)
    assert (edit.text, edit.paths, file.read_text()) == ("Edit a.txt", (str(file),), "one\nтри\n")
    assert (denied.status, denied.detail.changes[0].diff) == (ItemStatus.DENIED, "@@ -0,0 +1 @@\n+new\n")
    assert not (sandbox.project / "b.txt").exists()


async def test_read_only_holds_against_the_users_own_rules(driver, sandbox, real_agent):
    (real_agent.home / "rules").mkdir()
    (real_agent.home / "rules/default.rules").write_text('prefix_rule(pattern=["touch"], decision="allow")')
    permissions = {"allow": ["Bash", "Write"], "defaultMode": "acceptEdits"}
    (real_agent.home / "settings.json").write_text(json.dumps({"permissions": permissions}))
    (sandbox.project / "a.txt").write_text("the secret word")
    real_agent.model.script([Run("touch b")], when="Sub-task")
    real_agent.model.script([Run("cat a.txt")], [Run("touch c")], [Write("d", "x")], [Delegate("Sub-task")])
    chat = await driver.open(real_agent, access=Access.READ_ONLY)
    await chat.turn("go")
    assert "the secret word" in real_agent.model.requests[1].text
    assert any("touch b" in request.text for request in real_agent.model.requests)
    assert [path.name for path in sandbox.project.iterdir()] == ["a.txt"]


async def test_a_question_is_answered(driver, rich_agent):
    rich_agent.model.script([Ask("Which store?", ("SQLite", "Files"))])
    chat = await driver.open(rich_agent)
    await chat.send("go")
    asked = await chat.asked()
    [question] = asked.request.questions
    assert (question.text, question.options[0].label) == ("Which store?", "SQLite")
    chat.answer(asked, Answer(allow=True, replies={question.id: ("Neither, thanks",)}))
    await chat.ended()
    assert "Neither, thanks" in rich_agent.model.requests[-1].text


async def test_a_background_subagent_is_nested_and_keeps_the_turn_open(driver, sandbox, real_agent):
    hold = Hold()
    real_agent.model.script([hold, Run("printenv ROOST_CHAT > sub")], [Say("Sub-done")], when="Sub-task")
    real_agent.model.script([Delegate("Sub-task", background=True)], [Say("Started")])
    chat = await driver.open(real_agent)
    await chat.send("go")
    await until(lambda: "Started" in chat.said)
    hold.release()
    await chat.ended(answering=ALLOW)
    [card] = [item for item in chat.items.values() if item.action is ActionKind.SUBAGENT]
    assert (card.status, card.detail.input) == (ItemStatus.DONE, "Sub-task")
    assert [item.text for item in chat.items.values() if item.parent == card.key] == [
        "printenv ROOST_CHAT > sub",
        "Sub-done",
    ]
    assert len(chat.all(TurnEnded)) == 1
    assert (sandbox.project / "sub").read_text().strip() == chat.marker["ROOST_CHAT"]


async def test_steering_joins_the_turn(driver, any_real_agent):
    needs(driver, any_real_agent, Capability.STEER)
    any_real_agent.model.script([Say("First", hold := Hold())], [Say("Steered")])
    chat = await driver.open(any_real_agent)
    await chat.send("go")
    await until(lambda: chat.said)
    assert await chat.session.steer(Prompt("Turn left"))
    hold.release()
    await chat.ended()
    assert chat.said == ["First", "Steered"] and "Turn left" in any_real_agent.model.requests[-1].prompts
    assert not await chat.session.steer(Prompt("Too late"))


@pytest.mark.parametrize("has_neighbour", [False, True])
@pytest.mark.essential
async def test_stop_ends_the_command_and_the_next_turn_has_the_context(
    driver, sandbox, any_real_agent, has_neighbour
):
    needs(driver, any_real_agent, Capability.RESUME)
    if has_neighbour and any_real_agent.id == "opencode":
        pytest.skip("OpenCode shares no process, and is slow to start")
    if has_neighbour:
        await driver.open(any_real_agent)
    any_real_agent.model.script([Run("touch started; sleep 600")])
    chat = await driver.open(any_real_agent)
    await chat.send("Remember plums")
    if can(driver, any_real_agent, Capability.ASKS_PERMISSION):
        chat.answer(await chat.asked(), ALLOW)
    await until(lambda: (sandbox.project / "started").exists())
    assert (await chat.stop()).status is TurnStatus.INTERRUPTED
    again = await driver.open(any_real_agent, chat.bookmark)
    assert (await again.turn("What fruit?")).status is TurnStatus.COMPLETED
    assert "Remember plums" in any_real_agent.model.requests[-1].prompts
    await until(lambda: not processes.marked(chat.marker))


async def test_stop_at_once_keeps_the_prompt(driver, any_real_agent):
    any_real_agent.model.script([Hold()])
    chat = await driver.open(any_real_agent)
    await chat.send("Remember plums")
    assert (await chat.stop()).status is TurnStatus.INTERRUPTED
    any_real_agent.model.script([Say("Plums")], when="What fruit?")
    await (await driver.open(any_real_agent, chat.bookmark)).turn("What fruit?")
    assert "Remember plums" in any_real_agent.model.requests[-1].prompts


async def test_history_compaction_and_a_fork_from_before_it(driver, sandbox, rich_agent):
    needs(driver, rich_agent, Capability.FORK)
    rich_agent.model.script([Say("One")], [Say("Two")])
    chat, adapter = await driver.open(rich_agent), driver.adapter(rich_agent)
    first = await chat.turn("Plums")
    await chat.turn("Pears")
    assert (await chat.turn(Prompt("/compact", is_command=True))).status is TurnStatus.COMPLETED
    assert [item.text for item in chat.all(ItemKind.NOTICE)] == ["The conversation was compacted."]
    await chat.close()
    if can(driver, rich_agent, Capability.HISTORY):
        [past] = await adapter.past_conversations(str(sandbox.project))
        assert (past.session, past.title) == (chat.bookmark.session, "Plums")
        assert not await adapter.past_conversations(str(sandbox.folder("наш проект")))
        entries = await adapter.past_entries(str(sandbox.project), past.session)
        assert [e.text for e in entries if e.kind is not ItemKind.NOTICE] == ["Plums", "One", "Pears", "Two"]
    fork = await driver.open(rich_agent, first.bookmark)
    await fork.turn("Again")
    prompts = rich_agent.model.requests[-1].prompts
    assert "Plums" in prompts and "Pears" not in prompts and fork.bookmark != chat.bookmark


async def test_a_lost_conversation_is_a_plain_error(driver, any_real_agent):
    with pytest.raises(RoostError, match="no longer has this conversation"):
        await driver.open(any_real_agent, Bookmark(str(uuid.uuid4())))


async def test_a_choice_counts_for_its_turn_only(driver, any_real_agent):
    others = {"codex": "gpt-6.1-sol", "claude": "sonnet", "opencode": "north/deep", "jcode": "north:deep"}
    other = others.get(any_real_agent.id) or any_real_agent.other
    chat, seen = await driver.open(any_real_agent), []
    for choice in (Choice(), Choice(model=other, effort="high"), Choice(), Choice(model=other), None):
        if not choice:
            await chat.close()
            chat = await driver.open(any_real_agent, chat.bookmark)
        await chat.turn("go", choice or Choice())
        request = any_real_agent.model.requests[-1]
        assert without_route(chat.all(ModelReported)[-1].model) == request.model
        seen.append((request.model, request.effort))
    assert without_route(other) in seen[1][0] and seen[1][1] == "high"
    assert seen[0] == seen[2] == seen[4] != seen[1]


async def test_attachments_reach_the_model_and_a_returned_image_is_kept(driver, sandbox, any_real_agent):
    needs(driver, any_real_agent, Capability.IMAGES)
    (image := sandbox.folders.data / "a.png").write_bytes(PIXEL)
    files = (Attachment("a.png", str(image), "image/png", 1), Attachment("b", "/data/b.csv", "text/csv", 1))
    returns_images = any_real_agent.id != "jcode"
    any_real_agent.model.script(*[[Look(str(image))]] * returns_images)
    chat = await driver.open(any_real_agent)
    await chat.turn(Prompt("See", files), answering=ALLOW if is_acp(any_real_agent) else None)
    assert "image/png" in any_real_agent.model.requests[0].text
    assert "/data/b.csv" in any_real_agent.model.requests[0].prompts
    assert [action.detail.images[0][:4] for action in chat.all(ItemKind.ACTION)] == [
        b"\x89PNG"
    ] * returns_images


async def test_a_refused_sign_in_names_the_command(driver, any_real_agent):
    any_real_agent.model.script(*[[Fail(401, "Bad API key", "authentication_error")]] * 4)
    ended = await (await driver.open(any_real_agent)).turn("go")
    assert ended.status is TurnStatus.FAILED
    assert ("Bad API key" if is_acp(any_real_agent) else "401") in ended.problem.diagnostic
    assert driver.adapter(any_real_agent).info.sign_in_command in ended.problem.message


async def test_stop_during_an_approval_runs_nothing(driver, sandbox, any_real_agent):
    needs(driver, any_real_agent, Capability.ASKS_PERMISSION)
    any_real_agent.model.script([Run("touch x")])
    chat = await driver.open(any_real_agent)
    await chat.send("go")
    await chat.asked()
    assert (await chat.stop()).status is TurnStatus.INTERRUPTED
    assert not (sandbox.project / "x").exists()


async def test_stop_ends_a_turn_that_only_a_subagent_keeps_open(driver, real_agent):
    real_agent.model.script([hold := Hold()], when="Sub-task")
    real_agent.model.script([Delegate("Sub-task", background=True)], [Say("Started")])
    chat = await driver.open(real_agent)
    await chat.send("go")
    await until(lambda: hold.reached and chat.said)
    assert (await chat.stop()).status is TurnStatus.INTERRUPTED
    assert chat.all(ItemKind.ACTION)[0].status is ItemStatus.INTERRUPTED


@pytest.mark.essential
async def test_a_saved_session_survives_a_kill(driver, sandbox, any_program):
    # ACP gives no sign that a prompt is on record, other than a reply to it.
    any_program.model.script([Say("Hm", Hold()) if is_acp(any_program) else Hold()])
    chat = await driver.open(any_program)
    await chat.send("Remember plums")
    await until(lambda: chat.all(SessionSaved))
    for process in processes.marked({"HOME": str(sandbox.home)}):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    assert isinstance(await chat.ended(), SessionLost)
    any_program.model.script([Say("Plums")], when="What fruit?")
    await (await driver.open(any_program, chat.bookmark)).turn("What fruit?")
    assert "Remember plums" in any_program.model.requests[-1].prompts


async def test_a_model_out_of_reach_shows_as_reconnecting(driver, rich_agent):
    rich_agent.model.close()
    chat = await driver.open(rich_agent)
    await chat.send("go")
    await until(lambda: chat.all(Reconnecting))


async def test_a_failed_turn_can_be_followed_and_forked(driver, any_real_agent):
    any_real_agent.model.script(*[[Fail(402, "Pay up", "billing_error")]] * 4)
    chat = await driver.open(any_real_agent)
    ended = await chat.turn("Plums")
    assert ended.status is TurnStatus.FAILED and "Pay up" in ended.problem.diagnostic
    assert not chat.said and "<synthetic>" not in [each.model for each in chat.all(ModelReported)]
    any_real_agent.model.script([Say("Fine")], [Say("Fine")], when="Again")
    forks = (
        [await driver.open(any_real_agent, ended.bookmark)]
        if can(driver, any_real_agent, Capability.FORK)
        else []
    )
    for each in (chat, *forks):
        assert (await each.turn("Again")).status is TurnStatus.COMPLETED
        assert "Plums" in any_real_agent.model.requests[-1].prompts
