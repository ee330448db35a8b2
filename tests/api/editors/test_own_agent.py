"""The built-in agent, while an editor has unsaved changes."""

import pytest

from tests.support.agents.steps import Edit, Look, Run
from tests.support.own_agent import acted, answered, begun, results, statuses, tool


@pytest.fixture
def code(sandbox, builtin, editor, loop):
    (file := sandbox.project / "f").write_text("saved\n")
    window = loop.run_until_complete(editor().open(active_file=str(file), unsaved_files=[str(file)]))
    window.answers |= {"read_text": "saved\r\ntyped\r\n", "replace_text": True}
    return window


async def test_reads_searches_and_the_editor_context_see_the_unsaved_text(builtin, code, roost):
    await acted(roost, builtin, Look("f"), tool("search_files", pattern="typed"), tool("get_editor_context"))
    read, found, context = results(builtin)
    assert (read.splitlines()[1], found, "f" in context.split()) == ("2\ttyped", "f:2:typed", True)


async def test_an_edit_goes_through_the_editor_and_a_deletion_is_refused(sandbox, builtin, code, roost):
    exchange = await acted(roost, builtin, Edit("f", "typed", "edited"), tool("delete_file", path="f"))
    assert statuses(exchange) == ["done", "failed"]
    assert [each["after"] for each in code.got("replace_text")] == ["saved\r\nedited\r\n"]
    assert (sandbox.project / "f").read_text() == "saved\n"


async def test_a_command_first_asks_to_save(builtin, code, roost):
    turn = await begun(roost, builtin, Run("true"))
    saved = {"save": ("I have saved",)}
    assert "Save f in your editor first" in (await answered(roost, replies=saved)).title
    await roost.decisions()
    await code.show()
    assert "Save f" in (await answered(roost, replies=saved)).title  # the first time, it was not saved
    assert (await answered(roost)).title == "Run true"
    assert statuses(await roost.ended(turn)) == ["done"]
