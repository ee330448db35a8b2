"""The built-in agent and its endpoint: retries, cut streams, the cap on rounds, proxies and keys."""

import time

import pytest

from roost.agents.builtin.endpoint.http import proxy_for
from roost.model import limits
from roost.model.chats import Approve
from roost.model.operations.chatting import ForkChat, RewindChat
from roost.model.operations.system import ChangeSetting
from tests.support.agents.real_builtin import KEY
from tests.support.agents.steps import Cut, Delegate, Fail, Run, Say, Write
from tests.support.own_agent import acted, results, statuses, tool
from tests.support.running import said


def busy(seconds, status=429):
    return [Fail(status, "Slow down.", "rate_limit_error", headers={"retry-after": seconds})]


@pytest.mark.slow
async def test_a_refusal_before_any_output_is_tried_again_when_the_server_says(any_builtin, roost):
    await roost.ended(await roost.ask("Load the library", any_builtin))
    any_builtin.model.script(busy(2), busy(0, 503), [Say("There.")])
    began = time.monotonic()
    exchange = await roost.ended(await roost.ask("Hello", any_builtin))
    assert (exchange.turn.status, said(exchange)) == ("completed", "There.")
    assert time.monotonic() - began >= 2


async def test_the_tries_are_bounded(builtin, roost):
    builtin.model.script(*[busy(0, 503)] * 20)
    turn = (await roost.ended(await roost.ask("Hello", builtin))).turn
    assert (turn.status, len(builtin.model.requests)) == ("failed", limits.MODEL_TRIES)


async def test_a_long_retry_after_is_told_and_not_waited_for(builtin, roost):
    builtin.model.script(busy(3600))
    turn = (await roost.ended(await roost.ask("Hello", builtin))).turn
    assert ("60 minutes" in turn.problem.message, len(builtin.model.requests)) == (True, 1)


async def test_a_cut_stream_fails_is_not_tried_again_and_carries_out_nothing(sandbox, any_builtin, roost):
    any_builtin.model.script([Say("Half"), Write("made", "text"), Cut()])
    exchange = await roost.ended(await roost.ask("Hello", any_builtin, approve=Approve.ALL))
    assert (exchange.turn.status, said(exchange)) == ("failed", "Half")
    assert "cut off" in exchange.turn.problem.message
    assert (len(any_builtin.model.requests), (sandbox.project / "made").exists()) == (1, False)
    again = await roost.ended(await roost.ask("Go on", chat=exchange.turn.chat))
    assert (again.turn.status, "Half" in any_builtin.model.requests[-1].text) == ("completed", True)


async def test_a_sub_agents_cut_reply_is_not_done_when_the_turn_completes(builtin, roost):
    builtin.model.script([Say("Half"), Cut()], when="the sub-task")
    exchange = await acted(roost, builtin, Delegate("Do the sub-task", role="guide"))
    (half,) = (item for item in exchange.items if item.text == "Half")
    assert (exchange.turn.status, statuses(exchange), half.status) == ("completed", ["failed"], "interrupted")


async def test_the_rounds_of_tools_are_capped(builtin, roost, monkeypatch):
    monkeypatch.setattr(limits, "TOOL_ROUNDS", 3)
    exchange = await acted(roost, builtin, *[tool("list_files")] * 5)
    assert (exchange.turn.status, statuses(exchange)) == ("failed", ["done"] * 3)
    assert "3 rounds" in exchange.turn.problem.message


async def test_a_refused_key_is_named_and_never_quoted(any_builtin, roost):
    any_builtin.model.script([Fail(401, f"Bad key {KEY}", "authentication_error")])
    problem = (await roost.ended(await roost.ask("Hello", any_builtin))).turn.problem
    assert (problem.failure, KEY in problem.message + problem.diagnostic) == ("sign-in", False)


@pytest.fixture
def other_credentials(sandbox, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY"):
        monkeypatch.setenv(name, "meant-for-another-address")
        sandbox.environment[name] = "meant-for-another-address"
    sandbox.environment["ALIAS"] = KEY


async def test_an_endpoint_gets_its_own_key_and_no_other(any_builtin, other_credentials, roost):
    await roost.ended(await roost.ask("Hello", any_builtin))
    sent = " ".join(any_builtin.model.requests[0].headers.values())
    assert (sent.count(KEY), "another-address" in sent) == (1, False)


async def test_no_key_reaches_a_command_the_model_or_the_data_folder(
    sandbox, builtin, other_credentials, roost
):
    (sandbox.project / ".env").write_text(f"KEY={KEY}\n")
    exchange = await acted(roost, builtin, Run("env"), Run("cat .env"), tool("read_file", path=".env"))
    assert statuses(exchange) == ["done"] * 3
    variables, *texts = results(builtin)
    assert "LANG=" in variables
    assert not any(name in variables for name in ("OWN_KEY", "ALIAS", "OPENAI_API_KEY", "GOOGLE_API_KEY"))
    assert all("KEY=[a key that Roost hides]" in text for text in texts)
    files = [file for file in sandbox.folders.data.rglob("*") if file.is_file()]
    assert not [file for file in files if KEY.encode() in file.read_bytes()]


@pytest.fixture
def behind_a_proxy(sandbox, builtin):
    variables = builtin.model.stand_in_for("models.invalid", sandbox.folder("tls"))
    sandbox.environment |= variables | {"SSL_CERT_FILE": variables["NODE_EXTRA_CA_CERTS"]}
    builtin.configure(url="https://models.invalid/v1")


async def test_requests_go_through_the_users_proxy(builtin, behind_a_proxy, roost):
    builtin.model.script([Say("By proxy.")])
    assert said(await roost.ended(await roost.ask("Hello", builtin))) == "By proxy."
    assert builtin.model.requests[0].headers["host"] == "models.invalid"


@pytest.mark.parametrize(
    ("url", "variables", "proxy"),
    [
        ("https://a.invalid", {"HTTPS_PROXY": "p:1"}, "http://p:1"),
        ("https://a.invalid", {"HTTPS_PROXY": "http://upper", "https_proxy": "http://lower"}, "http://lower"),
        ("https://a.invalid", {"HTTP_PROXY": "http://p", "ALL_PROXY": "socks5://s"}, "socks5://s"),
        ("https://a.b.invalid", {"HTTPS_PROXY": "http://p", "NO_PROXY": "x, .b.invalid"}, None),
        ("http://localhost:11434", {"HTTP_PROXY": "http://p"}, None),
        ("http://[::1]:8080", {"HTTP_PROXY": "http://p"}, None),
    ],
)
def test_the_proxy_is_chosen_as_other_programs_do(url, variables, proxy):
    assert proxy_for(url, variables) == proxy


async def test_a_models_own_options_are_sent(builtin, roost):
    options = {builtin.default: {"temperature": 0.25, "max_tokens": 321, "effort": "low"}}
    await roost.run(ChangeSetting(f"agents.{builtin.id}.models", options))
    await roost.ended(await roost.ask("Hello", builtin))
    (request,) = builtin.model.requests
    assert (request.body["temperature"], request.body["max_tokens"], request.effort) == (0.25, 321, "low")


async def test_the_conversation_follows_a_restart_a_fork_and_a_rewind(any_builtin, roost):
    async def heard(text, chat):
        await roost.ended(await roost.ask(text, chat=chat))
        prompts = any_builtin.model.requests[-1].prompts
        return [word for word in ("alpha", "bravo", "charlie", "delta", "echo") if word in prompts]

    chat = (await roost.ended(await roost.ask("alpha", any_builtin))).turn.chat
    await roost.restart()
    assert await heard("bravo", chat) == ["alpha", "bravo"]
    fork = await roost.run(ForkChat(chat))
    await roost.run(RewindChat(chat, 1))
    assert await heard("charlie", chat) == ["alpha", "charlie"]
    assert await heard("delta", fork.id) == ["alpha", "bravo", "delta"]
    await roost.restart()
    assert await heard("echo", chat) == ["alpha", "charlie", "echo"]
    assert len(any_builtin.model.requests[-1].conversation) >= 5  # as messages, not as a summary of them
