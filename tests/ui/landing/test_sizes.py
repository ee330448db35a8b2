"""Long lists, long names and a small window."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.support.agents.scripted import play, say, wait_for
from tests.support.landing import hook
from tests.support.tasks import commit, write
from tests.support.waiting import until

DEEP = "packages/storefront/src/components/checkout/payment/providers/legacy/adapters/generated"


@pytest.mark.slow
async def test_thousands_of_files_and_a_long_refusal_fit_a_small_window(
    sandbox, repository, scripted_claude, desk
):
    gate = sandbox.root / "gate"
    commit(sandbox, {".gitignore": "secret\n"})
    write(repository, {"secret": "before"})
    hook(sandbox, "pre-commit", "seq 500; exit 1")
    await desk.open()
    desk.window.resize(720, 600)
    await desk.send(play(say("at work"), wait_for(gate)))
    await desk.reads("\nat work")
    write(repository, {".gitignore": "", "secret": "after"})
    write(repository, {f"{DEEP}/adapter_{number}.ts": "x\n" for number in range(2000)})
    gate.touch()
    await desk.settles(turns=1)
    await desk.send("/undo")
    await desk.sees("0 of 2,001 ticked")
    assert "held before:\n" in desk.text() and "\nsecret\n" in desk.text()
    await desk.photograph("undo-many")
    await desk.click("Cancel")
    await desk.closes_its_dialog()
    await desk.send("/commit-files")
    await desk.click("Tick all")
    await desk.click("Commit")
    await desk.sees("499\n500")
    await desk.photograph("commit-many")
    await until(lambda: desk.button("Commit"))
    assert QApplication.activeModalWidget().height() < 600
