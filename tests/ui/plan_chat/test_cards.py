from PySide6.QtGui import QGuiApplication

from roost.model.operations.system import ChangeSetting
from tests.support.tasks import commit
from tests.support.waiting import until
from tests.ui.plan_chat.notes import spots, task_chat


async def test_a_card_needs_no_plan_reaches_a_real_agent_and_folds_copies_and_opens_files(
    sandbox, coded, claude, desk
):
    opened = sandbox.home / "opened"
    sandbox.script("edit", f'echo "$1" > {opened}')
    await desk.open()
    await desk.link.run(ChangeSetting("editor", "edit {path}:{line}"))
    await desk.send("/context load_note")
    await desk.settles(turns=1)
    await desk.reads("return open(name).read()")
    assert "return open(name).read()" in str(claude.model.requests[0].prompts)
    assert desk.transcript().index("def load_note") < desk.transcript().index("Claude Code")
    assert not desk.button("/status")
    await desk.photograph("card-context")
    await desk.click_in_transcript("notes/store.py:1-4")
    await until(lambda: opened.exists() and opened.read_text() == f"{coded}/notes/store.py:1\n")
    await desk.click_in_transcript("/context load_note, expanded")
    await desk.loses("def load_note")
    await desk.click_in_transcript("Copy /context load_note")
    assert '"""Reads one."""\n\n    return open' in QGuiApplication.clipboard().text()
    await desk.focus("Message")
    desk.press("Up")
    await until(lambda: desk.draft == "/context load_note")


async def test_a_long_card_shows_its_beginning_and_find_reaches_the_rest_after_a_restart(
    sandbox, coded, claude, desk
):
    commit(sandbox, {"steps.py": "def walk():\n" + "".join(f"    step({n})\n" for n in range(45))})
    await desk.open()
    await desk.send("/context walk")
    await desk.settles(turns=1)
    await desk.restart()
    await desk.reads("step(3)")
    assert "step(44)" not in desk.transcript()
    assert any(spot.name.endswith("more lines") for spot in spots(desk))
    await desk.photograph("card-long")
    desk.press("Ctrl+F")
    desk.type("step(44)")
    await desk.sees("1 of 1")
    await desk.reads("step(44)")
    await until(lambda: desk.page.transcript.scene.selection)


async def test_a_brief_begins_folded_and_a_refusal_is_marked_and_open(planned, claude, desk):
    await task_chat(desk)
    await desk.reads("The brief of task 1.1")
    assert "survives a restart" not in desk.transcript()
    await desk.click_in_transcript("The brief of task 1.1, collapsed")
    await desk.reads("survives a restart")
    await desk.photograph("card-brief")
    await desk.click_in_transcript("The brief of task 1.1, expanded")
    await desk.click("/done")
    await desk.settles(turns=2)
    await desk.reads("/done  Refused")
    await desk.reads("FAILED: symbol save_note has no definition")
    await desk.reads("No such file")
    assert "save_note has no definition" in str(claude.model.requests[-1].prompts)
    await desk.photograph("card-refused")
    await desk.link.run(ChangeSetting("appearance", "light"))
    await desk.photograph("card-refused-light")
