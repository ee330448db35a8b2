import shutil

import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QToolButton

from roost.api.client import Client
from roost.host.folders import bundled
from roost.host.settings_file import read_settings
from roost.model.chats import Prompt
from roost.model.operations.chatting import Ask
from roost.model.operations.system import ChangeSetting, Show
from roost.ui.accounts.card import AgentCards
from roost.ui.theme import look
from roost.ui.theme.colors import THEMES
from tests.support import history
from tests.support.agents import scripted
from tests.support.agents.scripted import hang, play, say, say_and_hang, wait_for
from tests.support.waiting import has_a_frozen_child, until


def sidebar(desk):
    return {entry.text: entry.state for entry in desk.shell.chat_list.entries if not entry.is_heading}


async def test_the_welcome_page_says_what_was_found_and_what_to_do(scripted_codex, scripted_claude, desk):
    scripted_codex.sign_out()
    scripted_claude.break_down()
    await desk.open()
    await desk.sees("No agent is ready yet")
    assert "Signed out" in desk.text() and "codex login" in desk.text() and "Not working" in desk.text()
    await desk.click("Technical details")
    await desk.sees("libscripted.so")
    await desk.photograph("no-agent")
    scripted_codex.repair()
    await desk.click("Check again")
    start = await until(lambda: desk.button("Start a chat"))
    await until(lambda: start.y() < desk.visible(AgentCards)[0].y())  # however many cards there are
    await desk.click("Start a chat")
    await desk.send("hello")
    await desk.reads("You said: hello")


async def test_the_window_is_usable_while_the_login_shell_hangs(sandbox, scripted_claude, desk):
    sandbox.environment["SHELL"] = str(
        sandbox.script("shell", 'until [ -e "$HOME/go" ]; do sleep 0.05; done')
    )
    chat = history.write_chat(sandbox, history.ordinary_turns(1))
    await desk.launch(Show(chat.id))
    await desk.has_started()
    await desk.send("hello")
    await desk.reads("Starting…")
    assert {agent.readiness for agent in desk.link.agents.values()} == {"checking"}
    (sandbox.home / "go").touch()
    await desk.reads("You said: hello")


async def test_declining_the_trust_prompt_opens_nothing(sandbox, scripted_claude, desk):
    await desk.launch(Show(folder=str(sandbox.project)))
    await desk.sees("Trust “мой проект”?")
    await desk.click("Cancel")
    await desk.sees("Welcome to Roost")
    assert desk.window.shell.link.projects == {}


async def test_the_arrows_of_qts_own_file_dialog_show_in_the_dark(desk):
    await desk.open()
    await desk.click("Open project")
    dialog = await until(QApplication.activeModalWidget)
    arrow = dialog.findChild(QToolButton, "toParentButton").icon().pixmap(16).toImage()
    assert arrow.pixelColor(8, 8).lightness() > 200
    desk.press("Esc")
    await desk.closes_its_dialog()


async def test_a_closed_project_is_untrusted_and_its_chats_return_with_it(sandbox, scripted_claude, desk):
    await desk.open_chat(history.write_chat(sandbox, history.ordinary_turns(1), "Kept"))
    desk.press("Ctrl+K")
    await desk.choose("Close Project")
    await desk.sees("drops its permission level and rules")
    await desk.click("Close project")
    await desk.sees("Welcome to Roost")
    await desk.restart()
    assert sidebar(desk) == {} and "Welcome to Roost" in desk.text()
    await desk.window.present(Show(folder=str(sandbox.project)))
    await desk.click("Trust and open")
    await until(lambda: "Kept" in sidebar(desk))


async def test_the_window_opens_with_the_saved_look_or_names_the_mistake_in_the_file(
    sandbox, scripted_claude, desk
):
    sandbox.folders.settings.write_text("text_size = 20")
    await desk.open()
    assert desk.page.composer.editor.font().pixelSize() == 20
    sandbox.folders.settings.write_text("text_sise = 20")
    await desk.restart()
    await desk.sees("there is no setting named text_sise")


async def test_a_damaged_database_is_explained(sandbox, desk):
    sandbox.folders.database.write_text("nonsense " * 200)
    await desk.launch()
    await desk.sees("is damaged, and Roost has left it untouched")
    await desk.click("Technical details")
    await desk.sees("file is not a database")
    await desk.photograph("damaged")
    await desk.click("Quit")
    await desk.has_quit()


async def test_a_chat_from_the_socket_appears_live_and_is_unread_if_it_ends_out_of_view(
    sandbox, scripted_claude, desk
):
    await desk.open()
    client = await Client.connect(sandbox.folders.socket)
    prompt = "Outside\n" + play(say("so far"), wait_for(sandbox.root / "go"))
    await client.run(Ask(Prompt(prompt), folder=str(sandbox.project)))
    await client.close()
    await desk.choose("Outside")
    await desk.reads("so far")
    await desk.click("New chat")
    (sandbox.root / "go").touch()
    await until(lambda: sidebar(desk) == {"Outside": "Finished, unread"})
    await desk.choose("Outside")
    await until(lambda: sidebar(desk) == {"Outside": "Finished"})


async def test_a_vanished_folder_keeps_the_prompt_in_the_composer(sandbox, scripted_claude, desk):
    await desk.open()
    shutil.rmtree(sandbox.project)
    await desk.send("precious")
    await desk.sees("does not exist")
    assert desk.draft == "precious"
    await desk.photograph("vanished")


async def test_a_failed_turn_shows_its_diagnostic_and_can_be_sent_again(sandbox, scripted_claude, desk):
    await desk.open()
    scripted_claude.break_down()
    await desk.send("precious")
    await desk.settles("failed")
    await desk.reads("Technical details")
    await desk.photograph("failed")
    scripted_claude.repair()
    await desk.click("Send again")
    await desk.reads("You said: precious")


@pytest.mark.slow
async def test_a_hung_codex_offers_a_restart_and_names_the_chats(scripted_codex, desk):
    await desk.open()
    await desk.click("Ask to write")
    await desk.choose_in_menu("Read-only")
    await desk.send("Bystander\n" + play(say_and_hang("waiting")))
    await desk.reads("Thinking")
    await desk.click("New chat")
    await desk.send(play(say("then"), scripted.freeze_process(), hang()))
    await desk.reads("Thinking")
    await until(has_a_frozen_child)
    await desk.click("Stop")
    await desk.sees("Restarting it interrupts “Bystander”.")
    await desk.photograph("hung")
    await desk.click("Restart Codex")
    await until(lambda: sidebar(desk)["Bystander"] == "Interrupted")
    await desk.loses("stopped responding")


async def test_closing_asks_first_while_an_agent_works(scripted_claude, desk):
    await desk.open()
    await desk.send("Busy\n" + play(hang()))
    await desk.settles("running")
    desk.window.close()
    await desk.sees("•  Busy")
    await desk.photograph("quit")
    await desk.click("Cancel")
    await desk.loses("Quit while")
    assert desk.window.isVisible() and desk.chat.status == "running"
    await desk.focus("Message")
    desk.press("Ctrl+Q")
    await desk.click("Quit")
    await desk.has_quit()


@pytest.mark.slow
async def test_settings_change_the_theme_and_the_program_at_once_and_are_kept(sandbox, scripted_claude, desk):
    program = (sandbox.bin / "claude").rename(sandbox.root / "elsewhere")
    await desk.open()
    await desk.click("Settings")
    for appearance, colors in THEMES.items():
        await desk.click(appearance.replace("-", " ").capitalize())
        await until(lambda c=colors: desk.window.grab().toImage().pixelColor(260, 300) == QColor(c["page"]))
        await desk.photograph(f"settings-{appearance}")
    await desk.click("Larger text")
    await desk.click("Choose program: Claude Code")
    await desk.choose_file(program)
    await desk.sees(f"Ready · {program}")
    await desk.pick("Go to", "Turns")
    field = desk.window.focusWidget()
    assert field.accessibleName() == "Time limit" and not field.visibleRegion().isEmpty()
    assert field.palette().placeholderText().color().lightness() < 170  # well below the white of a value
    await desk.focus("Time limit")
    desk.type("x")
    desk.press("Return")
    await desk.sees("silence_minutes")
    kept = read_settings(sandbox.folders.settings)
    assert (kept.appearance, kept.text_size, kept.silence_minutes) == ("high-contrast", 15, 15)
    assert desk.page.composer.editor.font().pixelSize() == 15
    await desk.click("Show log")
    await desk.sees("Claude Code is ready")
    await desk.photograph("log")
    await desk.click("Close")


@pytest.mark.parametrize("appearance", ["light", "dark"])
async def test_a_busy_chat_fits_the_smallest_window(sandbox, scripted_claude, desk, appearance):
    sandbox.git("init", "-q", "-b", "feature/a-branch-with-a-rather-long-name")
    await desk.open()
    await desk.link.run(ChangeSetting("appearance", appearance))
    desk.window.resize(720, 480)
    await desk.send("A very long title " * 6 + "\n" + play(scripted.ask_commands(2)))
    await desk.sees("1 of 2 waiting")
    await until(lambda: desk.button("Allow"))
    await desk.photograph(f"small-{appearance}")
    assert desk.window.size().toTuple() == (720, 480)
    for name in ("Allow", "Always allow in this run", "Technical details", "Stop"):
        button = desk.button(name)
        await until(lambda shown=button: shown.visibleRegion().boundingRect().size() == shown.sizeHint())


async def test_the_open_chat_stays_in_view_when_the_sidebar_shrinks(sandbox, desk):
    for _ in range(8):
        history.write_chat(sandbox, history.ordinary_turns(1), pinned=True)
    await desk.open_chat(history.write_chat(sandbox, history.ordinary_turns(1)))
    chats = desk.shell.chat_list
    await until(lambda: chats.entries and chats.lit_key == chats.entries[-1].key)
    desk.window.resize(720, 480)
    await until(lambda: chats.verticalScrollBar().value() == chats.verticalScrollBar().maximum() > 0)
    edge = desk.window.sidebar.grab().toImage().pixelColor(50, chats.y() - 1)
    assert edge == look.color("line")
    desk.shell.navigator.open_chat(chats.entries[1].key)
    await until(lambda: chats.verticalScrollBar().value() == 0)  # with its project's name


def test_every_bundled_icon_is_used():
    code = "".join(file.read_text() for file in (bundled("resources").parent / "desktop").rglob("*.py"))
    assert [
        icon.stem for icon in (bundled("resources") / "icons").glob("*.svg") if f'"{icon.stem}"' not in code
    ] == []
