"""Which of a turn's changes the agent's actions explain. In doubt, a change may be the user's."""

import asyncio
import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from roost.host.commands.paths import Use, paths_used
from roost.model.changes import Checkpoint
from roost.model.items import ActionKind, Detail, FileChange, Item, ItemStatus
from roost.workspace.checkpoints.comparing import Change
from roost.workspace.checkpoints.notes import folders_above
from roost.workspace.checkpoints.objects import LINK, Version, read_blobs, versions_in
from roost.workspace.checkpoints.replaying import comparable, is_same, replayed
from roost.workspace.git import Git, shown

_READINGS = 16  # of one file's edits, followed at once
_WORD = re.compile(r"\w+|[^\w\s]")


@dataclass
class _Claim:
    """What the agent's actions say of one path."""

    origin: str  # where the file was when the turn began
    edits: list[FileChange] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    ended_at: float = 0  # the last of them


async def accounted_for(
    git: Git,
    before: Checkpoint,
    changes: Sequence[Change],
    actions: Sequence[tuple[Item, Detail]],
    folder: Path,
) -> tuple[str, ...]:
    """`folder` is where the agent works."""
    if not changes or not actions:
        return ()
    claims = await asyncio.to_thread(_claims, git.folder, folder, changes, actions)
    claimed = [change for change in changes if change.path in claims]
    copied: set[str] = set()
    if any(change.new and claims[change.path].commands for change in claimed):
        copied = {each.blob for each in (await versions_in(git, before.tree)).values()}
    olds = {change.path: change.old for change in changes}
    needed = (each for change in claimed for each in (olds.get(claims[change.path].origin), change.new))
    blobs = await read_blobs(git, (each.blob for each in needed if each))

    def judge() -> tuple[str, ...]:
        explained = {
            change.path
            for change in claimed
            if _is_explained(change, claims[change.path], olds, blobs, copied)
        }
        doubted = {shown(change.path) for change in changes if change.path not in explained}
        return tuple(sorted(set(map(shown, explained)) - doubted))  # two names may be shown alike

    return await asyncio.to_thread(judge)


def _claims(
    top: Path, folder: Path, changes: Sequence[Change], actions: Sequence[tuple[Item, Detail]]
) -> dict[str, _Claim]:
    claims: dict[str, _Claim] = {}
    within = defaultdict(list)
    for change in changes:
        for name in (change.path, *folders_above(change.path)):
            within[name].append(change.path)

    def claim(path: str, item: Item) -> _Claim:
        found = claims.setdefault(path, _Claim(path))
        found.ended_at = max(found.ended_at, item.ended_at or item.started_at)
        return found

    for item, detail in sorted(actions, key=lambda action: action[0].ended_at or 0):
        for edit in detail.changes if item.status is ItemStatus.DONE else ():
            source = claim(_names(top, folder / edit.path)[-1], item)
            if edit.moved_to:
                target = claim(_names(top, folder / edit.moved_to)[-1], item)
                target.origin, target.edits = source.origin, [*source.edits]
                source.commands.append("")  # like a move by a command, it explains that the file is gone
                source = target
            source.edits.append(edit)
        if item.action is ActionKind.COMMAND and item.status in (ItemStatus.DONE, ItemStatus.FAILED):
            for name in _written_by(detail.input, top, folder):
                is_pattern = name not in within and re.search(r"[*?[]", name)
                matches = [each for each in within if _matches(each, name)] if is_pattern else [name]
                for path in (path for match in matches for path in within.get(match, ())):
                    claim(path, item).commands.append(detail.input)
    return {path: each for path, each in claims.items() if _changed_at(top / path) <= each.ended_at}


def _written_by(command: str, top: Path, folder: Path) -> set[str]:
    uses = paths_used(command, str(folder), {})
    vague = {each.path for each in uses if each.use is Use.WORKED_IN}  # "something in this folder"
    written = (each.path for each in uses if each.use is Use.WRITTEN and each.path not in vague)
    return {name for path in written for name in _names(top, Path(path))}


def _names(top: Path, path: Path) -> list[str]:
    """From the top: its own name, and that of what it leads to if it is a link."""
    with suppress(OSError, ValueError):
        real = (Path(os.path.realpath(path.parent), path.name), os.path.realpath(path))
        return [os.path.relpath(each, os.path.realpath(top)) for each in real]
    return [""]


def _matches(path: str, pattern: str) -> bool:
    return path.count("/") == pattern.count("/") and fnmatchcase(path, pattern)


def _changed_at(path: Path) -> float:
    try:
        return path.lstat().st_ctime
    except (OSError, ValueError):
        return 0


def _is_explained(
    change: Change,
    claim: _Claim,
    olds: Mapping[str, Version | None],
    blobs: Mapping[str, bytes],
    copied: set[str],
) -> bool:
    if claim.commands and (not change.new or change.new.blob in copied or change.new.mode == LINK):
        return True
    origin = olds.get(claim.origin)
    old, new = (
        comparable(blobs[each.blob].decode(errors="replace")) if each else None
        for each in (origin, change.new)
    )
    if claim.commands:
        return _has_only_words_of(claim, old or "", new or "")
    if change.old and change.new and change.old.mode != change.new.mode:
        return False
    texts = {old}
    for edit in claim.edits:
        texts = {outcome for text in list(texts)[:_READINGS] for outcome in replayed(text, edit)}
    return any(is_same(text, new) for text in texts)


def _has_only_words_of(claim: _Claim, old: str, new: str) -> bool:
    """The user may have written to the file before the command did, or while it ran."""
    old_lines, new_lines = Counter(old.split("\n")), Counter(new.split("\n"))
    said = "\n".join([*claim.commands, *(edit.diff for edit in claim.edits), *(old_lines - new_lines)])
    words = set(_WORD.findall("\n".join(new_lines - old_lines))) - set(_WORD.findall(said))
    # In `printf 'one\ntwo'`, an escape runs into the word that follows it.
    return words <= set(_WORD.findall(re.sub(r"\\\w", " ", said)))
