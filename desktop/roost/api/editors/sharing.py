"""An editor's commands: each finds the matching project or worktree, and never trusts one."""

import shlex
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from roost.api.editors.excerpts import excerpt_name, excerpt_text
from roost.model.chats import Chat, Project, Prompt
from roost.model.errors import RoostError
from roost.model.items import EXCERPT
from roost.model.operations import Runtime
from roost.model.operations.chatting import Ask
from roost.model.operations.editing import Purpose, RevealChat, ShareSelection
from roost.model.operations.reading import ListChats
from roost.model.operations.system import FindProject, Greet, Show
from roost.model.operations.writing import Attach, ReadDraft, SaveDraft

_REQUESTS = {Purpose.EXPLAIN: "Explain the selection in {}.", Purpose.FIX: "Fix the problems in {}."}
_NO_WINDOW = "This Roost has no window to ask in. Open one by running: roost"


async def share(runtime: Runtime, shared: ShareSelection) -> str:
    if shared.folder is None:
        return await _share_anywhere(runtime, shared)
    project, place = await _project_of(runtime, shared.path, shared.folder)
    in_worktree = _latest([chat for chat in await runtime.run(ListChats()) if _is_worktree_of(chat, place)])
    chat, folder = (in_worktree.id, in_worktree.folder) if in_worktree else (None, project.folder)
    purpose, has_window = shared.purpose, (await runtime.run(Greet())).has_window
    if purpose is Purpose.ASK and not has_window:
        raise RoostError(_NO_WINDOW)
    prompt = await _prompt_of(runtime, shared, folder)
    if purpose is Purpose.ADD:
        return await _add(runtime, Show(chat, folder, prompt=prompt, quietly=True), has_window)
    if purpose is not Purpose.FIX and has_window:
        await runtime.run(Show(folder=folder, quick=True, prompt=prompt, send=purpose is Purpose.EXPLAIN))
        return ""
    # Not through the window, so that a refusal comes back to the editor.
    turn = await runtime.run(Ask(prompt, None, folder, project.choice, read_only=purpose is Purpose.EXPLAIN))
    if not has_window:
        return f"Sent. This Roost has no window, so read the answer with: roost export {turn.chat}"
    await runtime.run(Show(turn.chat))
    return ""


async def reveal_chat(runtime: Runtime, reveal: RevealChat) -> None:
    """For a folder that is not trusted, the window asks the user."""
    project, chats = await runtime.run(FindProject(reveal.folder)), await runtime.run(ListChats())
    in_worktree = [chat for chat in chats if _is_worktree_of(chat, reveal.folder)]
    in_checkout = [chat for chat in chats if project and chat.project == project.folder and not chat.worktree]
    chat = _latest(in_worktree or [each for each in in_checkout if not each.archived])
    await runtime.run(Show(chat.id) if chat else Show(folder=reveal.folder))


async def _share_anywhere(runtime: Runtime, shared: ShareSelection) -> str:
    """A remote or unnamed file has no project, whatever its path may mean here. It goes to the last used."""
    if shared.purpose is Purpose.FIX:
        raise RoostError("No agent can change this file: it is not on this computer. Use Ask or Explain.")
    if not (await runtime.run(Greet())).has_window:
        raise RoostError(_NO_WINDOW)
    prompt = await _prompt_of(runtime, shared, None)
    if shared.purpose is Purpose.ADD:
        return await _add(runtime, Show(prompt=prompt, quietly=True), has_window=True)
    await runtime.run(Show(quick=True, prompt=prompt, send=shared.purpose is Purpose.EXPLAIN))
    return ""


async def _prompt_of(runtime: Runtime, shared: ShareSelection, folder: str | None) -> Prompt:
    # Only the window knows whether it is for a private chat.
    text = excerpt_text(shared, folder).encode()
    snapshot = await runtime.run(Attach(excerpt_name(shared), text, private=True))
    excerpt = replace(snapshot, media_type=EXCERPT)
    return Prompt(_REQUESTS.get(shared.purpose, "").format(excerpt.name), (excerpt,))


async def _add(runtime: Runtime, show: Show, has_window: bool) -> str:
    assert show.prompt
    said = f"Added {show.prompt.attachments[0].name} to your message in Roost."
    if has_window:
        await runtime.run(show)
        return said
    assert show.folder
    draft = await runtime.run(ReadDraft(key := show.chat or show.folder))
    await runtime.run(SaveDraft(key, replace(draft, attachments=draft.attachments + show.prompt.attachments)))
    return f"{said} It has no window; open one by running: roost"


async def _project_of(runtime: Runtime, path: str, folder: str) -> tuple[Project, str]:
    """The file's own project first, since a workspace may hold several."""
    file = PurePath(path)
    for place in (*[str(file.parent)] * file.is_absolute(), folder):
        with suppress(RoostError):  # the folder of an open file may be gone
            if project := await runtime.run(FindProject(place)):
                return project, place
    raise RoostError(
        f"Roost does not trust this folder yet. Run “Roost: Open Chat”, or: roost trust {shlex.quote(folder)}"
    )


def _is_worktree_of(chat: Chat, place: str) -> bool:
    return bool(chat.worktree and PurePath(place).is_relative_to(chat.worktree.path))


def _latest(chats: list[Chat]) -> Chat | None:
    return max(chats, key=lambda chat: chat.updated_at, default=None)
