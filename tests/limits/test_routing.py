"""What Auto goes by: usage, refusals and scorecards."""

import time
from dataclasses import replace

import pytest

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.operations.accounts import ReadUsageHistory
from roost.model.operations.scoring import CancelScorecard, PlanScorecard, ReadScorecard, UseScorecard
from roost.model.usage import UsageWindow
from roost.store import changes
from tests.runtime.test_clock import jump  # noqa: F401
from tests.support import scoring
from tests.support.agents.steps import Say
from tests.support.scoring import DAY, SCORE, card_of, task, tasks_file
from tests.support.waiting import until


async def use(roost, card):
    return await roost.run(UseScorecard(scoring.saved(card, roost.sandbox.root / "card.json")))


async def auto(roost, text="What is this?"):
    return (await roost.ended(await roost.ask(text))).turn


async def test_the_history_of_usage(roost, jump):  # noqa: F811
    oldest = time.time() - limits.USAGE_HISTORY_DAYS * DAY
    windows = [UsageWindow(300, used, None, oldest + later) for used, later in ((1, -60), (2, 60))]
    with roost.database() as db, db:
        changes.apply(db, (changes.Observation("codex", None, each) for each in windows))
    assert await roost.run(ReadUsageHistory("codex")) == windows[1:]
    jump(120)
    await roost.restart()
    assert not await roost.run(ReadUsageHistory("codex"))
    with roost.database() as db:  # although that agent has reported nothing since
        assert db.execute("SELECT count(*) FROM observations").fetchone() == (0,)


@pytest.mark.parametrize("seconds", [21, -365 * DAY])
async def test_how_long_a_model_that_refused_is_passed_over(claude, roost, jump, seconds):  # noqa: F811
    claude.model.script([claude.no_credits()], [Say("Done.")])
    weaker = (await auto(roost, "Refactor the cart")).model
    jump(limits.SKIP_SECONDS - 20)
    assert (await auto(roost, "Refactor the till")).model == weaker
    jump(seconds)
    assert (await auto(roost, "Refactor the shop")).model == claude.model.requests[0].model != weaker


async def test_the_fewest_trials(scripted_claude, roost):
    enough, thin = (
        replace(SCORE, trials=n, passes=n) for n in (limits.LEAST_TRIALS, limits.LEAST_TRIALS - 1)
    )
    await use(roost, card_of(enough))
    with pytest.raises(RoostError, match=r"too few trials .*: 4 of the 5 needed"):
        await use(roost, card_of(thin))
    assert "passed 5 of 5" in (await auto(roost)).reason


async def test_the_share_of_passes(scripted_claude, roost):
    await use(roost, card_of(replace(SCORE, trials=1000, passes=10 * limits.PASS_PERCENT - 1)))
    assert "no model at hand that is good enough" in (await auto(roost)).problem.message
    await use(roost, card_of(replace(SCORE, trials=1000, passes=10 * limits.PASS_PERCENT)))
    assert "passed 800 of 1000" in (await auto(roost)).reason


async def test_the_days_of_a_scorecard(scripted_claude, roost, jump):  # noqa: F811
    now, life = time.time(), limits.SCORECARD_DAYS * DAY
    with pytest.raises(RoostError, match="must expire within 90 days"):
        await use(roost, card_of(made_at=now, expires_at=now + life + 1))
    await use(roost, card_of(made_at=now, expires_at=now + life))
    jump(life - 60)
    assert "scorecard: passed" in (await auto(roost)).reason
    jump(61)
    turn = await auto(roost)
    assert turn.status == "completed" and "the scorecard is refused: It expired" in turn.reason


async def test_the_trials_of_one_run(sandbox, repository, scripted_claude, roost):
    file, before = tasks_file(sandbox, task("Hello")), scoring.traces(sandbox)
    with pytest.raises(RoostError, match=r"That is 10,001 trials\. A run can have 10,000"):
        await scoring.begin(roost.run, sandbox, file, trials=limits.SCORECARD_TURNS + 1)
    run = await scoring.begin(roost.run, sandbox, file, trials=limits.SCORECARD_TURNS)

    async def is_under_way():
        return (await roost.run(ReadScorecard())).run.counted >= 3

    await until(is_under_way)
    await roost.run(CancelScorecard())
    assert run.total == limits.SCORECARD_TURNS and scoring.traces(sandbox) == before


async def test_the_check_of_a_trial(sandbox, repository, scripted_claude, roost):
    plan = await roost.run(PlanScorecard(tasks_file(sandbox, task("Hello")), str(repository)))
    assert plan.check_seconds == limits.TRIAL_CHECK_SECONDS
    for seconds, outcome in ((2.5, ("failed", "Its check took over 2 s.")), (1, ("passed", ""))):
        file = tasks_file(sandbox, task("Hello", f"sleep {seconds}"), trials=1, check_seconds=2)
        await scoring.begin(roost.run, sandbox, file)
        trial = (await scoring.ending(roost.run)).run.last
        assert (trial.verdict, trial.why) == outcome
