"""Chats at a limit, with the real Codex and Claude Code."""

import time

from roost.host.settings_file import read_settings
from roost.model.chats import Choice, Prompt
from roost.model.operations.chatting import Ask
from roost.model.worktrees import NewWorktree
from roost.ui.wording import when
from tests.support.agents.steps import Say
from tests.support.waiting import until
from tests.ui.canvas.board import Board

HOUR = 3600


def states(desk):
    return {
        entry.text: entry.state.split(",")[0]
        for entry in desk.shell.chat_list.entries
        if not entry.is_heading
    }


async def stalled(desk, codex, *titles):
    """Opens the first of these chats, and gives the words for when their limit resets."""
    resets_at = int(time.time() + HOUR)
    codex.subscribe()
    await desk.open()
    codex.model.script(*([codex.limit_reached(resets_at)] for _ in titles))
    codex.has_usage((300, 100, resets_at))
    for title in titles:
        await desk.link.run(Ask(Prompt(title), None, str(desk.sandbox.project), Choice("codex"), True))
    await until(lambda: states(desk) == dict.fromkeys(titles, "Stopped at a usage limit"))
    await desk.choose(titles[0])
    return when(resets_at, time.time())


async def test_one_answer_hands_all_chats_at_a_limit_to_another_agent(codex, claude, desk):
    at = await stalled(desk, codex, "First", "Second", "Third")
    await desk.sees("Your answer also serves 2 other chats.")
    assert not desk.button("Send again") and not desk.button("Go on with paid extra usage")
    await desk.photograph("limit")
    await desk.tab_to("Dismiss", "Backtab")
    keys = ["Continue with Claude Code (bills an API key)", f"Resume when it resets, {at}", "Only this chat"]
    assert desk.tab_through(4) == [*keys, "Message"]
    desk.window.resize(720, 480)
    await desk.photograph("limit-small")
    claude.model.script(*([Say("Taken over.")] for _ in range(3)))
    await desk.click("Only this chat")
    await desk.loses("also serves")
    await desk.click("Continue with Claude Code (bills an API key)")
    await desk.reads("Taken over.")
    assert [chat.title for chat in desk.link.chats.values() if chat.stall] == ["Second", "Third"]
    await desk.choose("Second")
    await desk.sees("also serves 1 other chat.")
    await desk.click("Continue with Claude Code (bills an API key)")
    await until(lambda: set(states(desk).values()) == {"Finished"})


async def test_a_resume_shows_its_time_survives_a_restart_and_can_be_cancelled(codex, desk):
    at = await stalled(desk, codex, "Paginate")
    await desk.click("Processes")
    board = Board(desk)
    await board.shows("Paginate", "Stopped at a usage limit")
    await desk.sees("1 needs you")
    await board.click("Paginate", "Go on…")
    await desk.click(f"Resume when it resets, {at}")
    await desk.sees(f"This chat resumes {at}")
    await desk.photograph("resuming")
    await desk.click("Processes")
    await board.shows("Paginate", f"Resumes {at}")
    await desk.sees("1 resuming")
    await desk.photograph("resuming-canvas")
    desk.window.close()
    await desk.sees("Quit with a resume scheduled?")
    await desk.photograph("resuming-quit")
    await desk.click("Quit")
    await desk.has_quit()

    await desk.open()
    assert states(desk) == {"Paginate": f"Resumes {at}"}
    await desk.click("Cancel")
    await until(lambda: states(desk) == {"Paginate": "Stopped at a usage limit"})
    desk.window.close()
    await desk.has_quit()


async def test_auto_asks_before_paid_extra_usage_and_offers_no_spent_agent(codex, claude, desk):
    resets_at = time.time() + HOUR
    codex.subscribe()
    codex.has_usage((300, 100, resets_at), extra=True)
    claude.has_usage((300, 100, resets_at + HOUR))
    await desk.open()
    await desk.send("Hello")
    await until(lambda: desk.button("Go on with paid extra usage"))
    assert "Continue with" not in desk.text() and codex.model.requests == []
    codex.model.script([Say("Paid for.")])
    await desk.click("Go on with paid extra usage")
    await desk.reads("Paid for.")


async def test_run_anyway_is_remembered_and_revoked_on_the_card(sandbox, claude, desk):
    claude.subscribe()
    claude.model.script([Say("Once.")], [Say("Always.")])
    await desk.open()
    await desk.send("Hello")
    await until(lambda: states(desk) == {"Hello": "Not sent: capacity unknown"})
    await desk.photograph("unknown-capacity")
    await desk.click("Run anyway")
    await desk.reads("Once.")
    await desk.settles()
    await desk.click("New chat")
    await desk.send("Again")
    await desk.click("Always run Claude Code anyway")
    await desk.reads("Always.")
    assert read_settings(sandbox.folders.settings).run_anyway == ("claude",)
    await desk.click("Agents")
    await desk.click("Revoke: Claude Code")
    await desk.loses("Auto may pick it")
    assert read_settings(sandbox.folders.settings).run_anyway == ()


async def test_auto_stays_auto_says_why_in_full_and_any_agent_can_take_over(codex, claude, desk):
    codex.subscribe()
    codex.has_usage((300, 10, time.time() + HOUR))
    codex.model.script([Say("Four.")])
    claude.model.script([Say("Still four.")])
    await desk.open()
    desk.window.resize(720, 600)
    await desk.send("What is 2 + 2?")
    await desk.reads("Auto: short request, fast model (provisional, not measured)")
    await desk.settles()
    assert desk.button("Auto") and "subscription" in desk.text()
    await desk.send("/model claude")
    await desk.sees("API key")
    await desk.send("Are you sure?")
    await desk.reads("Still four.")
    await desk.click_in_transcript("Details, collapsed")
    await desk.photograph("handed-over")
    assert desk.chat.agent == "claude"


async def test_a_task_in_the_reserve_says_why_and_starts_once_the_reserve_is_lowered(repository, codex, desk):
    codex.subscribe()
    codex.has_usage((300, 93, time.time() + HOUR))
    codex.model.script([Say("Done.")])
    await desk.open()
    task = await desk.link.run(
        Ask(Prompt("Tidy"), folder=str(repository), worktree=NewWorktree(), as_task=True)
    )
    await desk.choose("Tidy")
    wait = await until(lambda: desk.chat.wait)
    assert wait.reason == "quota"
    await desk.sees(wait.text)
    await desk.photograph("reserve")
    await desk.click("Settings")
    await desk.fill("Reserve", "5")
    desk.press("Return")
    await until(lambda: desk.link.chats[task.chat].status == "completed")
