from tests.support import history
from tests.support.waiting import until


def titles(desk):
    return [entry.text for entry in desk.shell.chat_list.entries if not entry.is_heading]


def long_chat(sandbox):
    turns = list(history.ordinary_turns(300))
    turns[7] = history.turn(history.prompt("Where?"), history.message("An old Straße by the marsh."))
    turns[200] = history.turn(history.prompt("Again?"), history.message("The same STRASSE."))
    return history.write_chat(sandbox, turns, "Long")


async def test_prompt_history_lists_every_prompt_and_jumps_to_one(sandbox, desk):
    await desk.open_chat(long_chat(sandbox))
    await desk.click("300 prompts")
    await until(lambda: len(desk.shell.picker.list.entries) == 300)
    await desk.photograph("prompts")
    await desk.choose("Question 42?")
    await desk.reads("Answer 42.")


async def test_find_steps_through_matches_that_were_never_loaded(sandbox, desk):
    await desk.open_chat(long_chat(sandbox))
    await desk.focus("Message")
    desk.press("Ctrl+F")
    desk.type("strasse")
    await desk.sees("2 of 2")
    await desk.reads("The same STRASSE.")
    await desk.photograph("find")
    desk.press("Return")
    await desk.reads("An old Straße")
    desk.type("x")
    await desk.sees("No matches")
    desk.press("Escape")
    assert desk.page.composer.editor.hasFocus()


async def test_search_finds_words_in_any_chat_and_opens_the_place(sandbox, desk):
    long_chat(sandbox)
    await desk.open_chat(history.write_chat(sandbox, history.ordinary_turns(1), "Marsh birds"))
    await desk.click("Search")
    desk.type("mars")
    await desk.sees("An old Straße by the marsh. Long")
    await desk.photograph("search")
    await desk.choose("An old")
    await desk.reads("An old Straße")
    assert desk.chat.title == "Long"


async def test_the_palette_reaches_actions_and_chats_to_pin_archive_and_restore(sandbox, desk):
    async def by_palette(typed):
        await desk.focus("Message")
        desk.press("Ctrl+K")
        desk.type(typed)
        desk.press("Return")

    first, _ = (history.write_chat(sandbox, history.ordinary_turns(1), title) for title in ("Alpha", "Beta"))
    await desk.open_chat(first)
    await by_palette("beta")
    await until(lambda: desk.chat.title == "Beta")
    await by_palette("pin or")
    await until(lambda: titles(desk) == ["Beta", "Alpha"])
    desk.press("Ctrl+K")
    await desk.sees("New Chat")
    await desk.photograph("palette")
    desk.press("Escape")
    await by_palette("archive or")
    await until(lambda: titles(desk) == ["Alpha"])
    await desk.restart()
    assert titles(desk) == ["Alpha"]
    await by_palette("archived chats")
    await desk.choose("Beta")
    await desk.click("More")
    await desk.choose_in_menu("Restore")
    await desk.choose("Alpha")
    await until(
        lambda: (
            titles(desk) == ["Beta", "Alpha"] and not any(each.archived for each in desk.link.chats.values())
        )
    )


async def test_a_path_and_line_opens_in_the_users_editor_as_one_argument(sandbox, desk):
    (sandbox.project / "send.py").touch()
    sandbox.script("code", 'printf "%s\\n" "$@" > "$HOME/opening" && mv "$HOME/opening" "$HOME/opened"')
    await desk.open_chat(history.write_chat(sandbox, [history.turn(history.message("send.py:47"))]))
    await desk.reads("send.py:47")
    desk.page.transcript.setFocus()
    desk.press("Tab", "Return")
    await until((sandbox.home / "opened").exists)
    assert (sandbox.home / "opened").read_text() == f"--goto\n{sandbox.project}/send.py:47\n"


async def test_find_reaches_every_match_of_a_long_reply(sandbox, desk):
    reply = "\n\n".join(f"Late {number} is late." for number in range(60))
    await desk.open_chat(history.write_chat(sandbox, [history.turn(history.message(reply))]))
    await desk.click("Find in this chat")
    desk.type("late")
    await desk.sees("120 of 120")
    desk.press("Shift+Return")
    await desk.reads("Late 0 is")
    assert "1 of 120" in desk.text() and "Late 59" not in desk.transcript()


async def test_typing_in_the_transcript_reaches_the_composer_and_sending_returns_to_the_end(
    sandbox, scripted_claude, desk
):
    await desk.open_chat(long_chat(sandbox))
    desk.page.transcript.setFocus()
    desk.press("Home")
    await desk.reads("Answer 0.")
    desk.type("hello")
    desk.press("Return")
    await desk.reads("You said: hello")


async def test_a_restart_returns_to_the_chat_that_was_open(sandbox, desk):
    for title in ("One", "Two"):
        history.write_chat(sandbox, history.ordinary_turns(1), title)
    await desk.open()
    for title in ("One", "Two"):
        await desk.choose(title)
        await desk.restart()
        assert desk.chat.title == title
