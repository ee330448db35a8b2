import shutil
from dataclasses import replace
from pathlib import Path
from subprocess import check_output

import pytest

from roost.model import limits
from roost.model.chats import Choice, Prompt
from roost.model.errors import RoostError
from roost.model.landing import PullRequest
from roost.model.operations.landing import (
    CanOpenPullRequest,
    ListConflicts,
    OpenPullRequest,
    RefreshPullRequest,
)
from roost.model.operations.parallel import AddTasks
from roost.model.operations.undoing import UndoChanges
from roost.model.worktrees import NewWorktree
from tests.support.agents.scripted import play, say, wait_for
from tests.support.forge import Forge, check_run, status_context
from tests.support.tasks import Job, commit, write

pytestmark = pytest.mark.usefixtures("scripted_claude")
BRANCH = "feature/déjà"


@pytest.fixture
def forge(sandbox, repository):
    return Forge(sandbox)


async def finished(roost, files=None):
    job = await Job.add(roost, "Paginate", worktree=NewWorktree(BRANCH))
    return job, await job.finish({"pages.txt": "one\n"} if files is None else files)


async def refreshed(job):
    await job.roost.run(RefreshPullRequest(job.id))
    return await job.chat()


async def test_it_commits_pushes_and_opens_once_and_then_only_pushes(sandbox, forge, roost):
    job, folder = await finished(roost)
    assert await roost.run(CanOpenPullRequest(job.id))
    title, body = "--web $(touch no)", "--repo=other\n\n`é`"
    opened = await roost.run(OpenPullRequest(job.id, title, body, draft=True))
    head = sandbox.git("rev-parse", "HEAD", folder=folder).strip()
    assert opened == PullRequest(1, "https://forge.invalid/shop/pull/1", "draft", head)
    assert [(it["title"], it["body"], it["baseRefName"]) for it in forge.requests] == [(title, body, "main")]
    write(folder, {"pages.txt": "two\n"})
    again = await roost.run(OpenPullRequest(job.id))
    assert again == replace(opened, head=sandbox.git("rev-parse", "HEAD", folder=folder).strip()) != opened
    assert sandbox.git("show", f"{BRANCH}:pages.txt", folder=forge.remote) == "two\n"
    await roost.restart()
    assert (await job.chat()).pull_request == again
    forge.change(state="CLOSED")
    assert (await roost.run(OpenPullRequest(job.id))).number == 2


@pytest.mark.parametrize(("is_a_strangers", "number"), [(False, 1), (True, 2)])
async def test_one_that_was_opened_elsewhere_is_taken_over(sandbox, forge, roost, is_a_strangers, number):
    job, _ = await finished(roost)
    sandbox.git("push", "-q", "origin", BRANCH)
    opening = [forge.program, "pr", "create", f"--head={BRANCH}", "--base=main", "--title=T", "--body-file=-"]
    check_output(opening, input=b"", env=sandbox.environment)
    forge.change(isCrossRepository=is_a_strangers)
    assert (await roost.run(OpenPullRequest(job.id))).number == number


async def test_a_compared_task_is_proposed_without_its_agents_name(sandbox, forge, roost):
    prompt = Prompt("Retry the failed webhooks with an exponential backoff and some jitter too")
    adding = AddTasks(prompt, str(sandbox.project), (Choice("claude"),) * 2, NewWorktree(BRANCH))
    chat = await roost.chat((await roost.ended((await roost.run(adding))[0])).turn.chat)
    write(folder := Path(chat.folder), {"pages.txt": "one\n"})
    await roost.run(OpenPullRequest(chat.id))
    assert chat.title.endswith(" · claude") and [it["title"] for it in forge.requests] == [prompt.text]
    assert sandbox.git("log", "-1", "--format=%s", folder=folder).endswith("and some jitter…\n")


async def test_checks_of_both_kinds_and_the_review_are_read(forge, roost):
    job, _ = await finished(roost)
    await roost.run(OpenPullRequest(job.id))
    checks = [
        *(check_run("again", "SUCCESS", "2026-01-01T11:00:00Z"), check_run("again", "FAILURE")),
        *(check_run("queued", started="0001-01-01T00:00:00Z"), check_run("queued", "FAILURE")),
        *(check_run(result, result) for result in ("SKIPPED", "TIMED_OUT", "CANCELLED")),
        *(status_context(state, state) for state in ("SUCCESS", "PENDING", "EXPECTED", "ERROR", "FAILURE")),
    ]
    forge.change(statusCheckRollup=checks, reviewDecision="CHANGES_REQUESTED")
    read = (await refreshed(job)).pull_request
    assert (read.checks_passed, read.checks_failed, read.checks_pending) == (3, 4, 3)
    assert (read.state, read.review) == ("open", "changes-requested")
    forge.change(statusCheckRollup=None, reviewDecision="APPROVED")
    read = (await refreshed(job)).pull_request
    assert (read.checks_passed, read.review) == (0, "approved")


async def test_a_merged_one_is_landed_until_the_chat_changes_files_again(sandbox, forge, roost):
    job, folder = await finished(roost)
    await roost.run(OpenPullRequest(job.id))
    commit(sandbox, {"pages.txt": "merged, and then changed\n"})
    assert await roost.run(ListConflicts())
    forge.change(state="MERGED")
    assert (await refreshed(job)).is_landed
    assert not await roost.run(ListConflicts())
    await roost.ended(await roost.ask("Only talk", chat=job.id))
    assert (await job.chat()).is_landed
    gate = sandbox.root / "gate"
    turn = await roost.ask(play(say("at work"), wait_for(gate)), chat=job.id)
    await roost.hears(turn, "at work")
    write(folder, {"pages.txt": "more\n"})
    gate.touch()
    await job.reaches(lambda chat: not chat.is_landed)


async def test_an_undo_after_the_merge_is_work_that_has_not_landed(forge, roost):
    job, _ = await finished(roost)
    await roost.run(OpenPullRequest(job.id))
    forge.change(state="MERGED")
    assert (await refreshed(job)).is_landed
    await roost.run(UndoChanges(job.id, confirmed=("pages.txt",)))
    assert not (await job.chat()).is_landed


@pytest.mark.parametrize("is_committed", [False, True])
async def test_work_that_was_never_pushed_does_not_count_as_landed(sandbox, forge, roost, is_committed):
    job, folder = await finished(roost)
    await roost.run(OpenPullRequest(job.id))
    write(folder, later := {"later.txt": "later\n"})
    if is_committed:
        commit(sandbox, later, folder)
    forge.change(state="MERGED")
    assert not (await refreshed(job)).is_landed


async def test_a_signed_out_gh_is_named_before_anything_is_committed(sandbox, forge, roost):
    job, folder = await finished(roost)
    forge.sign_out()
    with pytest.raises(RoostError, match="not signed in"):
        await roost.run(OpenPullRequest(job.id))
    assert sandbox.git("status", "--porcelain", folder=folder) == "?? pages.txt\n"


async def test_a_push_is_never_forced_and_says_why_it_failed(sandbox, forge, roost, monkeypatch):
    job, _ = await finished(roost)
    hook = sandbox.script("hook", "echo 'Not on Fridays' >&2; exit 1").rename(forge.remote / "hooks/update")
    with pytest.raises(RoostError, match="origin rejected the push") as caught:
        await roost.run(OpenPullRequest(job.id))
    assert "Not on Fridays" in caught.value.problem.diagnostic
    sandbox.script("hook", "sleep 600").rename(hook)
    with monkeypatch.context() as patch, pytest.raises(RoostError, match="took more than"):
        patch.setattr(limits, "PUSH_SECONDS", 0.5)
        await roost.run(OpenPullRequest(job.id))
    hook.unlink()
    commit(sandbox, {"theirs.txt": "theirs\n"})
    sandbox.git("push", "-q", "origin", f"main:refs/heads/{BRANCH}")
    sandbox.git("config", "remote.origin.push", "+refs/heads/*:refs/heads/*")
    with pytest.raises(RoostError, match="has commits that are not here"):
        await roost.run(OpenPullRequest(job.id))
    assert sandbox.git("rev-parse", BRANCH, folder=forge.remote) == sandbox.git("rev-parse", "main")
    assert not forge.requests


async def test_what_is_lacking_is_named(sandbox, forge, roost):
    async def refusal(chat):
        with pytest.raises(RoostError) as caught:
            await roost.run(OpenPullRequest(chat))
        return str(caught.value), await roost.run(CanOpenPullRequest(chat))

    job = await Job.add(roost, "Paginate", worktree=NewWorktree(BRANCH))
    await job.works()
    assert "is writing in this checkout" in (await refusal(job.id))[0]
    folder = await job.finish()
    assert await refusal(job.id) == (f"{BRANCH} has nothing that main lacks.", True)
    sandbox.git("switch", "-qc", "other", folder=folder)
    assert "no longer on" in (await refusal(job.id))[0]
    with pytest.raises(RoostError, match="has no pull request"):
        await refreshed(job)
    sandbox.git("remote", "remove", "origin")
    assert await refusal(job.id) == (f"{sandbox.project} has no remote to push to.", False)
    assert "has no worktree" in (await refusal((await roost.ask("At home")).chat))[0]
    forge.program.unlink()
    if not shutil.which("gh", path=sandbox.environment["PATH"]):
        assert "gh, which was not found" in (await refusal(job.id))[0]
