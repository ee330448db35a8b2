"""What a run measures, with the real agents."""

import time
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

from roost.model.chats import Approve
from roost.model.decisions import Answer
from roost.model.operations.chatting import AnswerDecision
from roost.model.operations.reading import ListChats
from roost.model.operations.system import ChangeSetting
from roost.model.scorecard import ScorecardState
from roost.runtime.scoring.files import read_card
from tests.support.agents.model_server import INPUT_TOKENS, OUTPUT_TOKENS
from tests.support.agents.steps import Fail, Run, Say
from tests.support.scoring import begin, ending, task, tasks_file, traces, trial_chat
from tests.support.waiting import until

MODELS = {"codex": "codex/gpt-5.5", "claude": "claude/haiku"}
ANSWER = 'grep -qx 42 "$ROOST_REPLY"'


def trials_of(roost):
    runs = (event.run for event in roost.events if isinstance(event, ScorecardState))
    return list({run.done: run.last for run in runs if run and run.last}.values())


async def test_edits_and_replies_are_checked_and_nothing_stays(sandbox, repository, real_agent, roost):
    before, name = traces(sandbox), MODELS[real_agent.id]
    picture = QImage(8, 8, QImage.Format.Format_RGB32)
    picture.fill(0)
    picture.save(str(sandbox.folder("tasks") / "dot.png"))
    (sandbox.folder("tasks") / "expected").write_text("hello\n")
    file = tasks_file(
        sandbox,
        task("Greet", 'cmp hello.txt "$ROOST_TASKS/expected"', "regular"),
        task("Count", ANSWER, attachment="dot.png"),
        task("Guess", f"echo wrong; {ANSWER}", attachment="expected"),
        models=[name],
        trials=1,
    )
    real_agent.model.script([Run("echo hello > hello.txt")], [Say("Done.")], when="Greet")
    real_agent.model.script([Say("42")], when="Count")
    real_agent.model.script([Say("41")], when="Guess")
    await begin(roost.run, sandbox, file, approve=Approve.ALL)
    state = await ending(roost.run)

    short, regular = read_card(Path(state.run.file)).scores
    assert (short.trials, short.passes, short.inputs) == (2, 1, ("text", "image"))
    assert (regular.trials, regular.passes, regular.inputs) == (1, 1, ("text",))
    assert regular.tokens == 2 * (INPUT_TOKENS + OUTPUT_TOKENS) and 0 < regular.seconds < 60
    assert (regular.cost is not None) == (real_agent.id == "claude")  # only it reports one
    assert [trial.output for trial in trials_of(roost)] == ["", "", "wrong\nExit status 1"]
    assert all(name.partition("/")[2] in request.model for request in real_agent.model.requests)
    assert "too few trials" in state.run.fault and not state.card
    assert traces(sandbox) == before and not await roost.run(ListChats())


@pytest.mark.parametrize("refusal", ["limit", "credits", "sign-in"])
async def test_a_refusal_stops_that_model_and_is_no_failed_trial(
    sandbox, repository, codex, scripted_claude, roost, refusal
):
    failure = {
        "limit": codex.limit_reached(time.time() + 3600),
        "credits": codex.no_credits(),
        "sign-in": Fail(401, "Incorrect API key provided."),
    }[refusal]
    codex.model.script([Say("42")], *[[failure]] * 20)
    await begin(
        roost.run, sandbox, tasks_file(sandbox, task("Go"), models=[MODELS["codex"], "claude/default"])
    )
    state = await ending(roost.run)

    scores = read_card(Path(state.run.file)).scores
    assert [(score.agent, score.trials, score.passes) for score in scores] == [
        ("codex", 1, 1),
        ("claude", 5, 5),
    ]
    assert {request.model for request in codex.model.requests} == {"gpt-5.5"}
    assert (state.run.done, state.run.total) == (7, 7)
    assert "codex/gpt-5.5 was stopped" in state.run.fault and not state.card


async def test_a_server_error_costs_one_trial_only(sandbox, repository, codex, roost):
    codex.model.script([Fail(500, type="server_error")])
    await begin(roost.run, sandbox, tasks_file(sandbox, task("Go"), models=[MODELS["codex"]], trials=6))
    state = await ending(roost.run)
    assert state.is_in_use and (state.card.scores[0].trials, state.card.scores[0].passes) == (5, 5)


async def test_a_model_in_its_reserve_waits_and_holds_up_no_other(
    sandbox, repository, codex, scripted_claude, roost
):
    codex.subscribe()
    codex.has_usage((300, 95, time.time() + 3600))
    file = tasks_file(sandbox, task("Go"), models=[MODELS["codex"], "claude/default"], trials=2)
    await begin(roost.run, sandbox, file)
    await until(lambda: len(trials_of(roost)) == 2)
    assert (await trial_chat(roost.run, "queued")).wait.reason == "quota" and not codex.model.requests
    await roost.run(ChangeSetting("reserve_percent", 0))
    assert (await ending(roost.run)).run.counted == 4


async def test_a_trial_asks_permission(sandbox, repository, claude, roost):
    claude.model.script([Run("touch made")], [Say("Done.")])
    file = tasks_file(sandbox, task("Go", "test -e made"), models=[MODELS["claude"]], trials=1)
    await begin(roost.run, sandbox, file)
    (decision,) = await roost.decisions()
    await roost.run(AnswerDecision(decision.id, Answer(False)))
    await ending(roost.run)
    assert [trial.verdict for trial in trials_of(roost)] == ["failed"]
