"""A tool call, put together from the patches that describe it."""

import re
import shlex
from dataclasses import dataclass, field

from roost.agents.acp import wire
from roost.agents.diffs import hunks
from roost.agents.shapes import as_json, parse_each, text_and_images, text_at
from roost.agents.wording import absolute, one_line, plan_step, relative
from roost.host.json_lines import Message
from roost.model.items import ActionKind, ChangeKind, Detail, FileChange, ItemKind, ItemStatus, PlanStep
from roost.model.reports import ItemReported

_ACTIONS = {
    "execute": ActionKind.COMMAND,
    "edit": ActionKind.EDIT,
    "delete": ActionKind.EDIT,
    "move": ActionKind.EDIT,
    "read": ActionKind.READ,
    "search": ActionKind.SEARCH,
    "fetch": ActionKind.WEB,
}
_STATUSES = {"completed": ItemStatus.DONE, "failed": ItemStatus.FAILED}
_VERBS = {"edit": "Edit", "delete": "Delete", "read": "Read"}
_EXIT_CODE = re.compile(r"(?:^|\n)(?:Exit|Command exited with) code: (\d{1,3})\s*$")


@dataclass(frozen=True)
class Patch:
    given: wire.ToolPatch
    output: str = ""
    images: tuple[bytes, ...] = ()
    changes: tuple[FileChange, ...] = ()
    implied_changes: tuple[FileChange, ...] = ()  # by its input, for an agent that sends no diff


def is_costly(given: wire.ToolPatch) -> bool:
    """Whether reading it compares texts or decodes images, and so belongs off the loop."""
    blocks = given.content if isinstance(given.content, list) else ()
    return given.kind == "edit" or any(text_at(block, "content", "type") != "text" for block in blocks)


def read_patch(given: wire.ToolPatch, folder: str) -> Patch:
    blocks = (
        [each for each in given.content if isinstance(each, dict)] if isinstance(given.content, list) else []
    )
    output, images = text_and_images([block.get("content") for block in blocks])
    changes = tuple(_change(diff, folder) for diff in parse_each(blocks, wire.Diff))
    implied = _implied(given.raw_input) if given.kind == "edit" else None
    return Patch(given, output, images, changes, (_change(implied, folder),) if implied else ())


def steps_of(entries: object) -> tuple[PlanStep, ...]:
    return tuple(plan_step(each.content, each.status) for each in parse_each(entries, wire.PlanEntry))


@dataclass
class ToolCall:
    key: str
    folder: str
    title: str = ""
    kind: str = ""
    first_kind: str = ""  # OpenCode renames it while it asks to enter another folder
    status: str = ""
    input: Message = field(default_factory=dict)
    locations: tuple[str, ...] = ()
    output: str = ""
    exit_code: int | None = None
    images: tuple[bytes, ...] = ()
    changes: tuple[FileChange, ...] = ()
    implied_changes: tuple[FileChange, ...] = ()
    was_asked: bool = False  # for leave to write
    was_denied: bool = False

    def merge(self, patch: Patch) -> None:
        given = patch.given
        self.title, self.kind = given.title or self.title, given.kind or self.kind
        self.first_kind = self.first_kind or self.kind
        if self.status not in _STATUSES:
            self.status = given.status or self.status
        if isinstance(given.raw_input, dict):
            self.input = self.input | given.raw_input
        if isinstance(given.locations, list):
            paths = (text_at(location, "path") for location in given.locations)
            self.locations = tuple(absolute(path, self.folder) for path in paths if path) or self.locations
        raw = given.raw_output
        if (self.kind, given.status) != ("execute", "pending"):  # until it runs, this only describes it
            self.output = patch.output or text_at(raw) or text_at(raw, "output") or self.output
        self.images = patch.images or self.images
        self.implied_changes = patch.implied_changes or self.implied_changes
        if not (self.was_asked and self.changes):  # what was approved is whole; a result may be an excerpt
            self.changes = patch.changes or self.changes
        match raw:
            case {"metadata": {"exit": int(code)}} | {"exit_code": int(code)} | {"exitCode": int(code)}:
                self.exit_code = code
            case _ if self.kind == "execute" and (found := _EXIT_CODE.search(self.output[-40:])):
                self.exit_code = int(found[1])

    @property
    def action(self) -> ActionKind:
        if self.changes and self.kind != "execute":
            return ActionKind.EDIT
        return (
            ActionKind.SUBAGENT if "subagent_type" in self.input else _ACTIONS.get(self.kind, ActionKind.TOOL)
        )

    @property
    def command(self) -> str:
        match self.input.get("command"):
            case str(command):
                return command
            case list(words):
                return shlex.join(map(str, words))
        return self.title

    @property
    def paths(self) -> tuple[str, ...]:
        if self.action is ActionKind.COMMAND:
            return ()  # its location is only its folder
        named = [absolute(path, self.folder)] if (path := _path_in(self.input)) else []
        return tuple(dict.fromkeys([*(each.path for each in self.changes), *(self.locations or named)]))

    @property
    def is_plan(self) -> bool:
        return self.title == "todowrite" or (self.action is ActionKind.TOOL and "todos" in self.input)

    @property
    def is_running_a_command(self) -> bool:
        return self.kind == "execute" and self.status == "in_progress" and not self.was_denied

    def report(self) -> ItemReported:
        status = ItemStatus.DENIED if self.was_denied else _STATUSES.get(self.status, ItemStatus.RUNNING)
        if status is ItemStatus.DONE and self.exit_code:
            status = ItemStatus.FAILED
        changes = self.changes or self.implied_changes
        if self.action is ActionKind.COMMAND:
            given = self.command
        else:
            given = as_json(self.input) if self.input and not changes else ""
        detail = Detail(given, self.output, self.exit_code, changes, self.images)
        line = one_line(self._line())
        return ItemReported(
            self.key, ItemKind.ACTION, status, line, action=self.action, paths=self.paths, detail=detail
        )

    def _line(self) -> str:
        if self.action is ActionKind.COMMAND:
            return self.command
        if self.kind in _VERBS and self.paths:
            return f"{_VERBS[self.kind]} {', '.join(relative(path, self.folder) for path in self.paths)}"
        return self.title or "Use a tool"


def _change(diff: wire.Diff, folder: str) -> FileChange:
    kind = ChangeKind.UPDATE if diff.old_text else ChangeKind.ADD
    return FileChange(absolute(diff.path, folder), kind, hunks(diff.old_text or "", diff.new_text))


def _path_in(arguments: object) -> str:
    return text_at(arguments, "file_path") or text_at(arguments, "filePath") or text_at(arguments, "path")


def _implied(arguments: object) -> wire.Diff | None:
    match arguments:
        case {"old_string": str(old), "new_string": str(new)} if path := _path_in(arguments):
            return wire.Diff(path, new and f"{new}\n", old and f"{old}\n")
        case {"content": str(content)} if path := _path_in(arguments):
            return wire.Diff(path, content)
    return None
