import pytest

from roost.model.errors import RoostError
from roost.model.operations.accounts import BeginSignIn, CancelSignIn, ConnectAgent, RemoveAgent
from roost.model.operations.system import ChangeSetting, CheckAgents, ListAgents
from tests.support.waiting import until


async def status_of(roost, agent):
    return next(each for each in await roost.run(ListAgents()) if each.info.id == agent)


async def test_a_removed_agent_stays_signed_in_and_is_added_again_without_a_request(real_agent, roost):
    await roost.run(RemoveAgent(real_agent.id))
    await roost.restart()
    assert (await roost.run(CheckAgents(real_agent.id)))[real_agent.id == "claude"].readiness == "removed"
    assert "was removed" in (await roost.ended(await roost.ask("Hi"))).turn.problem.message
    added = await roost.run(ConnectAgent(real_agent.id))
    assert (added.readiness, added.billing) == ("ready", "key") and not real_agent.model.requests


async def test_a_browser_sign_in_can_be_cancelled_and_a_new_one_reaches_open_chats(
    sign_in_port, codex, roost
):
    chat = (await roost.ended(await roost.ask("Hi", codex))).turn.chat
    begun = await roost.run(BeginSignIn("codex"))
    assert "/oauth/authorize" in begun.sign_in.address
    await roost.run(CancelSignIn("codex"))
    assert (await status_of(roost, "codex")).sign_in is None

    codex.subscribe()
    assert (await roost.run(ConnectAgent("codex"))).probe.account.email == "test@example.invalid"
    assert (await roost.ended(await roost.ask("Again", chat=chat))).turn.billing == "subscription"
    assert codex.model.requests[-1].headers["authorization"] != "Bearer dummy"


async def test_a_terminal_sign_in_has_the_agents_variables_and_ends_with_finish(sandbox, claude, roost):
    claude.sign_out()
    sandbox.environment["SECRET"] = "it's $ecret"
    await roost.restart()
    script, seen = sandbox.root / "script", sandbox.root / "seen"
    sandbox.script("xterm", f'cp "$2" {script}; exec "$2"')
    sandbox.script("own", f'[ "$2" = login ] && echo "$* $MINE" > {seen} || exec {sandbox.bin}/claude "$@"')
    work = {"like": "claude", "program": "own", "environment": {"MINE": "a'b ${SECRET} $$5"}}
    await roost.run(ChangeSetting("agents.work", work))
    await roost.run(ChangeSetting("terminal", "xterm -e {script}"))

    assert (await roost.run(BeginSignIn("work"))).sign_in.address == ""
    await until(lambda: seen.exists() and seen.read_text())
    assert seen.read_text() == "auth login a'b it's $ecret $5\n" and "ecret" not in script.read_text()
    with pytest.raises(RoostError, match="signed out"):
        await roost.run(ConnectAgent("work"))
    assert (await status_of(roost, "work")).sign_in

    await roost.run(ChangeSetting("agents.work.environment.CLAUDE_CODE_OAUTH_TOKEN", "dummy"))
    finished = await roost.run(ConnectAgent("work"))
    assert (finished.billing, finished.sign_in) == ("subscription", None) and not claude.model.requests
