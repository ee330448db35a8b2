"""The built-in agent, through the window."""

import pytest

from tests.support.agents.steps import Ask, Delegate, Edit, Look, Plan, Run, Say
from tests.support.own_agent import tool

TEST = (
    "import unittest, sums\n\nclass T(unittest.TestCase):\n    def test(self): assert sums.add(2, 2) == 4\n"
)


@pytest.mark.slow
async def test_it_reads_patches_and_runs_a_failing_test_until_it_passes(sandbox, any_builtin, desk):
    (sandbox.project / "sums.py").write_text("def add(a, b):\n    return a - b\n")
    (sandbox.project / "test_sums.py").write_text(TEST)
    check, model = Run(f"{sandbox.python} -B -m unittest"), any_builtin.model
    model.script(
        [Say("I will run the test first."), check],
        [Look("sums.py")],
        [Edit("sums.py", "a - b", "a + b")],
        [check],
        [Say("`add` subtracted. The test passes now.")],
    )
    await desk.open()
    await desk.send("Make the test pass")
    for question in ("Run a command?", "Change a file?", "Run a command?"):
        await desk.sees(question)
        await desk.photograph(f"own-{question.split()[0]}")
        await desk.click("Allow")
    await desk.reads("The test passes now.")
    await desk.settles()
    await desk.photograph("own-done")
    assert ("FAILED" in model.requests[1].text, "return a - b" in model.requests[2].text) == (True, True)
    assert ["\nOK" in each.text for each in model.requests[3:]] == [False, True]
    assert "a + b" in (sandbox.project / "sums.py").read_text()


@pytest.mark.slow
async def test_its_list_question_sub_agent_deletion_and_summary_show(sandbox, builtin, desk):
    (sandbox.project / "old.py").write_text("UNUSED = 1\n")
    builtin.model.script([tool("search_files", pattern="UNUSED")], [Say("Nothing uses it.")], when="Who uses")
    builtin.model.script(
        [
            Plan({"Find its users": "in_progress", "Remove it": "pending"}),
            Delegate("Who uses it?", role="guide"),
        ],
        [Ask("Remove old.py?")],
        [tool("delete_file", path="old.py"), Run("make test")],
        [Say("I left it.")],
    )
    await desk.open()
    await desk.send("Tidy up")
    await desk.reads("Repository guide: Who uses it?")
    await desk.click("Yes")
    await desk.click("Send answer")
    await desk.sees("Delete a file?")
    await desk.photograph("own-delete")
    await desk.click("Deny")
    await desk.settles(turns=1)
    await desk.send("/compact We keep old.py.")
    await desk.settles(turns=2)
    await desk.photograph("own-compacted")
    await desk.send("And now?")
    await desk.settles(turns=3)
    assert ("We keep old.py." in builtin.model.requests[-1].text, "Tidy up" in desk.transcript()) == (
        True,
        True,
    )
    assert (sandbox.project / "old.py").exists()


async def test_a_chat_says_that_it_spends_a_key_before_its_endpoint_is_checked(builtin, desk):
    builtin.model.script([Say("Hello.")])
    await desk.open()
    await desk.send("hello")
    await desk.settles()
    await desk.restart()
    await desk.sees("API key")
    assert desk.link.agents[builtin.id].probe is None
