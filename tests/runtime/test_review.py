import shutil
from subprocess import CalledProcessError

import pytest

from roost.model import limits
from roost.model.decisions import Answer
from roost.model.errors import RoostError
from roost.model.operations.chatting import AnswerDecision, DeleteChat
from roost.model.operations.reviewing import (
    ListComments,
    ListWritingTurns,
    MarkViewed,
    ReadChanges,
    ReadDiff,
    ReadOutcome,
    RemoveComment,
    SaveComment,
    SendComments,
)
from roost.model.review import Comment
from tests.support.agents.steps import Say, Write
from tests.support.tasks import Job, commit, write

OWN = {"worktree": None, "as_task": False}


@pytest.fixture
def running(repository, scripted_claude, roost):
    return roost


async def turn(roost, title, files, **options):
    job = await Job.add(roost, title, **options)
    await roost.hears(job.turn, "at work")
    await job.finish(files)
    return job


async def paths(roost, job, number=None):
    return [file.path for file in (await roost.run(ReadChanges(job.id, number))).files]


async def test_a_running_turn_is_read_up_to_now_and_an_ended_one_stays(running):
    job = await Job.add(running, "One", **OWN)
    write(folder := await job.works(), {"a.py": "a\n"})
    assert await paths(running, job, 0) == await paths(running, job) == ["a.py"]
    assert [each.is_running for each in await running.run(ListWritingTurns(job.id))] == [True]
    await job.finish({"big.bin": "x" * (limits.CHECKPOINT_FILE_BYTES + 1)})
    write(folder, {"later.py": "b\n"})
    changes = await running.run(ReadChanges(job.id, 0))
    assert ([file.path for file in changes.files], changes.left_out) == (["a.py"], ("big.bin",))
    with pytest.raises(RoostError, match="has no turn 2"):
        await paths(running, job, 1)


async def test_in_the_users_checkout_only_the_turns_paths_count(running, repository):
    write(repository, {"before.txt": "mine\n"})
    job = await turn(running, "One", {"README.md": "one\n2\nthree\n"}, **OWN)
    write(repository, {"between.txt": "mine\n"})
    await turn(running, "Two", {}, chat=job.id, **OWN)
    await turn(running, "Three", {"b.py": "b\n"}, chat=job.id, **OWN)
    write(repository, {"after.txt": "mine\n", "b.py": "b\nmine\n"})
    files = (await running.run(ReadChanges(job.id))).files
    assert [(file.path, file.added) for file in files] == [("README.md", 1), ("b.py", 2)]
    assert [each.number for each in await running.run(ListWritingTurns(job.id))] == [0, 2]


async def test_a_worktree_shows_what_would_land_and_then_its_turns(running, sandbox):
    job = await Job.add(running, "One")
    folder = await job.finish({"README.md": "one\nours\nthree\n"})
    commit(sandbox, {"by hand.txt": "x\n"}, folder)
    sandbox.git("commit", "-qam", "Ours", folder=folder)
    commit(sandbox, {"theirs.txt": "y\n", "README.md": "one\ntheirs\nthree\n"})
    assert (await running.run(ReadChanges(job.id))).against == "main"
    assert await paths(running, job) == ["README.md", "by hand.txt"]
    with pytest.raises(CalledProcessError):
        sandbox.git("merge", "main", folder=folder)
    assert await paths(running, job) == ["README.md", "by hand.txt"]
    shutil.rmtree(folder)
    (file,) = (await running.run(ReadChanges(job.id))).files
    assert "+ours\n" in (await running.run(ReadDiff(job.id, file))).hunks


async def test_work_that_was_merged_by_hand_is_still_shown(running, sandbox):
    job = await Job.add(running, "One")
    commit(sandbox, {"a.py": "a\n"}, await job.finish({"a.py": "a\n"}))
    sandbox.git("merge", "-q", (await job.chat()).branch)
    changes = await running.run(ReadChanges(job.id))
    assert ([file.path for file in changes.files], changes.against) == (["a.py"], None)


async def test_only_what_no_action_explains_is_possibly_yours(repository, claude, roost):
    claude.model.script([Write("agents.txt", "x\n")], [Say("Done.")])
    asked = await roost.ask("Write", claude)
    (decision,) = await roost.decisions()
    write(repository, {"mine.txt": "typed\n"})
    await roost.run(AnswerDecision(decision.id, Answer(allow=True)))
    await roost.ended(asked)
    for number in (0, None):
        files = (await roost.run(ReadChanges(asked.chat, number))).files
        assert {file.path: file.is_possibly_yours for file in files} == {
            "agents.txt": False,
            "mine.txt": True,
        }
    outcome = await roost.run(ReadOutcome(asked.chat))
    assert (outcome.agent_name, outcome.reply) == ("Claude Code", "Done.")
    assert outcome.tokens.output > 0 < outcome.seconds


async def test_a_file_that_is_no_longer_ignored_is_not_shown_as_new(running, repository):
    write(repository, {".env": "SECRET=1\n"})
    job = await turn(running, "One", {".gitignore": ""}, **OWN)
    changes = await running.run(ReadChanges(job.id, 0))
    assert ([file.path for file in changes.files], changes.left_out) == ([".gitignore"], (".env",))


async def test_outside_git_it_says_why(scripted_claude, roost):
    job = await turn(roost, "One", {"a.py": "a\n"}, **OWN)
    assert "not in a Git repository" in (await roost.run(ReadChanges(job.id))).why_empty


async def test_a_mark_outlasts_a_restart_but_not_a_change(running, repository):
    job = await turn(running, "One", {"a.py": "a\n", "b.py": "b\n", "c.py": "c\n"}, **OWN)
    for file in (await running.run(ReadChanges(job.id))).files:
        await running.run(MarkViewed(job.id, file))
    await running.run(MarkViewed(job.id, file, is_viewed=False))
    await running.restart()
    write(repository, {"b.py": "again\n"})
    assert [file.is_viewed for file in (await running.run(ReadChanges(job.id))).files] == [True, False, False]


async def test_comments_go_as_one_message_and_stay_if_that_is_refused(running):
    job = await Job.add(running, "One")
    folder = await job.finish({"a.py": "a\n"})
    for comment in (
        Comment("1", job.id, "b.md", 3, 5, "```\nx\n```", "Why?", is_on_old=True),
        Comment("2", job.id, "a.py", 1, 1, "a", "Name it"),
        Comment("3", job.id, "a.py", 1, 1, "a", "Never mind"),
    ):
        await running.run(SaveComment(comment))
    with pytest.raises(RoostError, match="cannot be empty"):
        await running.run(SaveComment(Comment("4", job.id, "a.py", 1, 1, "a", " ")))
    await running.run(RemoveComment(job.id, "3"))
    await running.restart()
    folder.rename(aside := folder.with_name("aside"))
    with pytest.raises(RoostError, match="is gone"):
        await running.run(SendComments(job.id))
    aside.rename(folder)
    sent = await running.run(SendComments(job.id))
    assert sent.prompt.text.endswith(
        "\n\na.py:1\n```\na\n```\nName it\n\nb.md:3-5 (before the change)\n````\n```\nx\n```\n````\nWhy?"
    )
    assert await running.run(ListComments(job.id)) == []
    with pytest.raises(RoostError, match="no comments"):
        await running.run(SendComments(job.id))


async def test_marks_and_comments_go_with_their_chat(running):
    job = await turn(running, "One", {"a.py": "a\n"}, **OWN)
    await running.run(MarkViewed(job.id, *(await running.run(ReadChanges(job.id))).files))
    await running.run(SaveComment(Comment("1", job.id, "a.py", 1, 1, "a", "Name it")))
    await running.run(DeleteChat(job.id))
    with running.database() as db:
        assert db.execute("SELECT chat FROM comments UNION SELECT chat FROM viewed").fetchall() == []
