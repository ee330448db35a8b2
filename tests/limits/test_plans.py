"""How long a claim holds, and how long a task's command may take."""

import pytest

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.operations.planning import MarkDone, ReadBoard, StartTask
from tests.limits.conftest import MEMORY_CAP
from tests.runtime.test_clock import jump  # noqa: F401
from tests.support.plans import Planner

pytestmark = pytest.mark.usefixtures("repository")


def spec(command):
    return f'[task.1]\ntitle = "Work"\nwave = 0\nverify_cmd = "{command}"\n'


async def test_a_claim(roost, jump):  # noqa: F811
    user, ann, bob = await Planner(roost).write(), Planner(roost, "Ann"), Planner(roost, "Bob")
    for _ in range(2):  # the second start renews it
        await ann(StartTask, "2")
        jump(limits.CLAIM_SECONDS - 10)
        with pytest.raises(RoostError, match="claimed by Ann"):
            await bob(StartTask, "2")
    jump(11)
    assert not (await user(ReadBoard)).claims and await user.status("2") == "in_progress"
    await bob(StartTask, "2")
    assert (await user(ReadBoard)).claims["2"].holder == "Bob"


async def test_a_verify_cmd(sandbox, roost, monkeypatch):
    monkeypatch.setattr(limits, "VERIFY_SECONDS", 3)
    user = await Planner(roost).write(spec=spec("verify"))
    sandbox.script("verify", f"echo begun; sleep {limits.VERIFY_SECONDS + 0.5}")
    (check,) = (await user(MarkDone, "1")).checks
    assert (check.passed, check.said, check.output) == (False, "did not end within 3 seconds", "begun")
    assert await user.status("1") == "pending"
    sandbox.script("verify", f"sleep {limits.VERIFY_SECONDS - 1}")
    assert (await user(MarkDone, "1")).passed and await user.status("1") == "done"


async def test_a_verify_cmd_that_prints_more_than_the_cap(roost):
    user = await Planner(roost).write(spec=spec(f"yes | head -c {MEMORY_CAP}; echo end; false"))
    (check,) = (await user(MarkDone, "1")).checks
    assert check.said == "failed with exit status 1" and check.output.endswith("y\nend\nExit status 1")
