"""What an agent is told of the user's editor. The user can read the same in the chat."""

import asyncio
from dataclasses import replace
from pathlib import Path

from roost.model.chats import Access, Prompt
from roost.model.editor_calls import ShowWarning
from roost.model.editors import unsaved_in, unsaved_warning
from roost.model.errors import RoostError
from roost.model.items import Attachment
from roost.runtime.live_turn import LiveTurn
from roost.runtime.parts import Parts


async def from_editor(prompt: Prompt, folder: str) -> str:
    """The excerpts and the ambient context of a prompt, as the text that follows it."""
    texts = [await asyncio.to_thread(_read, each) for each in prompt.attachments if each.is_excerpt]
    # A prompt may have been moved to a new worktree, where this would point the agent at the wrong checkout.
    if prompt.editor and prompt.editor.folder == folder and not prompt.is_command:
        texts.append(prompt.editor.describe())
    return "\n\n".join(texts)


def followed_by(prompt: Prompt, *texts: str) -> Prompt:
    files = tuple(each for each in prompt.attachments if not each.is_excerpt)
    return replace(prompt, text="\n\n".join(filter(None, (prompt.text, *texts))), attachments=files)


def note_shared(live: LiveTurn, shared: str) -> None:
    if shared:
        live.recorder.add_notice("The agent also gets context from your editor.", shared)


def warn_of_unsaved(parts: Parts, live: LiveTurn) -> None:
    folder = parts.chats[live.turn.chat].folder
    if live.turn.access is Access.WRITE and (files := unsaved_in(folder, parts.editors.windows)):
        live.recorder.add_notice(warning := unsaved_warning(files))
        parts.editors.tell(ShowWarning(warning), folder)


def _read(excerpt: Attachment) -> str:
    try:
        return Path(excerpt.path).read_bytes().decode(errors="replace")  # as bytes, to keep its line ends
    except OSError as error:
        raise RoostError(f"The selection {excerpt.name} cannot be read. Add it again.", str(error)) from error
