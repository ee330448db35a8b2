"""The trace of a turn, and when it may say that the work was verified."""

import pytest

from roost.model.decisions import Answer
from roost.model.items import ActionKind, Detail, Item, ItemKind, ItemStatus
from roost.model.operations.chatting import AnswerDecision, ForkChat
from roost.model.operations.reading import ExportChat
from roost.model.operations.remembering import ReadTrace
from roost.runtime.verification import verify
from tests.support.agents.steps import Run, Say, Write
from tests.support.remembering import remember
from tests.support.tasks import commit

EDIT = None


def actions(*steps):
    """Each is EDIT, a command that passed, or a command with its exit code."""
    for at, step in enumerate(steps):
        command, code = step if isinstance(step, tuple) else (step, 0)
        kind, status = ActionKind.COMMAND if step else ActionKind.EDIT, "failed" if code else "done"
        item = Item(
            "c", "t", at, ItemKind.ACTION, ItemStatus(status), action=kind, started_at=at, ended_at=at + 0.5
        )
        yield item, Detail(command or "", exit_code=code if step else None)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ((EDIT, "pytest -q"), "verified"),
        ((("pytest a.py", 1), EDIT, "/bin/bash -lc 'cd api && CI=1 uv run pytest 2>&1'"), "verified"),
        ((EDIT, "npm run test:unit && git diff", "git commit -am done", "cat a.py"), "verified"),
        (("sed -i s/a/b/ a.py && .venv/bin/python -m pytest",), "verified"),
        ((EDIT, "./ci all"), "verified"),
        ((EDIT, ("make test", 2)), "failed"),
        ((EDIT, ("pytest", 1), "ruff check"), "failed"),
        ((EDIT, ("pytest", 1), "pytest one.py"), "failed"),
        ((("pytest", 1), EDIT, "ruff check"), "unverified"),
        ((EDIT,), "unverified"),
        (("pytest", EDIT), "unverified"),
        ((EDIT, "pytest", "python fix.py"), "unverified"),
        ((EDIT, "pytest && echo x > a.py"), "unverified"),
        ((EDIT, "pytest | tail"), "unverified"),
        ((EDIT, "pytest || true"), "unverified"),
        ((EDIT, "pytest; echo done"), "unverified"),
        ((EDIT, "pytest &"), "unverified"),
        ((EDIT, ("pytest", None)), "unverified"),
        ((EDIT, "pytest --version"), "unverified"),
        ((EDIT, "echo pytest"), "unverified"),
        (("ls", "pytest"), "unchanged"),
    ],
)
def test_only_a_check_that_passed_after_the_last_change_verifies(steps, expected):
    assert verify([*actions(*steps)], None, ["./ci all"])[0] == expected


def test_a_change_that_no_action_explains_is_not_verified():
    assert verify([*actions("pytest")], 1, [])[0] == "unverified"


async def test_a_real_turn_is_traced_in_its_chat_a_fork_and_the_export(
    sandbox, repository, real_agent, roost
):
    commit(sandbox, {"bin/pytest": "#!/bin/sh\ntest -e vat.py\n"})
    (sandbox.project / "bin/pytest").chmod(0o755)
    await remember(roost, "VAT is rounded for each line.")
    steps = (Run("bin/pytest"), Write("vat.py", "RATE = 20\n"), Run("bin/pytest"), Say("Done."))
    real_agent.model.script(*([step] for step in steps))
    turn = await roost.ask("Add VAT")
    for _ in range(3):
        await roost.run(AnswerDecision((await roost.decisions())[0].id, Answer(True)))
    await roost.ended(turn)
    trace = await roost.run(ReadTrace(turn.id))
    assert (trace.verification, trace.evidence) == ("verified", "`bin/pytest` passed after the last change.")
    assert [(each.command, each.exit_code) for each in trace.commands] == [
        ("bin/pytest", 1),
        ("bin/pytest", 0),
    ]
    assert (trace.paths, trace.other_files, [each.kind for each in trace.tools]) == (("vat.py",), 0, ["edit"])
    assert [each.status for each in trace.approvals] == ["allowed"] * 3
    exported = await roost.run(ExportChat((await roost.run(ForkChat(turn.chat))).id))
    assert exported.traces[0].sections() == trace.sections()
    for line in ("**Verified.**", "- exit 1: `bin/pytest`", "- sent: `VAT is rounded for each line.`"):
        assert line in exported.markdown
