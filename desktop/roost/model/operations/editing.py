"""Operations for the VS Code bridge, and on the editors that it connects."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from roost.model.editor_calls import EditorLine
from roost.model.editors import EditorWindow, Range
from roost.model.operations import Operation
from roost.model.operations.chatting import Folder
from roost.model.operations.reading import ChatId
from roost.model.operations.reviewing import OneFile

FileOfChat = Annotated[str, "A file of the chat's folder."]
ModelOfEditor = Annotated[str, "`VENDOR/ID`, as the editor has them."]


class Purpose(StrEnum):
    ADD = "add"
    ASK = "ask"
    EXPLAIN = "explain"
    FIX = "fix"


@dataclass(frozen=True)
class Selection:
    range: Range
    text: str


@dataclass(frozen=True)
class Diagnostic:
    range: Range
    severity: str
    message: str
    source: str = ""


@dataclass(frozen=True)
class Welcome:
    version: str
    selection_bytes: int


class GreetAsEditor(Operation[Welcome], method="editor.hello"):
    """Make this connection an editor window, which Roost can call back."""

    protocol: Annotated[int, "The version of the bridge's protocol. Another than Roost's is refused."]


class DescribeEditor(Operation[None], method="editor.describe"):
    """Tell what this editor window now shows."""

    window: Annotated[EditorWindow, "Its folders and files, without their text."]


class ShareSelection(Operation[str], method="editor.share"):
    """Pass selected text to a chat. Gives a sentence for the user, or nothing if a window shows it."""

    purpose: Annotated[Purpose, "`add` to the composer, `ask` in quick-ask, `explain` or `fix`."]
    folder: Annotated[str | None, "The file's workspace folder. Null if it has none on this computer."]
    path: Annotated[str, "The file's full path, or the name of one that was never saved."]
    selections: Annotated[tuple[Selection, ...], "Each range, with its exact text."]
    is_unsaved: Annotated[bool, "The editor's text differs from the disk's."] = False
    diagnostics: Annotated[tuple[Diagnostic, ...], "The problems reported in those ranges."] = ()


class RevealChat(Operation[None], method="editor.reveal"):
    """Show the latest chat of a project or worktree in the window."""

    folder: Folder


class EnableModel(Operation[str], method="editor.enable_model"):
    """Test one of this window's language models with an inert tool, then offer it. Gives a sentence."""

    model: ModelOfEditor


class DisableModel(Operation[tuple[str, ...]], method="editor.disable_model"):
    """Stop offering an editor's model. If there is then no default, gives the models that could be it."""

    model: ModelOfEditor


class PreferModel(Operation[None], method="editor.prefer_model"):
    """Make an enabled model of an editor its agent's default."""

    model: ModelOfEditor


class RecheckModels(Operation[None], method="editor.recheck_models"):
    """Have Roost ask the connected editors again which of their models it can use."""


class AdoptEditorModel(Operation[str], method="editor.adopt_model", is_local=True):
    line: EditorLine
    model: str


class TrackEditor(Operation[None], method="editor.track", is_local=True):
    line: EditorLine
    window: EditorWindow | None  # None once it has gone


class ListEditors(Operation[tuple[EditorWindow, ...]], method="editors.list"):
    """List the connected editor windows."""


class ReadBuffer(Operation[str | None], method="editors.read"):
    """Give a file's text as an editor holds it, or null unless one has unsaved changes to it."""

    chat: ChatId
    path: FileOfChat


class EditBuffer(Operation[None], method="editors.edit"):
    """Change a file that is open in an editor, as one step of its undo. An unsaved file stays unsaved."""

    chat: ChatId
    path: FileOfChat
    before: Annotated[str, "Its whole text as last read. If that has changed, the edit is refused."]
    after: Annotated[str, "Its whole new text."]


class OpenDiff(Operation[None], method="editors.diff"):
    """Show one file's changes in a connected editor."""

    chat: ChatId
    file: OneFile


class InstallBridge(Operation[str], method="editors.install"):
    """Install the bundled extension in VS Code, Cursor or VSCodium. Gives what was done, in a sentence."""
