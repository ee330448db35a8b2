"""Stepping down to a weaker model, when one refuses a turn before anything has begun."""

from dataclasses import replace

from roost.model.chats import TurnStatus
from roost.model.errors import Failure
from roost.model.reports import TurnEnded
from roost.runtime.live_turn import LiveTurn
from roost.runtime.routing.dispatch import STEPS_DOWN, Dispatcher

_STEPPED = "; stepped down to "


def step_down(dispatcher: Dispatcher, live: LiveTurn, ended: TurnEnded, *, is_picked: bool) -> bool:
    """Whether the turn now has another model, and should be sent again. A picked model never gives way."""
    problem = ended.problem
    if ended.status is not TurnStatus.FAILED or not problem or problem.failure not in STEPS_DOWN:
        return False
    refused, turn = dispatcher.skip(live.turn), live.turn
    if not refused or is_picked or turn.has_begun or turn.prompt.is_command or live.halted.done():
        return False
    if not (weaker := dispatcher.weaker_than(refused, turn)):
        return False
    why = "needs credits" if problem.failure is Failure.CREDITS else "is not available to this account"
    live.recorder.add_notice(
        f"{refused.name} {why}, so Roost steps down to {weaker.name}.", problem.diagnostic
    )
    effort = turn.choice.effort if turn.choice.effort in weaker.efforts else None
    live.recorder.model = None
    live.update(
        choice=replace(turn.choice, model=weaker.id, effort=effort),
        model=None,
        reason=f"{turn.reason.partition(_STEPPED)[0]}{_STEPPED}{weaker.name}",
    )
    return True
