"""File changes, coloured."""

import html
from collections.abc import Sequence

from roost.model import limits
from roost.model.items import ChangeKind, FileChange
from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import CODE_FAMILY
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


def diff_html(changes: Sequence[FileChange], folder: str) -> str:
    """Escaped HTML in the current theme. It says so wherever it leaves something out."""
    parts = []
    lines_left, characters_left = limits.DIFF_PREVIEW_LINES, limits.DIFF_PREVIEW_CHARACTERS
    for position, change in enumerate(changes):
        if position >= limits.DIFF_PREVIEW_LINES:
            parts.append(_line(f"… {len(changes) - position:,} more files are not shown", "dim"))
            break
        parts.append(
            _line(change_title(change, folder), "text", f"margin-top:{8 if position else 0}px", True)
        )
        diff = change.diff.removesuffix("\n")
        lines = diff[:characters_left].split("\n")[:lines_left] if diff and characters_left else []
        parts += (_line(line, line_tone(line)) for line in lines)
        shown = len("\n".join(lines))
        lines_left, characters_left = lines_left - len(lines), characters_left - shown
        if shown < len(diff):
            hidden = diff.count("\n", shown + 1) + 1
            parts.append(
                _line(f"… {hidden:,} more {'line is' if hidden == 1 else 'lines are'} not shown", "dim")
            )
    return "".join(parts)


def _line(text: str, tone: Token, extra: str = "", is_bold: bool = False) -> str:
    style = f"margin:0; white-space:pre-wrap; font-family:'{CODE_FAMILY}'; color:{look.colors[tone]}; {extra}"
    escaped = html.escape(text) or " "
    return f'<p style="{style}">{f"<b>{escaped}</b>" if is_bold else escaped}</p>'
