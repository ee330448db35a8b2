"""The real Codex and Claude Code as workers."""

import time

import pytest

from roost.model.decisions import Answer
from roost.model.operations.accounts import ResumeAtReset
from roost.model.operations.chatting import AnswerDecision
from roost.model.operations.delegating import CompactWorker, GroupAction, TendGroup
from roost.model.workers import Permission
from tests.support.agents.steps import Call, Run, Say, Write
from tests.support.workers import Owner, states

# A Codex worker's command asks only when it wants to leave its read-only sandbox.
ESCALATED = {"cmd": "touch b.txt", "sandbox_permissions": "require_escalated", "justification": "To write"}
TOUCH = {"codex": Call("exec_command", ESCALATED), "claude": Run("touch b.txt")}


async def test_one_that_only_reads_changes_nothing_and_asks_nobody(real_agent, roost):
    owner = await Owner(roost).allow("writes", "shell")
    real_agent.model.script([Write("a.txt", "a\n")], [Run("touch b.txt")], [Say("Refused.")])
    done = await owner.stopped(await owner.spawn(model=real_agent.id))
    assert (done.state, done.output) == ("completed", "Refused.")
    assert not list(roost.sandbox.project.glob("*.txt"))


async def test_one_that_writes_runs_a_command_only_by_the_setting_and_an_answer(
    repository, real_agent, roost
):
    owner, project = await Owner(roost).allow("writes"), roost.sandbox.project
    real_agent.model.script([Write("a.txt", "a\n")], [TOUCH[real_agent.id]], [Say("Half.")])
    worker = await owner.stopped(await owner.spawn(model=real_agent.id, permission=Permission.WRITE))
    assert (worker.output, [each.paths for each in worker.changes]) == ("Half.", [("a.txt",)])
    assert not (project / "b.txt").exists()
    await owner.allow("shell")
    real_agent.model.script([TOUCH[real_agent.id]], [Say("All.")])
    await owner.send(worker, "Try again")
    (decision,) = await roost.decisions()
    assert "touch b.txt" in (await owner.read(worker)).waiting_for and not (project / "b.txt").exists()
    await roost.run(AnswerDecision(decision.id, Answer(True)))
    assert (await owner.stopped(worker)).output == "All." and (project / "b.txt").exists()
    assert "but not run commands" in real_agent.model.requests[0].prompts
    assert "Each command waits" in real_agent.model.requests[-1].prompts


@pytest.mark.parametrize("summary", [None, "Herons were counted."])
async def test_a_follow_up_after_compaction_has_the_summary_in_place_of_the_history(
    real_agent, roost, summary
):
    owner, model = Owner(roost), real_agent.model
    model.script([Say("Seven, by the weir.")], [Say("Noted.")])
    worker = await owner.stopped(await owner.spawn("Count", model=real_agent.id))
    await owner.send(worker, "Note it")
    worker = await owner.stopped(worker)
    if not summary:
        model.script([Say("<summary>Herons were counted.</summary>")])
    await owner.call(CompactWorker, worker.id, worker.revision, summary=summary)
    compacted = await owner.stopped(worker)
    assert (compacted.state, compacted.output, len(compacted.archives)) == ("completed", "Noted.", 1)
    model.script([Say("None.")])
    await owner.send(worker, "And egrets?")
    assert (await owner.stopped(worker)).output == "None."
    sent = model.requests[-1].text
    assert "Herons were counted." in sent and "You are a worker" in sent.rpartition("And egrets?")[2]
    assert "by the weir" not in sent or (real_agent.id, summary) == ("claude", None)  # it may keep a tail


async def test_at_a_limit_a_follow_up_leaves_its_resume_standing_and_a_groups_stop_ends_it(codex, roost):
    codex.subscribe()
    await roost.restart()
    owner = Owner(roost)
    codex.model.script([codex.limit_reached(time.time() + 9000)])
    worker = await owner.stopped(await owner.spawn(model="codex"))
    assert worker.state == "failed" and "usage limit" in worker.turns[0].error
    await roost.run(ResumeAtReset(worker.id))
    held = await owner.send(worker, "More")
    assert states(held) == ["failed", "held"] and "reset" in held.waiting_for
    assert (await owner.call(TendGroup, action=GroupAction.STOP)).workers == (worker.id,)
    assert not (await roost.chat(worker.id)).is_resuming
