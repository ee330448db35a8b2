import json
import signal
import time
from pathlib import Path

import pytest

from tests.support.agents.scripted import hang, play
from tests.support.agents.steps import Say
from tests.support.outside import eventually
from tests.support.scoring import STAND_IN, task, tasks_file, traces


def test_two_real_agents_are_measured_and_the_result_is_put_in_use(sandbox, repository, codex, claude, cli):
    codex.subscribe()
    codex.has_usage((300, 40, time.time() + 3600))
    codex.model.script(*[[Say("42")]] * 4, [Say("41")])
    claude.model.script(*[[Say("42")]] * 3, *[[Say("41")]] * 2)
    check, before = 'grep -qx 42 "$ROOST_REPLY"', traces(sandbox)
    prices = {"codex/gpt-5.5": {"input": 10, "cached": 5, "output": 100}}
    file = tasks_file(sandbox, task("Six times seven?", check), models=prices, prices=prices)
    both = ("--model", "codex/gpt-5.5", "--model", "claude/haiku")
    assert "provisional rules" in cli("scorecard").stdout
    cli("trust", ".")

    shown = cli("scorecard", "run", file, *both, status=1).stderr
    rows = [" ".join(line.split()) for line in shown.splitlines()]
    assert (
        "codex/gpt-5.5 5 a subscription 60% of 5 hours" in rows and "claude/haiku 5 a key no windows" in rows
    )
    assert check in shown and "waits for your answer" in shown and "Confirm it with --yes" in shown
    assert not codex.model.requests and not claude.model.requests

    ran = cli("scorecard", "run", file, *both, "--yes", "--json")
    result = json.loads(ran.stdout)
    first, second = result["card"]["scores"]
    assert "[10/10]" in ran.stderr and result["in_use"] and result["good"] == [first]
    assert (first["passes"], first["tokens"], first["cost"], second["passes"]) == (4, 1050, 0.013, 3)
    assert traces(sandbox) == before and cli.json("chats") == []

    answer = cli.json("ask", "Hello")
    assert (answer["agent"], answer["model"]) == ("codex", "gpt-5.5")
    assert "passed 4 of 5" in cli("export", answer["chat"], "--json").stdout

    assert not cli.json("scorecard", "off")["in_use"]
    assert "4 of 5" in cli("scorecard", "use", result["run"]["file"]).stdout
    assert "is not a scorecard" in cli.json("scorecard", "use", file, status=1)["error"]
    assert cli.json("scorecard")["card"] == result["card"]


@pytest.mark.parametrize("how", ["ctrl+c", "crash"])
def test_an_ended_run_names_its_result_and_leaves_no_trial(
    sandbox, repository, scripted_claude, scripted_codex, cli, how
):
    sandbox.folders.settings.write_text("tasks_at_once = 1")
    before = traces(sandbox)
    file = tasks_file(sandbox, task("One"), task(play(hang())), models=[STAND_IN, "codex/scripted-model"])
    running = cli.start("scorecard", "run", file, "--yes")
    next(line for line in running.stderr if line.startswith("[2/20]"))
    eventually(lambda: sorted(chat["activity"] for chat in cli.json("chats")) == ["queued", "thinking"])
    if how == "crash":
        cli.owner().kill()
    else:
        running.send_signal(signal.SIGINT)
    said = running.stderr.read()
    assert running.wait() == 1

    run = cli.json("scorecard")["run"]
    eventually(lambda: cli.json("chats") == [] and traces(sandbox) == before)
    assert ("Roost quit" if how == "crash" else run["file"]) in said and not run["is_running"]
    assert [score["trials"] for score in json.loads(Path(run["file"]).read_text())["scores"]] == [1, 1]
    assert "did not finish" in cli("scorecard", "use", run["file"], status=1).stderr
    assert str([*scripted_claude.received, *scripted_codex.received]).count("hang") == 1
