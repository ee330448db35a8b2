"""Making a worktree, so that a failure at any point leaves a way to try again."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path

from roost.host.tasks import to_the_end
from roost.model.errors import RoostError
from roost.model.worktrees import Worktree
from roost.workspace.attempts import Attempt, lock_reason
from roost.workspace.branch_names import check_new_branch
from roost.workspace.branches import tip_of
from roost.workspace.copies import copy_ignored
from roost.workspace.git import NO_PROMPTS, Git
from roost.workspace.records import Record, Records, is_vacant, record_of
from roost.workspace.removal import check_record
from roost.workspace.submodules import check_out_submodules

_FAILURE = "Git could not make the worktree."


def is_present(worktree: Worktree) -> bool:
    record = record_of(Path(worktree.path))
    if not record or record.checkout != Path(os.path.realpath(worktree.path)):
        return False
    return record.is_roosts or record.lock_reason != lock_reason(worktree)


async def create(git: Git, worktree: Worktree, start: str, on_output: Callable[[str], None]) -> None:
    """Make the branch at a commit, and its worktree. If an earlier call got to the end, that one stands."""
    if attempt := await _begin(git, worktree):
        await _make(attempt, start, on_output)


async def recreate(git: Git, worktree: Worktree, on_output: Callable[[str], None]) -> None:
    """From its branch, or from its base if the branch is gone too."""
    if not (attempt := await _begin(git, worktree)):
        return
    start = None
    if not await tip_of(git, attempt.branch):
        start = await tip_of(git, worktree.base)
        if not start:
            raise RoostError(f"The branch {worktree.branch} is gone, and so is its base, {worktree.base}.")
        on_output(f"The branch {worktree.branch} is gone, so it starts again from its base")
    await _make(attempt, start, on_output)


async def _begin(git: Git, worktree: Worktree) -> Attempt | None:
    attempt = Attempt(git, worktree, await Records.of(git))
    await attempt.check_remains()
    return None if await to_the_end(attempt.settle()) else attempt


async def _make(attempt: Attempt, start: str | None, on_output: Callable[[str], None]) -> None:
    """Without a start, the branch exists."""
    worktree = attempt.worktree
    try:
        await _clear_the_way(attempt)
        if start:
            await _make_branch(attempt, start)
        record = await _make_record(attempt)
        await fill(attempt.git, worktree, attempt.records, on_output)
        await to_the_end(asyncio.to_thread(record.mark))
    except OSError as error:
        raise RoostError(f"The worktree {attempt.path} cannot be written.", str(error)) from error
    finally:
        await to_the_end(_conclude(attempt))


async def _conclude(attempt: Attempt) -> None:
    """One that was cut short stands as it is, if somebody has already worked in it."""
    try:
        await attempt.check_remains()
    except RoostError:
        if record := await asyncio.to_thread(record_of, attempt.path):
            await asyncio.to_thread(record.mark)
    await attempt.settle()


async def _clear_the_way(attempt: Attempt) -> None:
    if not await asyncio.to_thread(is_vacant, attempt.path):
        raise RoostError(f"{attempt.path} holds files that are not this chat's worktree. Move them away.")
    if stale := await asyncio.to_thread(attempt.records.at, attempt.path):
        await check_record(attempt.git, stale)
        await attempt.records.drop(stale)


async def _make_branch(attempt: Attempt, start: str) -> None:
    git, name = attempt.git, attempt.worktree.branch
    await check_new_branch(git, name, ())
    commit = await tip_of(git, start)
    if not commit:
        raise RoostError(f"There is no branch, tag or commit named {start}.")
    both = f"create {attempt.twin} {commit}\ncreate {attempt.branch} {commit}\n"
    command = ("update-ref", "-m", f"branch: Created from {commit}", "--stdin")
    await to_the_end(git.must(f"Git could not make the branch {name}.", *command, feed=both.encode()))


async def _make_record(attempt: Attempt) -> Record:
    git, worktree = attempt.git, attempt.worktree
    command = ("worktree", "add", "--no-checkout", "--lock", "--reason", lock_reason(worktree))
    async with attempt.records.lock:
        if elsewhere := await git.maybe("for-each-ref", "--format=%(worktreepath)", attempt.branch):
            raise RoostError(f"The branch {worktree.branch} is checked out in {elsewhere}.")
        await to_the_end(git.must(_FAILURE, *command, "--", worktree.path, worktree.branch))
    record = await asyncio.to_thread(record_of, attempt.path)
    if not record:
        raise RoostError(_FAILURE)
    return record


async def fill(git: Git, worktree: Worktree, records: Records, on_output: Callable[[str], None]) -> None:
    """What `git worktree add` would do next, outside the lock, since it takes long."""
    made = git.at(worktree.path)
    on_output(f"Checking out {worktree.branch} in {worktree.path}")
    workers = await made.maybe("config", "checkout.workers") or "0"  # one for each core; Git's default is 1
    command = ("-c", f"checkout.workers={workers}", "reset", "--hard", "--quiet", "--no-recurse-submodules")
    await made.must(_FAILURE, *command, add=NO_PROMPTS)
    await check_out_submodules(git.folder, made, records, on_output)
    await copy_ignored(git, made, worktree.copies, records, on_output)
    tip = (await made.must(_FAILURE, "rev-parse", "HEAD")).text
    said = await made.run("hook", "run", "--ignore-missing", "post-checkout", "--", "0" * len(tip), tip, "1")
    if said.exit_code != 0:  # as in Git, that does not undo the checkout
        on_output(f"The post-checkout hook failed.\n{said.diagnostic}")
