import time

from tests.support.agents.steps import Say
from tests.support.outside import eventually


def test_a_script_sees_usage_and_a_scheduled_resume_keeps_roost_running(codex, cli):
    codex.subscribe()
    codex.has_usage((43_200, 42, later := int(time.time()) + 7200))
    (window,) = cli.json("agents")[0]["usage"]
    assert (window["minutes"], window["used_percent"], window["resets_at"]) == (43_200, 42, later)
    assert "30 days: 58% left" in cli("agents").stdout

    cli("trust", ".")
    codex.model.script([codex.limit_reached(time.time() + 15)], [Say("Resumed.")])
    failed = cli("ask", "What is this?", status=1)
    chat = cli.json("chats")[0]["id"]
    assert (
        "provisional, not measured" in failed.stderr and f"roost continue {chat} --at-reset" in failed.stderr
    )
    cli("continue", chat, "--at-reset", "--agent", "claude", status=2)
    assert "It resumes at" in cli("continue", chat, "--at-reset").stdout
    eventually(lambda: len(codex.model.requests) == 2)  # with no client to keep it alive
    eventually(lambda: cli.chat(chat)["status"] == "completed")


def test_run_anyway_is_a_confirmation(claude, cli):
    claude.subscribe()
    cli("trust", ".")
    kept = cli.json("ask", "What is this?", status=1)
    assert kept["stall"]["reason"] == "unknown-capacity" and not claude.model.requests
    claude.model.script([Say("A shop.")])
    assert cli.json("ask", "What is that?", "--yes")["text"] == "A shop."
    assert cli.json("continue", kept["chat"])["chats"] == [kept["chat"]]
    eventually(lambda: cli.chat(kept["chat"])["status"] == "completed")

    cli("agents", "remove", "claude")
    assert "was removed" in cli("ask", "Hi", "--agent", "claude", status=1).stderr
    assert cli.json("agents", "add", "claude")["ready"]
