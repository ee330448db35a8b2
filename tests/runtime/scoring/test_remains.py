"""What a run leaves, however it ends."""

from pathlib import Path

import pytest

from roost.model.chats import Prompt
from roost.model.errors import RoostError
from roost.model.operations.chatting import StopChat
from roost.model.operations.reading import ListChats
from roost.model.operations.scoring import CancelScorecard, ReadScorecard
from roost.model.operations.system import TrustProject
from roost.model.operations.writing import SaveDraft
from roost.runtime.scoring.files import read_card
from tests.support.agents.scripted import exit_now, hang, play, say, wait_for
from tests.support.scoring import begin, ending, task, tasks_file, traces, trial_chat
from tests.support.tasks import Job, write
from tests.support.waiting import until


@pytest.mark.parametrize("how", ["cancel", "quit"])
async def test_an_ended_run_keeps_its_figures_and_spares_other_work(
    sandbox, repository, scripted_claude, roost, how
):
    other = await Job.add(roost, "Mine")
    await other.finish({"precious.txt": "work"})
    write(repository, {"mine.txt": "uncommitted"})
    before, started = traces(sandbox), sandbox.root / "started"
    messy = f"git checkout -q --detach; touch junk out.log; git init -q inner; touch {started}; sleep 600"
    file = tasks_file(sandbox, task("One"), task("Two", messy))
    await begin(roost.run, sandbox, file)
    await until(started.exists)
    with pytest.raises(RoostError, match="being made already"):
        await begin(roost.run, sandbox, file)
    await (roost.run(CancelScorecard()) if how == "cancel" else roost.close())
    assert traces(sandbox) == before

    await roost.restart()
    state = await roost.run(ReadScorecard())
    assert [chat.id for chat in await roost.run(ListChats())] == [other.id] and not state.card
    card = read_card(Path(state.run.file))
    assert card.scores[0].trials == 1 and card.unfinished in state.run.outcome
    assert card.unfinished == {"cancel": "It was cancelled.", "quit": "Roost ended during it."}[how]


@pytest.mark.slow
async def test_cancelling_at_once_leaves_nothing(sandbox, repository, scripted_claude, roost):
    before = traces(sandbox)
    for reached in (lambda: True, lambda: roost.run(ListChats()), lambda: trial_chat(roost.run)):
        await begin(roost.run, sandbox, tasks_file(sandbox, task(play(hang()))))
        await until(reached)
        await roost.run(CancelScorecard())
        assert traces(sandbox) == before and not await roost.run(ListChats())
        assert "nothing is saved" in (await roost.run(ReadScorecard())).run.outcome


@pytest.mark.parametrize("how", ["message", "draft"])
async def test_a_chat_that_the_user_wrote_in_is_kept(sandbox, repository, scripted_claude, roost, how):
    prompt = play(wait_for(gate := sandbox.root / "gate"), say("Done."))
    await begin(roost.run, sandbox, tasks_file(sandbox, task(prompt), trials=2))
    chat = await trial_chat(roost.run)
    write(chat.folder, {"work.txt": "precious"})
    await (
        roost.ask("Also this", chat=chat.id)
        if how == "message"
        else roost.run(SaveDraft(chat.id, Prompt("Hm")))
    )
    gate.touch()
    run = (await ending(roost.run)).run
    assert (run.done, run.counted) == (2, 1) and "is kept" in run.notes[0]
    await roost.restart()
    assert [each.id for each in await roost.run(ListChats())] == [chat.id]
    assert Path(chat.folder, "work.txt").exists()


@pytest.mark.slow
async def test_a_stopped_turn_does_not_count_but_a_crash_and_a_slow_check_do(
    sandbox, repository, scripted_claude, roost
):
    tasks = task(play(hang())), task(play(say("At work"), exit_now(3))), task("Go", "sleep 600")
    await begin(roost.run, sandbox, tasks_file(sandbox, *tasks, trials=1, check_seconds=0.5))
    await roost.run(StopChat((await trial_chat(roost.run)).id))
    run = (await ending(roost.run)).run
    (score,) = read_card(Path(run.file)).scores
    assert (run.done, score.trials, score.passes, score.inputs) == (3, 2, 0, ())
    assert run.last.why == "Its check took over 0.5 s."


async def test_set_up_and_teardown_apply_and_a_broken_set_up_blames_no_model(
    sandbox, repository, scripted_claude, roost
):
    count = sandbox.root / "count"
    setup = f"test ! -e {count}; touch ready"
    write(repository, {".roost.toml": f'setup = "{setup}"\nteardown = "echo down >> {count}"'})
    await roost.run(TrustProject(str(repository)))
    await begin(roost.run, sandbox, tasks_file(sandbox, task("Go", "test -e ready")))
    run = (await ending(roost.run)).run
    (score,) = read_card(Path(run.file)).scores
    assert (score.trials, score.passes, count.read_text()) == (1, 1, "down\ndown\n")
    assert "set-up command failed" in run.fault


async def test_a_check_script_that_cannot_start_blames_no_model(sandbox, repository, scripted_claude, roost):
    file = tasks_file(sandbox, task("Go", '"$ROOST_TASKS/check.sh"'))
    (script := Path(file).with_name("check.sh")).write_bytes(b"#!/bin/sh\r\ntrue\r\n")
    script.chmod(0o755)
    await begin(roost.run, sandbox, file)
    run = (await ending(roost.run)).run
    assert (run.done, run.counted) == (1, 0) and "cannot start" in run.fault and "CRLF" in run.fault
