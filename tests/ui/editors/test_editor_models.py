"""An editor's models in the window, with a stand-in for the editor."""

from contextlib import aclosing

import pytest
from PySide6.QtWidgets import QApplication

from roost.model import limits
from roost.model.operations.system import ChangeSetting
from tests.support.editor import StandInEditor, text
from tests.support.waiting import until


@pytest.mark.parametrize("appearance", ["dark", "light"])
async def test_a_model_is_picked_cut_off_and_removed(sandbox, desk, appearance, monkeypatch):
    monkeypatch.setattr(limits, "EDITOR_RETURN_SECONDS", 0)
    await desk.open()
    await desk.link.run(ChangeSetting("appearance", appearance))
    async with aclosing(StandInEditor(sandbox)) as code:
        await code.open()
        for model in ("acme/swift-1.5", "acme/deep"):
            await code.enable(model)
        await desk.click("Agents")
        await desk.sees("stays in VS Code")
        await desk.click("2 models: VS Code")
        await desk.click("Test: VS Code")
        await desk.sees("acme/swift-1.5 called a tool and read its result")
        await desk.photograph(f"editor-models-card-{appearance}")
        await desk.click("New chat")
        await desk.click("Auto")
        await desk.photograph(
            f"editor-models-picker-{appearance}", await until(QApplication.activePopupWidget)
        )
        await desk.choose_in_menu("Deep")
        await until(lambda: desk.button("Deep"), 10)
        code.model_replies = [[text("The retries are set in")]]
        await desk.send("Where are the retries set?")
        await desk.reads("The retries are set in")
        assert code.got("ask_model")[-1]["model"] == "acme/deep"
    await desk.settles("interrupted")
    await desk.reads("VS Code was closed or reloaded")
    await desk.photograph(f"editor-models-interrupted-{appearance}")
    await desk.click("Agents")
    await desk.sees("Out of reach")
    await desk.sees("None of 3 can be used")
    assert "called a tool" not in desk.text() and desk.link.agents["vscode"].model().name == "Swift-1.5"
    await desk.photograph(f"editor-models-away-{appearance}")
    await desk.click("Remove: VS Code")
    await desk.sees("The models stay in VS Code")
    await desk.click("Remove")
    await until(lambda: "vscode" not in desk.link.agents)
