"""Adding, reconnecting and removing agents, and the one question for chats that lose a sign-in."""

import asyncio

from PySide6.QtGui import QGuiApplication

from roost.host.settings_file import read_settings
from roost.model.chats import Choice, Prompt
from roost.model.operations.chatting import Ask
from roost.model.operations.reading import ListChats
from roost.ui.accounts.sign_in_banner import SignInBanner
from tests.support.agents.steps import Say
from tests.support.waiting import until


async def test_codex_is_added_on_the_welcome_page_through_the_browser(sign_in_port, codex, desk):
    codex.sign_out()
    await desk.open()
    await desk.sees("signing in here signs it in too")
    await desk.photograph("welcome-signed-out")
    await desk.click("Sign in: Codex")
    (given_up,) = await until(lambda: desk.browser.visited)
    await desk.click("Copy link: Codex")
    assert QGuiApplication.clipboard().text() == given_up
    await desk.photograph("welcome-browser")
    await desk.click("Cancel: Codex")

    await desk.click("Sign in: Codex")
    (denied,) = await until(lambda: desk.browser.visited[1:])
    await asyncio.to_thread(codex.come_back_from_browser, denied, denied=True)
    await desk.sees("The sign-in to Codex failed")

    await desk.click("Sign in: Codex")
    await desk.click("Open again: Codex")
    await until(lambda: len(desk.browser.visited) == 4)
    address, again = desk.browser.visited[2:]
    assert address == again != given_up
    await asyncio.to_thread(codex.come_back_from_browser, address, "dev@example.invalid")
    await desk.sees("dev@example.invalid")
    await desk.loses("Open again")
    await desk.photograph("welcome-ready")
    assert desk.button("Start a chat") and "failed" not in desk.text() and codex.model.requests == []


async def test_claude_code_is_added_in_a_terminal_and_finish_verifies_it(sandbox, claude, desk):
    claude.sign_out()
    claude.log_in()
    (claude.home / ".credentials.json").unlink()
    sandbox.script("opener", 'cp "$1" "$HOME/opened"')
    sandbox.folders.settings.write_text('terminal = "opener {script}"')
    await desk.open()
    await desk.click("Agents")
    await desk.click("Sign in: Claude Code")
    await until(lambda: (opened := sandbox.home / "opened").exists() and "auth login" in opened.read_text())
    await desk.click("Finish: Claude Code")
    assert "is signed out" in (await desk.refusal()).message
    await desk.photograph("terminal-sign-in")
    claude.log_in("dev@example.invalid")
    await desk.click("Finish: Claude Code")
    await desk.sees("dev@example.invalid")
    await desk.loses("Finish")
    assert claude.model.requests == [] and "is signed out" not in desk.text()


async def test_a_removed_agent_is_not_offered_until_its_sign_in_is_used_again(sandbox, codex, claude, desk):
    await desk.open()
    desk.press("Ctrl+K")
    await desk.choose("Agents and Usage")
    await desk.click("Remove: Codex")
    await desk.click("Cancel")
    assert desk.link.agents["codex"].is_usable
    await desk.click("Remove: Codex")
    await desk.click("Remove")
    await desk.sees("Removed")
    assert read_settings(sandbox.folders.settings).agents["codex"].removed
    await desk.photograph("removed")
    await desk.click("New chat")
    await desk.send("/model")
    await desk.sees("Claude Code's default")
    assert "Codex" not in desk.text()
    desk.press("Escape")
    await desk.click("Agents")
    await desk.click("Use existing sign-in: Codex")
    await until(lambda: desk.button("Reconnect: Codex"))


async def signed_out_chats(desk, codex, number):
    codex.sign_out()
    await desk.open()
    for each in range(number):
        ask = Ask(Prompt(f"Chat {each}"), None, str(desk.sandbox.project), Choice("codex"), read_only=True)
        await desk.link.run(ask)
    await desk.sees(f"{number} chats stopped because Codex is not signed in.")


async def test_chats_that_lack_one_sign_in_are_asked_once_and_go_on_together(sign_in_port, codex, desk):
    await signed_out_chats(desk, codex, 3)
    await desk.choose("Chat 1")
    await desk.sees("This chat stopped for want of a sign-in to Codex.")
    assert len(desk.visible(SignInBanner)) == 1 and not desk.button("Send again")
    desk.window.resize(720, 480)
    await desk.photograph("sign-in-banner")
    await desk.click("Sign in")
    (address,) = await until(lambda: desk.browser.visited)
    await asyncio.to_thread(codex.come_back_from_browser, address)
    await desk.sees("Codex is signed in now.")
    assert codex.model.requests == []
    codex.model.script(*([Say("Back.")] for _ in range(3)))
    await desk.click("Go on with 3 chats")
    await until(lambda: [chat.status for chat in desk.link.chats.values()] == ["completed"] * 3)
    assert not desk.visible(SignInBanner)


async def test_dismissing_the_question_leaves_plain_failures(codex, desk):
    await signed_out_chats(desk, codex, 2)
    await desk.choose("Chat 0")
    await desk.click("Dismiss")
    await until(lambda: desk.button("Send again"))
    assert not desk.visible(SignInBanner) and not any(chat.stall for chat in desk.link.chats.values())


async def test_the_page_is_worked_by_keys_in_reading_order(sign_in_port, codex, claude, desk):
    codex.sign_out()
    await desk.open()
    await desk.click("Agents")
    await until(lambda: desk.button("Refresh"))
    await desk.tab_to("Remove: Codex")
    assert desk.tab_through(2) == ["Copy codex login", "Sign in: Codex"]
    desk.press("Return")
    await until(lambda: desk.button("Open again: Codex"))
    assert desk.tab_through(3) == ["Copy link: Codex", "Cancel: Codex", "Reconnect: Claude Code"]


async def test_the_button_says_checking_until_the_latest_check_ends(scripted_claude, desk):
    await desk.open()
    await desk.click("Agents")
    await until(lambda: desk.button("Refresh"))
    scripted_claude.hang_in_handshake()
    heard = len(scripted_claude.received)
    await desk.click("Refresh")
    await until(lambda: scripted_claude.received[heard:])
    await desk.click("Checking…")
    await desk.link.run(ListChats())  # by now the first check has been cancelled
    assert desk.button("Checking…")
