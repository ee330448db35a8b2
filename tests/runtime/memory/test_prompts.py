"""What agents get from memory."""

from dataclasses import replace

import pytest

from roost.model import limits
from roost.model.chats import Approve, Prompt
from roost.model.errors import RoostError
from roost.model.memory import MemoryKind, Scope
from roost.model.operations.chatting import Ask, DeleteChat, RewindChat
from roost.model.operations.reading import ReadDetail
from roost.model.operations.remembering import (
    EditMemory,
    ListMemories,
    ReadTrace,
    Recall,
    Remember,
    SetSwitches,
)
from tests.support.agents.scripted import play, say, wait_for
from tests.support.agents.steps import Call, Say
from tests.support.remembering import chat_in, remember
from tests.support.running import said
from tests.support.scoring import begin, ending, task, tasks_file
from tests.support.tasks import write

ROUNDING = "Invoices are rounded half up."


def decided(exchange):
    return [(each.verdict, each.reason) for each in exchange.turn.memory]


async def answer(roost, text, agent=None, **options):
    return await roost.ended(await roost.ask(text, agent, **options))


@pytest.fixture(params=["codex", "claude", "builtin"])
def real_agent(request):
    return request.getfixturevalue(request.param)


async def test_the_real_model_gets_what_is_relevant_and_gets_it_once(sandbox, real_agent, roost):
    write(sandbox.project, {"Makefile": "test:\n"})
    memory = await remember(roost, ROUNDING)
    await remember(roost, "Webhooks retry five times.")
    first = await answer(roost, "Fix the invoice total, and run the tests")
    heard = real_agent.model.requests[-1].prompts
    assert ROUNDING in heard and "`make test`" in heard and "Webhooks" not in heard
    prompt, notice, *_ = first.items
    assert prompt.text == "Fix the invoice total, and run the tests"
    assert notice.text == "The agent also gets 2 records from memory."
    assert (await roost.run(ReadDetail(first.turn.id, notice.index))).output in heard

    await roost.restart()
    second = await answer(roost, "Now print the invoice", chat=first.turn.chat)
    assert real_agent.model.requests[-1].prompts.count(ROUNDING) == 1
    assert decided(second) == [("skipped", "already in the agent's session")]

    await roost.run(EditMemory(memory.id, "Invoices are rounded down."))
    await answer(roost, "And the invoice's tax", chat=first.turn.chat)
    assert "rounded down" in real_agent.model.requests[-1].prompts


async def test_a_session_that_lost_a_record_gets_it_again(real_agent, roost):
    chat = await chat_in(roost)
    await remember(roost, ROUNDING)
    await answer(roost, "An invoice", chat=chat)
    await roost.run(RewindChat(chat, 1))
    assert decided(await answer(roost, "An invoice", chat=chat)) == [("sent", "")]
    real_agent.model.script([Say("A summary.")])
    await roost.ended(await roost.run(Ask(Prompt("/compact", is_command=True), chat)))
    assert decided(await answer(roost, "An invoice", chat=chat)) == [("sent", "")]


async def test_each_agent_of_a_chat_is_told(scripted_codex, scripted_claude, scripted_acp, roost):
    await remember(roost, ROUNDING)
    chat = await chat_in(roost, agent=scripted_codex)
    for agent in (scripted_codex, scripted_claude, scripted_acp):
        exchange = await answer(roost, "An invoice", agent, chat=chat)
        assert said(exchange).endswith(ROUNDING) and decided(exchange) == [("sent", "")]


async def test_an_unrelated_prompt_goes_exactly_as_typed(sandbox, scripted_codex, roost):
    write(sandbox.project, {"Makefile": "test:\nlint:\n"})
    await remember(roost, "Always use the staging database when you run a migration.")
    await remember(roost, "Never edit it by hand.", kind=MemoryKind.CONSTRAINT, path="api/schema.json")
    long = f"Describe {', '.join(f'bird{number}' for number in range(40))} and their migration"
    for text in ("Please make the logo blue, and use it when you run the site", long):
        exchange = await answer(roost, text)
        assert said(exchange) == f"You said: {text}"
        assert [item.kind for item in exchange.items] == ["prompt", "message"] and not exchange.turn.memory
    assert "staging" in said(await answer(roost, "Write a migration for the orders table"))
    assert "by hand" in said(await answer(roost, "Extend schema.json"))


async def test_preferences_always_go_and_the_budget_holds(scripted_codex, roost):
    await remember(roost, "Answer in British English.", kind=MemoryKind.PREFERENCE)
    assert "British" in said(await answer(roost, "hello"))
    for number in range(10):
        await remember(roost, f"Ledger {number}: {'balance ' * 100}")
        await remember(roost, f"Unrelated {number}")
    exchange = await answer(roost, "ledger")
    told = said(exchange).removeprefix("You said: ledger\n\n")
    assert limits.MEMORY_CHARACTERS - 900 < len(told) <= limits.MEMORY_CHARACTERS and "British" in told
    assert decided(exchange)[-1] == ("skipped", "over the budget")


async def test_a_steered_message_takes_memory_along(sandbox, scripted_agent, roost):
    await remember(roost, ROUNDING)
    turn = await roost.ask(play(say("at it"), wait_for(gate := sandbox.root / "gate")))
    await roost.hears(turn, "at it")
    await roost.ask("Mind the invoices", chat=turn.chat, steer=True)
    gate.touch()
    exchange = await roost.ended(turn)
    assert ROUNDING in said(exchange) and decided(exchange) == [("sent", "")]


async def test_a_chat_can_read_no_memory_from_its_first_prompt(sandbox, scripted_codex, roost):
    await remember(roost, ROUNDING)
    await roost.run(SetSwitches(project=str(sandbox.project), reads_memory=False))
    exchange = await answer(roost, "An invoice")
    assert said(exchange) == "You said: An invoice"
    assert decided(exchange) == [("blocked", "this chat reads no saved memory")]
    await roost.run(SetSwitches(exchange.turn.chat, reads_memory=True))
    assert ROUNDING in said(await answer(roost, "An invoice", chat=exchange.turn.chat))


async def test_a_scorecards_trial_gets_no_memory(sandbox, repository, scripted_claude, roost):
    await remember(roost, ROUNDING)
    file = tasks_file(sandbox, task("An invoice", 'grep -q "half up" "$ROOST_REPLY"'), trials=1)
    await begin(roost.run, sandbox, file)
    assert (await ending(roost.run)).run.last.output == "Exit status 1"


async def test_what_an_agent_does_with_memory_is_in_its_turn(sandbox, builtin, roost):
    old = await remember(roost, ROUNDING)
    cents = {"type": "decision", "text": "Totals are in cents.", "path": str(sandbox.project / "totals.py")}
    calls = (
        Call("recall", {"query": "invoice totals"}),
        Call("remember", cents),
        Call("remember", cents),
        Call("remember", {"type": "fact", "text": "password=swordfish"}),
        Call("propose_forgetting", {"id": old.id, "reason": "Stale"}),
    )
    builtin.model.script(*([each] for each in calls), [Say("Done.")])
    exchange = await answer(roost, "Go", builtin, approve=Approve.ALL)
    verdicts = [verdict for verdict, _ in decided(exchange)]
    assert verdicts == ["recalled", "stored", "skipped", "blocked", "proposed"]
    assert ROUNDING in builtin.model.requests[1].text and "swordfish" not in repr(exchange.turn.memory)
    proposed, new = await roost.run(ListMemories())
    assert (proposed.text, proposed.proposal.reason) == (ROUNDING, "Stale")
    assert (new.text, new.source, new.path) == ("Totals are in cents.", "agent", "totals.py")


async def test_a_private_chat_reads_stores_and_archives_nothing(sandbox, scripted_codex, roost):
    await remember(roost, ROUNDING)
    write(sandbox.project, {"Makefile": "test:\n"})
    turn = await roost.ask(play(say("invoice"), wait_for(gate := sandbox.root / "gate")), private=True)
    await roost.hears(turn, "invoice")
    for refused in (Recall("invoice", chat=turn.chat), Remember("Something of this chat", chat=turn.chat)):
        with pytest.raises(RoostError, match="private"):
            await roost.run(refused)
    gate.touch()
    await roost.ended(turn)
    reading, storing = (await roost.run(ReadTrace(turn.id))).memory
    assert (reading.verdict, reading.reason) == ("blocked", "this chat is private")
    assert storing == replace(reading, subject="Storing a record")
    with pytest.raises(RoostError, match="archives nothing"):
        await roost.run(DeleteChat(turn.chat, archive=True))
    with roost.database() as db:
        assert db.execute("SELECT text FROM memories").fetchall() == [(ROUNDING,)]
        assert not db.execute("SELECT * FROM turns").fetchall()


async def test_words_are_found_in_chinese_and_japanese(builtin, roost):
    chinese, japanese = "发票金额四舍五入到分", "請求書のテストはpytestで実行します"
    for text in (chinese, japanese):
        await remember(roost, text)
    await remember(roost, "发票由别人负责", scope=Scope.CHAT, chat=await chat_in(roost, agent=builtin))
    for query, wanted in {"发票": chinese, "分": chinese, "テストを直します": japanese}.items():
        found = await roost.run(Recall(query, folder=str(roost.sandbox.project)))
        assert [each.text for each in found] == [wanted]
    await answer(roost, "请修改发票的计算", builtin)
    heard = builtin.model.requests[-1].prompts
    assert (chinese in heard, japanese in heard, "别人" in heard) == (True, False, False)
