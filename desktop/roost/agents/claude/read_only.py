"""Keeps a read-only chat from writing.

A rule or mode in Claude Code's settings can allow a tool without any request reaching Roost. A hook is
asked before all of those, and its denial is final. What it lets by still meets the usual checks.
"""

import re
import shlex
from pathlib import PurePath

from roost.agents.claude.hooks import decision
from roost.agents.shapes import text_at
from roost.agents.wording import absolute
from roost.host.commands.programs import SAFE_GIT_READERS, SAFE_READERS, is_acting_option
from roost.host.json_lines import Message

HOOKS = {"PreToolUse": [{"hookCallbackIds": ["read-only"]}]}
DENIAL = decision(
    "deny",
    "This chat is read-only. Read files, or run plain commands such as ls, cat, grep, find and git log, "
    "without redirection or substitution.",
)

_TOOLS = {"Read", "Glob", "Grep", "LSP", "WebFetch", "WebSearch", "ToolSearch", "TodoWrite"}
_TOOLS |= {"AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "ListAgents", "TaskOutput", "TaskStop"}
_SEPARATORS = {"|", "||", "&&", ";"}
_DISCARDED_ERRORS = re.compile(r" 2>(/dev/null|&1)(?=$|[ ;|])")


def only_reads(call: Message, plans: PurePath) -> bool:
    tool, arguments = text_at(call, "tool_name"), call.get("tool_input")
    match tool:
        case "Bash":
            return command_only_reads(text_at(arguments, "command"))
        case "Agent" | "Task":  # its own tools pass through this hook, but isolation makes a worktree
            return not text_at(arguments, "isolation")
        case "Write" | "Edit":  # plan mode keeps its plan in Claude Code's own folder
            return PurePath(absolute(text_at(arguments, "file_path"), "/")).parent == plans
    return tool in _TOOLS


def command_only_reads(command: str) -> bool:
    """Errs towards no."""
    if any(character in command for character in "$`{\n\r"):
        return False
    lexer = shlex.shlex(_DISCARDED_ERRORS.sub("", command), posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError:
        return False
    commands: list[list[str]] = [[]]
    for word in words:
        if word in _SEPARATORS:
            commands.append([])
        elif is_acting_option(word) or (word and not word.strip("();<>|&")):
            return False
        else:
            commands[-1].append(word)
    return all(map(_is_reader, commands))


def _is_reader(words: list[str]) -> bool:
    match words:
        case ["git", command, *_]:
            return command in SAFE_GIT_READERS
        case [program, *_]:
            return program in SAFE_READERS
    return False
