"""What the real agents keep of a private chat, and how it goes on without their records."""

import pytest

from roost.host.logs import logging_to
from roost.model.chats import Approve, Choice, Prompt
from roost.model.memory import MemoryKind
from roost.model.operations.accounts import ReadSpending
from roost.model.operations.chatting import Ask, ForkChat, RewindChat, StopChat, UpdateChat
from roost.model.operations.parallel import MeasureChats
from roost.model.operations.remembering import Remember
from roost.model.operations.system import ChangeSetting
from roost.model.operations.writing import Attach
from tests.support.agents.real_builtin import KEY
from tests.support.agents.steps import Delegate, Fail, Hold, Run, Say
from tests.support.running import Running
from tests.support.traces import files_with
from tests.support.waiting import until

SECRET = "quetzalcoatl"


def notices(exchange):
    return "\n".join(item.text for item in exchange.items if item.kind == "notice")


async def test_nothing_is_left_under_home_or_in_the_data_folder(real_agent, roost):
    root, model = roost.sandbox.root, real_agent.model
    file = await roost.run(Attach("note.txt", f"{SECRET} in a file".encode(), private=True))
    model.script([Say(f"{SECRET} from below")], when="look deeper")
    model.script([Run(f"cat {file.path}")], [Delegate(f"look deeper for {SECRET}")], [Say(f"{SECRET} found")])
    ask = Ask(Prompt(SECRET, (file,)), folder=str(roost.sandbox.project), approve=Approve.ALL, private=True)
    turn = (await roost.ended(await roost.run(ask))).turn
    assert turn.status == "completed" and f"{SECRET} in a file" in model.requests[1].text
    assert [each.chat for each in await roost.run(ReadSpending())] == [turn.chat]
    assert not files_with(root, SECRET)
    await roost.ended(await roost.ask("pangolin"))
    await roost.restart()
    assert files_with(real_agent.home, "pangolin") and not files_with(root, SECRET)


async def test_the_builtin_agent_leaves_neither_the_chat_nor_its_key_in_any_file(any_builtin, roost):
    sandbox, model = roost.sandbox, any_builtin.model
    await roost.run(Remember("Always answer in Welsh", MemoryKind.PREFERENCE, folder=str(sandbox.project)))
    file = await roost.run(Attach("note.txt", f"{SECRET} in a file".encode(), private=True))
    ask = Ask(Prompt(SECRET, (file,)), folder=str(sandbox.project), approve=Approve.ALL, private=True)
    model.script([Say(f"{SECRET} from below")], when="look deeper")
    model.script([Run(f"cat {file.path}")], [Delegate(f"look deeper for {SECRET}")], [Say(f"{SECRET} found")])
    with logging_to(sandbox.folders.log):
        turn = (await roost.ended(await roost.run(ask))).turn
        assert turn.status == "completed" and f"{SECRET} in a file" in model.requests[1].text
        model.script([Fail(400)])
        assert (await roost.ended(await roost.ask(SECRET, chat=turn.chat))).turn.status == "failed"
        # Its own history is in memory too, so a new session needs no summary.
        fork = await roost.run(ForkChat(turn.chat))
        assert not notices(await roost.ended(await roost.ask("And now?", chat=fork.id)))
        assert f"{SECRET} in a file" in model.requests[-1].text
        assert not any("Welsh" in each.text for each in model.requests)
        await roost.ended(await roost.ask("pangolin"))
        assert "Welsh" in model.requests[-1].text
        assert not files_with(sandbox.root, SECRET, KEY, turn.chat, fork.id)
        await roost.restart()
    assert files_with(sandbox.folders.data, "pangolin")
    assert not files_with(sandbox.root, SECRET, KEY, turn.chat, fork.id)


@pytest.mark.parametrize("setback", ["stop", "failure", "access", "fork", "rewind"])
async def test_it_goes_on_from_a_summary_once_its_session_is_gone(real_agent, roost, setback):
    model, hold = real_agent.model, Hold()
    model.script([Say("The owl is grey.")])
    chat = (await roost.ended(await roost.ask(SECRET, private=True))).turn.chat
    if setback == "stop":
        model.script([Say("Well", hold)])
        await roost.ask("second", chat=chat)
        await until(lambda: hold.reached)
        await roost.run(StopChat(chat))
    elif setback == "failure":
        model.script([real_agent.no_access()])
        picked = Choice(real_agent.id, model.requests[-1].model)  # so that no other is tried
        failed = await roost.ended(await roost.run(Ask(Prompt("second"), chat, choice=picked)))
        assert failed.turn.status == "failed"
    elif setback == "access":
        await roost.run(UpdateChat(chat, read_only=True))
    elif setback == "fork":
        chat = (await roost.run(ForkChat(chat))).id
    else:
        await roost.ended(await roost.ask("pangolin", chat=chat))
        await roost.run(RewindChat(chat, 1))
    last = await roost.ended(await roost.ask("And now?", real_agent, chat=chat))
    heard = model.requests[-1].text
    assert last.turn.status == "completed" and "goes on from a summary" in notices(last)
    assert SECRET in heard and "The owl is grey." in heard and "pangolin" not in heard
    assert not files_with(roost.sandbox.root, SECRET)


async def test_it_keeps_its_whole_context_between_turns_and_is_never_put_to_sleep(real_agent, roost):
    await roost.run(ChangeSetting("sleep_minutes", 0.002))
    real_agent.model.script([Say(long := "word " * 1000 + "ending")])
    chat = (await roost.ended(await roost.ask(SECRET, private=True))).turn.chat
    await roost.ended(await roost.ask("hello"))

    async def only_the_saved_one_sleeps():
        return [each.chat for each in await roost.run(MeasureChats())] == [chat]

    await until(only_the_saved_one_sleeps)
    second = await roost.ended(await roost.ask("And now?", chat=chat))
    assert long in real_agent.model.requests[-1].text and not notices(second)


async def test_a_refused_model_is_replaced_and_the_next_hears_the_prompt_once(real_agent, roost):
    request = "Refactor the whole payment system across the codebase"  # so that a weaker model is left
    chat = (await roost.ended(await roost.ask(request, private=True))).turn.chat
    real_agent.model.script([real_agent.no_access()])
    turn = (await roost.ended(await roost.ask(SECRET, chat=chat))).turn
    *_, refused, last = real_agent.model.requests
    assert turn.status == "completed" and last.model != refused.model and last.prompts.count(SECRET) == 1


async def test_each_agent_gets_the_chat_so_far_when_it_takes_over_and_when_it_returns(codex, claude, roost):
    codex.model.script([Say("The owl is grey.")])
    claude.model.script([Say("The wren is brown.")])
    chat = (await roost.ended(await roost.ask(SECRET, codex, private=True))).turn.chat
    assert "~/.claude/plans" in notices(await roost.ended(await roost.ask("second", claude, chat=chat)))
    assert "The owl is grey." in claude.model.requests[-1].text
    await roost.ended(await roost.ask("third", codex, chat=chat))
    assert all(each in codex.model.requests[-1].text for each in (SECRET, "owl is grey", "wren is brown"))


@pytest.mark.parametrize(
    ("agent", "place"), [("opencode", ".local/share/opencode"), ("jcode", ".jcode/sessions")]
)
async def test_an_acp_agent_keeps_it_where_the_chat_says(agent, place, request, sandbox):
    program = request.getfixturevalue(agent)
    roost = await Running(sandbox).start()
    try:
        exchange = await roost.ended(await roost.ask(SECRET, program, private=True))
    finally:
        await roost.close()
    kept = files_with(sandbox.root, SECRET)
    assert f"~/{place}" in notices(exchange)
    assert kept and all(each.startswith(f"home/{place}/") for each in kept)
