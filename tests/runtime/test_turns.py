import asyncio
import shutil
import time

import pytest

from roost.model import limits
from roost.model.chats import Choice, Prompt
from roost.model.errors import RoostError
from roost.model.events import TextAppended
from roost.model.items import Item
from roost.model.operations.chatting import Ask, DeleteChat, DiscardUnsent, StopChat
from roost.model.operations.reading import ExportChat, ListChats, ListUnsent, ReadDetail, ReadTurn
from roost.model.operations.system import ChangeSetting, TrustProject
from roost.store import queries
from tests.support.agents import scripted
from tests.support.agents.scripted import hang, play, say, say_and_hang, wait_for
from tests.support.running import said
from tests.support.waiting import until


async def test_a_reply_streams_in_order_and_is_stored_whole(scripted_agent, roost):
    exchange = await roost.ended(await roost.ask(play(scripted.stream(50, 1000))))
    whole = "".join(f"word{number} " for number in range(50))
    assert said(exchange).strip() == whole.strip()
    assert (exchange.turn.status, exchange.turn.agent_name) == ("completed", scripted_agent.name)
    assert exchange.turn.reason == "Auto: short request, its default model (provisional, not measured)"
    followed = ""
    for event in (each for each in roost.events if isinstance(each, TextAppended)):
        assert event.offset == len(followed)
        followed += event.text
    assert followed.strip() == whole.strip()


async def test_an_item_is_in_the_database_before_anybody_hears_of_it(scripted_claude, roost):
    found = []

    def look(event):
        if isinstance(event, Item):
            with roost.database() as db:
                found.append(event.index in [item.index for item in queries.exchange(db, event.turn).items])

    roost.subscribe(look)
    await roost.ended(await roost.ask("hello"))
    assert len(found) >= 2 and all(found)


async def test_one_request_id_starts_one_turn_in_a_race_and_after_a_restart(scripted_claude, roost):
    first, twin = await asyncio.gather(*(roost.ask("once", request_id="r1") for _ in range(2)))
    await roost.ended(first)
    await roost.restart()
    assert first.id == twin.id == (await roost.ask("once", request_id="r1")).id
    assert [chat.turn_count for chat in await roost.run(ListChats())] == [1]


async def test_a_second_writer_in_a_checkout_is_told_and_waits(sandbox, scripted_agent, roost):
    sandbox.git("init", "-q")
    inner, elsewhere = sandbox.folder("мой проект/inner"), sandbox.folder("elsewhere")
    await roost.run(TrustProject(str(elsewhere)))
    first = await roost.ask(play(wait_for(sandbox.root / "go")))
    second = await roost.ask("next", folder=str(inner))
    assert (second.status, (await roost.chat(second.chat)).wait.reason) == ("queued", "checkout")
    for unhindered in ({"read_only": True}, {"folder": str(elsewhere)}):
        assert said(await roost.ended(await roost.ask("me too", **unhindered))) == "You said: me too"
    assert (await roost.chat(second.chat)).status == "queued"
    (sandbox.root / "go").touch()
    assert (await roost.ended(second)).turn.started_at >= (await roost.ended(first)).turn.ended_at


async def test_an_empty_git_folder_does_not_join_two_projects(sandbox, scripted_claude, roost):
    sandbox.folder(".git")
    await roost.ask(play(hang()))
    assert (await roost.ask("next", folder=await roost.another_project())).status == "running"


async def test_a_link_to_a_checkout_is_the_same_checkout(sandbox, scripted_claude, roost):
    (link := sandbox.root / "link").symlink_to(sandbox.project)
    await roost.ask(play(hang()))
    assert (await roost.ask("next", folder=str(link))).status == "queued"


async def test_stop_holds_queued_messages_across_a_restart_until_they_are_sent(scripted_claude, roost):
    first = await roost.ask(play(say_and_hang("busy")))
    await roost.hears(first, "busy")
    kept, dropped = [await roost.ask(text, chat=first.chat) for text in ("kept", "dropped")]
    await roost.run(StopChat(first.chat))
    await roost.restart()
    await roost.run(DiscardUnsent(dropped.id))
    (held,) = await roost.run(ListUnsent(first.chat))
    assert (held.id, held.status, (await roost.chat(first.chat)).turn_count) == (kept.id, "interrupted", 1)
    assert said(await roost.ended(await roost.run(Ask.again(held)))) == "You said: kept"
    with pytest.raises(RoostError, match="no longer waiting"):
        await roost.run(DiscardUnsent(first.id))


async def test_a_failure_holds_what_was_queued_behind_it(sandbox, scripted_claude, roost):
    first = await roost.ask(play(wait_for(sandbox.root / "go"), scripted.exit_now(1)))
    second = await roost.ask("counts on the first", chat=first.chat)
    (sandbox.root / "go").touch()
    assert (await roost.ended(second)).turn.number is None


async def test_steering_joins_the_running_turn(sandbox, scripted_agent, roost):
    first = await roost.ask(play(say("working"), wait_for(sandbox.root / "go")))
    await roost.hears(first, "working")
    assert (await roost.ask("also this", chat=first.chat, steer=True)).id == first.id
    (sandbox.root / "go").touch()
    exchange = await roost.ended(first)
    assert [item.text for item in exchange.items[1:]] == ["working", "also this", "You added: also this"]
    assert await roost.run(ListUnsent(first.chat)) == []


async def test_an_agent_that_exits_fails_its_turn_and_the_next_one_works(scripted_agent, roost):
    steps = (scripted.start_command("make"), say("so far"), scripted.garbage(), scripted.exit_now(3))
    exchange = await roost.ended(await roost.ask(play(*steps)))
    assert exchange.turn.status == "failed"
    assert scripted_agent.name in exchange.turn.problem.message
    assert "The scripted agent gave up." in exchange.turn.problem.diagnostic
    assert [(item.text, item.status) for item in exchange.items[1:]] == [
        ("make", "uncertain"),
        ("so far", "done"),
    ]
    assert said(await roost.ended(await roost.ask("again", chat=exchange.turn.chat))) == "You said: again"


async def test_a_huge_line_works_and_one_past_the_limit_fails_only_its_chat(sandbox, scripted_agent, roost):
    bystander = await roost.ask(play(wait_for(sandbox.root / "go"), say("unharmed")), read_only=True)
    big = await roost.ended(await roost.ask(play(scripted.big_line(10_000_000))))
    assert len((await roost.run(ReadDetail(big.turn.id, 1))).output) == 10_000_000
    too_big = await roost.ended(await roost.ask(play(scripted.big_line(limits.AGENT_LINE_BYTES + 1))))
    assert too_big.turn.status == "failed" and "64 MiB" in too_big.turn.problem.message
    (sandbox.root / "go").touch()
    assert said(await roost.ended(bystander)) == "unharmed"


@pytest.mark.parametrize(
    ("fault", "message"),
    [("sign_out", "signed out"), ("break_down", "libscripted.so"), ("hang_in_handshake", "answer")],
)
async def test_an_unready_agent_keeps_the_prompt_and_is_asked_again(
    scripted_agent, roost, monkeypatch, fault, message
):
    getattr(scripted_agent, fault)()
    with monkeypatch.context() as patch:
        patch.setattr(limits, "AGENT_REPLY_SECONDS", 1 if fault == "hang_in_handshake" else 20)
        failed = await roost.ended(await roost.ask("precious", scripted_agent))
    assert message in failed.turn.problem.message + failed.turn.problem.diagnostic
    assert failed.items[0].text == "precious"
    scripted_agent.repair()
    assert said(await roost.ended(await roost.run(Ask.again(failed.turn)))) == "You said: precious"


async def test_with_no_agent_the_turn_names_what_is_missing(roost):
    problem = (await roost.ended(await roost.ask("hello"))).turn.problem
    assert problem.message.startswith("No agent is ready. The program codex was not found.")
    assert str(roost.sandbox.bin) in problem.diagnostic


async def test_a_program_named_in_settings_is_used_at_once(sandbox, scripted_claude, roost):
    program = (sandbox.bin / "claude").rename(sandbox.folder("мои программы") / "my claude")
    await roost.run(ChangeSetting("agents.claude.program", str(program)))
    assert said(await roost.ended(await roost.ask("hello"))) == "You said: hello"


async def test_a_vanished_folder_refuses_new_prompts_and_its_chats_still_read(
    sandbox, scripted_claude, roost
):
    turn = (await roost.ended(await roost.ask("hello"))).turn
    shutil.rmtree(sandbox.project)
    with pytest.raises(RoostError, match="does not exist"):
        await roost.ask("again", chat=turn.chat)
    assert "You said: hello" in (await roost.run(ExportChat(turn.chat))).markdown


async def test_no_agent_runs_in_an_untrusted_folder_or_a_clone_under_a_trusted_one(
    sandbox, scripted_claude, roost
):
    sandbox.git("init", "-q")
    sandbox.git("init", "-q", "vendored")
    for folder in (sandbox.folder("stranger"), sandbox.project / "vendored"):
        with pytest.raises(RoostError, match="not a trusted project"):
            await roost.ask("hello", folder=str(folder))
    assert await roost.run(ListChats()) == [] and scripted_claude.received == []


@pytest.mark.parametrize(
    ("prompt", "choice", "cause"),
    [
        (" \n", None, "empty"),
        ("x" * (limits.PROMPT_BYTES + 1), None, "4 MiB"),
        ("hi", Choice("gpt"), "no agent gpt"),
    ],
    ids=["blank", "huge", "unknown agent"],
)
async def test_a_bad_request_is_refused_and_makes_no_chat(sandbox, roost, prompt, choice, cause):
    with pytest.raises(RoostError, match=cause):
        await roost.run(Ask(Prompt(prompt), folder=str(sandbox.project), choice=choice))
    assert await roost.run(ListChats()) == []


async def test_a_model_alone_picks_the_agent_that_offers_it(codex, claude, roost):
    turn = (await roost.ended(await roost.ask("hello", choice=Choice(model="haiku")))).turn
    assert (turn.agent_name, turn.reason, codex.model.requests) == ("Claude Code", "you asked for haiku", [])


async def test_a_working_chat_cannot_be_deleted_and_a_stopped_one_leaves_nothing(scripted_claude, roost):
    turn = await roost.ask(play(say_and_hang("zebra")))
    await roost.hears(turn, "zebra")
    with pytest.raises(RoostError, match="Stop it first"):
        await roost.run(DeleteChat(turn.chat))
    await roost.run(StopChat(turn.chat))
    await roost.run(DeleteChat(turn.chat))
    with roost.database() as db:
        assert not any(
            db.execute(f"SELECT * FROM {table}").fetchall() for table in ("chats", "turns", "items")
        )
        assert not db.execute("SELECT rowid FROM words('zebra')").fetchall()


async def test_a_lost_network_shows_until_the_agent_makes_progress(sandbox, scripted_agent, roost):
    turn = await roost.ask(play(scripted.reconnecting(), wait_for(sandbox.root / "go"), say_and_hang("back")))
    await roost.is_doing(turn, "reconnecting")
    (sandbox.root / "go").touch()
    await roost.is_doing(turn, "thinking")


@pytest.mark.slow
async def test_the_time_limit_measures_silence_not_length(scripted_agent, roost):
    await roost.ended(turn := await roost.ask("warm up"))
    await roost.run(ChangeSetting("silence_minutes", 1 / 60))
    talkative = await roost.ended(await roost.ask(play(scripted.stream(20, 10)), chat=turn.chat))
    assert talkative.turn.status == "completed"
    silent = await roost.ended(await roost.ask(play(say_and_hang("and then")), chat=turn.chat))
    assert (silent.turn.status, said(silent)) == ("failed", "and then")
    assert "said nothing" in silent.turn.problem.message


async def test_the_time_limit_waits_for_a_decision(scripted_claude, roost):
    await roost.run(ChangeSetting("silence_minutes", 1 / 60))
    asking = await roost.ask(play(scripted.ask_commands(1)))
    await roost.decisions()
    outlasted = await roost.ended(await roost.ask(play(hang()), read_only=True))
    assert outlasted.turn.status == "failed"
    assert (await roost.run(ReadTurn(asking.id))).turn.status == "running"


async def test_the_time_limit_ignores_a_night_asleep(scripted_claude, roost, monkeypatch):
    await roost.run(ChangeSetting("silence_minutes", 1 / 60))
    turn = await roost.ask(play(say_and_hang("good night")))
    await roost.hears(turn, "good night")
    # To a process, sleep is the calendar jumping while the monotonic clock does not.
    calendar, woke = time.time, time.monotonic()
    monkeypatch.setattr(time, "time", lambda: calendar() + 8 * 3600)
    await roost.run(ChangeSetting("silence_minutes", 1))
    await until(lambda: time.monotonic() > woke + 1.5)  # past the moment at which the timer looks again
    assert (await roost.chat(turn.chat)).activity == "thinking"
