"""Summaries in place of older turns, and the thread that they are part of."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.agents.builtin.entries import Call, Replied, Result, Said, Started, Summary
from roost.agents.builtin.thread import Thread
from roost.agents.wording import COMPACTED
from roost.model.chats import Prompt
from roost.model.items import ItemStatus
from roost.model.operations.chatting import Ask
from roost.model.operations.reading import ReadTurn
from roost.model.operations.system import ChangeSetting
from tests.support.agents.steps import Fail, Say
from tests.support.own_agent import notices
from tests.support.running import said

SUMMARISING = "Notes so far"


async def nearly_full(roost, agent):
    """The scripted model counts 1,050 tokens, so one more long prompt passes three quarters."""
    await roost.run(ChangeSetting(f"agents.{agent.id}.context_size", 4000))
    first = (await roost.ended(await roost.ask("alpha " * 700, agent))).turn
    await roost.ended(await roost.ask("bravo", chat=first.chat))
    return first


async def compacted(roost, chat, text="/compact"):
    return await roost.ended(await roost.run(Ask(Prompt(text, is_command=True), chat=chat)))


@pytest.mark.slow
async def test_older_turns_are_summarised_before_the_context_fills_and_stay_readable(any_builtin, roost):
    first = await nearly_full(roost, any_builtin)
    any_builtin.model.script([Say("The gist.")], when=SUMMARISING)
    exchange = await roost.ended(await roost.ask("delta " * 1100, chat=first.chat))
    assert (exchange.turn.status, notices(exchange), "gist" in said(exchange)) == (
        "completed",
        [COMPACTED],
        False,
    )
    *_, summarising, following = any_builtin.model.requests
    assert ("alpha" in summarising.text, "delta" in summarising.text) == (True, False)
    assert [word in following.text for word in ("The gist.", "alpha", "delta")] == [True, False, True]
    assert "alpha" in (await roost.run(ReadTurn(first.id))).items[0].text


async def test_a_failed_summary_changes_nothing(builtin, roost):
    first = await nearly_full(roost, builtin)
    builtin.model.script([Fail(400)], [Say(" ")], when=SUMMARISING)
    assert (await compacted(roost, first.chat)).turn.status == "failed"
    exchange = await roost.ended(await roost.ask("delta " * 1100, chat=first.chat))
    assert (exchange.turn.status, "stays as it was" in notices(exchange)[0]) == ("completed", True)
    assert "alpha" in builtin.model.requests[-1].text


async def test_the_users_own_summary_needs_no_model_and_survives_a_restart(builtin, roost):
    first = await nearly_full(roost, builtin)
    assert (await compacted(roost, first.chat, "/compact We chose\nSQLite.")).turn.status == "completed"
    assert len(builtin.model.requests) == 2
    await roost.restart()
    await roost.ended(await roost.ask("charlie", chat=first.chat))
    heard = builtin.model.requests[-1].text
    assert [word in heard for word in ("We chose\nSQLite.", "alpha", "bravo")] == [True, False, True]


async def test_a_context_that_the_provider_refuses_is_summarised_and_sent_again(builtin, roost):
    first = await nearly_full(roost, builtin)
    builtin.model.script(
        [Fail(400, "Too long.", extra={"code": "context_length_exceeded"})], [Say("It fits.")]
    )
    builtin.model.script([Say("The gist.")], when=SUMMARISING)
    exchange = await roost.ended(await roost.ask("charlie", chat=first.chat))
    assert (notices(exchange), said(exchange)) == ([COMPACTED], "It fits.")


ROUNDS = st.lists(
    st.tuples(st.booleans(), st.integers(0, 3), st.integers(0, 3), st.booleans(), st.booleans())
)


@given(ROUNDS)
def test_however_turns_are_cut_short_each_call_that_the_model_sees_has_one_result(rounds):
    thread = Thread(None)
    entries = thread.entries
    entries.append(Said("first"))
    for number, (speaks, count, finished, was_started, is_summarised) in enumerate(rounds):
        entries += [Said("more")] * speaks
        calls = tuple(Call(f"{number}.{each}", "tool", "{}") for each in range(count))
        cut = len(entries)
        entries.append(Replied("", calls))
        for call in calls[:finished]:
            entries += [Started(), Result(call.id, call.tool, ItemStatus.DONE, "")]
        entries += [Started()] * (was_started and finished < count) + [Summary("gist", cut)] * is_summarised
    shown, owed = thread.shown(), []
    assert isinstance(shown[0], Said)
    for message in shown:
        if isinstance(message, Result):
            assert message.call == owed.pop(0)
        else:
            assert not owed
            owed = [call.id for call in getattr(message, "calls", ())]
    assert not owed
