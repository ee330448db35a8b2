"""Whether a turn's work was verified: a check began after its last change, and passed."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from roost.host.commands.programs import only_reads
from roost.host.commands.syntax import Command, commands_in
from roost.model import limits
from roost.model.chats import first_line
from roost.model.items import ActionKind, Detail, Item, ItemStatus
from roost.model.permissions import unwrapped
from roost.model.trace import Verification

_BEFORE = r"\w+=\S*|env|time|timeout \S+|(?:uv|poetry|pdm) run|(?:bundle|pnpm) exec|npx|\S*python[\d.]* -m"
_TARGET = r"(?:test|tests|check|lint|typecheck|verify)(?:[:-][\w:-]+)?"
_TOOL = (
    r"pytest|unittest|tox|nox|mypy|pyright|ruff check|flake8|jest|vitest|mocha|eslint|tsc|rspec|phpunit|ctest"
    r"|node --test|(?:cargo|go|dotnet|swift|deno) (?:test|check|clippy|vet)"
    rf"|(?:npm|pnpm|yarn|bun)(?: run)? {_TARGET}|(?:make|just|mvn|gradlew?|rake|mix)(?: -s| -j\d*)* {_TARGET}"
)
_CHECK = re.compile(rf"(?:(?:{_BEFORE}) )*+(?:\S*/)?(?P<tool>{_TOOL})(?P<arguments>(?: .*)?)", re.DOTALL)
_CHECKS_NOTHING = {
    "-h",
    "--help",
    "--version",
    "--collect-only",
    "--co",
    "--dry-run",
    "--exit-zero",
    "--no-run",
}
_CHECKS_NOTHING |= {"--fix", "--init", "-list", "--listTests"}
_GOES_ON_ANYWAY = re.compile(r"\|\||(?<![&<>|])&(?![&>])")
_NEVER_RAN = (ItemStatus.DENIED, ItemStatus.SKIPPED, ItemStatus.WAITING)


@dataclass(frozen=True)
class _Check:
    item: Item
    command: str
    tools: frozenset[str]
    operands: frozenset[str]
    passed: bool | None  # None where the exit status is unknown, or is not the check's own

    def covers(self, other: "_Check") -> bool:
        """The same tools, on at least as much."""
        return self.tools >= other.tools and (
            not self.operands or self.operands >= other.operands > frozenset()
        )


def verify(
    actions: Sequence[tuple[Item, Detail]], changed_files: int | None, own_checks: Collection[str]
) -> tuple[Verification, str]:
    """`changed_files` is what the checkpoints found, if there are any. `own_checks` are the project's."""
    checks: list[_Check] = []
    changes: list[Item] = []
    for item, detail in (each for each in actions if each[0].status not in _NEVER_RAN):
        if item.action is ActionKind.EDIT and item.status is not ItemStatus.FAILED:
            changes.append(item)
        elif item.action is ActionKind.COMMAND:
            check, may_write = _read(item, detail, own_checks)
            checks += filter(None, [check])
            changes += [item] * may_write
    has_edits = any(item.action is ActionKind.EDIT for item in changes)
    if not has_edits and not (changes if changed_files is None else changed_files):
        return Verification.UNCHANGED, "No file is known to have changed."
    if not changes:
        return Verification.UNVERIFIED, "Files changed, and no action tells when."
    return _judge(checks, changes)


def _judge(checks: Sequence[_Check], changes: Sequence[Item]) -> tuple[Verification, str]:
    def is_fresh(check: _Check) -> bool:
        others = (each for each in changes if each is not check.item)
        return all((each.ended_at or math.inf) <= check.item.started_at for each in others)

    unmended = [
        check
        for at, check in enumerate(checks)
        if check.passed is False and not any(each.passed and each.covers(check) for each in checks[at:])
    ]
    fresh = [*filter(is_fresh, checks)]
    if failed := [each for each in unmended if each in fresh]:
        return Verification.FAILED, f"{_named(failed)} failed after the last change."
    if unmended:
        return Verification.UNVERIFIED, f"{_named(unmended)} failed, and has not passed since."
    if passed := [each for each in fresh if each.passed]:
        return Verification.VERIFIED, f"{_named(passed)} passed after the last change."
    if fresh:
        return Verification.UNVERIFIED, f"{_named(fresh)} ran, but no exit status says that it passed."
    if checks:
        return Verification.UNVERIFIED, f"Files may have changed since {_named(checks)} began."
    return Verification.UNVERIFIED, "No test or other check ran."


def _read(item: Item, detail: Detail, own_checks: Collection[str]) -> tuple[_Check | None, bool]:
    """The check that a command ends with, if it does, and whether it may also change files."""
    script = unwrapped(detail.input or item.text).strip()
    passed = None if detail.exit_code is None else detail.exit_code == 0
    if script in own_checks:
        return _Check(item, script, frozenset([script]), frozenset(), passed), False
    if len(script) > limits.RULE_CHARACTERS:
        return None, True
    commands = [each for each in commands_in(script) if each != Command()]
    found = {at: match for at, each in enumerate(commands) if (match := _as_check(each))}
    writing = [at for at, each in enumerate(commands) if at not in found and not _is_harmless(each)]
    if not (found := {at: match for at, match in found.items() if at > max(writing, default=-1)}):
        return None, bool(writing)
    is_followed = min(found) < len(commands) - 1 and re.search(r"[;\n]", script)
    if is_followed or _GOES_ON_ANYWAY.search(script) or any(commands[at].is_piped for at in found):
        passed = None
    tools = frozenset(match["tool"] for match in found.values())
    words = (word for match in found.values() for word in match["arguments"].split())
    operands = frozenset(word for word in words if not word.startswith("-"))
    return _Check(item, script, tools, operands, passed), bool(writing)


def _as_check(command: Command) -> re.Match[str] | None:
    is_idle = _CHECKS_NOTHING.intersection(command.words)
    return None if is_idle or command.substitutions else _CHECK.fullmatch(" ".join(command.words))


def _is_harmless(command: Command) -> bool:
    if set(command.written) - {"/dev/null"} or command.subshells or command.substitutions:
        return False
    program, *arguments = command.words or [":"]
    name = PurePath(program).name
    return only_reads(name, arguments) or (name, *arguments[:1]) in (("git", "add"), ("git", "commit"))


def _named(checks: Sequence[_Check]) -> str:
    return f"`{first_line(checks[-1].command, 120)}`"
