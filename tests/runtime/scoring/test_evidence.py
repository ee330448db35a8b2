from dataclasses import replace
from math import inf, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.model import limits
from roost.model.chats import RequestClass
from roost.model.scorecard import FORMAT, InputType, Score, Scorecard
from roost.runtime.routing.evidence import fault_of, is_good_enough
from roost.runtime.scoring.files import read_card, write_json
from tests.support.scoring import DAY, SCORE

NOW = 1_800_000_000
CARD = Scorecard(FORMAT, NOW - DAY, NOW + DAY, (SCORE,))

input_sets = st.sets(st.sampled_from(InputType))


@st.composite
def scores(draw):
    trials = draw(st.integers(limits.LEAST_TRIALS, 50))
    passes = draw(st.integers(1, trials))
    return Score(
        *(draw(st.sampled_from("ab")), draw(st.sampled_from("xyz")), draw(st.sampled_from(RequestClass))),
        *(trials, passes, draw(st.floats(0, 1e4)), draw(st.none() | st.integers(0))),
        draw(st.none() | st.floats(0, 100)),
        tuple(draw(input_sets)),
    )


cards = st.lists(scores(), min_size=1, unique_by=lambda score: (score.name, score.request_class)).map(
    lambda drawn: replace(CARD, scores=tuple(drawn))
)


@given(cards, st.dictionaries(st.sampled_from("abc"), st.sets(st.sampled_from("xyz"))))
def test_a_sound_card_fails_only_for_a_model_that_a_ready_agent_lacks(card, catalogs):
    gone = {score.model for score in card.scores if score.model not in catalogs.get(score.agent, "xyz")}
    fault = fault_of(card, dict.fromkeys("ab") | catalogs, NOW)
    assert (fault and fault.partition(" is no longer in the catalog")[0].split()[-1]) in (gone or {None})


@given(cards, st.floats(0, 1000 * DAY))
def test_a_card_holds_until_it_expires_and_never_again(card, later):
    assert ("expired" in (fault_of(card, None, NOW + later) or "")) == (NOW + later >= card.expires_at)


@given(cards, st.data())
def test_one_thin_score_spoils_any_card(card, data):
    at = data.draw(st.integers(0, len(card.scores) - 1))
    thin = replace(card.scores[at], trials=data.draw(st.integers(-1, limits.LEAST_TRIALS - 1)))
    spoilt = replace(card, scores=(*card.scores[:at], thin, *card.scores[at + 1 :]))
    assert f"too few trials of {thin.name}" in fault_of(spoilt, None, NOW)


@given(st.floats(), st.floats())
def test_any_dates_get_an_answer(made_at, expires_at):
    if fault_of(replace(CARD, made_at=made_at, expires_at=expires_at), None, NOW) is None:
        assert NOW < expires_at <= NOW + (limits.SCORECARD_DAYS + 1) * DAY


@pytest.mark.parametrize(
    "figures",
    [{"passes": 6}, {"passes": -1}, {"passes": 0}, {"seconds": nan}, {"tokens": -1}, {"cost": inf}],
)
def test_impossible_figures_are_refused(figures):
    assert "impossible" in fault_of(replace(CARD, scores=(replace(SCORE, **figures),)), None, NOW)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format 2"),
        ({"scores": ()}, "no scores"),
        ({"scores": (SCORE, SCORE)}, "twice"),
        ({"unfinished": "It was cancelled."}, "did not finish. It was cancelled."),
    ],
)
def test_a_malformed_card_is_refused(change, cause):
    assert cause in fault_of(replace(CARD, **change), None, NOW)


@given(scores(), input_sets, input_sets)
def test_more_passes_and_fewer_inputs_never_count_against_a_model(score, inputs, dropped):
    if is_good_enough(score, inputs):
        assert is_good_enough(replace(score, passes=score.trials), inputs - dropped)
        assert not any(is_good_enough(score, {each}) for each in InputType if each not in score.inputs)


def test_four_in_five_is_the_bar():
    rates = [(4, 5), (3, 5), (80, 100), (79, 100), (4, 4)]
    verdicts = [is_good_enough(replace(SCORE, passes=p, trials=t), [InputType.TEXT]) for p, t in rates]
    assert verdicts == [True, False, True, False, False]


def test_a_card_names_agents_that_exist_in_any_letter_case(tmp_path):
    write_json(file := tmp_path / "card.json", replace(CARD, scores=(replace(SCORE, agent="A", model="X"),)))
    assert fault_of(read_card(file), {"a": ["x"]}, NOW) is None
    assert "does not have: a" in fault_of(read_card(file), {"b": ["x"]}, NOW)


def test_a_card_on_which_nothing_passed_is_refused():
    hopeless = replace(CARD, scores=(replace(SCORE, passes=0, inputs=()),))
    assert "No trial passed" in fault_of(hopeless, None, NOW)
