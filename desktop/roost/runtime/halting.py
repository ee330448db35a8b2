"""Cutting a turn short: the agent is asked to stop, and then its processes are ended."""

import asyncio
import logging

from roost.host import processes
from roost.model import limits
from roost.model.agents import Agent, Session
from roost.model.errors import AgentUnresponsive, RoostError
from roost.runtime.live_turn import LiveTurn
from roost.runtime.roster import Roster
from roost.runtime.session_keeper import SessionKeeper

log = logging.getLogger(__name__)


async def cut_short(
    live: LiveTurn, own_work: asyncio.Task[None], keeper: SessionKeeper, roster: Roster
) -> None:
    # Listed first: once its parent is gone, a child that cleared its environment cannot be traced.
    known = await asyncio.to_thread(processes.marked, keeper.marker)
    if keeper.session and keeper.agent and live.turn.was_sent and not live.ended.done():
        await _interrupt(keeper.session, keeper.agent, live, roster)
    own_work.cancel()
    await keeper.end_processes(known)
    await asyncio.wait([own_work])


async def _interrupt(session: Session, agent: Agent, live: LiveTurn, roster: Roster) -> None:
    was_heard = False
    try:
        async with asyncio.timeout(limits.INTERRUPT_SECONDS):
            await session.interrupt()
            was_heard = True
            await asyncio.wait([live.ended])
    except (TimeoutError, AgentUnresponsive):
        log.info("%s did not stop chat %s by itself", agent.info.name, live.turn.chat)
        roster.set_hung(agent, not was_heard)
    except RoostError as error:
        log.info("%s refused to stop chat %s: %s", agent.info.name, live.turn.chat, error)
