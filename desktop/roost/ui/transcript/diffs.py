"""File changes, coloured."""

from roost.model.items import ChangeKind, FileChange
from roost.ui.theme.colors import Token
from roost.ui.transcript.text.links import short_path

_TONES: dict[str, Token] = {"+": "ok", "-": "error", "@": "dim", "\\": "dim"}
_KINDS = {ChangeKind.ADD: " (new)", ChangeKind.UPDATE: "", ChangeKind.DELETE: " (deleted)"}


def line_tone(line: str) -> Token:
    return _TONES.get(line[:1], "text")


def change_title(change: FileChange, folder: str) -> str:
    moved = f" → {short_path(change.moved_to, folder)}" if change.moved_to else ""
    lines = "\n" + change.diff
    added, removed = lines.count("\n+"), lines.count("\n-")
    return f"{short_path(change.path, folder)}{moved}{_KINDS[change.kind]}  +{added} −{removed}"
