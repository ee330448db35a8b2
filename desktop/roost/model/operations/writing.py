"""What the composer needs: drafts, attachments, file names and templates."""

from dataclasses import dataclass
from typing import Annotated

from roost.model.chats import Prompt
from roost.model.items import Attachment
from roost.model.operations import Operation
from roost.model.operations.chatting import Folder

DraftKey = Annotated[
    str, "A chat's id, or a project's folder for its new chat, after `private:` if that is to be private."
]
_PRIVATE = "private:"


def new_chat_draft(folder: str, *, is_private: bool) -> str:
    return _PRIVATE + folder if is_private else folder


def is_private_draft(key: str) -> bool:
    """Of a new chat."""
    return key.startswith(_PRIVATE)


@dataclass(frozen=True)
class PromptTemplate:
    name: str
    description: str
    text: str

    def filled(self, arguments: str) -> str:
        if "$ARGUMENTS" in self.text:
            return self.text.replace("$ARGUMENTS", arguments).strip()
        return f"{self.text}\n\n{arguments}".strip()


@dataclass(frozen=True)
class Templates:
    usable: tuple[PromptTemplate, ...]
    problems: dict[str, str]  # why a file cannot be used, by the name that it would have
    folder: str


class ReadDraft(Operation[Prompt], method="drafts.read"):
    """Read an unsent draft."""

    key: DraftKey


class SaveDraft(Operation[None], method="drafts.save"):
    """Keep a draft. An empty one is removed."""

    key: DraftKey
    prompt: Annotated[Prompt, "The text and its attachments."]


class EraseDraft(Operation[None], method="drafts.erase"):
    """Remove a draft, and what its earlier versions and attachments have left in the data folder."""

    key: DraftKey


class Attach(Operation[Attachment], method="attachments.add"):
    """Take a snapshot of a file, to be sent with a prompt."""

    path: Annotated[str, "The file's full path, or only its name when `content` is given."]
    content: Annotated[bytes | None, "The bytes, as Base64, of something that is not a file."] = None
    private: Annotated[bool, "Keep it out of the data folder, unless a chat that is saved takes it."] = False


class CompleteFile(Operation[list[str]], method="files.complete"):
    """Give the folder's files that best match some typed text, as relative paths."""

    folder: Folder
    text: Annotated[str, "A part of the path."]


class ListTemplates(Operation[Templates], method="templates.list"):
    """List the bundled prompt templates and the user's own."""
