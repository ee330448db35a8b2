import asyncio
import os
import shutil

import pytest

from roost.model.chats import Choice, Prompt
from roost.model.operations.parallel import AddTasks, ReadRepository
from roost.model.worktrees import Branch, NewWorktree, Repository
from roost.workspace.survey import Survey, Wanted
from tests.support.agents.scripted import ScriptedAcp, play, stream


@pytest.fixture
def agent(sandbox):
    return ScriptedAcp(sandbox)


def log_calls(repo):
    log = repo.sandbox.root / "calls"
    log.touch()
    repo.sandbox.script("git", f"echo \"$1\" >> '{log}'\nexec '{shutil.which('git')}' \"$@\"")
    return lambda: log.read_text().split()


@pytest.mark.parametrize("repo", ["sha1", "sha256"], indirect=True)
async def test_a_branch_is_measured_from_where_it_left_its_target(repo):
    repo("branch", "idle")
    made = await repo.make()
    made.commit({"a.txt": "one\n2\n3\n"})
    repo.commit({"theirs.txt": "1\n2\n3\n4\n"})
    survey, wanted = Survey(), Wanted({"fix/vat": "main", "deleted": "main"})
    branch = Branch("fix/vat", str(made.folder), "main", ahead=1, behind=1, added=2, removed=1)
    expected = Repository(str(repo / ".git"), "main", False, False, (branch,), folded=2)
    assert await survey.read(repo.git, wanted, False) == expected

    made.write({"src/b.txt": "", "new/é.txt": "1\n2\n3", "image": "\0\n\n", ".env": "ignored\n"})
    (made / "link").symlink_to("a.txt")
    everything = await survey.read(repo.git, wanted, True)
    assert everything.folded == 0 and everything.branches == (
        Branch("fix/vat", str(made.folder), "main", 1, 1, added=5, removed=2, has_uncommitted=True),
        Branch("idle", None, "main", behind=1),
        Branch("main", str(repo.folder)),
    )

    shutil.rmtree(made.folder)
    calls = log_calls(repo)
    assert (await survey.read(repo.git, wanted, False)).branches == (
        Branch("fix/vat", None, "main", 1, 1, 2, 1),
    )
    assert calls() and not {"rev-list", "merge-base", "diff-tree"} & set(calls())


async def test_the_checked_out_branch_is_compared_with_its_upstream(repo):
    repo("remote", "add", "origin", repo.sandbox.root / "remote.git")
    repo("update-ref", "refs/remotes/origin/main", "HEAD")
    repo("branch", "-qu", "origin/main")
    repo("mv", "a.txt", "renamed.txt")
    repo.commit({"new.txt": "1\n"})
    found = await Survey().read(repo.git, Wanted({}, checked_out=True), False)
    assert found.branches == (Branch("main", str(repo.folder), "origin/main", ahead=1, added=1),)
    repo("switch", "-q", "--detach")
    found = await Survey().read(repo.git, Wanted({}, checked_out=True), False)
    assert (found.head, found.is_detached, found.branches) == (repo("rev-parse", "--short", "HEAD"), True, ())


@pytest.mark.parametrize("is_locked", [False, True])
async def test_the_index_and_a_stale_lock_are_left_alone(repo, is_locked):
    os.utime(repo / "src/b.txt", (1, 1))  # which a plain `git status` would note in the index
    repo.write({"a.txt": "one\n", **({".git/index.lock": "stale"} if is_locked else {})})
    index = (repo / ".git/index").read_bytes()
    found = await Survey().read(repo.git, Wanted({}), True)
    assert found.branches == (Branch("main", str(repo.folder), removed=1, has_uncommitted=True),)
    assert (repo / ".git/index").read_bytes() == index and (repo / ".git/index.lock").exists() == is_locked


async def test_outside_git_and_before_the_first_commit(plain, roost):
    read = ReadRepository(str(plain.folder), unfolded=True)
    assert await roost.run(read) is None
    plain("init", "-qb", "trunk")
    plain.write({"staged": "1\n", "untracked": "1\n2\n"})
    plain("add", "staged")
    found = await roost.run(read)
    assert found.branches == (Branch("trunk", str(plain.folder), added=3, has_uncommitted=True),)


async def test_requests_that_arrive_together_share_a_reading(repo, roost):
    calls = log_calls(repo)
    found = await asyncio.gather(*(roost.run(ReadRepository(str(repo.folder))) for _ in range(20)))
    assert len(set(found)) == 1 and calls().count("status") < 10
    repo.write({"new.txt": ""})
    assert (await roost.run(ReadRepository(str(repo.folder)))).has_uncommitted


async def test_the_branches_with_a_chat_are_unfolded(repo, agent, roost):
    async def shown():
        return {each.name: each.against for each in (await roost.run(ReadRepository(folder))).branches}

    folder, prompt = str(repo.folder), play(stream(1, 1e9))
    repo("branch", "release")
    assert await shown() == {}
    task = AddTasks(Prompt(prompt), folder, (Choice(agent.id),), NewWorktree("fix/vat", "release"))
    await roost.ended((await roost.run(task))[0])
    assert await shown() == {"fix/vat": "release"}
    await roost.ended(await roost.ask(prompt, agent))
    repo("switch", "-qc", "next")
    assert await shown() == {"fix/vat": "release", "main": "next", "next": None}
