import pytest
from PySide6.QtWidgets import QApplication

from roost.model.chats import Approve, Prompt
from roost.model.operations.chatting import Ask
from roost.model.operations.system import ChangeSetting
from roost.ui.navigator import CHANGES
from roost.ui.transcript.targets import UndoTurn
from tests.support.agents.scripted import play, say, wait_for
from tests.support.agents.steps import Hold, Run, Say
from tests.support.tasks import write
from tests.support.waiting import until

ORIGINAL, CHANGED = "one\ntwo\nthree\n", "ONE\ntwo\nthree\n"
CHANGE = r"printf 'ONE\ntwo\nthree\n' > README.md; echo new > made.txt"


@pytest.fixture
def readme(repository):
    return repository / "README.md"


async def works(desk, agent, command, prompt="Change things", mine=None):
    """`mine` are the files that the user saves during the turn."""
    hold, turns = Hold(), desk.chat.turn_count + 1 if desk.chat else 1
    agent.model.script([Run(command)], [hold, Say("Done.")])
    ask = Ask(Prompt(prompt), desk.chat and desk.chat.id, str(desk.sandbox.project), approve=Approve.ALL)
    desk.shell.navigator.open_chat((await desk.link.run(ask)).chat)
    await until(lambda: hold.reached)
    write(desk.sandbox.project, mine or {})
    hold.release()
    await desk.settles(turns=turns)


async def rewind_to(desk, prompt):
    await desk.send("/rewind")
    await until(desk.shell.picker.isVisible)
    await desk.choose(prompt)


async def test_a_turn_is_undone_after_asking_and_can_be_redone_after_a_restart(readme, claude, desk):
    await desk.open()
    await works(desk, claude, CHANGE)
    await desk.reads("2 files +2 −1")
    await desk.photograph("turn-changes")
    await desk.click_in_transcript("Undo turn 1")
    await desk.click_in_transcript("Undo turn 1")
    await desk.sees("made.txt delete")
    assert "README.md restore" in desk.text() and readme.read_text() == CHANGED
    await desk.click("Undo")
    await desk.reads("Undone")
    await desk.closes_its_dialog()
    assert readme.read_text() == ORIGINAL and not readme.with_name("made.txt").exists()
    await desk.photograph("turn-undone")
    await desk.restart()
    await desk.click_in_transcript("Redo turn 1")
    await desk.loses("Und")
    assert readme.read_text() == CHANGED
    await desk.click_in_transcript("Review turn 1")
    assert desk.shell.navigator.page == CHANGES


@pytest.mark.parametrize("is_ticked", [False, True])
async def test_what_is_possibly_yours_stays_unless_it_is_ticked(readme, claude, desk, is_ticked):
    await desk.open()
    desk.window.resize(720, 600)
    await works(desk, claude, CHANGE, mine={"my notes é.txt": "mine"})
    await desk.send("/undo")
    await desk.sees("Possibly yours")
    await desk.photograph("undo")
    if is_ticked:
        await desk.choose("my notes é.txt")
    await desk.click("Undo")
    await desk.closes_its_dialog()
    assert readme.read_text() == ORIGINAL and readme.with_name("my notes é.txt").exists() != is_ticked


async def test_an_undo_works_from_the_keyboard_and_is_refused_inside_its_dialog(readme, claude, desk):
    await desk.open()
    await works(desk, claude, CHANGE)
    await desk.reads("2 files")
    await desk.focus("Message")
    for _ in range(40):
        if (desk.page.transcript.scene.focused or ())[1:] != (UndoTurn(0),):
            desk.press("Backtab")
    desk.press("Return")
    await desk.sees("made.txt delete")
    await until(lambda: QApplication.focusWidget() is desk.button("Cancel"))
    desk.press("Backtab", "Down", "Space")
    await desk.sees("1 of 2 ticked")
    readme.write_text("UNO\ntwo\nthree\n")
    desk.press("Tab", "Tab", "Return")
    assert "README.md" in (await desk.refusal()).message and "1 of 2 ticked" in desk.text()
    await desk.link.run(ChangeSetting("appearance", "light"))
    await desk.photograph("undo-refused-light")
    readme.write_text(CHANGED)
    desk.press("Return")
    await desk.closes_its_dialog()
    assert readme.read_text() == ORIGINAL and readme.with_name("made.txt").exists()


async def test_one_file_of_the_agents_is_undone_at_once_and_a_notice_takes_it_back(readme, claude, desk):
    await desk.open()
    await works(desk, claude, CHANGE)
    await desk.shell.actions.work.undo(desk.chat, 0, "README.md")
    assert readme.read_text() == ORIGINAL and readme.with_name("made.txt").exists()
    await desk.sees("Undid README.md")
    await desk.click("Redo")
    await desk.loses("Undid")
    assert readme.read_text() == CHANGED


@pytest.mark.parametrize(
    ("scope", "turns", "text"), [("Conversation", 0, "3\n"), ("Files", 2, ORIGINAL), ("Both", 0, ORIGINAL)]
)
async def test_rewind_takes_back_the_conversation_the_files_or_both(readme, claude, desk, scope, turns, text):
    await desk.open()
    await works(desk, claude, CHANGE, "aardvark")
    await works(desk, claude, "echo 3 > README.md", "bittern")
    await rewind_to(desk, "aardvark")
    await desk.click(scope)
    await desk.photograph(f"rewind-{scope}")
    await desk.click("Rewind")
    await desk.closes_its_dialog()
    assert (desk.chat.turn_count, readme.read_text()) == (turns, text)
    assert desk.draft == ("" if turns else "aardvark")


async def test_the_conversation_stays_when_its_files_cannot_be_rewound(readme, claude, desk):
    await desk.open()
    await works(desk, claude, CHANGE, "aardvark")
    await rewind_to(desk, "aardvark")
    await desk.click("Both")
    readme.write_text("UNO\ntwo\nthree\n")
    await desk.click("Rewind")
    assert "README.md" in (await desk.refusal()).message and desk.chat.turn_count == 1


async def test_an_agent_that_cannot_rewind_still_offers_files(readme, scripted_acp, desk):
    await desk.open()
    await desk.send("aardvark")
    await desk.settles(turns=1)
    gate = desk.sandbox.root / "gate"
    await desk.send(play(say("at work"), wait_for(gate)))
    await desk.reads("\nat work")
    readme.write_text(CHANGED)
    gate.touch()
    await desk.settles(turns=2)
    await rewind_to(desk, "play")
    await desk.sees("cannot rewind a conversation")
    assert not desk.button("Conversation") and not desk.button("Both")
    await desk.click("Rewind")
    assert (await desk.refusal()).message == "Tick the files to undo."
    await desk.click("Tick all")
    await desk.click("Rewind")
    await desk.closes_its_dialog()
    assert (desk.chat.turn_count, readme.read_text()) == (2, ORIGINAL)


async def test_a_commit_in_your_own_checkout_takes_only_what_is_ticked(sandbox, readme, claude, desk):
    write(sandbox.project, {"mine.txt": "mine", "also mine.txt": "mine"})
    await desk.open()
    desk.window.resize(720, 600)
    await works(desk, claude, CHANGE)
    await desk.send("/commit-files")
    await desk.sees("2 of 4 ticked")
    await desk.choose("also mine.txt")
    await desk.photograph("commit")
    await desk.fill("Commit message", "Shout")
    desk.press("Return", "Return")
    desk.type("It was too quiet.")
    desk.press("Ctrl+Return")
    await desk.closes_its_dialog()
    assert sandbox.git("log", "-1", "--format=%B").strip() == "Shout\n\nIt was too quiet."
    assert sandbox.git("status", "--porcelain") == "?? mine.txt\n"
