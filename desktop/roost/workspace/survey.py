"""How a repository's branches stand. Nothing here takes a lock or rewrites an index."""

import asyncio
import os
import re
import stat
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.worktrees import Branch, Repository
from roost.workspace.branches import HEADS, REMOTES, head_of
from roost.workspace.checkouts import is_git_data
from roost.workspace.differences import empty_tree
from roost.workspace.git import Git, shown
from roost.workspace.records import shared_folder
from roost.workspace.status import Status, status_of

_AT_ONCE = 2
# A `git status` starts up to twenty threads. With no core to spare they gain nothing, and hold up the window.
_IS_CROWDED = (os.cpu_count() or 1) <= _AT_ONCE
_REMEMBERED = 4096
_SNIFFED_BYTES = 8000  # as far as Git looks for a sign that a file is binary
_SIZE = ("--shortstat", "--find-renames", "--no-ext-diff", "--no-textconv")


@dataclass(frozen=True)
class Wanted:
    """The branches that have a chat."""

    targets: Mapping[str, str | None]  # those of worktrees, with the branch that each will land on
    others: Collection[str] = ()
    checked_out: bool = False


@dataclass(frozen=True)
class _Ref:
    tip: str  # empty before the first commit
    upstream: str = ""
    checkout: str = ""


@dataclass(frozen=True)
class _Comparison:
    fork: str
    ahead: int = 0
    behind: int = 0
    added: int = 0
    removed: int = 0


class Survey:
    """One for all repositories, so that their processes are bounded together."""

    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._compared: dict[tuple[Path, str, str], _Comparison] = {}

    async def read(self, git: Git, wanted: Wanted, unfolded: bool) -> Repository:
        async with self._slots:
            git_folder = await shared_folder(git)
            head, is_detached = await head_of(git)
            refs = await _refs_of(git)
            status = await status_of(git, on_one_thread=_IS_CROWDED)
        current = None if is_detached else head
        if current:
            refs[HEADS + head] = replace(refs.get(HEADS + head, _Ref("")), checkout=str(git.folder))
        local = [ref.removeprefix(HEADS) for ref in refs if ref.startswith(HEADS)]
        asked = {*wanted.targets, *wanted.others, *([head] if current and wanted.checked_out else [])}
        names = sorted(name for name in local if unfolded or name in asked)

        async def branch(name: str) -> Branch:
            ref = refs[HEADS + name]
            choices = [HEADS + each for each in (wanted.targets.get(name), current) if each and each != name]
            against = next(
                (each for each in (*choices, ref.upstream) if each in refs and refs[each].tip), None
            )
            async with self._slots:
                return await self._branch(git, name, refs, against, status if name == current else None)

        found = await asyncio.gather(*map(branch, names), return_exceptions=True)  # so that none runs on
        branches = []
        for each in found:
            if isinstance(each, BaseException):
                raise each
            branches.append(each)
        folded = len(local) - len(names)
        has_commits = is_detached or bool(refs[HEADS + head].tip)
        return Repository(
            str(git_folder), head, is_detached, status.is_dirty, tuple(branches), folded, has_commits
        )

    async def _branch(
        self, git: Git, name: str, refs: Mapping[str, _Ref], against: str | None, status: Status | None
    ) -> Branch:
        ref = refs[HEADS + name]
        counts = await self._compare(git, ref.tip, refs[against].tip) if against and ref.tip else None
        counts = counts or _Comparison(ref.tip)
        short = against and against.split("/", 2)[2]
        branch = Branch(name, None, short, counts.ahead, counts.behind, counts.added, counts.removed)
        if not ref.checkout or not await asyncio.to_thread(is_git_data, Path(ref.checkout, ".git")):
            return branch
        branch = replace(branch, checkout=ref.checkout)
        there = git.at(ref.checkout)
        with suppress(RoostError):  # a worktree that is broken, or just going, must not hide the others
            status = status or await status_of(there, on_one_thread=_IS_CROWDED)
            if status.is_dirty:
                added, removed = counts.added, counts.removed
                if status.changed:
                    added, removed = await _size(there, "diff-index", counts.fork or await empty_tree(git))
                added += await asyncio.to_thread(_lines_in, there.folder, status.untracked)
                branch = replace(branch, added=added, removed=removed, has_uncommitted=True)
        return branch

    async def _compare(self, git: Git, tip: str, other: str) -> _Comparison | None:
        if tip == other:
            return None
        key = (git.folder, tip, other)
        if known := self._compared.get(key):
            return known
        said = await git.must(
            "Git cannot compare two branches.",
            "rev-list",
            "--left-right",
            "--count",
            f"{tip}...{other}",
            "--",
        )
        ahead, behind = map(int, said.text.split())
        if ahead and behind:
            fork = await git.maybe("merge-base", tip, other) or await empty_tree(git)
        else:
            fork = other if ahead else tip
        size = await _size(git, "diff-tree", "-r", fork, tip) if ahead else (0, 0)
        if len(self._compared) >= _REMEMBERED:
            del self._compared[next(iter(self._compared))]
        self._compared[key] = _Comparison(fork, ahead, behind, *size)
        return self._compared[key]


async def _refs_of(git: Git) -> dict[str, _Ref]:
    said = await git.must(
        f"Git cannot list the branches of {git.folder}.",
        *("for-each-ref", "--format=%(refname) %(objectname) %(upstream) %(worktreepath)%00", HEADS, REMOTES),
    )

    def parse() -> dict[str, _Ref]:
        lines = re.finditer(r"([^ \n]+) (\w+) ([^ ]*) ([^\0]*)\0", shown(said.text))
        return {line[1]: _Ref(line[2], line[3], line[4]) for line in lines}

    return await asyncio.to_thread(parse)


async def _size(git: Git, command: str, *arguments: str) -> tuple[int, int]:
    """Plumbing only: `git diff` would refresh the index."""
    said = await git.must(
        "Git cannot measure the changes.", command, *_SIZE, *arguments, "--", add={"LC_ALL": "C"}
    )
    counts = {kind: int(number) for number, kind in re.findall(r"(\d+) (insertion|deletion)", said.text)}
    return counts.get("insertion", 0), counts.get("deletion", 0)


def _lines_in(top: Path, names: list[str]) -> int:
    lines, allowance = 0, limits.COUNTED_BYTES
    for name in names:
        with suppress(OSError):
            about = os.lstat(top / name)
            if not stat.S_ISREG(about.st_mode) or about.st_size > allowance:
                continue
            with (top / name).open("rb") as file:
                chunk = file.read(_SNIFFED_BYTES)
                if not chunk or b"\0" in chunk:
                    continue
                allowance -= about.st_size
                while more := file.read(limits.MIB):
                    lines += chunk.count(b"\n")
                    chunk = more
                lines += chunk.count(b"\n") + (not chunk.endswith(b"\n"))
    return lines
