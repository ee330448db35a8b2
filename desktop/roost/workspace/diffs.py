"""The differences between trees. No external diff or text conversion runs, whatever Git's settings say."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from roost.model import limits
from roost.model.changes import ChangedFile
from roost.model.errors import RoostError
from roost.model.items import ChangeKind
from roost.model.review import FileDiff
from roost.workspace.git import Git
from roost.workspace.status import GITLINK

_SETTINGS = ("-c", f"core.bigFileThreshold={limits.DIFF_FILE_BYTES}", "-c", "diff.suppressBlankEmpty=false")
_PLAIN = ("--no-ext-diff", "--no-textconv", "--no-color", "--diff-algorithm=myers")
_LISTING = ("diff-tree", "-r", "-z", "--raw", "--ignore-submodules=none", *_PLAIN)
_CONTEXT_LINES = 3
_SNIFFED = 8000  # as Git does
_KINDS = {"A": ChangeKind.ADD, "D": ChangeKind.DELETE}
_OBJECT = re.compile(r"([0-9a-f]{40}|[0-9a-f]{64})?")
_NO_NEWLINE = "\n\\ No newline at end of file\n"


async def changed_files(git: Git, before: str, after: str, is_counted: bool = True) -> list[ChangedFile]:
    counting = ["--numstat"] * is_counted
    said = await git.must(_failure(git), *_SETTINGS, *_LISTING, *counting, "-M", before, after, "--")
    return await asyncio.to_thread(_files, said.output.decode(errors="replace"))


async def changed_paths(git: Git, pairs: Iterable[tuple[str, str]]) -> Counter[str]:
    """In how many of these pairs of trees each differs."""
    feed = "".join(f"{before} {after}\n" for before, after in pairs).encode()
    said = await git.must(_failure(git), *_LISTING, "--no-renames", "--stdin", feed=feed)
    return Counter(said.output.decode(errors="replace").split("\0")[1::2])


async def diff_of(git: Git, file: ChangedFile, *, is_whole: bool = False) -> FileDiff:
    """It goes by the contents' ids, so no file name is too odd for it."""
    old, new = file.old_blob, file.new_blob
    _check_ids(file)
    if old == new:
        return FileDiff()
    if file.is_binary:
        return FileDiff(sizes=await _sizes(git, file))
    if not old or not new or GITLINK in (file.old_mode, file.new_mode):
        return await _replacement(git, file)
    context = f"--unified={limits.DIFF_FILE_BYTES if is_whole else _CONTEXT_LINES}"
    said = await git.must(
        _failure(git),
        *(
            *_SETTINGS,
            "diff",
            *_PLAIN,
            context,
            "--inter-hunk-context=0",
            "--indent-heuristic",
            old,
            new,
            "--",
        ),
        add={"GIT_DIFF_OPTS": ""},
    )
    if (start := said.output.find(b"\n@@")) < 0:
        return FileDiff(sizes=await _sizes(git, file))
    return FileDiff(_decoded(said.output[start + 1 :]))


async def texts_of(git: Git, file: ChangedFile) -> tuple[str, str]:
    """Its whole text before and after."""
    _check_ids(file)
    if file.is_binary or max(await _sizes(git, file)) > limits.DIFF_FILE_BYTES:
        raise RoostError(f"{file.path} is binary or too large to compare as text.")
    return await _text(git, file.old_blob, file.old_mode), await _text(git, file.new_blob, file.new_mode)


def _check_ids(file: ChangedFile) -> None:
    if not (_OBJECT.fullmatch(file.old_blob) and _OBJECT.fullmatch(file.new_blob)):
        raise RoostError(f"The contents of {file.path} are not named by Git's ids.")


async def _replacement(git: Git, file: ChangedFile) -> FileDiff:
    """Git compares only contents that exist."""
    if max(sizes := await _sizes(git, file)) > limits.DIFF_FILE_BYTES:
        return FileDiff(sizes=sizes)
    old, new = await _text(git, file.old_blob, file.old_mode), await _text(git, file.new_blob, file.new_mode)
    is_binary = "\0" in old[:_SNIFFED] + new[:_SNIFFED]
    return FileDiff(sizes=sizes) if is_binary else FileDiff(_replacing(old, new))


def _files(listing: str) -> list[ChangedFile]:
    """Git gives a record for each file, and then any counts, in the same order."""
    fields = iter(listing.split("\0")[:-1])
    records: list[tuple[str, str | None, str]] = []
    counts: list[list[str]] = []
    for field in fields:
        if field.startswith(":"):
            old_path = next(fields) if " R" in field else None
            records.append((field[1:], old_path, next(fields)))
        else:
            counts.append(field.split("\t", 2))
            if not counts[-1][2]:  # a rename's two paths follow
                next(fields), next(fields)
    return [_file(*record, *(counts[at][:2] if counts else ())) for at, record in enumerate(records)]


def _file(record: str, old_path: str | None, path: str, added: str = "0", removed: str = "0") -> ChangedFile:
    *sides, status = record.split()
    old_mode, new_mode, old_blob, new_blob = (each if each.strip("0") else "" for each in sides)
    is_binary = added == "-"
    return ChangedFile(
        path,
        _KINDS.get(status, ChangeKind.UPDATE),
        old_path,
        added=0 if is_binary else int(added),
        removed=0 if is_binary else int(removed),
        is_binary=is_binary,
        old_blob=old_blob,
        new_blob=new_blob,
        old_mode=old_mode,
        new_mode=new_mode,
    )


async def _sizes(git: Git, file: ChangedFile) -> tuple[int, int]:
    async def size(blob: str, mode: str) -> int:
        is_stored = blob and mode != GITLINK
        return int((await git.must(_failure(git), "cat-file", "-s", blob)).text) if is_stored else 0

    return await size(file.old_blob, file.old_mode), await size(file.new_blob, file.new_mode)


async def _text(git: Git, blob: str, mode: str) -> str:
    if mode == GITLINK:
        return f"Subproject commit {blob}\n"
    return _decoded((await git.must(_failure(git), "cat-file", "blob", blob)).output) if blob else ""


def _replacing(old: str, new: str) -> str:
    """One hunk that takes every old line away and brings every new one."""

    def span(text: str) -> str:
        return f"1,{text.count(chr(10), 0, -1) + 1}" if text else "0,0"

    def marked() -> Iterator[str]:
        for mark, text in (("-", old), ("+", new)):
            if text:
                lines = mark + text.removesuffix("\n").replace("\n", f"\n{mark}")
                yield lines + ("\n" if text.endswith("\n") else _NO_NEWLINE)

    return "".join([f"@@ -{span(old)} +{span(new)} @@\n", *marked()]) if old or new else ""


def _decoded(text: bytes) -> str:
    return text.decode(errors="backslashreplace")  # so that two such bytes do not look the same


def _failure(git: Git) -> str:
    return f"Git cannot read the changes in {git.folder}."
