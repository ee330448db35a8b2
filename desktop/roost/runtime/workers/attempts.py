"""A message's attempts: a resume is a new turn that takes up an earlier one."""

from collections.abc import Iterable
from dataclasses import replace

from roost.model.chats import Prompt, Turn, TurnStatus

_CUT_SHORT = (
    "Your work on the request below was cut short. An action without a result may or may not have happened, "
    "so look before you repeat one. Then finish the request."
)


def by_message(turns: Iterable[Turn]) -> dict[str, list[Turn]]:
    """By each message's first turn. A try that never started counts only while it is the last."""
    found: dict[str, list[Turn]] = {}
    for turn in turns:
        started = [each for each in found.get(turn.origin, ()) if each.number is not None]
        found[turn.origin] = [*started, turn]
    return found


def left_to_do(turns: list[Turn]) -> list[tuple[Turn, Prompt]]:
    """The turn that was cut short, and then those that are held, each with what its agent is to be sent."""
    messages = [each for each in by_message(turns).values() if not each[0].prompt.is_command]
    held = [each[-1] for each in messages if each[-1].is_held]
    started = [turn for each in messages for turn in each if turn.number is not None]
    last = max(started, key=lambda turn: turn.number or 0, default=None)
    if not last or last.status is TurnStatus.COMPLETED or any(each.origin == last.origin for each in held):
        first = [each for each in held if last and each.origin == last.origin]
        return [(each, each.prompt) for each in (*first, *(each for each in held if each not in first))]
    attempts = by_message(turns)[last.origin]
    # In full, since an agent that was killed may have no record of it.
    prompt = last.prompt
    if any(each.has_begun for each in attempts) and not prompt.text.startswith(_CUT_SHORT):
        prompt = replace(prompt, text=f"{_CUT_SHORT}\n\n{prompt.text}")
    return [(last, prompt), *((each, each.prompt) for each in held)]
