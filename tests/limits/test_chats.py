"""Prompts, queues, decisions, output, and what one agent is told of another's work."""

import asyncio
import time
from contextlib import closing
from dataclasses import replace

import pytest

from roost.model import limits
from roost.model.chats import Choice, Prompt, TurnStatus
from roost.model.decisions import Answer
from roost.model.errors import Failure, Problem, RoostError
from roost.model.operations.chatting import AnswerDecision, Ask, ListDecisions, StopChat
from roost.model.operations.parallel import AddTasks
from roost.model.operations.permitting import AddRule
from roost.model.operations.reading import ListChats, ListUnsent, ReadDetail, ReadTurns, SearchChats
from roost.model.operations.writing import Attach
from roost.model.worktrees import NewWorktree
from tests.limits.conftest import MEMORY_CAP
from tests.support import history
from tests.support.agents import scripted
from tests.support.agents.scripted import play, say
from tests.support.outside import CommandLine
from tests.support.own_agent import actions
from tests.support.running import said
from tests.support.tasks import Job

pytestmark = pytest.mark.usefixtures("scripted_claude", "scripted_codex")
CLAUDE = Choice("claude")


async def works(roost, **options):
    return said(await roost.ended(await roost.ask("Next", **options))).endswith("Next")


async def told(roost, exchange, words):
    """What the notice with these words says that the agent got."""
    (notice,) = (item for item in exchange.items if item.kind == "notice" and words in item.text)
    return (await roost.run(ReadDetail(notice.turn, notice.index))).output


@pytest.mark.parametrize("word", ["word", "🐦", "a\x01\n "])
async def test_a_prompt(roost, word):
    text = word * (limits.PROMPT_BYTES // 4)
    exchange = await roost.ended(await roost.ask(text, choice=CLAUDE))
    assert exchange.items[0].text == text and said(exchange) == f"You said: {text}"
    with pytest.raises(RoostError, match="over 4 MiB"):
        await roost.ask(text + "!", chat=exchange.turn.chat)
    assert await works(roost, chat=exchange.turn.chat)


async def test_attachments(sandbox, roost):
    names = [f"file{number}.txt" for number in range(limits.ATTACHMENTS + 1)]
    files = tuple([await roost.run(Attach(name, name.encode())) for name in names])
    ask = Ask(Prompt("Read", files), folder=str(sandbox.project), choice=CLAUDE)
    with pytest.raises(RoostError, match="at most 10 attachments"):
        await roost.run(ask)
    assert not await roost.run(ListChats())
    reply = said(await roost.ended(await roost.run(replace(ask, prompt=Prompt("Read", files[1:])))))
    assert [name for name in names if name in reply] == names[1:]


async def test_a_kept_request_that_takes_a_message_over_the_limit_is_named(scripted_claude, roost):
    scripted_claude.sign_out()
    kept = (await roost.ended(await roost.ask("x" * limits.PROMPT_BYTES, choice=CLAUDE))).turn
    with pytest.raises(RoostError, match=r"stalled request goes with this message.*over 4 MiB"):
        await roost.ask("Go on", chat=kept.chat)
    assert (await roost.chat(kept.chat)).stall


async def test_queued_messages(roost):
    job = await Job.add(roost, "First", worktree=None, as_task=False, choice=CLAUDE)
    texts = [f"Message {number}" for number in range(limits.QUEUED_MESSAGES)]
    turns = [await roost.ask(text, chat=job.id) for text in texts]
    with pytest.raises(RoostError, match="50 messages already wait"):
        await roost.ask("One more", chat=job.id)
    assert len(await roost.run(ListUnsent(job.id))) == limits.QUEUED_MESSAGES
    job.gate.touch()
    await roost.ended(turns[-1])
    replies = map(said, await roost.run(ReadTurns(job.id, 1, 100)))
    assert [*replies] == [f"You said: {text}" for text in texts] and await works(roost, chat=job.id)


async def test_pending_decisions(scripted_agent, roost):
    turn = await roost.ask(play(scripted.ask_commands(limits.PENDING_DECISIONS + 1)), scripted_agent)
    await roost.hears(turn, "64 requests already wait")
    waiting = await roost.run(ListDecisions())
    assert len(waiting) == limits.PENDING_DECISIONS
    for decision in (*waiting[::-2], *waiting[::2]):
        await roost.run(AnswerDecision(decision.id, Answer(allow=decision in waiting[:10])))
    assert said(await roost.ended(turn)).startswith("Allowed 10 of 65.")
    await roost.ask(play(scripted.ask_commands(1)), chat=turn.chat)
    assert len(await roost.decisions()) == 1


async def test_a_command_that_a_rule_may_match(sandbox, roost):
    command = "true ".ljust(limits.RULE_CHARACTERS, "x")
    await roost.run(AddRule(str(sandbox.project), command))
    with pytest.raises(RoostError, match="at most 10,000 characters"):
        await roost.run(AddRule(str(sandbox.project), command + "x"))
    await roost.run(AddRule(str(sandbox.project), "true ..."))
    await roost.ask(play(scripted.run_command(command), scripted.run_command(command + "x")), choice=CLAUDE)
    (asked,) = await roost.decisions()
    assert asked.request.subject == command + "x" and not asked.offers


async def test_the_output_of_an_action(scripted_agent, roost):
    sizes = (limits.OUTPUT_CHARACTERS, limits.OUTPUT_CHARACTERS + 1)
    exchange = await roost.ended(await roost.ask(play(*map(scripted.big_line, sizes)), scripted_agent))
    whole, cut = [(await roost.run(ReadDetail(each.turn, each.index))).output for each in actions(exchange)]
    half = "x" * (limits.OUTPUT_CHARACTERS // 2)
    assert [whole == half * 2, cut == f"{half}\n[The middle of this output is left out.]\n{half}"] == [
        True
    ] * 2
    assert exchange.turn.status == "completed" and await works(roost, chat=exchange.turn.chat)


async def test_a_turn_whose_outputs_together_are_larger_than_the_cap(roost):
    count = MEMORY_CAP // limits.OUTPUT_CHARACTERS + 1
    steps = [scripted.big_line(limits.OUTPUT_CHARACTERS), scripted.stream(2, 3)] * count
    turn = await roost.ask(play(*steps, say("Done"), scripted.hang()), choice=CLAUDE)
    await roost.hears(turn, "Done")
    await roost.run(StopChat(turn.chat))
    done = actions(await roost.ended(turn))
    for each in (done[0], done[-1]):
        assert len((await roost.run(ReadDetail(each.turn, each.index))).output) == limits.OUTPUT_CHARACTERS
    assert [each.status for each in done] == ["done"] * count


async def test_the_summary_for_an_agent_that_takes_over(sandbox, roost):
    async def summary(extra):
        """Of 20 turns, the first of which has `extra` more characters."""
        asked = (f"Request {number:02} ".ljust(1100 + extra * (not number), "x") for number in range(20))
        fields = {"was_sent": True}
        turns = (history.turn(history.prompt(each), history.message("y" * 55), **fields) for each in asked)
        chat = history.write_chat(sandbox, turns)
        await roost.restart()
        exchange = await roost.ended(await roost.ask("Next", chat=chat.id, choice=CLAUDE))
        brief = await told(roost, exchange, "takes over")
        assert brief in said(exchange)
        return brief

    room = limits.SUMMARY_CHARACTERS - len(await summary(0))
    whole, cut = await summary(room), await summary(room + 1)
    assert len(whole) == limits.SUMMARY_CHARACTERS and whole.startswith("User: Request 00")
    assert len(cut) < limits.SUMMARY_CHARACTERS
    assert cut.startswith("(Earlier turns are left out.)\n\nUser: Request 01") and "Request 19" in cut


async def test_many_failed_turns_do_not_swell_the_summary(sandbox, roost):
    request, failed = "x" * 2 * limits.SUMMARY_CHARACTERS, {"was_sent": True, "status": TurnStatus.FAILED}
    chat = history.write_chat(sandbox, [history.turn(history.prompt(request), **failed)] * 30)
    await roost.restart()
    brief = await told(roost, await roost.ended(await roost.ask("Next", chat=chat.id)), "takes over")
    assert brief.count(request) == 1 and len(brief) < len(request) + limits.SUMMARY_CHARACTERS + 100


async def test_a_request_that_was_too_long_for_a_model_is_not_passed_on_in_full(sandbox, roost):
    failed = {"was_sent": True, "status": TurnStatus.FAILED, "problem": Problem("Long", "", Failure.CONTEXT)}
    chat = history.write_chat(sandbox, [history.turn(history.prompt("x" * limits.PROMPT_BYTES), **failed)])
    await roost.restart()
    brief = await told(roost, await roost.ended(await roost.ask("Next", chat=chat.id)), "takes over")
    assert len(brief) < limits.SUMMARY_CHARACTERS


async def test_the_replies_that_a_waiting_task_receives(roost):
    whole, longer = "a" * limits.HANDOVER_CHARACTERS, "b" * (limits.HANDOVER_CHARACTERS + 1)
    parents = [await roost.ask(f"Parent\n{play(say(each))}", choice=CLAUDE) for each in (whole, longer)]
    child = await roost.ask("Next", choice=CLAUDE, after=tuple(each.chat for each in parents))
    got = said(await roost.ended(child))
    assert f"\n{whole}\n\n##" in got and f"\n{longer[:-1]}\n(The rest is left out.)" in got
    assert said(await roost.ended(parents[1])) == longer


async def test_a_search(sandbox, roost):
    texts = ["needle pin"] * limits.SEARCH_RESULTS
    history.write_chat(sandbox, (history.turn(history.prompt(each)) for each in ("needle oldest", *texts)))
    newest_first = list(range(limits.SEARCH_RESULTS, 0, -1))
    for words, numbers in (("pin", newest_first), ("needle", newest_first), ("needle oldest", [0])):
        assert [each.number for each in await roost.run(SearchChats(words))] == numbers


def test_the_command_line_says_when_a_search_has_reached_its_limit(sandbox):
    texts = ["needle pin"] * (limits.SEARCH_RESULTS - 1)
    history.write_chat(sandbox, (history.turn(history.prompt(each)) for each in ("needle", "needle", *texts)))
    with closing(CommandLine(sandbox)) as cli:
        cli.start("serve").stderr.readline()
        assert not cli("search", "pin").stderr
        elsewhere = cli("search", "needle", "--project", sandbox.folder("other"))
        assert elsewhere.stdout == "Nothing found.\n" and "the newest 50 matches" in elsewhere.stderr


async def test_the_agents_of_one_prompt(repository, roost):
    add = AddTasks(Prompt("Try"), str(repository), (CLAUDE,) * limits.AGENTS_PER_PROMPT, NewWorktree())
    with pytest.raises(RoostError, match="between 1 and 32 agents"):
        await roost.run(replace(add, choices=(*add.choices, CLAUDE)))
    assert not await roost.run(ListChats())
    replies = [said(await roost.ended(turn)) for turn in await roost.run(add)]
    assert replies == ["You said: Try"] * limits.AGENTS_PER_PROMPT
    chats = await roost.run(ListChats())
    for distinct in zip(*((each.title, each.branch, each.worktree.port) for each in chats), strict=True):
        assert len(set(distinct)) == limits.AGENTS_PER_PROMPT


@pytest.mark.parametrize("is_in_time", [True, False])
async def test_the_time_to_honour_stop(sandbox, scripted_agent, roost, is_in_time):
    gate = sandbox.root / "gate"
    steps = (scripted.ignore_interrupt(), say("at work"), scripted.wait_for(gate), say("wound up"))
    await roost.hears(turn := await roost.ask(play(*steps), scripted_agent), "at work")
    if is_in_time:
        asyncio.get_running_loop().call_later(limits.INTERRUPT_SECONDS * 0.75, gate.touch)
    began = time.monotonic()
    await roost.run(StopChat(turn.chat))
    exchange = await roost.ended(turn)
    assert exchange.turn.status == "interrupted" and said(exchange) == "at work" + "\nwound up" * is_in_time
    assert is_in_time or time.monotonic() - began >= limits.INTERRUPT_SECONDS
    assert await works(roost, chat=turn.chat)
