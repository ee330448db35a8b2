"""Comments, undos, logs and landings."""

import time

import pytest

from roost.model import limits
from roost.model.chats import Approve
from roost.model.errors import RoostError
from roost.model.events import LandingLogged, RunChanged
from roost.model.operations.landing import ReadLandingLog
from roost.model.operations.parallel import ReadRun, StartRun
from roost.model.operations.reviewing import SaveComment, SendComments
from roost.model.operations.undoing import Redo, UndoChanges
from roost.model.review import Comment
from tests.limits.conftest import MEMORY_CAP
from tests.runtime.trying import worktree_chat
from tests.support.agents.scripted import play, run_command
from tests.support.landing import approve, done, land, subjects
from tests.support.remembering import chat_in
from tests.support.running import said
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("repository", "scripted_claude")


async def test_the_lines_that_a_comment_quotes(roost):
    chat = await chat_in(roost)
    whole, longer = "a" * limits.QUOTE_CHARACTERS, "b" * (limits.QUOTE_CHARACTERS + 1)
    for name, quote in (("a.py", whole), ("b.py", longer)):
        await roost.run(SaveComment(Comment(name, chat, name, 1, 90, quote, f"Shorten {name}")))
    got = said(await roost.ended(await roost.run(SendComments(chat))))
    assert f"a.py:1-90\n```\n{whole}\n```\nShorten a.py" in got
    assert f"b.py:1-90\n```\n{longer[:-1]}\n```\nShorten b.py" in got


async def test_the_undos_that_can_be_taken_back(repository, roost):
    names = [f"{number}.txt" for number in range(limits.UNDOS + 1)]
    chat = await chat_in(roost, play(run_command(f"touch {' '.join(names)}")), approve=Approve.ALL)
    undos = [await roost.run(UndoChanges(chat, path=name, confirmed=(name,))) for name in names[:-1]]
    assert list((await roost.chat(chat)).undos) == undos
    await roost.run(UndoChanges(chat, path=names[-1], confirmed=(names[-1],)))
    with pytest.raises(RoostError, match="keeps its last 50"):
        await roost.run(Redo(chat, undos[0].id))
    for _ in range(limits.UNDOS):
        await roost.run(Redo(chat))
    assert {each.name for each in repository.glob("*.txt")} == set(names[1:])


@pytest.mark.parametrize("over", [0, 1, MEMORY_CAP])
async def test_the_log_of_a_run_command(sandbox, roost, over):
    heading, size = "$ flood\n", limits.RUN_LOG_CHARACTERS + over
    sandbox.script("flood", f"yes | head -c {size - len(heading) - 4}; echo end")
    chat = await worktree_chat(roost, run="flood")
    began = time.monotonic()
    await roost.run(StartRun(chat.id))

    async def ended():
        return not (run := await roost.run(ReadRun(chat.id))).is_running and run

    run = await until(ended)
    assert (run.exit_code, len(run.output), run.output[-4:]) == (0, limits.RUN_LOG_CHARACTERS, "end\n")
    assert run.output.startswith(heading) == (not over)
    assert roost.events.count(RunChanged(chat.id)) <= 2 + 10 * (time.monotonic() - began)


async def test_the_log_of_a_landing(roost):
    await approve(roost, check="seq 300000")
    job = await done(roost, "Work", {"a": ""})
    assert (await land(job)).stage == "landed"
    log = await roost.run(ReadLandingLog(job.id))
    assert len(log) == limits.RUN_LOG_CHARACTERS and "\n300000\n" in log
    assert 0 < roost.events.count(LandingLogged(job.id)) < 1000


@pytest.mark.parametrize("moves", [limits.LANDING_ROUNDS - 1, limits.LANDING_ROUNDS])
async def test_a_target_that_keeps_moving(sandbox, roost, moves):
    git = f'git -C "{sandbox.project}"'
    await approve(
        roost, check=f"[ $({git} rev-list --count main) -gt {moves} ] || {git} commit -qm Again --allow-empty"
    )
    landing = await land(job := await done(roost, "Work", {"a": "mine"}))
    if moves == limits.LANDING_ROUNDS:
        assert landing.problem.message == "main moved during each of 10 tries. Land again."
        assert subjects(sandbox)[:-1] == ["Again"] * moves
        landing = await land(job)
    assert landing.stage == "landed" and subjects(sandbox)[:-1] == ["Work", *["Again"] * moves]
    assert (sandbox.project / "a").read_text() == "mine"
