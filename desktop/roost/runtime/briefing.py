"""What an agent is told of the chat so far, where its own history lacks it. The user can read the same."""

from dataclasses import replace

from roost.model.chats import Exchange, Prompt, TurnStatus
from roost.model.reports import Restoration
from roost.runtime import summary
from roost.runtime.live_turn import LiveTurn
from roost.runtime.parts import Parts
from roost.runtime.privacy import tell_of_traces
from roost.store import queries


async def briefed(parts: Parts, live: LiveTurn, restoration: Restoration | None, *, is_new: bool) -> Prompt:
    """`restoration` is of a reopened session that has had no message yet. `is_new`: it has no history."""
    turn, name, agent = live.turn, live.turn.agent_name, live.turn.choice.agent
    if turn.prompt.is_command:
        return turn.prompt  # the next message takes it
    number, chat = turn.number or 0, turn.chat
    is_private = parts.chats[chat].is_private
    if is_private and agent and await parts.store.read(queries.last_heard_by, chat, agent, number) < 0:
        tell_of_traces(live.recorder, parts.roster[agent].info)
    has_nothing = is_new or restoration is Restoration.NONE
    heard = -1 if has_nothing else await parts.store.read(queries.last_heard_by, chat, agent, number)
    start = max(heard, number - summary.MOST_TURNS)
    since = [
        each for each in await parts.store.read(queries.exchanges, chat, start, number) if each.turn.was_sent
    ]
    unseen = [each for each in since if each.turn.number != heard]
    if restoration is Restoration.NONE:
        said = f"{name} could not restore this conversation, so it goes on from a summary."
    elif any(each.turn.choice.agent != agent for each in unseen):
        said = f"{name} takes over, with a brief of what it has not seen."
    elif is_private and is_new and unseen:
        said = f"{name} has no record of this private chat, so it goes on from a summary."
    elif restoration is Restoration.LOADED and _was_stopped(unseen := since[-1:]):
        said = f"{name}'s history may lack the turn that was stopped, so it gets a summary of that."
    else:
        return turn.prompt
    live.recorder.add_notice(said, brief := summary.summarise(unseen, agent))
    return replace(turn.prompt, text=summary.with_summary(brief, turn.prompt.text))


def _was_stopped(exchanges: list[Exchange]) -> bool:
    return any(each.turn.status is TurnStatus.INTERRUPTED for each in exchanges)
