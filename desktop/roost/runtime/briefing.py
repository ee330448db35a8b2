"""What an agent is told of the chat so far, where its own history lacks it. The user can read the same."""

from dataclasses import replace

from roost.model.chats import Exchange, Prompt, Turn, TurnStatus
from roost.model.reports import Restoration
from roost.runtime import summary
from roost.runtime.live_turn import LiveTurn
from roost.runtime.parts import Parts
from roost.runtime.privacy import tell_of_traces
from roost.runtime.workers.standing import forget_terms, take_terms
from roost.store import queries


async def briefed(parts: Parts, live: LiveTurn, restoration: Restoration | None, *, is_new: bool) -> Prompt:
    """`restoration` is of a reopened session that has had no message yet. `is_new`: it has no history."""
    turn, agent, chat = live.turn, live.turn.choice.agent, parts.chats[live.turn.chat]
    if turn.prompt.is_command:
        forget_terms(parts.chats, chat.id)
        return turn.prompt  # the next message takes it
    last_heard = await parts.store.read(queries.last_heard_by, chat.id, agent, turn.number or 0)
    if chat.is_private and agent and last_heard < 0:
        tell_of_traces(live.recorder, parts.roster[agent].info)
    heard = -1 if is_new or restoration is Restoration.NONE else last_heard
    prompt = await _with_unseen(parts, live, restoration, heard)
    if terms := take_terms(parts.chats, turn, parts.preferences.current, is_new=heard < 0):
        live.recorder.add_notice("The agent is told its terms as a worker.", terms)
        return replace(prompt, text=f"{prompt.text}\n\n{terms}")
    return prompt


async def brief_since(parts: Parts, turn: Turn, heard: int) -> str:
    """Of what came between the turn with that number and this one."""
    compacted, since = await _since(parts, turn, heard)
    return _joined(compacted, [each for each in since if each.turn.number != heard], turn)


async def _with_unseen(parts: Parts, live: LiveTurn, restoration: Restoration | None, heard: int) -> Prompt:
    turn, name = live.turn, live.turn.agent_name
    compacted, since = await _since(parts, turn, heard)
    unseen = [each for each in since if each.turn.number != heard]
    if restoration is Restoration.NONE:
        said = f"{name} could not restore this conversation, so it goes on from a summary."
    elif any(each.turn.choice.agent != turn.choice.agent for each in unseen):
        said = f"{name} takes over, with a brief of what it has not seen."
    elif compacted:
        said = f"{name} goes on from the summary."
    elif heard < 0 and unseen and parts.chats[turn.chat].is_private:
        said = f"{name} has no record of this private chat, so it goes on from a summary."
    elif restoration is Restoration.LOADED and _was_stopped(unseen := since[-1:]):
        said = f"{name}'s history may lack the turn that was stopped, so it gets a summary of that."
    else:
        return turn.prompt
    live.recorder.add_notice(said, brief := _joined(compacted, unseen, turn))
    return replace(turn.prompt, text=summary.with_summary(brief, turn.prompt.text))


async def _since(parts: Parts, turn: Turn, heard: int) -> tuple[str, list[Exchange]]:
    """The last summary that Roost put in place of the history, if that is unheard, and the turns after it."""
    number = turn.number or 0
    compaction = await parts.store.read(queries.last_summarised, turn.chat, number)
    cut = compaction.number or 0 if compaction else -1
    start = max(heard, cut, number - summary.MOST_TURNS)
    since = await parts.store.read(queries.exchanges, turn.chat, start, number)
    sent = [each for each in since if each.turn.was_sent]
    return compaction.summary if compaction and cut > heard else "", sent


def _joined(compacted: str, unseen: list[Exchange], turn: Turn) -> str:
    return "\n\n".join(filter(None, (compacted, summary.summarise(unseen, turn.choice.agent))))


def _was_stopped(exchanges: list[Exchange]) -> bool:
    return any(each.turn.status is TurnStatus.INTERRUPTED for each in exchanges)
