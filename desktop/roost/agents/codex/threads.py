"""Beginning, resuming and forking Codex's threads."""

import asyncio

from roost.agents.channel import Refused
from roost.agents.codex import policy, wire
from roost.agents.codex.about import INFO
from roost.agents.codex.catalog import Configuration
from roost.agents.codex.connection import Connection
from roost.agents.shapes import require
from roost.agents.wording import forgotten
from roost.model import limits
from roost.model.agents import SessionSpec
from roost.model.errors import RoostError

_RETRY_SECONDS = 0.05


async def open_thread(
    connection: Connection, spec: SessionSpec, configuration: Configuration
) -> wire.OpenedThread:
    opening = asyncio.ensure_future(_open(connection, spec, configuration))
    try:
        return await asyncio.shield(opening)
    except asyncio.CancelledError:
        # Codex loads the thread all the same.
        connection.in_background(_give_back(connection, opening))
        opening.add_done_callback(lambda task: task.cancelled() or task.exception())
        raise


def explained(refusal: Refused) -> RoostError:
    said = refusal.problem.diagnostic
    if any(
        sign in said
        for sign in ("no rollout found", "thread not loaded", "invalid thread id", "invalid session id")
    ):
        return forgotten(INFO, said)
    if "active writer" in said:
        return RoostError("This conversation is open in another Codex. Close it there first.", said)
    return refusal


async def _give_back(connection: Connection, opening: asyncio.Task[wire.OpenedThread]) -> None:
    if (thread := (await opening).thread.id) not in connection.listeners:
        await connection.call("thread/unsubscribe", threadId=thread)


async def _open(connection: Connection, spec: SessionSpec, configuration: Configuration) -> wire.OpenedThread:
    method, params = "thread/start", policy.thread_settings(spec, configuration)
    if bookmark := spec.bookmark:
        if leaving := connection.leaving.get(bookmark.session):
            await asyncio.wait([leaving])
        params |= {"threadId": bookmark.session, "excludeTurns": True}
        if bookmark.point:
            method, params["lastTurnId"] = "thread/fork", bookmark.point
        elif bookmark.session in connection.listeners:
            raise RoostError("This conversation is already open in another chat.")
        else:
            method = "thread/resume"
    deadline = asyncio.get_running_loop().time() + limits.AGENT_REPLY_SECONDS
    while True:
        try:
            return require(await connection.call(method, **params), wire.OpenedThread, INFO.name)
        except Refused as refusal:
            if "is closing" not in str(refusal) or asyncio.get_running_loop().time() > deadline:
                raise explained(refusal) from None
        await asyncio.sleep(_RETRY_SECONDS)
