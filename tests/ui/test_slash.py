import subprocess

from hypothesis import given
from hypothesis import strategies as st

from roost.model.chats import Prompt
from roost.ui.composer.slash import as_typed
from tests.support.agents.scripted import hang, play
from tests.support.agents.steps import Say
from tests.support.waiting import until

OWN = (
    "help new clear model effort compact rewind fork rename info usage resume export cancel terminal "
    "undo redo diff new-task commit land"
)


async def chat_of(desk, *prompts):
    await desk.open()
    for turns, prompt in enumerate(prompts, 1):
        await desk.send(prompt)
        await desk.settles(turns=turns)


async def test_slash_completes_roosts_the_users_and_the_agents_commands(sandbox, claude, desk):
    (sandbox.folder("data/templates") / "Release Notes.md").write_text("Write notes for $ARGUMENTS, briefly.")
    await desk.open()
    await desk.focus("Message")
    desk.type("/")
    listed = desk.page.composer.completion.list
    names = [entry.text[1:] for entry in await until(lambda: listed.entries)]
    assert set(names) >= {
        *OWN.split(),
        "commit-files",
        "plan",
        "fix",
        "test",
        "review",
        "agent-compact",
        "init",
        "login",
    }
    assert len(names) == len(set(names))
    await desk.photograph("slash")
    desk.type("rele")
    await until(lambda: listed.entries[0].text == "/release-notes")
    desk.press("Tab")
    desk.type("v2")
    desk.press("Return")
    await desk.settles()
    assert "Write notes for v2, briefly." in claude.model.requests[0].prompts


async def test_an_unknown_command_stays_in_the_box_and_text_with_a_slash_reaches_the_model(real_agent, desk):
    await chat_of(desk, "//compact is a word", "/etc/hosts is wrong")
    assert "/compact is a word" in real_agent.model.requests[0].prompts
    assert "//" not in desk.transcript() and "/etc/hosts is wrong" in real_agent.model.requests[1].prompts
    await desk.send("/nonsense now")
    await desk.sees("There is no command /nonsense")
    assert desk.draft == "/nonsense now"


async def test_compact_rewind_fork_and_clear_change_what_a_real_agent_remembers(real_agent, desk):
    async def remembered(prompt):
        turns = desk.chat.turn_count + 1
        await desk.send(prompt)
        await desk.settles(turns=turns)
        return [
            word
            for word in ("aardvark", "bittern", "THE SUMMARY")
            if word in real_agent.model.requests[-1].text
        ]

    await chat_of(desk, "aardvark", "bittern")
    original = desk.chat.id
    await desk.send("/fork")
    await until(lambda: desk.chat.title == "aardvark (fork)")
    await desk.reads("bittern")
    await desk.send("/rewind")
    await desk.choose("bittern")
    await desk.click("Rewind")
    await until(lambda: desk.draft == "bittern" and "bittern" not in desk.transcript())
    await desk.focus("Message")
    desk.press("Ctrl+A", "Backspace")
    assert await remembered("in the fork") == ["aardvark"]
    desk.shell.navigator.open_chat(original)
    assert await remembered("in the original") == ["aardvark", "bittern"]
    real_agent.model.script([Say("THE SUMMARY")])
    await desk.send("/compact")
    await desk.settles(turns=4)
    assert "compact" in desk.transcript().rpartition("/compact")[2].lower()
    assert "THE SUMMARY" in await remembered("after")
    await desk.send("/clear")
    await desk.click("Clear")
    await desk.sees("What shall we do")
    assert await remembered("afresh") == []


async def test_resume_opens_a_conversation_begun_in_the_agents_own_program(sandbox, real_agent, desk):
    real_agent.model.script([Say("Herons wade.")])
    arguments = ["exec", "--skip-git-repo-check"] if real_agent.id == "codex" else ["-p"]
    own_program = [sandbox.bin / real_agent.id, *arguments, "Tell me of herons"]
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "check": True}
    subprocess.run(own_program, cwd=sandbox.project, env=sandbox.environment, **options)
    await chat_of(desk, "Roost's own")
    await desk.send("/resume")
    await desk.sees("Tell me of herons")
    assert [entry.text for entry in desk.shell.picker.list.entries if entry.choose] == ["Tell me of herons"]
    await desk.photograph("resume")
    await desk.choose("Tell me of herons")
    await desk.reads("Herons wade.")
    await desk.send("And egrets?")
    await desk.settles(turns=2)
    assert "Herons wade." in real_agent.model.requests[-1].text


async def test_terminal_and_login_run_the_agents_own_program_in_the_chats_folder(sandbox, claude, desk):
    await chat_of(desk, "hello")
    ran = sandbox.root / "ran"
    sandbox.script("claude", f'echo "$PWD $*" >> {ran}')
    sandbox.folders.settings.write_text('terminal = "sh"')
    await desk.send("/terminal")
    await until(
        lambda: (
            ran.exists() and ran.read_text() == f"{sandbox.project} --resume={desk.chat.bookmark.session}\n"
        )
    )
    await desk.send("/login")
    await until(lambda: ran.read_text().endswith(f"{sandbox.project} auth login\n"))


async def test_the_small_commands(sandbox, scripted_claude, desk):
    await chat_of(desk, "hello")
    await desk.send("/rename  Better name ")
    await until(lambda: desk.window.windowTitle() == "Better name - Roost")
    for command, shown in (("/info", desk.chat.bookmark.session), ("/usage", "Tokens out")):
        await desk.send(command)
        await desk.sees(shown)
        await desk.photograph(command[1:])
        await desk.click("Close")
    await desk.send("/export")
    await desk.choose_file(saved := sandbox.root / "chat.md")
    await until(lambda: saved.exists() and "You said: hello" in saved.read_text())
    await desk.send(play(hang()))
    await desk.settles("running")
    await desk.send("/cancel")
    await desk.settles("interrupted")
    await desk.send("/help")
    await desk.choose("/new")
    await desk.sees("What shall we do")


@given(st.text("/ax \n", max_size=6))
def test_a_recalled_prompt_is_escaped_exactly_when_it_would_be_misread(text):
    first_word = text.split(" ")[0].split("\n")[0]
    is_misread = text.startswith("//") or (
        first_word.count("/") == 1 and first_word[0] == "/" and len(first_word) > 1
    )
    assert as_typed(Prompt(text)) == "/" * is_misread + text
