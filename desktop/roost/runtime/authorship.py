"""Which uncommitted files are the work of one chat alone."""

from collections.abc import Collection

from roost.model.chats import Chat
from roost.runtime.parts import Parts
from roost.store import queries
from roost.workspace.differences import differences
from roost.workspace.git import Git, shown
from roost.workspace.picked_commits import last_commit


async def only_changed_by(parts: Parts, chat: Chat, git: Git, paths: Collection[str]) -> set[str]:
    """Follows each back through the turns to its committed version. Any other change on the way ends that."""
    await parts.journal.settled()
    turns = await parts.store.read(queries.started_turns, chat.id, 0, chat.turn_count)
    followed, found = set(paths), set[str]()
    head, later = await last_commit(git), None
    for step in (turn.step for turn in reversed(turns)):
        if not step or not step.after or followed.isdisjoint(step.accounted):
            continue
        if await git.maybe("cat-file", "-e", step.before.tree) is None:  # as after a new clone in its place
            break
        later = later or (await parts.checkpoints.now(git.folder)).tree
        followed -= await _changed(git, step.after.tree, later)
        followed -= (await _changed(git, step.before.tree, step.after.tree)).difference(step.accounted)
        found |= followed.intersection(step.accounted) - await _uncommitted_in(git, head, step.before.tree)
        followed -= found
        later = step.before.tree
    return found


async def _changed(git: Git, old: str, new: str) -> set[str]:
    return {shown(each.path) for each in await differences(git, old, new)}


async def _uncommitted_in(git: Git, head: str, tree: str) -> set[str]:
    """A checkpoint keeps the line ends that a commit may have dropped."""
    command = ("diff-tree", "-r", "-z", "--no-renames", "--numstat", "--ignore-cr-at-eol", head, tree, "--")
    said = await git.must(f"Git cannot compare the files of {git.folder}.", *command)
    return {shown(line.split("\t", 2)[2]) for line in said.names}
