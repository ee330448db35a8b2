"""What every adapter does, shown with the real programs against a scripted model."""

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


def needs(driver, agent, capability):
    if capability not in driver.adapter(agent).info.capabilities:
        pytest.skip(f"{agent.name} lacks {capability}")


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
    assert not (await driver.adapter(real_agent).probe()).signed_in


async def test_a_subscription_does_not_inherit_the_key(driver, sandbox, real_agent):
    key = {"codex": "OPENAI_API_KEY", "claude": "ANTHROPIC_API_KEY"}[real_agent.id]
    sandbox.environment[key] = "dummy"
    real_agent.subscribe()
    assert (await driver.adapter(real_agent).probe()).billing is Billing.SUBSCRIPTION
    await driver.open(real_agent)
    assert processes.marked({"HOME": str(sandbox.home)})
    assert not processes.marked({"HOME": str(sandbox.home), key: "dummy"})


async def test_a_reply_streams_with_reasoning_plan_model_and_usage(driver, real_agent):
    hold, plan = Hold(), Plan({"Look": "completed", "Fix": "in_progress"})
    real_agent.model.script([plan], [Think("Hmm."), Say("Hello, ", hold, "мир")])
    chat = await driver.open(real_agent)
    await chat.send("/compact is only text here")
    await until(lambda: chat.said == ["Hello, "])
    hold.release()
    assert ((await chat.ended()).status, chat.said) == (TurnStatus.COMPLETED, ["Hello, мир"])
    assert "/compact is only text here" in real_agent.model.requests[0].prompts
    assert [item.text for item in chat.all(ItemKind.REASONING)] == ["Hmm."]
    assert [step.status for step in chat.all(ItemKind.PLAN)[0].steps] == [StepStatus.DONE, StepStatus.ACTIVE]
    assert {each.model for each in chat.all(ModelReported)} == {real_agent.model.requests[0].model}
    assert chat.all(UsageReported)[-1].tokens == Tokens(2000, 800, 100)
    assert [each.context.used for each in chat.all(UsageReported) if each.context][-1] == 1050


async def test_a_command_runs_only_when_allowed_and_a_reason_reaches_the_model(driver, sandbox, real_agent):
    command = "touch yes; printenv ROOST_CHAT"
    real_agent.model.script([Run(command)], [Run("touch no")])
    chat = await driver.open(real_agent)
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
    assert "Use the Makefile." in real_agent.model.requests[2].text


async def test_an_edit_shows_its_diff_before_it_is_made(driver, sandbox, real_agent):
    (file := sandbox.project / "a.txt").write_text("one\ntwo\n")
    real_agent.model.script([Edit("a.txt", "two", "три")], [Write("b.txt", "new\n")])
    chat = await driver.open(real_agent)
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


async def test_a_question_is_answered(driver, real_agent):
    real_agent.model.script([Ask("Which store?", ("SQLite", "Files"))])
    chat = await driver.open(real_agent)
    await chat.send("go")
    asked = await chat.asked()
    [question] = asked.request.questions
    assert (question.text, question.options[0].label) == ("Which store?", "SQLite")
    chat.answer(asked, Answer(allow=True, replies={question.id: ("Neither, thanks",)}))
    await chat.ended()
    assert "Neither, thanks" in real_agent.model.requests[-1].text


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


async def test_steering_joins_the_turn(driver, real_agent):
    needs(driver, real_agent, Capability.STEER)
    real_agent.model.script([Say("First", hold := Hold())], [Say("Steered")])
    chat = await driver.open(real_agent)
    await chat.send("go")
    await until(lambda: chat.said)
    assert await chat.session.steer(Prompt("Turn left"))
    hold.release()
    await chat.ended()
    assert chat.said == ["First", "Steered"] and "Turn left" in real_agent.model.requests[-1].prompts
    assert not await chat.session.steer(Prompt("Too late"))


@pytest.mark.parametrize("has_neighbour", [False, True])
async def test_stop_ends_the_command_and_the_next_turn_has_the_context(
    driver, sandbox, real_agent, has_neighbour
):
    needs(driver, real_agent, Capability.RESUME)
    if has_neighbour:
        await driver.open(real_agent)
    real_agent.model.script([Run("touch started; sleep 600")])
    chat = await driver.open(real_agent)
    await chat.send("Remember plums")
    chat.answer(await chat.asked(), ALLOW)
    await until(lambda: (sandbox.project / "started").exists())
    assert (await chat.stop()).status is TurnStatus.INTERRUPTED
    again = await driver.open(real_agent, chat.bookmark)
    assert (await again.turn("What fruit?")).status is TurnStatus.COMPLETED
    assert "Remember plums" in real_agent.model.requests[-1].prompts
    await until(lambda: not processes.marked(chat.marker))


async def test_stop_at_once_keeps_the_prompt(driver, real_agent):
    real_agent.model.script([Hold()])
    chat = await driver.open(real_agent)
    await chat.send("Remember plums")
    assert (await chat.stop()).status is TurnStatus.INTERRUPTED
    real_agent.model.script([Say("Plums")], when="What fruit?")
    await (await driver.open(real_agent, chat.bookmark)).turn("What fruit?")
    assert "Remember plums" in real_agent.model.requests[-1].prompts


async def test_history_compaction_and_a_fork_from_before_it(driver, sandbox, real_agent):
    needs(driver, real_agent, Capability.FORK)
    needs(driver, real_agent, Capability.HISTORY)
    real_agent.model.script([Say("One")], [Say("Two")])
    chat, adapter = await driver.open(real_agent), driver.adapter(real_agent)
    first = await chat.turn("Plums")
    await chat.turn("Pears")
    assert (await chat.turn(Prompt("/compact", is_command=True))).status is TurnStatus.COMPLETED
    assert [item.text for item in chat.all(ItemKind.NOTICE)] == ["The conversation was compacted."]
    await chat.close()
    [past] = await adapter.past_conversations(str(sandbox.project))
    assert (past.session, past.title) == (chat.bookmark.session, "Plums")
    assert not await adapter.past_conversations(str(sandbox.folder("наш проект")))
    entries = await adapter.past_entries(str(sandbox.project), past.session)
    assert [e.text for e in entries if e.kind is not ItemKind.NOTICE] == ["Plums", "One", "Pears", "Two"]
    fork = await driver.open(real_agent, first.bookmark)
    await fork.turn("Again")
    prompts = real_agent.model.requests[-1].prompts
    assert "Plums" in prompts and "Pears" not in prompts and fork.bookmark != chat.bookmark


async def test_a_lost_conversation_is_a_plain_error(driver, real_agent):
    with pytest.raises(RoostError, match="no longer has this conversation"):
        await driver.open(real_agent, Bookmark(str(uuid.uuid4())))


async def test_a_choice_counts_for_its_turn_only(driver, real_agent):
    other = {"codex": "gpt-6.1-sol", "claude": "sonnet"}[real_agent.id]
    chat, seen = await driver.open(real_agent), []
    for choice in (Choice(), Choice(model=other, effort="high"), Choice(), Choice(model=other), None):
        if not choice:
            await chat.close()
            chat = await driver.open(real_agent, chat.bookmark)
        await chat.turn("go", choice or Choice())
        request = real_agent.model.requests[-1]
        assert chat.all(ModelReported)[-1].model == request.model
        seen.append((request.model, request.effort))
    assert other in seen[1][0] and seen[1][1] == "high"
    assert seen[0] == seen[2] == seen[4] != seen[1]


async def test_attachments_reach_the_model_and_a_returned_image_is_kept(driver, sandbox, real_agent):
    needs(driver, real_agent, Capability.IMAGES)
    (image := sandbox.folders.data / "a.png").write_bytes(PIXEL)
    files = (Attachment("a.png", str(image), "image/png", 1), Attachment("b", "/data/b.csv", "text/csv", 1))
    real_agent.model.script([Look(str(image))])
    chat = await driver.open(real_agent)
    await chat.turn(Prompt("See", files))
    assert "image/png" in real_agent.model.requests[0].text
    assert "/data/b.csv" in real_agent.model.requests[0].prompts
    assert chat.all(ItemKind.ACTION)[0].detail.images[0].startswith(b"\x89PNG")


async def test_a_refused_sign_in_names_the_command(driver, real_agent):
    real_agent.model.script(*[[Fail(401, "Bad key", "authentication_error")]] * 4)
    ended = await (await driver.open(real_agent)).turn("go")
    assert ended.status is TurnStatus.FAILED and "401" in ended.problem.diagnostic
    assert driver.adapter(real_agent).info.sign_in_command in ended.problem.message


async def test_stop_during_an_approval_runs_nothing(driver, sandbox, real_agent):
    real_agent.model.script([Run("touch x")])
    chat = await driver.open(real_agent)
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


async def test_a_saved_session_survives_a_kill(driver, sandbox, real_agent):
    real_agent.model.script([Hold()])
    chat = await driver.open(real_agent)
    await chat.send("Remember plums")
    await until(lambda: chat.all(SessionSaved))
    for process in processes.marked({"HOME": str(sandbox.home)}):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    assert isinstance(await chat.ended(), SessionLost)
    real_agent.model.script([Say("Plums")], when="What fruit?")
    await (await driver.open(real_agent, chat.bookmark)).turn("What fruit?")
    assert "Remember plums" in real_agent.model.requests[-1].prompts


async def test_a_model_out_of_reach_shows_as_reconnecting(driver, real_agent):
    real_agent.model.close()
    chat = await driver.open(real_agent)
    await chat.send("go")
    await until(lambda: chat.all(Reconnecting))


async def test_a_failed_turn_can_be_followed_and_forked(driver, real_agent):
    real_agent.model.script(*[[Fail(402, "Pay up", "billing_error")]] * 4)
    chat = await driver.open(real_agent)
    ended = await chat.turn("Plums")
    assert ended.status is TurnStatus.FAILED and "Pay up" in ended.problem.diagnostic
    assert not chat.said and "<synthetic>" not in [each.model for each in chat.all(ModelReported)]
    real_agent.model.script([Say("Fine")], [Say("Fine")], when="Again")
    for each in (chat, await driver.open(real_agent, ended.bookmark)):
        assert (await each.turn("Again")).status is TurnStatus.COMPLETED
        assert "Plums" in real_agent.model.requests[-1].prompts
