"""Selected text, as the model reads it."""

from pathlib import PurePath

from roost.model import limits
from roost.model.chats import first_line
from roost.model.editors import listed
from roost.model.errors import RoostError
from roost.model.operations.editing import Diagnostic, Selection, ShareSelection
from roost.model.text import fenced

_NAME_LENGTH = 40  # the snapshot is a file of this name
_OUT_OF_REACH = ", a file that is not on this computer's disk"


def excerpt_name(shared: ShareSelection) -> str:
    lines = listed([each.range.lines for each in shared.selections], 3)
    return f"{first_line(PurePath(shared.path).name, _NAME_LENGTH)}:{lines}"


def excerpt_text(shared: ShareSelection, folder: str | None) -> str:
    """With the path from the chat's folder, so that it also holds in a worktree made from there."""
    size = sum(len(each.text.encode()) for each in shared.selections)
    if not size:
        raise RoostError("Nothing is selected. Select some text first.")
    if size > limits.SELECTION_BYTES:
        raise RoostError(f"The selection is over {limits.SELECTION_BYTES // 1024} KiB. Select less.")
    file = PurePath(shared.path)
    path = str(file.relative_to(folder) if folder and file.is_relative_to(folder) else file)
    state = ", with changes that are not saved to disk" * shared.is_unsaved if folder else _OUT_OF_REACH
    blocks = [_quoted(each, path, state) for each in shared.selections]
    if shared.diagnostics:
        blocks.append("\n".join(["The editor reports there:", *map(_problem, shared.diagnostics)]))
    return "\n\n".join(blocks)


def _quoted(selection: Selection, path: str, state: str) -> str:
    return f"Selected in {path} at {selection.range} (line:column){state}:\n{fenced(selection.text)}"


def _problem(diagnostic: Diagnostic) -> str:
    source = f" ({diagnostic.source})" * bool(diagnostic.source)
    return f"- {diagnostic.range} {diagnostic.severity}: {diagnostic.message}{source}"
