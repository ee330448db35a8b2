"""Starting, checking, finishing and giving up a task."""

import asyncio
from itertools import product

import pytest

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.operations.explaining import DescribeChanges, Why
from roost.model.operations.parallel import ApproveCommand
from roost.model.operations.planning import (
    AddTask,
    Brief,
    CheckTask,
    Consult,
    CreatePlan,
    FindNext,
    ForceTask,
    Guard,
    HandOff,
    LintPlan,
    MarkDone,
    MarkImplemented,
    ReadBoard,
    ReleaseTask,
    StartTask,
    Topic,
    TraceTask,
)
from roost.model.operations.remembering import ListMemories, Remember
from roost.model.plans import Mode
from tests.support.plans import NOTES, SAVING, SPEC, Planner
from tests.support.tasks import write
from tests.support.waiting import until
from tests.support.workers import code_of

VERIFY = "grep -q saved notes/store.py"


@pytest.fixture
def secret(sandbox):
    sandbox.environment["DEPLOY_WORD"] = "quetzalcoatl"
    return "quetzalcoatl"


@pytest.fixture
def user(repository, secret, roost):
    return Planner(roost)


def failing(outcome):
    return [each.name for each in outcome.checks if not each.passed]


async def test_done_is_refused_until_each_check_passes_and_changes_one_value(user, roost):
    await user.write(spec=NOTES.replace("\n", "\r\n"))
    assert (await user(FindNext)).task.id == (await user(StartTask, "1.1")).id == "1.1"
    assert failing(await user(MarkDone)) == ["verify_cmd", "symbol save_note", "touches notes/*.py"]
    write(user.project, {"notes/store.py": "# def save_note(): saved\n"})
    assert failing(await user(MarkDone)) == ["symbol save_note"] and await user.status("1.1") == "in_progress"
    write(user.project, SAVING)
    assert (await user(CheckTask)).passed and await user.status("1.1") == "in_progress"
    assert (await user(MarkDone)).status == "done" and not (await user(ReadBoard)).claims
    assert (user.project / SPEC).read_bytes() == NOTES.replace("\n", "\r\n").replace(
        "pending", "done"
    ).encode()
    outcomes = [each.text for each in (await user(TraceTask, "1.1")).memories]
    assert [
        "3 of 3 checks failed" in outcomes[0],
        "no definition" in outcomes[1],
        "is done" in outcomes[2],
    ] == [True] * 3
    assert await code_of(user(MarkDone, "1.1")) == await code_of(user(StartTask, "1.1")) == "invalid_state"


async def test_a_commit_counts_only_with_the_tasks_tag(user, roost):
    await user.write()
    write(user.project, SAVING)
    roost.sandbox.git("add", ".")
    roost.sandbox.git("commit", "-qm", "Save [spec:notes/1.10]")
    assert failing(await user(CheckTask, "1.1")) == ["touches notes/*.py"]
    roost.sandbox.git("commit", "-q", "--amend", "-m", "Save [spec:notes/1.1]")
    trace = await user(TraceTask, "1.1")
    assert (trace.touches[0].changed, trace.commits[0].subject) == (
        ("notes/store.py",),
        "Save [spec:notes/1.1]",
    )
    assert (trace.symbols[0].path, trace.symbols[0].kind, trace.criteria[0].id) == (
        "notes/store.py",
        "function",
        "1.1",
    )
    await roost.run(Remember("save_note never overwrites", folder=str(user.project)))
    why = (await user(Why, "save_note")).text
    assert all(
        each in why for each in ("notes/store.py:1", "Save [spec", "1.1 Save a note", "never overwrites")
    )


async def test_what_cannot_start_is_refused_and_changes_nothing(user):
    await user.write()
    for task, code in (("1", "invalid_state"), ("1.2", "invalid_state"), ("9", "not_found")):
        assert await code_of(user(StartTask, task)) == await code_of(user(MarkDone, task)) == code
    user.edit("wave     = 1", "wave 1")
    with pytest.raises(RoostError, match=f"{SPEC}:17"):
        await user(StartTask, "1.1")
    assert "in_progress" not in (user.project / SPEC).read_text()


async def test_a_claim_is_refused_to_others_until_it_lapses(user, roost, monkeypatch):
    await user.write("parallel")
    ann, bob = Planner(roost, "ann"), Planner(roost, "bob")
    codes = await asyncio.gather(code_of(ann(StartTask, "2")), code_of(bob(StartTask, "2")))
    assert sorted(codes, key=bool) == [None, "owner_mismatch"]
    holder, other = (ann, bob) if codes[0] is None else (bob, ann)
    await roost.restart()
    for taker in (other(StartTask, "2"), other(ReleaseTask, "2"), other(MarkDone, "2"), user(StartTask, "2")):
        assert await code_of(taker) == "owner_mismatch"
    assert await code_of(user(ForceTask, "2", done=False)) == "owner_mismatch"
    await holder(StartTask, "2")
    with monkeypatch.context() as later:
        later.setattr(limits, "CLAIM_SECONDS", 0)
        await other(StartTask, "2")
    assert (await user(ReadBoard)).claims["2"].holder == other.name
    assert (await user(ReleaseTask, "2")).status == "pending"


async def test_implemented_skips_the_command_and_cannot_be_forced_on(user):
    await user.write()
    assert await code_of(user(MarkImplemented, "1.1")) == "invalid_state"
    await user.write("prod")
    await user(StartTask, "1.1")
    assert not (await user(MarkImplemented)).passed
    write(user.project, {"notes/store.py": "def save_note(): ...\n"})
    assert (await user(MarkImplemented)).status == "implemented"
    assert "1.2" in (await user(ReadBoard)).eligible and failing(await user(MarkDone, "1.1")) == [
        "verify_cmd"
    ]
    assert await code_of(user(ForceTask, "1.1")) == "invalid_state"
    assert (await user(ForceTask, "2")).status == "done"
    assert "forced" in (await user(TraceTask, "2")).memories[0].text


async def test_an_agent_cannot_pass_by_weakening_its_checks(user, roost):
    await user.write()
    agent = Planner(roost, "ann")
    await agent(StartTask, "2")
    user.edit('touches = ["manual.md"]', "")
    await agent(StartTask, "2")
    assert await code_of(agent(MarkDone)) == "invalid_state"
    assert (await user(MarkDone, "2")).passed


async def test_a_changed_command_does_not_run_until_it_is_approved(user, roost):
    await user.write()
    user.edit(VERIFY, "touch ran")
    assert await code_of(user(MarkDone, "1.1")) == "permission_denied" and not (user.project / "ran").exists()
    (command,) = (await user(ReadBoard)).unapproved
    await roost.run(ApproveCommand(str(user.project), command))
    await user(CheckTask, "1.1")
    user.edit("touch ran", VERIFY)
    assert (user.project / "ran").exists() and not (await user(ReadBoard)).unapproved


async def test_a_variable_is_never_expanded_into_what_is_shown(user, roost, secret):
    spec = NOTES.replace(VERIFY, "echo ${DEPLOY_WORD}; false").replace("Save a note", "Save ${DEPLOY_WORD}")
    await user.write(spec=spec)
    results = [await user(each, "1.1") for each in (StartTask, Brief, MarkDone, TraceTask)]
    assert (
        results[2].checks[0].output.startswith("${DEPLOY_WORD}\n")
        and "Save ${DEPLOY_WORD}" in results[1].text
    )
    assert secret not in str([results, await user(ReadBoard), await roost.run(ListMemories())])


async def test_a_repeated_done_joins_the_first_and_a_change_meanwhile_voids_it(user):
    await user.write(spec=NOTES.replace(VERIFY, "echo >> runs; until test -e gate; do sleep 0.05; done"))
    write(user.project, SAVING)
    calls = asyncio.gather(*(code_of(user(MarkDone, "1.1")) for _ in range(3)))
    await until((user.project / "runs").exists)
    user.edit('["save_note"]', '["save_note", "load_note"]')
    (user.project / "gate").touch()
    assert await calls == ["busy"] * 3 and (user.project / "runs").read_text() == "\n"
    assert await user.status("1.1") == "pending"


async def test_a_command_that_hangs_fails_and_leaves_no_process(user, monkeypatch):
    monkeypatch.setattr(limits, "VERIFY_SECONDS", 0.3)
    await user.write(spec=NOTES.replace(VERIFY, "setsid sleep 600 & sleep 600"))
    assert "did not end" in (await user(MarkDone, "1.1")).checks[0].said


async def test_the_next_brief_has_the_last_handoff_and_the_code(user):
    await user.write()
    write(user.project, {"notes/store.py": "def save_note():\n    return 'half'\n"})
    for left in ("Everything", "The encoding"):
        await user(StartTask, "1.1")
        assert await code_of(user(HandOff)) == "invalid_arguments"
        assert (await user(HandOff, done="The name", next=left)).status == "pending"
    brief = (await user(Brief, "1.1")).text
    expected = (
        "survives a restart",
        "Write it to a file",
        VERIFY,
        "Fake no test",
        "Next: The encoding",
        "'half'",
    )
    assert all(each in brief for each in expected) and "Everything" not in brief
    for topic, private in product((Topic.BRIEF, Topic.TASK), (False, True)):
        card = await user.roost.run(Consult(topic, "1.1", folder=str(user.project), private=private))
        assert ("The encoding" in card.text) != private


async def test_the_guard_lists_what_lies_outside_but_not_the_status(user):
    await user.write()
    write(user.project, {**SAVING, "README.md": "other"})
    assert not (await user(Guard)).paths
    await user(StartTask, "1.1")
    assert (await user(Guard)).paths == ("README.md",)
    assert "notes/store.py: save_note" in (await user(DescribeChanges)).text


async def test_a_plan_is_made_and_added_to(user):
    assert (await user(ReadBoard)).plan is None and await code_of(user(LintPlan)) == "not_found"
    assert await code_of(user(CreatePlan, "../out")) == "invalid_arguments"
    await user(CreatePlan, "notes", 'Keep "notes" # safe', Mode.PARALLEL)
    first = await user(
        AddTask, "Save", criteria=("It is kept.",), verify_cmd='python -c "pass"', do=("One", "Two")
    )
    before = (user.project / SPEC).read_bytes()
    for bad in (
        {"requires": ("7",)},
        {"id": first.id},
        {"id": "a b"},
        {"reqs": ("4.4",)},
        {"verify_cmd": "a\nb"},
    ):
        assert await code_of(user(AddTask, "Bad", **bad))
    assert await code_of(user(CreatePlan, "notes")) and (user.project / SPEC).read_bytes() == before
    await user(AddTask, "List", requires=(first.id,), reqs=("1.1",))
    plan = (await user(ReadBoard)).plan
    assert (user.project / SPEC).read_bytes().startswith(before) and not plan.findings
    assert [(each.id, each.wave, each.reqs) for each in plan.work] == [("1", 0, ("1.1",)), ("2", 1, ("1.1",))]
    assert (plan.mode, plan.intro, plan.work[0].verify_cmd) == (
        "parallel",
        "Keep “notes” # safe",
        'python -c "pass"',
    )


async def test_each_slash_command_gives_a_card(user, roost):
    await user.write("prod")
    write(user.project, SAVING | {"test_notes.py": "def test_saving():\n    save_note()\n"})
    await user(StartTask, "1.1")
    expected = {
        "brief": "counts as done",
        "next": "1.10 Name",
        "status": "0 of 4",
        "task": "Touches",
        "context save_note": "return 'saved'",
        "search save": "save_note",
        "impact save_note": "test_saving",
        "why save_note": "Tasks",
        "changes": "test_notes.py",
        "tests save_note": "test_saving",
        "check 1.1": "is ready",
        "guard": "test_notes.py",
        "handoff Only the tests": "handed off",
        "implemented 1.1": "awaiting qualification",
        "done 1.2": "is not done",
    }
    failed = []
    for typed, said in expected.items():
        topic, _, argument = typed.partition(" ")
        card = await roost.run(Consult(Topic(topic), argument, folder=str(user.project)))
        assert said in card.text, typed
        failed += [topic] * card.has_failed
    assert failed == ["guard", "done"] and len(expected) == len(Topic)
