"""One Claude Code tool call, as the model's item."""

import re
from dataclasses import replace

from roost.agents import wording
from roost.agents.claude import wire
from roost.agents.diffs import hunks
from roost.agents.shapes import as_json, parse_each, text_and_images, text_at
from roost.host.json_lines import Message
from roost.model.items import ActionKind, ChangeKind, Detail, FileChange, ItemKind, ItemStatus
from roost.model.reports import ItemReported

# The kind of each tool, the start of its line, and the argument that ends it.
_TOOLS = {
    "Bash": (ActionKind.COMMAND, "", "command"),
    "Read": (ActionKind.READ, "Read", "file_path"),
    "Edit": (ActionKind.EDIT, "Edit", "file_path"),
    "Write": (ActionKind.EDIT, "Write", "file_path"),
    "NotebookEdit": (ActionKind.EDIT, "Edit", "notebook_path"),
    "Glob": (ActionKind.SEARCH, "Find", "pattern"),
    "Grep": (ActionKind.SEARCH, "Search for", "pattern"),
    "WebFetch": (ActionKind.WEB, "Open", "url"),
    "WebSearch": (ActionKind.WEB, "Search the web", "query"),
    "Agent": (ActionKind.SUBAGENT, "", "description"),
    "Task": (ActionKind.SUBAGENT, "", "description"),
    "Skill": (ActionKind.TOOL, "Use the skill", "skill"),
    "AskUserQuestion": (ActionKind.TOOL, "Ask a question", ""),
    "ExitPlanMode": (ActionKind.TOOL, "Propose a plan", ""),
}
_EXIT_CODE = re.compile(r"Exit code (\d{1,3})\b\n?")


def kind_and_subject(tool: str, arguments: Message, folder: str) -> tuple[ActionKind, str]:
    kind, _, argument = _TOOLS.get(tool, (ActionKind.TOOL, "", ""))
    subject = text_at(arguments, argument)
    return kind, wording.absolute(subject, folder) if subject and argument.endswith("_path") else subject


def describe(call: wire.Block, parent: str | None, folder: str) -> ItemReported:
    if call.name == "TodoWrite":
        todos = parse_each(call.input.get("todos"), wire.Todo)
        steps = tuple(wording.plan_step(todo.content, todo.status) for todo in todos)
        return ItemReported(f"{parent or ''}/plan", ItemKind.PLAN, ItemStatus.DONE, "", parent, steps=steps)
    kind, subject = kind_and_subject(call.name, call.input, folder)
    verb = (
        _TOOLS[call.name][1] if call.name in _TOOLS else call.name.removeprefix("mcp__").replace("__", ": ")
    )
    paths = (subject,) if subject and kind in (ActionKind.READ, ActionKind.EDIT) else ()
    text = wording.one_line(f"{verb} {wording.relative(subject, folder) if paths else subject}") or call.name
    given = {ActionKind.COMMAND: subject, ActionKind.SUBAGENT: text_at(call.input, "prompt")}.get(kind)
    detail = Detail(given or as_json(call.input))
    return ItemReported(
        call.id, ItemKind.ACTION, ItemStatus.RUNNING, text, parent, kind, paths, detail=detail
    )


def finish(action: ItemReported, result: wire.Block, structured: object) -> ItemReported:
    output, images = text_and_images(result.content)
    detail = Detail(output=output, images=images)
    if action.action is ActionKind.COMMAND:
        if result.is_error and (code := _EXIT_CODE.match(output)):
            detail = replace(detail, output=output[code.end() :], exit_code=int(code[1]))
        elif not result.is_error and not text_at(structured, "backgroundTaskId"):
            detail = replace(detail, exit_code=0)
    elif action.action is ActionKind.EDIT and action.paths and isinstance(structured, dict):
        detail = replace(detail, changes=_applied(action.paths[0], structured))
    return replace(action, status=ItemStatus.FAILED if result.is_error else ItemStatus.DONE, detail=detail)


def _applied(path: str, structured: Message) -> tuple[FileChange, ...]:
    if structured.get("type") == "create":
        return (FileChange(path, ChangeKind.ADD, hunks("", text_at(structured, "content"))),)
    lines = [
        line
        for hunk in parse_each(structured.get("structuredPatch"), wire.Hunk)
        for line in (
            f"@@ -{hunk.old_start},{hunk.old_lines} +{hunk.new_start},{hunk.new_lines} @@",
            *hunk.lines,
        )
    ]
    return (FileChange(path, ChangeKind.UPDATE, "\n".join(lines) + "\n"),) if lines else ()
