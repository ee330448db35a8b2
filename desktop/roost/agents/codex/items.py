"""One Codex item, as the model's item."""

import shlex
from dataclasses import replace
from pathlib import PurePath

from roost.agents import wording
from roost.agents.codex import wire
from roost.agents.diffs import hunks
from roost.agents.shapes import as_json, text_and_images, text_at
from roost.model.items import ActionKind, ChangeKind, Detail, FileChange, ItemKind, ItemStatus
from roost.model.reports import ItemReported

_ENDINGS = {"failed": ItemStatus.FAILED, "declined": ItemStatus.DENIED, "interrupted": ItemStatus.INTERRUPTED}
_COMMAND_KINDS = {"read": ActionKind.READ, "search": ActionKind.SEARCH, "listFiles": ActionKind.SEARCH}
_SHELLS = ("sh", "bash", "zsh", "dash", "fish")
_VERBS = {ChangeKind.ADD: "Create", ChangeKind.UPDATE: "Edit", ChangeKind.DELETE: "Delete"}


def describe(item: wire.Item, key: str, is_complete: bool, folder: str) -> ItemReported | None:
    """None for an item that is not shown."""
    status = _ENDINGS.get(item.status or "", ItemStatus.DONE) if is_complete else ItemStatus.RUNNING
    match item.type:
        case "agentMessage" | "plan":
            return ItemReported(key, ItemKind.MESSAGE, status, message_text(item) or None)
        case "reasoning":
            return ItemReported(key, ItemKind.REASONING, status, "\n\n".join(item.summary or ()) or None)
        case "contextCompaction":
            text = wording.COMPACTED if is_complete else wording.COMPACTING
            return ItemReported(key, ItemKind.NOTICE, status, text)
    return _describe_action(item, ItemReported(key, ItemKind.ACTION, status), folder)


def message_text(item: wire.Item) -> str:
    """A question that does not hold up the turn is answered by an ordinary message, so it reads as one."""
    text = item.text or ""
    questions = [
        "\n".join([question.title, *(f"- {option}" for option in question.options or ())])
        for question in item.questions or ()
        if question.title not in text
    ]
    return "\n\n".join(filter(None, [text, *questions]))


def image_path(item: wire.Item) -> str | None:
    return {"imageView": item.path, "imageGeneration": item.saved_path}.get(item.type)


def file_changes(changes: list[wire.Change], folder: str) -> tuple[FileChange, ...]:
    return tuple(_file_change(change, folder) for change in changes)


def _describe_action(item: wire.Item, action: ItemReported, folder: str) -> ItemReported | None:
    match item.type:
        case "commandExecution":
            return _command(item, action, folder)
        case "fileChange":
            return _edit(file_changes(item.changes or [], folder), action, folder)
        case "mcpToolCall" | "dynamicToolCall":
            content = item.result.get("content") if isinstance(item.result, dict) else None
            output, images = text_and_images(content)
            detail = Detail(as_json(item.arguments), output or text_at(item.error, "message"), images=images)
            name = ": ".join(filter(None, [item.server, item.tool]))
            return replace(action, action=ActionKind.TOOL, text=wording.one_line(name), detail=detail)
        case "webSearch":
            address = text_at(item.action, "url")
            text = f"Open {address}" if address else f"Search the web {item.query or ''}"
            return replace(action, action=ActionKind.WEB, text=wording.one_line(text))
        case "imageView" if item.path:
            text = wording.one_line(f"Read {wording.relative(item.path, folder)}")
            return replace(
                action, action=ActionKind.READ, text=text, paths=(wording.absolute(item.path, folder),)
            )
        case "imageGeneration":
            return replace(action, action=ActionKind.TOOL, text="Generate an image")
    return None


def _command(item: wire.Item, action: ItemReported, folder: str) -> ItemReported:
    parts = item.command_actions or []
    kinds = {_COMMAND_KINDS.get(part.type, ActionKind.COMMAND) for part in parts}
    command = item.command or ""
    return replace(
        action,
        action=kinds.pop() if len(kinds) == 1 else ActionKind.COMMAND,
        text=wording.one_line(_without_shell(command)),
        paths=tuple(
            wording.absolute(p.path, item.cwd or folder) for p in parts if p.path and p.type == "read"
        ),
        detail=Detail(command, item.aggregated_output or "", item.exit_code),
    )


def _without_shell(command: str) -> str:
    try:
        words = shlex.split(command)
    except ValueError:
        return command
    is_wrapped = len(words) == 3 and PurePath(words[0]).name in _SHELLS and words[1] in ("-c", "-lc")
    return words[2] if is_wrapped else command


def _edit(changes: tuple[FileChange, ...], action: ItemReported, folder: str) -> ItemReported:
    if len(changes) == 1:
        text = f"{_VERBS[changes[0].kind]} {wording.relative(changes[0].path, folder)}"
    else:
        text = f"Edit {len(changes)} files"
    paths = tuple(path for change in changes for path in (change.path, change.moved_to) if path)
    return replace(
        action,
        action=ActionKind.EDIT,
        text=wording.one_line(text),
        paths=paths,
        detail=Detail(changes=changes),
    )


def _file_change(change: wire.Change, folder: str) -> FileChange:
    path = wording.absolute(change.path, folder)
    # For a new or deleted file, Codex gives the bare content.
    if change.kind.type == "add":
        return FileChange(path, ChangeKind.ADD, hunks("", change.diff))
    if change.kind.type == "delete":
        return FileChange(path, ChangeKind.DELETE, hunks(change.diff, ""))
    if target := change.kind.move_path:
        diff = change.diff.removesuffix(f"\n\nMoved to: {target}")
        return FileChange(path, ChangeKind.UPDATE, diff, wording.absolute(target, folder))
    return FileChange(path, ChangeKind.UPDATE, change.diff)
