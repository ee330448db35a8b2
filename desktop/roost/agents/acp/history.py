"""The conversations that an agent keeps."""

from datetime import datetime

from roost.agents.acp import wire
from roost.agents.acp.connection import UNKNOWN_METHOD, RpcError
from roost.agents.acp.link import Link
from roost.agents.acp.prompts import as_typed
from roost.agents.acp.translator import text_of
from roost.agents.shapes import parse_each, text_at
from roost.agents.wording import title
from roost.host.json_lines import Message
from roost.model.agents import PastConversation, PastEntry
from roost.model.errors import Problem
from roost.model.items import ItemKind

_SPEAKERS = {"user_message_chunk": ItemKind.PROMPT, "agent_message_chunk": ItemKind.MESSAGE}


async def conversations(link: Link, agent: str, folder: str) -> list[PastConversation]:
    found: dict[str, PastConversation] = {}
    cursor: dict[str, str] = {}
    async with link.connection.deadline():  # for all pages together, as they might never end
        while link.can_list:
            page = await link.connection.call_patiently("session/list", cwd=folder, **cursor)
            for each in parse_each(page.get("sessions"), wire.ListedSession):
                if each.cwd == folder:
                    name, updated_at = _title(link, each.title or ""), _time(each.updated_at or "")
                    found[each.session_id] = PastConversation(agent, each.session_id, name, updated_at)
            if not (following := text_at(page, "nextCursor")):
                break
            cursor = {"cursor": following}
    return sorted(found.values(), key=lambda each: each.updated_at, reverse=True)


async def listed_title(link: Link, folder: str, session: str) -> str:
    """For an agent that names its conversations without saying so. The newest are on the first page."""
    page = await link.connection.call("session/list", cwd=folder)
    listed = parse_each(page.get("sessions"), wire.ListedSession)
    return next((_title(link, each.title or "") for each in listed if each.session_id == session), "")


async def entries(link: Link, folder: str, session: str) -> list[PastEntry]:
    link.connection.listener = replay = _Replay(session)
    await link.connection.call("session/load", sessionId=session, cwd=folder, mcpServers=[])
    return [PastEntry(kind, as_typed("".join(pieces))) for kind, pieces in replay.messages]


class _Replay:
    def __init__(self, session: str) -> None:
        self.messages: list[tuple[ItemKind, list[str]]] = []
        self._session = session
        self._last: object = None

    async def on_update(self, session: str, update: Message) -> None:
        if session != self._session:
            return
        kind = text_at(update, "sessionUpdate")
        message = (kind, update.get("messageId"))
        if kind in _SPEAKERS and (text := text_of(update.get("content"))):
            if message != self._last:
                self.messages.append((_SPEAKERS[kind], []))
            self.messages[-1][1].append(text)
            self._last = message
        elif kind == "tool_call":
            self._last = None

    async def on_request(self, method: str, params: Message) -> Message:
        raise RpcError(UNKNOWN_METHOD, "Roost is only reading this conversation.")

    def on_heard(self) -> None:
        """No turn is waiting."""

    def on_lost(self, problem: Problem) -> None:
        """The call that is waiting fails."""


def _title(link: Link, given: str) -> str:
    placeholder = link.traits.placeholder_title
    return "" if placeholder and given.startswith(placeholder) else title(given)


def _time(text: str) -> float:
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError):
        return 0
