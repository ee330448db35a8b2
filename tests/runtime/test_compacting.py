"""/compact with the user's own summary, for agents that keep their conversation themselves."""

from roost.model.chats import Prompt
from roost.model.operations.chatting import Ask
from tests.support.agents.scripted import play, update
from tests.support.agents.steps import Say


async def compacted(roost, chat, text):
    exchange = await roost.ended(await roost.run(Ask(Prompt(f"/compact {text}", is_command=True), chat)))
    assert exchange.turn.status == "completed"
    return exchange


async def test_the_model_then_has_the_summary_in_place_of_the_history(real_agent, roost):
    real_agent.model.script(*([Say(text)] for text in ("Noted, walrus.", "Second.", "Third.")))
    chat = (await roost.ended(await roost.ask("Think of a narwhal", real_agent))).turn.chat
    await compacted(roost, chat, "We spoke of sea life.")
    await roost.restart()
    for text in ("And then?", "And last?"):
        await roost.ended(await roost.ask(text, chat=chat))
        heard = str(real_agent.model.requests[-1].conversation)
        assert heard.count("We spoke of sea life.") == 1 and "narwhal" not in heard and "walrus" not in heard


async def test_an_agent_without_the_command_starts_afresh_from_the_record(scripted_acp, roost):
    task = f"Think of a narwhal {play(update('available_commands_update', availableCommands=[]))}"
    chat = (await roost.ended(await roost.ask(task, scripted_acp))).turn.chat
    await compacted(roost, chat, "")
    sessions = len(scripted_acp.sent("session/new"))
    await roost.ended(await roost.ask("And then?", chat=chat))
    assert "User: Think of a narwhal" in str(scripted_acp.sent("session/prompt")[-1])
    assert len(scripted_acp.sent("session/new")) == sessions + 1
