from dataclasses import replace

import pytest

from roost.model.chats import RequestClass
from roost.model.operations.system import ChangeSetting, CheckAgents
from roost.model.scorecard import InputType
from roost.ui.accounts.scorecard import ScorecardCard
from tests.support.agents.scripted import hang, play
from tests.support.scoring import SCORE, begin, card_of, saved, task, tasks_file
from tests.support.waiting import until


async def open_card(desk):
    await desk.open()
    await desk.click("Agents")
    return (await until(lambda: desk.visible(ScorecardCard)))[0]


async def test_a_scorecard_is_put_in_use_refused_and_dropped(sandbox, scripted_claude, desk):
    card = await open_card(desk)
    await desk.sees("Auto uses the provisional rules")
    await desk.photograph("scorecard-none", card)
    assert not desk.button("Stop using it")

    await desk.click("Use a scorecard…")
    await desk.choose_file(saved(card_of(replace(SCORE, trials=4)), sandbox.root / "thin.json"))
    await desk.sees("too few trials of claude/default")
    await desk.photograph("scorecard-refusal", card)

    weak = replace(SCORE, request_class=RequestClass.COMPLEX, passes=1, tokens=None, cost=None)
    other = replace(SCORE, agent="codex", model="gpt-5.5-codex-mini", trials=20, passes=19, seconds=104.2)
    other = replace(other, request_class=RequestClass.REGULAR, tokens=184_300, inputs=tuple(InputType))
    await desk.click("Use a scorecard…")
    await desk.choose_file(saved(card_of(SCORE, weak, other), sandbox.root / "card.json"))
    await desk.sees("No model is good enough for complex requests")
    assert "19 of 20" in desk.text() and "too few trials" not in desk.text()
    await desk.photograph("scorecard-dark", card)
    await desk.photograph("page-with-scorecard")
    await desk.link.run(ChangeSetting("appearance", "light"))
    desk.window.resize(720, 600)
    await desk.photograph("scorecard-light", card)

    saved(card_of(replace(SCORE, model="retired")), sandbox.folders.scorecard)
    desk.link.do(CheckAgents())
    await desk.sees("retired is no longer in the catalog")
    await desk.photograph("scorecard-refused", card)
    await desk.click("Stop using it")
    await desk.sees("Auto uses the provisional rules, which are not measured")


@pytest.mark.slow
async def test_a_run_shows_its_progress_and_can_be_cancelled(sandbox, repository, scripted_claude, desk):
    card = await open_card(desk)
    await begin(desk.link.run, sandbox, tasks_file(sandbox, task("One"), task(play(hang()))))
    await desk.sees("1 of 10 trials are done")
    await desk.photograph("scorecard-running", card)
    await desk.click("Cancel")
    await desk.sees("It was cancelled. It is saved as")
    await desk.photograph("scorecard-cancelled", card)
    assert not desk.link.chats and not desk.button("Cancel")
