"""Makes Claude Code ask before it writes outside its folder, even where its own settings allow that."""

from dataclasses import replace
from pathlib import Path

from roost.agents.claude.hooks import asked_in, decision
from roost.agents.claude.requests import read_request
from roost.agents.shapes import text_at
from roost.host.boundary import reach_of
from roost.host.json_lines import Message
from roost.model.decisions import Surroundings
from roost.workspace.checkouts import checkout_of

HOOKS = {"PreToolUse": [{"matcher": "Bash|Edit|Write|NotebookEdit", "hookCallbackIds": ["outside"]}]}
_NOTES_IN_A_CONTAINER = ("/.claude/plans/", "/.claude/projects/")
_ASK = decision("ask", "This may write outside the chat's folder.")


def verdict(call: Message, folder: str, surroundings: Surroundings, notes: tuple[Path, ...]) -> Message:
    """`notes` are the folders of its own plans and memory. This reads files, so it runs off the loop."""
    if not (asked := asked_in(call)):
        return {}
    request = replace(read_request(asked, {}, text_at(call, "cwd") or folder), surroundings=surroundings)
    own = (*(f"{each.resolve()}/" for each in notes), *_NOTES_IN_A_CONTAINER)
    reached = reach_of(request, folder, checkout_of)
    return {} if all(any(each in path for each in own) for path in reached) else _ASK
