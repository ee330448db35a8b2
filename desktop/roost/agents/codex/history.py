"""Conversations in Codex's own history."""

import re
from collections.abc import Iterator

from roost.agents import wording
from roost.agents.channel import Refused
from roost.agents.codex import items, wire
from roost.agents.codex.about import INFO
from roost.agents.codex.connection import Connection
from roost.agents.codex.threads import explained
from roost.agents.shapes import parse_each, text_and_images
from roost.model.agents import PastConversation, PastEntry
from roost.model.items import ItemKind

_PAGE = 100
_EDITOR_PREAMBLE_END = "## My request for Codex:"
_INJECTED = re.compile(
    r"\s*(<(environment_context|user_instructions|user_shell_command|user_action|turn_aborted|skill"
    r"|subagent_notification)>|# AGENTS\.md instructions)"
)


async def conversations(connection: Connection, folder: str) -> list[PastConversation]:
    listed = await connection.call_for_all(
        "thread/list",
        cwd=folder,
        limit=_PAGE,
        sortKey="updated_at",
        modelProviders=[],  # all of them
        sourceKinds=["cli", "vscode", "exec", "appServer"],
    )
    return [
        PastConversation(INFO.id, thread.id, _title(thread), thread.updated_at)
        for thread in parse_each(listed, wire.Thread)
    ]


async def entries(connection: Connection, thread: str) -> list[PastEntry]:
    try:
        listed = await connection.call_for_all(
            "thread/turns/list", threadId=thread, limit=_PAGE, itemsView="full", sortDirection="asc"
        )
    except Refused as refusal:
        raise explained(refusal) from None
    return [
        PastEntry(kind, text, point=turn.id)
        for turn in parse_each(listed, wire.Turn)
        for item in parse_each(turn.items, wire.Item)
        for kind, text in _read(item)
        if text
    ]


def _title(thread: wire.Thread) -> str:
    return wording.title(thread.name or _split(thread.preview)[1]) or "Untitled conversation"


def _read(item: wire.Item) -> Iterator[tuple[ItemKind, str]]:
    match item.type:
        case "userMessage":
            injected, typed = _split(text_and_images(item.content)[0])
            yield ItemKind.NOTICE, injected
            yield ItemKind.PROMPT, typed
        case "hookPrompt":
            yield ItemKind.NOTICE, text_and_images(item.fragments)[0]
        case "agentMessage" | "plan":
            yield ItemKind.MESSAGE, items.message_text(item)
        case "contextCompaction":
            yield ItemKind.NOTICE, wording.COMPACTED


def _split(text: str) -> tuple[str, str]:
    """What Codex or its editor extension injected, and what the user typed."""
    if _INJECTED.match(text):
        return text.strip(), ""
    preamble, _, typed = text.rpartition(_EDITOR_PREAMBLE_END)
    return preamble.strip(), typed.strip()
