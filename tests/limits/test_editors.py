"""What an editor shares, and how long Roost waits for one."""

import asyncio
import time

import pytest

from roost.model import limits
from roost.model.chats import Choice, Prompt
from roost.model.editors import context_of
from roost.model.errors import RoostError
from roost.model.operations.chatting import Ask
from roost.model.operations.editing import ListEditors, ReadBuffer
from roost.model.operations.reading import ListChats, ReadTurns
from tests.api.conftest import editor, server  # noqa: F401
from tests.support.editor import DONE, SILENCE, text
from tests.support.remembering import chat_in
from tests.support.running import said
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("scripted_claude")


@pytest.fixture
def window(editor, loop):  # noqa: F811
    return loop.run_until_complete(editor().open())


async def test_a_selection(roost, window):
    selected = "🐦" * (limits.SELECTION_BYTES // 4)
    with pytest.raises(RoostError, match="over 256 KiB"):
        await window.share("explain", selected + "x")
    await window.share("explain", selected)
    (chat,) = await roost.run(ListChats())
    (exchange,) = await roost.run(ReadTurns(chat.id, 0, 1))
    assert f"\n{selected}\n" in said(await roost.ended(exchange.turn))


@pytest.mark.parametrize(("over", "ending"), [(0, ""), (1, " and 1 more")])
async def test_the_files_that_the_context_names(sandbox, roost, window, over, ending):
    names, folder = [f"{each}.py" for each in range(limits.CONTEXT_FILES + over)], str(sandbox.project)
    paths = [f"{folder}/{name}" for name in names]
    await window.show(open_files=paths, unsaved_files=paths)
    prompt = Prompt("Hello", editor=context_of(folder, await roost.run(ListEditors())))
    lines = said(await roost.ended(await roost.run(Ask(prompt, folder=folder)))).splitlines()
    named = ", ".join(names[: limits.CONTEXT_FILES]) + ending
    assert lines[-2:] == [f"- Open files: {named}", f"- Files with unsaved changes: {named}"]


async def test_the_wait_for_an_answer(sandbox, roost, window):
    chat, file = await chat_in(roost), sandbox.project / "a.py"
    file.touch()
    await window.show(open_files=[str(file)], unsaved_files=[str(file)])
    window.answers["read_text"] = SILENCE

    async def read(answered_after):
        window.heard.clear()
        reading = asyncio.ensure_future(roost.run(ReadBuffer(chat, "a.py")))
        call = await until(lambda: next((each["call"] for each in window.heard if "call" in each), None))
        await asyncio.sleep(answered_after)
        window.send({"reply": call, "result": f"after {answered_after} s"})
        return await reading

    assert await read(limits.EDITOR_REPLY_SECONDS + 0.3) is None
    assert await read(limits.EDITOR_REPLY_SECONDS - 1) == "after 4 s"


async def test_the_wait_for_an_editor_to_connect(roost, window, editor):  # noqa: F811
    await window.enable()
    await window.aclose()
    first = await roost.ended(await roost.ask("The task", choice=Choice("vscode")))
    assert first.turn.status == "interrupted" and "VS Code is not connected" in first.turn.problem.message
    assert time.time() - first.turn.started_at >= limits.EDITOR_RETURN_SECONDS

    back = editor()
    back.answers, back.model_replies = window.answers, [[text("Here."), DONE]]
    turn = await roost.ask("Go on", chat=first.turn.chat)
    await asyncio.sleep(limits.EDITOR_RETURN_SECONDS - 0.7)
    await back.open()
    assert said(await roost.ended(turn)) == "Here." and "The task" in str(back.got("ask_model"))
