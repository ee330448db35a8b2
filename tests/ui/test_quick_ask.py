import pytest
from PySide6.QtWidgets import QApplication, QWidget

from roost.model.chats import Access, Choice, Prompt
from roost.model.operations.chatting import Ask, Choose
from roost.model.operations.permitting import AddRule
from roost.model.operations.system import ChangeSetting, ForgetProject, Show, TrustProject
from roost.model.operations.writing import Attach
from roost.ui.navigator import INBOX
from roost.ui.widgets.notice import Notice
from tests.support.agents.scripted import ask_commands, hang, play, question, say, say_and_hang, wait_for
from tests.support.desk import Desk
from tests.support.waiting import until
from tests.ui.test_composer import drop, paste_picture


@pytest.fixture
def go_to_the_editor(application):
    """With no window manager, the focus stays on a window that hides."""

    async def go():
        editor.show()
        editor.activateWindow()
        await until(editor.isActiveWindow)

    editor = QWidget()
    yield go
    editor.close()


class Popup(Desk):
    """Quick-ask, worked as the main window is."""

    def __init__(self, desk):
        self.sandbox, self.shell, self.link = desk.sandbox, desk.shell, desk.link
        self.window = self.page = desk.shell.quick_ask.window

    @classmethod
    async def summon(cls, desk, **target):
        desk.window.hide()
        desk.shell.quick_ask.summon(Show(quick=True, **target))
        await until(lambda: QApplication.focusWidget() and not desk.window.isActiveWindow())
        return cls(desk)

    @property
    def chat(self):
        return self.window.current.chat

    def transcript(self):
        return self.window.transcript.visible_text() if self.window.transcript.isVisible() else ""


async def test_a_question_is_answered_in_place_read_only_and_moves_to_the_window(scripted_claude, desk):
    await desk.open()
    desk.type("half a thought")
    popup = await Popup.summon(desk)
    assert popup.button(desk.sandbox.project.name) and popup.button("Read-only")
    await popup.photograph("quick-empty")
    await popup.send(play(say("An index is missing.")))
    await popup.reads("An index is missing.")
    await popup.settles()
    await until(lambda: not popup.chat.unread)
    await popup.photograph("quick-answer")
    chat = popup.chat
    assert chat.access is Access.READ_ONLY and not desk.window.isVisible() and desk.draft == "half a thought"
    popup.type("Which one?")
    popup.press("Ctrl+O")
    await until(lambda: desk.window.isVisible() and desk.draft == "Which one?")
    assert (
        desk.chat.id == chat.id and not popup.window.isVisible() and (popup.draft, popup.chat) == ("", None)
    )
    await desk.click("New chat")
    await until(lambda: desk.draft == "half a thought")


async def test_escape_hides_it_while_the_work_goes_on(scripted_claude, desk, go_to_the_editor, monkeypatch):
    await desk.open()
    popup = await Popup.summon(desk)
    await popup.send(play(wait_for(go := desk.sandbox.home / "go"), say("Done meanwhile.")))
    await popup.settles("running")
    popup.press("Escape")
    assert not popup.window.isVisible()
    await go_to_the_editor()
    go.touch()
    await popup.settles()
    monkeypatch.setattr("roost.ui.quick.window._FOLLOW_UP_SECONDS", 0)
    assert popup.chat.unread
    desk.shell.quick_ask.toggle()
    await popup.reads("Done meanwhile.")
    await until(lambda: not popup.chat.unread)
    desk.shell.quick_ask.toggle()
    assert not popup.window.isVisible()
    desk.shell.quick_ask.toggle()
    assert popup.window.isVisible() and not popup.chat


@pytest.mark.slow
async def test_another_chats_requests_are_answered_there_but_not_by_the_first_keys(
    scripted_claude, desk, go_to_the_editor
):
    await desk.open()
    await desk.send(play(ask_commands(2), question()))
    await until(lambda: desk.button("Allow"))
    popup = await Popup.summon(desk)
    popup.press("Return", "Ctrl+J", "Return", "Space")
    await until(lambda: popup.button("Allow"))
    assert len(desk.link.decisions) == 2 and "WAITING FOR YOU · PLAY" in popup.text()
    await popup.photograph("quick-approval")
    popup.press("Escape")
    await go_to_the_editor()
    popup = await Popup.summon(desk)
    popup.press("Return", "Ctrl+J", "Return")
    await until(lambda: popup.button("Allow"))
    assert len(desk.link.decisions) == 2
    popup.press("Return")
    await popup.sees("echo 1")
    await popup.click("Deny")
    await popup.click("Blue")
    await popup.photograph("quick-question")
    await popup.click("Send answer")
    await desk.settles()
    desk.window.show()
    await desk.reads("Allowed 1 of 2.")
    await desk.reads("You chose: Blue")


async def test_the_draft_survives_a_selection_a_picture_another_project_and_a_restart(scripted_claude, desk):
    await desk.open()
    await desk.link.run(TrustProject(str(desk.sandbox.folder("other"))))
    popup = await Popup.summon(desk)
    assert popup.button("other")
    popup.type("Why?")
    paste_picture(popup)
    await popup.sees("Pasted image.png")
    (note := desk.sandbox.home / "note.txt").touch()
    drop(popup, note)
    await popup.sees("note.txt")
    selection = await desk.link.run(Attach("send.py", b"x = 1"))
    await Popup.summon(desk, folder=str(desk.sandbox.project), prompt=Prompt("And this?", (selection,)))
    await until(lambda: popup.draft == "Why?\n\nAnd this?" and popup.button(desk.sandbox.project.name))
    await popup.pick("Project", "other")
    await desk.restart()
    popup = await Popup.summon(desk)
    await until(lambda: popup.draft == "Why?\n\nAnd this?")
    assert "send.py" in popup.text() and "Pasted image.png" in popup.text() and not desk.draft


async def test_with_nothing_begun_it_follows_the_project_used_last(scripted_claude, desk):
    await desk.open()
    popup = await Popup.summon(desk)
    popup.press("Escape")
    await desk.link.run(TrustProject(str(desk.sandbox.folder("other"))))
    await Popup.summon(desk)
    await until(lambda: popup.button("other"))


async def test_a_draft_whose_save_falls_due_as_roost_quits_is_kept(scripted_claude, desk):
    await desk.open()
    popup = await Popup.summon(desk)
    await popup.window.composer.draft.settled()
    popup.type("Why?")
    desk.window.quitting.set()
    popup.window.composer.draft._save_soon.timeout.emit()
    await desk.restart()
    popup = await Popup.summon(desk)
    await popup.window.composer.draft.settled()
    assert popup.draft == "Why?"


async def test_a_prompt_sent_from_outside_asks_for_trust_there_and_leaves_the_draft(scripted_claude, desk):
    await desk.open()
    popup = await Popup.summon(desk)
    popup.type("typed")
    stranger = desk.sandbox.folder("stranger")
    await Popup.summon(desk, folder=str(stranger), prompt=Prompt(play(say("Explained."))), send=True)
    await popup.click("Trust and open")
    await popup.reads("Explained.")
    assert (popup.chat.folder, popup.chat.access, popup.draft) == (str(stranger), Access.READ_ONLY, "typed")
    first = popup.chat.id
    await Popup.summon(desk, prompt=Prompt(play(say("Again."))), send=True)
    await popup.reads("Again.")
    assert popup.chat.id != first and not desk.window.isVisible()


async def test_refusals_show_in_quick_ask_and_keep_the_prompt(scripted_claude, desk):
    await desk.open()
    popup = await Popup.summon(desk)
    await popup.send("/fork ")
    assert "needs the main window" in (await popup.refusal()).message and popup.draft == "/fork "
    popup.press("Ctrl+A")
    await desk.link.run(ForgetProject(str(desk.sandbox.project)))
    popup.type("Why?")
    popup.press("Return")
    await popup.sees("Choose a project first.")
    await popup.photograph("quick-refusal")
    desk.window.show()
    assert popup.draft == "Why?" and "Choose a project first." not in desk.text()


async def test_it_makes_room_for_its_lists_and_escape_closes_those_first(scripted_claude, desk):
    await desk.open()
    await desk.link.run(ChangeSetting("appearance", "light"))
    popup = await Popup.summon(desk)
    height, completion = popup.window.height(), popup.window.composer.completion
    popup.type("/")
    await popup.sees("/help")
    assert popup.window.rect().contains(completion.geometry()) and "/fork" not in popup.text()
    assert not completion.geometry().intersects(popup.window.composer.geometry())
    await popup.photograph("quick-completion")
    popup.press("Escape")
    assert popup.window.isVisible() and popup.window.height() == height


async def test_stop_and_a_new_question_by_their_keys(scripted_claude, desk):
    await desk.open()
    turn = await desk.link.run(Ask(Prompt(play(hang())), folder=str(desk.sandbox.project)))
    popup = await Popup.summon(desk, chat=turn.chat)
    await popup.settles("running")
    popup.press("Ctrl+.")
    await popup.settles("interrupted")
    popup.press("Ctrl+N")
    assert not popup.chat and popup.button("Read-only")
    await popup.pick("Mode", "Ask to write")
    assert not popup.button("Read-only")
    popup.window.activateWindow()
    await until(popup.window.isActiveWindow)
    popup.press("Ctrl+N")
    await until(lambda: popup.button("Read-only"))


async def test_a_request_in_two_windows_is_answered_once_and_leaves_both(scripted_claude, desk):
    await desk.open()
    await desk.send(play(ask_commands(1)))
    await until(lambda: desk.link.decisions)
    popup = await Popup.summon(desk)
    desk.window.show()
    desk.shell.navigator.show(INBOX)
    allow, deny = await until(lambda: popup.button("Allow")), popup.button("Deny")
    await until(lambda: desk.button("Allow"))
    allow.click()
    deny.click()  # before the first answer is stored
    await desk.settles()
    await desk.sees("Unread · 1")
    for view in (desk, popup):
        assert not view.button("Deny") and not view.visible(Notice)
    desk.shell.navigator.open_chat(desk.chat.id)
    await desk.reads("Allowed 1 of 1.")


async def test_it_has_the_project_and_the_agent_that_were_used_last(scripted_claude, scripted_codex, desk):
    await desk.open()
    await desk.link.run(TrustProject(other := str(desk.sandbox.folder("other"))))
    await desk.link.run(Choose(str(desk.sandbox.project), Choice("codex")))
    await desk.link.run(Ask(Prompt(play(say("Hi"))), folder=str(desk.sandbox.project)))
    await desk.link.run(AddRule(other, "pytest ..."))  # which is no use of that project
    await desk.restart()
    popup = await Popup.summon(desk)
    assert popup.button(desk.sandbox.project.name) and popup.button("Codex")
    await popup.send(play(say_and_hang("So far, ")))
    await popup.reads("So far,")
    assert (popup.chat.agent, popup.chat.status) == ("codex", "running")


async def test_the_hint_goes_before_a_choice_is_shortened(scripted_claude, desk):
    await desk.open()
    popup = await Popup.summon(desk)
    await popup.sees("Enter asks")
    await desk.link.run(Choose(desk.shell.current.project, Choice("claude", mode="plan")))
    await popup.loses("Enter asks")
