"""Small things that make the window look finished."""

from PySide6.QtGui import QTextDocument

from roost.model.operations.system import ChangeSetting
from roost.ui.chat.header import ChatHeader
from roost.ui.widgets.prose import Prose
from roost.ui.widgets.text import Label
from tests.support.agents.scripted import play, say
from tests.support.waiting import until


def test_code_and_bold_are_styled_and_nothing_else_becomes_markup(application):
    document = QTextDocument()
    document.setHtml(Prose("**Run** `a <b>` on *.py <img src='x'>\n```sh\nls\n```\nA lone `").text())
    assert document.toPlainText() == "Run a <b> on *.py <img src='x'>\nls\nA lone `"


async def test_the_placeholder_follows_the_text_size(scripted_claude, desk):
    await desk.open()
    await desk.link.run(ChangeSetting("text_size", 22))
    editor = desk.shell.chat_page.composer.editor
    await until(lambda: editor.viewport().font().pixelSize() == 22)
    desk.window.resize(720, 480)
    await until(lambda: editor.placeholderText().endswith("…"))


async def test_the_open_chat_is_remembered_before_any_quit(sandbox, scripted_claude, desk):
    await desk.open()
    await desk.send(play(say("Done")))
    await desk.settles()
    assert (sandbox.folders.data / "open-chat").read_text() == desk.chat.id


async def test_a_worktree_chat_has_a_readable_title_in_the_smallest_window(repository, scripted_claude, desk):
    await desk.open()
    await desk.finished_in_a_worktree()
    desk.window.resize(720, 480)
    (header,) = desk.visible(ChatHeader)
    (title,) = (each for each in header.findChildren(Label) if each.text() == desk.chat.title)
    await until(lambda: header.width() <= 520 and title.width() >= min(190, title.sizeHint().width()))
    assert "feature/one" in desk.text()
