"""What the composer's pickers list, from each agent's live catalog."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from roost.model.agents import AgentStatus, Offer, Probe, Readiness
from roost.model.chats import AUTOMATIC, Choice
from roost.model.usage import Capacity
from roost.ui.agent_words import NEVER_ASKS, READINESS
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.dropdown import CHOSEN
from roost.ui.widgets.entry import Entry


def models(current: OpenChat) -> Iterator[Entry]:
    yield _entry(
        current, "Auto", AUTOMATIC, current.choice.agent is None, detail="a model to fit each request"
    )
    for agent in current.link.agents.values():
        if not agent.can_see(current.folder) or agent.readiness is Readiness.REMOVED:
            continue
        if obstacle := _obstacle(current, agent):
            yield Entry(f"{agent.info.name}: {obstacle}", is_heading=True)
        else:
            yield Entry(agent.info.name + _caution(agent), is_heading=True)
            yield from _models_of(current, agent)


def efforts(current: OpenChat) -> Iterator[Entry]:
    now, model = _with_agent(current), current.model
    for effort in (None, *(model.efforts if model else ())):
        yield _entry(
            current,
            effort_name(effort),
            replace(now, effort=effort),
            now.effort == effort,
            effort or "default",
        )


def modes(current: OpenChat) -> Iterator[Entry]:
    now, agent = _with_agent(current), current.agent
    if offered := agent.probe.modes if agent and agent.probe else ():
        default = next((offer.name for offer in offered if offer.is_default), "Default")
        yield Entry("Mode", is_heading=True)
        yield _entry(current, default, replace(now, mode=None), now.mode is None)
    for offer in (offer for offer in offered if not offer.is_default):
        yield _entry(current, offer.name, replace(now, mode=offer.id), now.mode == offer.id)
    yield Entry("Access", is_heading=True)
    if current.is_worker:
        yield Entry(f"{'Read-only' if current.is_read_only else writing_name(current)}, as its owner asked")
        return
    yield Entry(
        writing_name(current),
        partial(current.set_read_only, False),
        end_icon=CHOSEN * (not current.is_read_only),
    )
    if agent and not agent.asks_permission:
        yield Entry("Read-only cannot be enforced")
    else:
        yield Entry("Read-only", partial(current.set_read_only, True), end_icon=CHOSEN * current.is_read_only)


def controls(current: OpenChat) -> Iterator[Entry]:
    now, agent = _with_agent(current), current.agent
    for control in agent.probe.controls if agent and agent.probe else ():
        yield Entry(control.name, is_heading=True)
        for offer in control.offers:
            is_chosen = now.options[control.id] == offer.id if control.id in now.options else offer.is_default
            yield _entry(
                current, offer.name, replace(now, options=now.options | {control.id: offer.id}), is_chosen
            )


def model_name(model: Offer, probe: Probe) -> str:
    has_namesake = any(other.name == model.name and other.id != model.id for other in probe.models)
    return f"{model.name} ({model.route or model.id})" if model.route or has_namesake else model.name


def effort_name(effort: str | None) -> str:
    return "No effort" if effort == "none" else f"{(effort or 'default').capitalize()} effort"


def writing_name(current: OpenChat) -> str:
    return "Writes unasked" if current.agent and not current.agent.asks_permission else "Ask to write"


def _obstacle(current: OpenChat, agent: AgentStatus) -> str:
    if not agent.is_usable:
        return READINESS[agent.readiness][0].lower()
    return "not in a read-only chat" if current.is_read_only and not agent.asks_permission else ""


def _caution(agent: AgentStatus) -> str:
    if not agent.asks_permission:
        return f": {NEVER_ASKS}"
    if agent.readiness is Readiness.AWAY:
        return f": {READINESS[agent.readiness][0].lower()}"
    return ": at its usage limit" if agent.capacity(time.time()) is Capacity.SPENT else ""


def _models_of(current: OpenChat, agent: AgentStatus) -> Iterator[Entry]:
    now, info = current.choice, agent.info
    is_same = now.agent == info.id
    base = Choice(info.id, mode=now.mode, options=now.options) if is_same else Choice(info.id)
    yield _entry(current, f"{info.name}'s default", base, is_same and now.model is None, info.id)
    if not (probe := agent.probe):
        if agent.is_being_asked:
            yield Entry("Asking for its models…")
        return
    owner = info.name + f", which {NEVER_ASKS}" * (not agent.asks_permission)
    for offer in probe.models:
        name = model_name(offer, probe)
        choice = replace(base, model=offer.id, effort=now.effort if now.effort in offer.efforts else None)
        if offer.is_available:
            yield _entry(
                current,
                name,
                choice,
                is_same and now.model == offer.id,
                offer.id,
                owner,
            )
        else:
            yield Entry(f"{name}: unavailable", detail=owner)


def _entry(
    current: OpenChat, text: str, choice: Choice, is_chosen: bool, key: str = "", detail: str = ""
) -> Entry:
    return Entry(text, partial(current.choose, choice), detail, key=key, end_icon=CHOSEN * is_chosen)


def _with_agent(current: OpenChat) -> Choice:
    """An effort, a mode or an option belongs to one agent, so choosing one chooses that agent too."""
    return replace(current.choice, agent=current.agent.info.id if current.agent else None)
