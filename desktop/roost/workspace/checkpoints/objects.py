"""The objects and refs that checkpoints are made of."""

import asyncio
import io
from collections.abc import Awaitable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from roost.host.child import Finished
from roost.model.changes import Checkpoint
from roost.workspace.git import UNNOTICED, Git, fed
from roost.workspace.temporary import temporary_index

A = TypeVar("A")
B = TypeVar("B")

FILE, PROGRAM, LINK = "100644", "100755", "120000"

_UNREADABLE = "Git cannot read this chat's checkpoints. They may have been removed from the repository."
_UNWRITABLE = "Git cannot store a checkpoint."


@dataclass(frozen=True)
class Version:
    """Of a file or a link."""

    mode: str
    blob: str

    @property
    def is_stored(self) -> bool:
        """A commit's tree also names submodules, whose objects are elsewhere."""
        return self.mode in (FILE, PROGRAM, LINK)


async def both(first: Awaitable[A], second: Awaitable[B]) -> tuple[A, B]:
    """At once. If one fails, the other does not run on unseen."""
    one, other = await asyncio.gather(first, second, return_exceptions=True)
    if isinstance(one, BaseException):
        raise one
    if isinstance(other, BaseException):
        raise other
    return one, other


async def read(git: Git, *arguments: str, feed: bytes = b"") -> Finished:
    return await git.must(_UNREADABLE, *UNNOTICED, *arguments, feed=feed)


async def read_blobs(git: Git, blobs: Iterable[str]) -> dict[str, bytes]:
    if not (wanted := set(blobs)):
        return {}
    said = await read(git, "cat-file", "--batch", feed="".join(f"{blob}\n" for blob in wanted).encode())

    def parse() -> dict[str, bytes]:
        output, found = io.BytesIO(said.output), {}
        while len(header := output.readline().split()) == 3:
            found[header[0].decode()] = output.read(int(header[2]))
            output.read(1)
        return found

    found = await asyncio.to_thread(parse)
    for missing in wanted - found.keys():
        await read(git, "cat-file", "blob", missing)  # it fails, with Git's own words
    return found


async def write_blob(git: Git, content: bytes) -> str:
    return (await git.must(_UNWRITABLE, "hash-object", "-w", "--no-filters", "--stdin", feed=content)).text


async def versions_in(git: Git, tree: str) -> dict[str, Version]:
    said = await read(git, "ls-tree", "-r", "-z", tree)

    def parse() -> dict[str, Version]:
        lines = (line.partition("\t") for line in said.names)
        return {path: Version(about[:6], about[12:]) for about, _, path in lines}

    return await asyncio.to_thread(parse)


async def tree_with(git: Git, tree: str, changed: Mapping[str, Version | None]) -> str:
    gone = Version("0", "0" * len(tree))
    lines = (f"{(each or gone).mode} {(each or gone).blob}\t{path}" for path, each in changed.items())
    plain = (*UNNOTICED, "-c", "core.sparseCheckout=false", "-c", "core.protectNTFS=false")
    async with temporary_index() as index:
        await git.must(_UNWRITABLE, *plain, "read-tree", tree, add=index)
        await git.must(_UNWRITABLE, *plain, "update-index", "-z", "--index-info", feed=fed(lines), add=index)
        return (await git.must(_UNWRITABLE, *plain, "write-tree", add=index)).text


def objects_of(checkpoints: Iterable[Checkpoint | None]) -> set[str]:
    return {name for each in checkpoints if each for name in (each.tree, each.notes)}


async def keep(git: Git, chat: str, objects: Iterable[str]) -> None:
    """The refs name trees and blobs, so no history shows them and they need no author."""
    await _change_refs(git, [f"update {_refs_of(chat)}{name} {name}" for name in objects])


async def kept(git: Git, chat: str) -> list[str]:
    return (await read(git, "for-each-ref", "--format=%(refname:lstrip=-1)", _refs_of(chat))).text.split()


async def let_go(git: Git, chat: str, objects: Iterable[str]) -> None:
    await _change_refs(git, [f"delete {_refs_of(chat)}{name}" for name in objects])


def _refs_of(chat: str) -> str:
    return f"refs/roost/checkpoints/{chat}/"


async def _change_refs(git: Git, commands: list[str]) -> None:
    if commands:
        feed = "".join(f"{command}\n" for command in commands).encode()
        await git.must(_UNWRITABLE, *UNNOTICED, "update-ref", "--stdin", feed=feed)
