"""/compact where the agent's own command cannot do it: the agent starts afresh, from a summary."""

from roost.model.agents import AgentStatus, Capability
from roost.model.chats import COMPACT, Prompt, TurnStatus
from roost.model.reports import TurnEnded
from roost.runtime.briefing import brief_since
from roost.runtime.live_turn import LiveTurn
from roost.runtime.parts import Parts
from roost.runtime.session_keeper import SessionKeeper


def is_left_to_roost(prompt: Prompt, agent: AgentStatus) -> bool:
    if not prompt.is_compaction or Capability.TAKES_SUMMARY in agent.info.capabilities:
        return False
    commands = agent.probe.commands if agent.probe else ()
    return bool(_written(prompt)) or not any(f"/{each.id}" == COMPACT for each in commands)


async def compact(parts: Parts, live: LiveTurn, keeper: SessionKeeper) -> None:
    summary = _written(live.turn.prompt) or await brief_since(parts, live.turn, -1)
    await keeper.release()
    live.update(summary=summary)
    parts.chats.update(live.turn.chat, bookmark=None, parked={}, context=None)
    live.recorder.add_notice("The conversation was compacted. The agent goes on from this summary.", summary)
    live.take(TurnEnded(TurnStatus.COMPLETED))


def _written(prompt: Prompt) -> str:
    return prompt.text.strip()[len(COMPACT) :].strip()
