"""The router is pure, so these need no agent."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roost.model.agents import AgentInfo, AgentStatus, Capability, Offer, Probe, Readiness
from roost.model.chats import Billing, Prompt, RequestClass
from roost.model.items import Attachment
from roost.model.scorecard import InputType, Score, Scorecard
from roost.model.usage import Usage, UsageWindow
from roost.runtime.routing.holds import Hold
from roost.runtime.routing.options import Request, Situation
from roost.runtime.routing.router import Route, route, step_down
from roost.runtime.routing.rules import bundled_rules

NOW = 1_000_000
RULES = bundled_rules()
SHORT, REGULAR, COMPLEX = RequestClass
STRONGEST_FIRST = [
    "fable",
    "opus",
    "gpt-6.1-sol",
    "gpt-6-sol",
    "gpt-5.5",
    "gpt-6-luna",
    "haiku",
    "gpt-5-nano",
]
IDS = ["a", "b", "c"]
TEXT, WITH_IMAGE = frozenset({InputType.TEXT}), frozenset({InputType.TEXT, InputType.IMAGE})


def agent(name, *windows, billing=Billing.SUBSCRIPTION, models=("opus", "sonnet", "haiku"), extra=None):
    offers = tuple(Offer(each, each) if isinstance(each, str) else each for each in models)
    info = AgentInfo(name, name.upper(), frozenset({Capability.IMAGES, Capability.ASKS_PERMISSION}), "", "")
    probe = Probe(signed_in=True, billing=billing, models=offers)
    return AgentStatus(info, Readiness.READY, probe=probe, usage=Usage(windows, extra))


def used(percent, resets_in=600, scope="", minutes=300):
    return UsageWindow(minutes, percent, NOW + resets_in, NOW - 10, scope)


def answer(*agents, request_class=REGULAR, situation=None, **asked):
    return route(Request(request_class, **asked), Situation(NOW, RULES.models, agents, **situation or {}))


def picks(outcome):
    assert isinstance(outcome, Route), outcome
    return outcome.agent, outcome.model


@st.composite
def cases(draw):
    offers = st.builds(
        lambda name, sees: Offer(name, name, takes_images=sees),
        st.sampled_from(STRONGEST_FIRST),
        st.booleans(),
    )
    windows = st.builds(
        used,
        st.sampled_from([0, 50, 90, 95, 100]),
        st.sampled_from([-5, 600, 9000]),
        st.sampled_from(["", "", "Opus"]),
    )
    agents = [
        agent(
            name,
            *draw(st.lists(windows, max_size=2)),
            billing=draw(st.sampled_from([Billing.SUBSCRIPTION, *Billing])),
            models=draw(st.lists(offers, min_size=1, unique_by=lambda offer: offer.id)),
            extra=draw(st.booleans()),
        )
        for name in draw(st.lists(st.sampled_from(IDS), min_size=1, unique=True))
    ]
    current = draw(st.sampled_from([None, *agents]))
    request = Request(
        draw(st.sampled_from(RequestClass)),
        draw(st.sampled_from([TEXT, WITH_IMAGE])),
        current and current.info.id,
        bool(current and current.billing is Billing.SUBSCRIPTION),
        reserve_percent=draw(st.sampled_from([0, 10])),
    )
    skipped = draw(st.sets(st.tuples(st.sampled_from(IDS), st.sampled_from(STRONGEST_FIRST)), max_size=4))
    return request, Situation(
        NOW, RULES.models, agents, skipped, draw(st.sets(st.sampled_from(IDS), max_size=1))
    )


def obstacle(status, offer, request, situation):
    """The rules once more, in the plainest words."""
    live = [w for w in status.usage.windows if w.resets_at > NOW and w.scope.lower() in offer.id]
    if (status.info.id, offer.id) in situation.skipped or (
        request.inputs == WITH_IMAGE and not offer.takes_images
    ):
        return "unfit"
    if status.billing is not Billing.SUBSCRIPTION:
        return "key" if request.is_on_subscription else None
    if any(100 - w.used_percent <= request.reserve_percent for w in live):
        return "short"
    is_known = any(not w.scope for w in live) or status.info.id in (request.current, *situation.run_anyway)
    return None if is_known else "unknown"


@settings(max_examples=400)
@given(cases())
def test_auto_picks_only_what_may_run_and_holds_only_when_nothing_may(case):
    request, situation = case
    outcome = route(request, situation)
    assert outcome == route(request, situation)
    found = {
        (status.info.id, offer.id): (
            obstacle(status, offer, request, situation),
            status.billing is Billing.SUBSCRIPTION,
        )
        for status in situation.agents
        for offer in status.probe.models
    }
    free = {key: is_subscription for key, (why, is_subscription) in found.items() if not why}
    has_run_out = any(why == "short" for why, _ in found.values())
    subscriptions = {each.info.id for each in situation.agents if each.billing is Billing.SUBSCRIPTION}
    has_refused = any(name in subscriptions for name, _ in situation.skipped)
    if any(name == request.current for name, _ in free):
        assert picks(outcome) in free and outcome.agent == request.current
    elif any(free.values()):
        assert free[picks(outcome)]
    elif free and not has_run_out and not has_refused:
        assert picks(outcome) in free
    else:
        assert isinstance(outcome, Hold) and outcome.message
        assert bool(outcome.wait) <= has_run_out
    assert isinstance(outcome, Hold) or "provisional, not measured" in outcome.reason


@given(cases(), st.sampled_from(STRONGEST_FIRST))
def test_stepping_down_tries_each_weaker_model_once_and_in_order(case, first):
    request, situation = case
    status = replace(situation.agents[0], usage=Usage())
    tried, offer = [], Offer(first, first)
    while offer := step_down(status, offer, request, situation):
        tried.append(offer.id)
    fit = [each.id for each in status.probe.models if obstacle(status, each, request, situation) != "unfit"]
    assert tried == [name for name in STRONGEST_FIRST[STRONGEST_FIRST.index(first) + 1 :] if name in fit]


def test_each_class_gets_its_tier_and_the_subscription_with_most_room():
    agents = agent("a", used(70)), agent("b", used(20)), agent("c", billing=Billing.KEY)
    assert [picks(answer(*agents, request_class=each)) for each in RequestClass] == [
        ("b", "haiku"),
        ("b", "sonnet"),
        ("b", "opus"),
    ]
    assert picks(answer(*agents, current="a")) == ("a", "sonnet")
    moved = answer(agent("a", used(100)), agents[1], current="a", is_on_subscription=True)
    assert moved.agent == "b" and moved.reason.endswith("moved, as A is at its limit")


def test_a_model_is_left_to_an_agent_that_is_set_to_one_of_its_own():
    local = agent("a", billing=Billing.KEY, models=[Offer("qwen", "qwen", is_default=True), "gpt-6-sol"])
    assert picks(answer(local)) == ("a", None)
    routes = [Offer("x/haiku", "haiku", is_default=True, route="x"), Offer("y/sonnet", "sonnet", route="y")]
    assert picks(answer(agent("a", billing=Billing.UNKNOWN, models=routes))) == ("a", "x/haiku")


def test_paid_extra_usage_is_asked_for_and_never_picked():
    spent = agent("a", used(100), used(100, 9000, minutes=10080), extra=True)
    held = answer(spent, agent("b", billing=Billing.KEY))
    assert (held.stall.agent, held.stall.resets_at, held.stall.would_pay) == ("a", NOW + 9000, True)
    assert answer(spent, anyway="a").stall.would_pay
    assert picks(answer(spent, anyway="a", may_pay=True)) == ("a", "sonnet")
    costly = agent("a", used(0), models=[Offer("fable", "Fable", "Requires usage credits"), "opus"])
    assert picks(answer(costly, request_class=COMPLEX)) == ("a", "opus")


def test_a_scorecard_routes_to_the_cheapest_model_that_is_good_enough():
    def score(model, passes, cost, inputs=TEXT):
        return Score("a", model, REGULAR, 10, passes, 12, 3000, cost, tuple(inputs))

    scores = score("haiku", 3, 0.01), score("sonnet", 10, 0.3, WITH_IMAGE), score("opus", 9, 0.2)
    measured = {"situation": {"scorecard": Scorecard(1, NOW, NOW + 1, scores)}}
    chosen = answer(agent("a", used(0)), **measured)
    assert chosen.model == "opus" and "passed 9 of 10" in chosen.reason and "$0.200" in chosen.reason
    assert "provisional" not in chosen.reason
    assert answer(agent("a", used(0)), inputs=WITH_IMAGE, **measured).model == "sonnet"
    assert (
        "good enough for a short request"
        in answer(agent("a", used(0)), request_class=SHORT, **measured).message
    )
    refused = answer(agent("a", used(0)), situation={"scorecard_fault": "It expired."})
    assert "provisional, not measured" in refused.reason and refused.reason.endswith("It expired.")


@pytest.mark.parametrize(
    ("text", "previous", "expected"),
    [
        ("What does retry() return?", None, SHORT),
        ("What does retry() return?", COMPLEX, SHORT),
        ("yes, go ahead", COMPLEX, COMPLEX),
        ("Can you fix that too?", COMPLEX, COMPLEX),
        ("FIX the typo", SHORT, REGULAR),
        ("Refactor the cart", None, COMPLEX),
        ("Please:\r\n" + "- one thing\r\n" * 5, None, COMPLEX),
        ("word " * 100, None, REGULAR),
        ("word " * 400, None, COMPLEX),
    ],
)
def test_requests_are_classed(text, previous, expected):
    assert RULES.requests.class_of(Prompt(text), previous) is expected


@pytest.mark.parametrize(
    ("text", "is_refused"),
    [
        ("Generate an image of a bird", True),
        ("could you please make me a short video about Git?", True),
        ("Compose a song.", True),
        ("Create an image upload form", False),
        ("Create a Docker image of the app", False),
        ("Create a Node image", False),
        ("Make a video player", False),
        ("Why does it not generate an image of the page?", False),
    ],
)
def test_media_generation_is_told_from_code_about_media(text, is_refused):
    assert bool(RULES.requests.unsupported(Prompt(text))) is is_refused


def test_audio_and_video_are_refused_by_name():
    for name, kind in (("talk.mp3", "audio/mpeg"), ("demo.mov", "video/quicktime")):
        assert name in RULES.requests.unsupported(Prompt("Look", (Attachment(name, "", kind, 1),)))
