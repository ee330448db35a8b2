"""What a worker may do, where, and on whose turn."""

from pathlib import Path

import pytest

from roost.model.chats import Approve
from roost.model.operations.chatting import ListDecisions, StopChat
from roost.model.operations.delegating import CancelWorker, CheckHealth, DeleteWorker, ListWorkers
from roost.model.operations.permitting import AddRule
from roost.model.operations.system import ChangeSetting
from roost.model.operations.undoing import UndoChanges
from roost.model.workers import Isolation, Permission
from tests.support.agents.scripted import ask_commands, hang, play
from tests.support.agents.steps import Say
from tests.support.own_agent import answered, tool
from tests.support.tasks import Job, commit
from tests.support.workers import Owner, code_of

WRITING = {"permission": Permission.WRITE}


@pytest.fixture
def owner(repository, scripted_claude, roost):
    return Owner(roost)


async def parent_in(roost, title="Parent", **options):
    """A chat at work in the project's own checkout, and the owner that it is."""
    await Owner(roost).allow("tools", "writes")
    job = await Job.add(roost, title, **{"worktree": None, **options})
    await job.works()
    return job, Owner(roost, "ignored", job.id)


def writes(agent, name):
    agent.model.script([tool("write_file", path=name, content="new\n")], [Say("Written.")])


async def test_writing_and_the_shell_each_need_the_users_setting(owner, roost):
    commit(roost.sandbox, {".roost.toml": "worker_writes = true\nworker_shell = true\n"})
    assert await code_of(owner.spawn(**WRITING)) == "permission_denied"
    assert "write_file" not in (await owner.call(CheckHealth)).tools
    await owner.allow("writes")
    assert {"write_file", "run_command"} & set((await owner.call(CheckHealth)).tools) == {"write_file"}
    worker = await owner.stopped(await owner.spawn(play(ask_commands(1)), **WRITING))
    assert worker.output == "Allowed 0 of 1."
    await roost.run(ChangeSetting("worker_writes", False))
    assert await code_of(owner.send(worker, "More")) == "permission_denied"


async def test_a_command_goes_to_the_inbox_whatever_the_rules(owner, roost):
    await owner.allow("writes", "shell")
    await roost.run(AddRule(str(roost.sandbox.project), "echo ..."))
    reader = await owner.stopped(await owner.spawn(play(ask_commands(1))))
    assert reader.output == "Allowed 0 of 1." and "run_command" in (await owner.call(CheckHealth)).tools
    worker = await owner.spawn(play(ask_commands(1)), **WRITING)
    assert (
        "echo 0" in (await owner.reaches(worker, lambda view: view.activity == "needs-approval")).waiting_for
    )
    decision = await answered(roost)
    assert (decision.chat, decision.offers) == (worker.id, ())
    assert (await owner.stopped(worker)).output == "Allowed 1 of 1."


async def test_its_edit_needs_no_answer_is_listed_and_can_be_reverted(repository, builtin, roost):
    owner = await Owner(roost).allow("writes")
    writes(builtin, "new.txt")
    done = await owner.stopped(await owner.spawn(model=builtin.id, **WRITING))
    assert [(each.paths, each.added) for each in done.changes] == [(("new.txt",), 1)]
    await roost.run(UndoChanges(done.id))
    assert not (repository / "new.txt").exists()


@pytest.mark.slow
async def test_it_asks_for_an_edit_where_its_parent_would(repository, scripted_claude, builtin, roost):
    _, parent = await parent_in(roost, agent=scripted_claude)
    writes(builtin, "new.txt")
    worker = await parent.spawn(model=builtin.id, **WRITING)
    assert (await answered(roost, allow=False)).chat == worker.id
    assert not (await parent.stopped(worker)).changes


async def test_isolation_gives_a_branch_whose_work_a_delete_does_not_lose(repository, builtin, roost):
    owner = await Owner(roost).allow("writes")
    writes(builtin, "new.txt")
    spawned = await owner.spawn(
        model=builtin.id, title="Greeting file", isolation=Isolation.WORKTREE, **WRITING
    )
    done = await owner.stopped(spawned)
    assert done.branch.endswith("greeting-file") and done.workspace_root == str(repository)
    assert await code_of(owner.call(DeleteWorker, done.id)) == "refused"
    assert Path(done.folder, "new.txt").exists() and not (repository / "new.txt").exists()
    assert (await owner.call(CheckHealth, workspace_root=done.folder)).ready


async def test_a_root_is_a_worktree_only_if_the_project_has_it_on_record(owner, roost):
    sandbox = roost.sandbox
    real, clone, claimant = (sandbox.root / name for name in ("à côté", "clone", "claimant"))
    sandbox.git("worktree", "add", "-qb", "beside", str(real))
    sandbox.git("clone", "-q", ".", str(clone))
    claimant.mkdir()
    (claimant / ".git").write_bytes((real / ".git").read_bytes())
    (listing := clone / ".git/worktrees/theirs").mkdir(parents=True)
    (listing / "gitdir").write_text(f"{sandbox.project}/.git\n")
    for foreign in (clone, claimant, sandbox.root):
        assert await code_of(owner.spawn(workspace_root=str(foreign))) == "foreign_root"
    done = await owner.stopped(await owner.spawn(workspace_root=str(real)))
    assert (done.state, done.folder) == ("completed", str(real))
    assert (await owner.stopped(await owner.send(done, "More"))).state == "completed"
    isolated = await owner.spawn(workspace_root=str(real), isolation=Isolation.WORKTREE)
    assert (await owner.stopped(isolated)).state == "completed"
    sandbox.git("worktree", "remove", "--force", str(real))
    assert await code_of(owner.send(done, "Again")) and (await owner.read(done)).output


async def test_a_chat_owns_its_workers_and_no_others(owner, roost):
    job, parent = await parent_in(roost)
    mine, outsiders = await parent.spawn(), await owner.spawn()
    assert (mine.owner_id, mine.owner_label) == (f"chat:{job.id}", "Parent")
    assert [each.id for each in (await parent.call(ListWorkers)).workers] == [mine.id]
    assert await code_of(parent.call(CancelWorker, outsiders.id, owner_id="me")) == "owner_mismatch"
    assert await code_of(parent.spawn(workspace_root=await roost.another_project())) == "foreign_root"


async def test_a_chat_needs_the_setting_and_must_not_be_private(owner, roost):
    saved, private = [await roost.ask(play(hang()), read_only=True, private=each) for each in (False, True)]
    assert await code_of(Owner(roost, caller=saved.chat).spawn()) == "permission_denied"
    await owner.allow("tools")
    assert await code_of(Owner(roost, caller=private.chat).spawn()) == "permission_denied"
    assert not await code_of(Owner(roost, caller=saved.chat).spawn())


async def test_a_worker_has_no_more_access_than_its_parent(owner, roost):
    _, reader = await parent_in(roost, "Reader", read_only=True)
    assert await code_of(reader.spawn(**WRITING)) == "permission_denied"
    assert (await reader.call(CheckHealth)).permissions == ("read-only",)
    apart = await Job.add(roost, "Apart", approve=Approve.NONE)
    await apart.works()
    parent = await Owner(roost, caller=apart.id).allow("shell")
    assert (
        await code_of(parent.spawn(workspace_root=str(roost.sandbox.project), **WRITING))
        == "permission_denied"
    )
    done = await parent.stopped(await parent.spawn(play(ask_commands(1)), **WRITING))
    assert done.output == "Allowed 0 of 1." and not await roost.run(ListDecisions())


async def test_a_full_queue_and_a_taken_checkout_are_lent_down_to_the_deepest_level(owner, roost):
    await roost.run(ChangeSetting("tasks_at_once", 1))
    job, parent = await parent_in(roost)
    stranger = await owner.spawn(**WRITING)
    first, second = (
        await parent.at_work("first", **WRITING),
        await parent.spawn(parent.gated("second"), **WRITING),
    )
    assert second.state == "queued" and "“first" in second.waiting_for
    grandchild = await Owner(roost, caller=first.id).at_work("deep", **WRITING)
    assert await code_of(Owner(roost, caller=grandchild.id).spawn()) == "limit"
    for name, worker in (("deep", grandchild), ("first", first)):
        owner.gate(name).touch()
        await owner.stopped(worker)
    await owner.reaches(second, lambda view: view.output)
    await job.finish()  # the borrower keeps the checkout
    assert "“second" in (await owner.read(stranger)).waiting_for
    owner.gate("second").touch()
    assert (await owner.stopped(stranger)).state == "completed"


async def test_a_parent_lends_one_place_not_the_whole_queue(owner, roost):
    await roost.run(ChangeSetting("tasks_at_once", 1))
    _, parent = await parent_in(roost)
    await parent.at_work()
    assert "free place" in (await parent.spawn()).waiting_for


async def test_an_agent_that_never_asks_is_no_worker(scripted_acp, roost):
    await roost.run(ChangeSetting("agents.acp.never_asks", True))
    owner = await Owner(roost).allow("writes", "shell")
    assert await code_of(owner.spawn(model="acp", **WRITING)) == "unknown_model"


@pytest.mark.slow
async def test_a_borrowers_turn_is_undone_once_its_parent_has_ended(
    repository, scripted_claude, builtin, roost
):
    job, parent = await parent_in(roost, agent=scripted_claude)
    writes(builtin, "new.txt")
    worker = await parent.spawn(model=builtin.id, **WRITING)
    await answered(roost)
    await parent.stopped(worker)
    assert await code_of(roost.run(UndoChanges(worker.id))) == "refused"
    (repository / "parent.txt").write_text("Later\n")
    await roost.run(StopChat(job.id))
    await roost.run(UndoChanges(worker.id))
    assert [each.name for each in repository.glob("*.txt")] == ["parent.txt"]
