"""Committing a worktree's work, and moving it on to a later commit."""

import asyncio
from collections.abc import Mapping, Sequence

from roost.model.errors import RoostError
from roost.workspace.branches import tip_of
from roost.workspace.git import Git, fed, shown
from roost.workspace.index_backup import index_restored_on_failure
from roost.workspace.own_merge import gaining_own_markers, own_merge, unsettled
from roost.workspace.records import copied_into
from roost.workspace.status import Status, listed, status_of, under_way

UNSTAGEABLE = "Git could not stage the changes."


async def commit_all(git: Git, message: str) -> str | None:
    """Through `git commit`, so that hooks and signing apply. None if there is nothing to commit."""
    status, is_merging = await committable(git)
    if not status.is_dirty and not is_merging:
        return None
    await check_commit(git, status.untracked)
    async with index_restored_on_failure(git):
        await git.must(UNSTAGEABLE, "add", "--all", "--sparse")
        await _unstage_copies(git)
        if not is_merging:
            if not await has_staged(git):
                return None
            await _refuse_own_markers(git)
        return await commit_index(git, message)


async def _unstage_copies(git: Git) -> None:
    """A turn may have rewritten the rules that ignored them."""
    if copies := await asyncio.to_thread(copied_into, git.folder):
        asking = ("diff", "--cached", "-z", "--name-only", "--no-renames", "--diff-filter=A")
        if added := copies.intersection((await git.must(UNSTAGEABLE, *asking)).names):
            await git.must(UNSTAGEABLE, "update-index", "--force-remove", "-z", "--stdin", feed=fed(added))


async def _refuse_own_markers(git: Git) -> None:
    staged = (await git.must(UNSTAGEABLE, "write-tree")).text
    if (head := await tip_of(git, "HEAD")) and (marked := await gaining_own_markers(git, head, staged)):
        raise _unresolved(marked)


def _unresolved(paths: Sequence[str]) -> RoostError:
    return RoostError(
        f"Nothing was committed, because of unresolved conflicts in {listed(paths)}. Remove every marker. "
        "A file that has none is settled by changing or deleting it, or by `git add` to take it as it is.",
        shown("\n".join(paths)),
    )


async def committable(git: Git) -> tuple[Status, bool]:
    """Refuses unless a commit may be made. Also gives whether that would conclude a merge of Roost's."""
    operation = await under_way(git)
    if operation and not (operation == "merge" and await own_merge(git)):
        raise RoostError(f"Nothing was committed, because a {operation} is in progress.")
    status = await status_of(git)
    if unresolved := await unsettled(git, status) if operation else status.conflicted:
        raise _unresolved(unresolved)
    return status, bool(operation)


async def check_commit(git: Git, paths: Sequence[str]) -> None:
    if nested := [name for name in paths if name.endswith("/")]:
        # Git would commit a pointer to it, and none of its files.
        raise RoostError(f"Nothing was committed, because {listed(nested)} is a Git repository of its own.")
    await require_identity(git)


async def has_staged(git: Git, index: Mapping[str, str] | None = None) -> bool:
    said = await git.run(
        "diff", "--cached", "--quiet", "--no-ext-diff", "--ignore-submodules=none", add=index
    )
    return said.exit_code != 0


async def commit_index(git: Git, message: str, index: Mapping[str, str] | None = None) -> str:
    command = ("commit", "--quiet", "--cleanup=whitespace", "--file=-")
    said = await git.run(*command, feed=encoded(message), add=index)
    if said.exit_code == 1:
        raise RoostError("A Git hook rejected the commit.", f"{shown(said.text)}\n{said.diagnostic}".strip())
    if said.exit_code != 0:
        raise RoostError(
            f"Git could not {'sign' if await signs(git) else 'make'} the commit.", said.diagnostic
        )
    return await commit_named(git, "HEAD")


async def contains(git: Git, commit: str, ancestor: str) -> bool:
    return await git.maybe("merge-base", "--is-ancestor", ancestor, commit) is not None


async def fast_forward(git: Git, commit: str) -> None:
    tip = await commit_named(git, commit)
    said = await git.run("merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash", tip)
    if said.exit_code != 0:
        is_behind = await contains(git, tip, "HEAD")
        cause = "files in it are in the way" if is_behind else "it has commits of its own"
        raise RoostError(f"The worktree cannot move on to {tip[:10]}, because {cause}.", said.diagnostic)


async def commit_named(git: Git, name: str) -> str:
    if tip := await tip_of(git, name):
        return tip
    raise RoostError(f"There is no commit named {name}.")


async def heads_of(git: Git) -> tuple[str, ...]:
    """The parents of the checkout's next commit."""
    asking = ("rev-list", "--no-walk=unsorted", "--ignore-missing", "HEAD", "MERGE_HEAD", "--")
    return tuple((await git.must(f"Git cannot read {git.folder}.", *asking)).text.split())


async def signs(git: Git) -> bool:
    return await git.maybe("config", "--type=bool", "commit.gpgSign") == "true"


async def require_identity(git: Git) -> None:
    if not await has_identity(git):
        raise RoostError(
            "Nothing was committed, because Git has no user.name and user.email for you.",
            'git config --global user.name "Your Name"\ngit config --global user.email you@example.com',
        )


async def has_identity(git: Git) -> bool:
    return all([await git.maybe("var", f"GIT_{role}_IDENT") for role in ("AUTHOR", "COMMITTER")])


def encoded(message: str) -> bytes:
    return (message.replace("\0", "").strip() or "Work in progress").encode(errors="replace") + b"\n"
