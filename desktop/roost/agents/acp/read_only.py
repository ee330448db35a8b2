"""Noticing a write that an agent made without asking. ACP gives a client no way to prevent one."""

import shlex
from itertools import pairwise
from pathlib import PurePath

from roost.agents.acp.tools import ToolCall
from roost.model.items import ActionKind

_WRITING = {"chmod", "chown", "cp", "ln", "mkdir", "mv", "patch", "rm", "rmdir", "tee", "touch", "truncate"}
_WRITING_GIT = {
    "add",
    "apply",
    "checkout",
    "clean",
    "commit",
    "merge",
    "mv",
    "rebase",
    "reset",
    "restore",
    "rm",
}
_SEPARATORS = {";", "&", "&&", "|", "||", "(", "sudo", "xargs"}


def wrote_unasked(call: ToolCall) -> bool:
    if call.was_asked or call.status != "completed":
        return False
    return call.action is ActionKind.EDIT or (
        call.action is ActionKind.COMMAND and plainly_writes(call.command)
    )


def plainly_writes(command: str) -> bool:
    """Errs towards no, since a yes fails the turn."""
    # Not POSIX, so that a quoted ">" keeps its quotes.
    lexer = shlex.shlex(command.replace("\n", " ; "), punctuation_chars=True)
    try:
        words = [";", *lexer, ";"]
    except ValueError:
        return False
    for (before, word), after in zip(pairwise(words), words[2:], strict=False):
        if word in (">", ">>", "&>") and not after.startswith("/dev/"):
            return True
        program = PurePath(word).name if before in _SEPARATORS else ""
        if program in _WRITING or (program == "git" and after in _WRITING_GIT):
            return True
        if program == "sed" and after.startswith("-i"):
            return True
    return False
