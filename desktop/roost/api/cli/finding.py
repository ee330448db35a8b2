"""Finding the chats that a verb is about. An agent that runs one sees only what its own chat may."""

from pathlib import PurePath

from roost.api.cli.verbs import Call
from roost.api.client import Client
from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.reading import ListChats


async def chat_named(runtime: Client, chat_id: str) -> Chat:
    for chat in await runtime.run(ListChats()):
        if chat.id == chat_id:
            return chat
    raise RoostError(f"There is no chat {chat_id}.")


async def readable_chat(call: Call, chat_id: str) -> Chat:
    chat = await chat_named(await call.runtime(), chat_id)
    if not _is_in_view(chat, await _asker(call)):
        raise RoostError("This command was run by an agent whose chat may not read that one.")
    return chat


async def visible_chats(call: Call) -> dict[str, Chat]:
    """Those of every project, unless --project names one."""
    found = await (await call.runtime()).run(ListChats())
    top, asker = call.project or "/", await _asker(call)
    return {
        chat.id: chat
        for chat in found
        if _is_in_view(chat, asker)
        and any(PurePath(each).is_relative_to(top) for each in (chat.folder, chat.home))
    }


async def _asker(call: Call) -> Chat | None:
    return await chat_named(await call.runtime(), call.agents_chat) if call.agents_chat else None


def _is_in_view(chat: Chat, asker: Chat | None) -> bool:
    """Isolation holds both ways, and a private chat is isolated too."""
    if not asker or asker.id == chat.id:
        return True
    return not any(each.memory.is_isolated or each.is_private for each in (chat, asker))
