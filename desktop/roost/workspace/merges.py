"""Merging commits as objects alone, without a checkout."""

from collections.abc import Sequence

from roost.model.errors import RoostError
from roost.workspace.commits import commit_named, encoded, has_identity
from roost.workspace.git import Git, shown
from roost.workspace.status import listed

STAND_IN = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "Roost"), ("EMAIL", "roost@localhost"))
}


class MergeConflict(RoostError):
    def __init__(self, paths: Sequence[str], diagnostic: str = "") -> None:
        where = f" in {listed(paths)}" if paths else ""
        super().__init__(f"The changes conflict{where}.", diagnostic)
        self.paths = tuple(map(shown, paths))


async def merge_commits(git: Git, commits: Sequence[str], message: str) -> str:
    """A commit that contains them all. No folder and no ref is touched."""
    tips = [await commit_named(git, each) for each in commits]
    said = await git.must("Git cannot compare the commits.", "merge-base", "--independent", *tips)
    merged, *others = (tip for tip in dict.fromkeys(tips) if tip in said.text.split())
    for other in others:
        tree, conflicts = await merged_tree(git, merged, other)
        if conflicts:
            raise MergeConflict(conflicts)
        merged = await joining(git, tree, [merged, other], message)
    return merged


async def merged_tree(git: Git, ours: str, theirs: str, *options: str) -> tuple[str, list[str]]:
    """With the paths that conflict, which hold markers in it."""
    command = ("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z")
    said = await git.run(*command, *options, ours, theirs)
    if said.exit_code not in (0, 1) or not said.names:
        raise RoostError("Git could not merge the commits.", said.diagnostic)
    tree, *conflicts = said.names
    if said.exit_code and not conflicts:  # a folder that was renamed in two ways
        raise MergeConflict([])
    return tree, conflicts


async def joining(git: Git, tree: str, parents: Sequence[str], message: str) -> str:
    """A commit that adds no work of its own, so it needs no hook, signature or identity."""
    said = await git.must(
        "Git could not make the merge commit.",
        *("commit-tree", *(word for parent in parents for word in ("-p", parent)), tree),
        feed=encoded(message),
        add={} if await has_identity(git) else STAND_IN,
    )
    return said.text
