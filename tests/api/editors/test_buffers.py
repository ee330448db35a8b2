"""Unsaved text: what an agent reads and writes, and the warning before it starts."""

import json

import pytest

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.operations.editing import EditBuffer, ReadBuffer
from tests.runtime.trying import worktree_chat
from tests.support.agents.scripted import play, request
from tests.support.editor import SILENCE
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("scripted_acp")

READ = request("fs/read_text_file", path="a.py")
WRITE = request("fs/write_text_file", path="a.py", content="the agent's")


@pytest.fixture
def file(sandbox):
    (sandbox.project / "a.py").write_text("on disk")
    return sandbox.project / "a.py"


@pytest.fixture
def window(editor, file, loop):
    window = loop.run_until_complete(editor().open(open_files=[str(file)], unsaved_files=[str(file)]))
    window.answers |= {"read_text": "typed", "replace_text": True}
    return window


async def replies(roost, *steps):
    exchange = await roost.ended(await roost.ask(play(*steps)))
    return [json.loads(item.text) for item in exchange.items if item.kind == "message"]


async def test_an_agent_reads_the_buffer_and_its_edit_goes_there(roost, window, file):
    assert await replies(roost, READ, WRITE) == [{"content": "typed"}, {}]
    assert window.got("replace_text") == [{"path": str(file), "before": "typed", "after": "the agent's"}]
    assert file.read_text() == "on disk"


async def test_an_edit_is_refused_if_the_user_has_typed_since(roost, window, file):
    window.answers["replace_text"] = False
    _, refusal = await replies(roost, READ, WRITE)
    assert "has changed in the editor" in refusal["message"] and file.read_text() == "on disk"


async def test_an_agent_that_has_not_seen_the_buffer_never_overwrites_it(roost, window, file, monkeypatch):
    monkeypatch.setattr(limits, "EDITOR_REPLY_SECONDS", 0.1)
    window.answers["read_text"] = SILENCE
    assert await replies(roost, READ, WRITE) == [{"content": "on disk"}, {}]
    assert not window.got("replace_text") and file.read_text() == "the agent's"


async def test_only_a_writing_chats_own_files_can_be_reached(roost, window):
    chat = (await roost.ended(await roost.ask("hello", read_only=True))).turn.chat
    assert await roost.run(ReadBuffer(chat, "a.py")) == "typed"
    with pytest.raises(RoostError, match="read-only"):
        await roost.run(EditBuffer(chat, "a.py", "typed", "new"))
    with pytest.raises(RoostError, match="outside this chat's folder"):
        await roost.run(ReadBuffer(chat, "../data/roost.db"))
    await window.show()
    assert await roost.run(ReadBuffer(chat, "a.py")) is None


async def test_only_a_turn_that_may_write_there_warns_of_unsaved_files(roost, window):
    await roost.ended(await roost.ask("hello", read_only=True))
    await worktree_chat(roost)
    exchange = await roost.ended(await roost.ask("hello"))
    (warning,) = await until(lambda: window.got("show_warning"))
    assert warning["text"].startswith("Unsaved in your editor: a.py.")
    kinds = [(item.kind, item.text) for item in exchange.items]
    assert kinds.index(("notice", warning["text"])) < kinds.index(("message", "You said: hello"))
