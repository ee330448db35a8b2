import asyncio

import pytest

from roost.model.chats import Approve
from roost.model.decisions import Answer
from roost.model.errors import RoostError
from roost.model.operations.chatting import AlwaysAllow, AnswerDecision, ListDecisions, StopChat
from tests.support.agents.scripted import ask_commands, hang, play, question, say
from tests.support.agents.steps import Run, Say, Write
from tests.support.running import said


async def test_only_the_first_of_two_answers_counts(scripted_claude, roost):
    turn = await roost.ask(play(ask_commands(1)))
    (decision,) = await roost.decisions()
    answers = (roost.run(AnswerDecision(decision.id, Answer(allow))) for allow in (False, True))
    first, second = await asyncio.gather(*answers, return_exceptions=True)
    assert first is None and "answered already" in str(second)
    assert said(await roost.ended(turn)) == "Allowed 0 of 1."


async def test_always_allow_covers_this_chat_alone_and_never_a_question(sandbox, scripted_claude, roost):
    turn = await roost.ask(play(ask_commands(2), ask_commands(1), question()))
    other = await roost.ask(play(ask_commands(1)), folder=await roost.another_project())
    await roost.decisions(3)
    await roost.run(AlwaysAllow(turn.chat))
    await roost.is_doing(turn, "needs-answer")
    waiting = {decision.chat: decision for decision in await roost.run(ListDecisions())}
    assert {chat: each.request.kind for chat, each in waiting.items()} == {
        turn.chat: "question",
        other.chat: "command",
    }
    with pytest.raises(RoostError, match="needs a reply"):
        await roost.run(AnswerDecision(waiting[turn.chat].id, Answer(True)))
    replies = {waiting[turn.chat].request.questions[0].id: ("Blue",)}
    await roost.run(AnswerDecision(waiting[turn.chat].id, Answer(True, replies=replies)))
    assert said(await roost.ended(turn)) == "Allowed 2 of 2.\nAllowed 1 of 1.\nYou chose: Blue"


@pytest.mark.parametrize("ending", ["revoke", "stop", "quit"])
async def test_always_allow_outlasts_a_turn_but_not_its_run(scripted_claude, roost, ending):
    chat = (await roost.ended(await roost.ask("hello"))).turn.chat
    await roost.run(AlwaysAllow(chat))
    assert said(await roost.ended(await roost.ask(play(ask_commands(1)), chat=chat))) == "Allowed 1 of 1."
    if ending == "quit":
        await roost.restart()
    else:
        await roost.run(StopChat(chat) if ending == "stop" else AlwaysAllow(chat, on=False))
    await roost.is_doing(await roost.ask(play(ask_commands(1)), chat=chat), "needs-approval")


async def test_a_read_only_chat_writes_nothing_whatever_is_allowed(sandbox, real_agent, roost):
    chat = (await roost.ended(await roost.ask("hello", read_only=True))).turn.chat
    await roost.run(AlwaysAllow(chat))
    real_agent.model.script([Run("touch by-command")], [Write("by-edit", "x\n")], [Say("Refused.")])
    exchange = await roost.ended(await roost.ask("write", chat=chat, approve=Approve.ALL))
    assert said(exchange) == "Refused."
    assert list(sandbox.project.iterdir()) == []


async def test_approve_none_declines_everything_and_says_so(scripted_agent, roost):
    exchange = await roost.ended(await roost.ask(play(ask_commands(1), question()), approve=Approve.NONE))
    assert said(exchange).startswith("Allowed 0 of 1.\nYou chose: nothing")
    assert sum("Roost declined" in item.text for item in exchange.items) == 2


async def test_stop_expires_what_waits(scripted_agent, roost):
    turn = await roost.ask(play(say("first"), ask_commands(2), hang()))
    late = (await roost.decisions(2))[0]
    await roost.run(StopChat(turn.chat))
    with pytest.raises(RoostError, match="is waiting"):
        await roost.run(AnswerDecision(late.id, Answer(True)))
    with roost.database() as db:
        assert db.execute("SELECT status FROM decisions").fetchall() == [("expired",), ("expired",)]
