import random

import pytest

from roost.workspace.landed import receipt_of, standing_of, write_receipt
from roost.workspace.replay import replay
from roost.workspace.targets import Target
from roost.workspace.updating import merge_target


@pytest.mark.parametrize(
    ("seed", "repo"), [*((each, "sha1") for each in range(5)), (5, "sha256")], indirect=["repo"]
)
@pytest.mark.slow
async def test_each_commit_lands_once_and_nothing_conflicts_falsely(repo, seed):
    """Both sides keep rewriting a line of their own in one file."""

    def edit(checkout, line, text):
        lines = (checkout / "shared").read_text().split("\n")
        lines[line] = text
        checkout.write({"shared": "\n".join(lines)})
        checkout("commit", "-qam", text)
        written.append(text)
        expected[line] = text

    dice, written, expected = random.Random(seed), [], list("abcdefg")
    repo("config", "user.name", "User")
    repo("config", "user.email", "user@example.invalid")
    start = repo.commit({"shared": "\n".join(expected)})
    made, target = await repo.make(), Target(repo.launcher, str(repo.folder), "main")
    for number, deed in enumerate(
        [*dice.choices(["work", "target", "update", "land"], [3, 2, 1, 3], k=24), "land"]
    ):
        if deed == "update":
            assert await merge_target(made.git, target, made.worktree) == []
        elif deed != "land":
            edit(*((made, 0) if deed == "work" else (repo, 6)), f"edit-{number}")
        else:
            work, tip = made("rev-parse", "HEAD"), await target.tip()
            standing = await standing_of(made.git, made.worktree, work, tip)
            result = await replay(made.git, standing, "Squash", squash=dice.random() < 0.4)
            assert await standing.has_landed(made.git) == (result is None)
            if result:
                await write_receipt(repo.git, work, result, "Merge")
                assert await target.move(tip, result, "chat", print)
                if (receipt := await receipt_of(repo.git, result)) and dice.random() < 0.5:
                    made("merge", "--ff-only", receipt)
            assert (repo / "shared").read_text().split("\n") == expected
    told = [each for each in repo("log", "--format=%B", f"{start}..").split() if each.startswith("edit")]
    assert sorted(told) == sorted(written) and not repo("rev-list", "--merges", "main")
