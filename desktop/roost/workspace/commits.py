"""Committing a worktree's work, and merging commits without a checkout."""

from collections.abc import Sequence

from roost.model.errors import RoostError
from roost.workspace.branches import tip_of
from roost.workspace.git import Git, shown
from roost.workspace.status import listed, status_of, under_way

_STAND_IN = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "Roost"), ("EMAIL", "roost@localhost"))
}


class MergeConflict(RoostError):
    def __init__(self, paths: Sequence[str], diagnostic: str = "") -> None:
        where = f" in {listed(paths)}" if paths else ""
        super().__init__(f"The changes conflict{where}.", diagnostic)
        self.paths = tuple(map(shown, paths))


async def commit_all(git: Git, message: str) -> str | None:
    """Through `git commit`, so that hooks and signing apply. None if there is nothing to commit."""
    if operation := await under_way(git):
        raise RoostError(f"Nothing was committed, because a {operation} is in progress.")
    status = await status_of(git)
    if status.conflicted:
        raise RoostError(
            f"Nothing was committed, because of unresolved conflicts in {listed(status.conflicted)}."
        )
    if not status.is_dirty:
        return None
    if nested := [name for name in status.untracked if name.endswith("/")]:
        # Git would commit a pointer to it, and none of its files.
        raise RoostError(f"Nothing was committed, because {listed(nested)} is a Git repository of its own.")
    if not await _has_identity(git):
        raise RoostError("Nothing was committed, because Git has no user.name and user.email for you.")
    await git.must("Git could not stage the changes.", "add", "--all", "--sparse")
    staged = await git.run("diff", "--cached", "--quiet", "--no-ext-diff", "--ignore-submodules=none")
    if staged.exit_code == 0:
        return None
    said = await git.run("commit", "--quiet", "--cleanup=whitespace", "--file=-", feed=_encoded(message))
    if said.exit_code == 1:
        raise RoostError("A Git hook rejected the commit.", f"{shown(said.text)}\n{said.diagnostic}".strip())
    if said.exit_code != 0:
        signs = await git.maybe("config", "--type=bool", "commit.gpgSign") == "true"
        raise RoostError(f"Git could not {'sign' if signs else 'make'} the commit.", said.diagnostic)
    return await tip_of(git, "HEAD")


async def merge_commits(git: Git, commits: Sequence[str], message: str) -> str:
    """A commit that contains them all. No folder and no ref is touched."""
    tips = [await _commit(git, each) for each in commits]
    said = await git.must("Git cannot compare the commits.", "merge-base", "--independent", *tips)
    merged, *others = (tip for tip in dict.fromkeys(tips) if tip in said.text.split())
    identity = {} if not others or await _has_identity(git) else _STAND_IN
    for other in others:
        said = await git.run(
            "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", merged, other
        )
        if said.exit_code == 1 and said.names:
            raise MergeConflict(said.names[1:])
        if said.exit_code != 0:
            raise RoostError("Git could not merge the commits.", said.diagnostic)
        said = await git.must(
            "Git could not make the merge commit.",
            *("commit-tree", "-p", merged, "-p", other, said.names[0]),
            feed=_encoded(message),
            add=identity,
        )
        merged = said.text
    return merged


async def fast_forward(git: Git, commit: str) -> None:
    tip = await _commit(git, commit)
    said = await git.run("merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash", tip)
    if said.exit_code != 0:
        is_behind = await git.maybe("merge-base", "--is-ancestor", "HEAD", tip) is not None
        cause = "files in it are in the way" if is_behind else "it has commits of its own"
        raise RoostError(f"The worktree cannot move on to {tip[:10]}, because {cause}.", said.diagnostic)


async def _commit(git: Git, name: str) -> str:
    if tip := await tip_of(git, name):
        return tip
    raise RoostError(f"There is no commit named {name}.")


async def _has_identity(git: Git) -> bool:
    return all([await git.maybe("var", f"GIT_{role}_IDENT") for role in ("AUTHOR", "COMMITTER")])


def _encoded(message: str) -> bytes:
    return (message.replace("\0", "").strip() or "Work in progress").encode(errors="replace") + b"\n"
