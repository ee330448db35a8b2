"""An editor's commands, in a Roost that has no window."""

from pathlib import Path

import pytest

from roost.model import limits
from roost.model.chats import Access
from roost.model.errors import RoostError
from roost.model.operations.reading import ListChats
from roost.model.operations.system import ListProjects
from roost.model.operations.writing import ReadDraft
from tests.runtime.trying import worktree_chat
from tests.support.agents.scripted import hang, play
from tests.support.editor import span
from tests.support.waiting import until


async def prompt_received(agent):
    (sent,) = await until(lambda: agent.sent("session/prompt"))
    (block,) = sent["prompt"]
    return block["text"]


async def test_explain_sends_the_exact_text_read_only(scripted_acp, roost, editor):
    text = "\t🐦 ```fenced```\r\n\u2028 trailing  \n"
    said = await (await editor().open()).share("explain", text)
    (chat,) = await roost.run(ListChats())
    assert said.endswith(f"roost export {chat.id}") and chat.access is Access.READ_ONLY
    assert await prompt_received(scripted_acp) == (
        "Explain the selection in a.py:2-3.\n\n"
        f"Selected in a.py at 2:1-4:1 (line:column):\n````\n{text}\n````"
    )


async def test_fix_may_write_and_carries_the_diagnostics(scripted_acp, roost, editor):
    problem = {"range": span(2, 3, 2, 9), "severity": "error", "message": "No such name", "source": "mypy"}
    await (await editor().open()).share("fix", diagnostics=[problem])
    assert (await prompt_received(scripted_acp)).endswith("- 2:3-2:9 error: No such name (mypy)")
    assert [chat.access for chat in await roost.run(ListChats())] == [Access.WRITE]


async def test_fix_waits_while_another_chat_writes_in_the_checkout(repository, scripted_acp, roost, editor):
    busy = await roost.ask(play(hang()))
    await (await editor().open()).share("fix")
    assert {chat.status for chat in await roost.run(ListChats()) if chat.id != busy.chat} == {"queued"}


async def test_each_window_adds_to_its_own_project_or_worktree(scripted_claude, roost, editor):
    chat, another = await worktree_chat(roost), await roost.another_project()
    project = str(roost.sandbox.project)
    for root in (project, chat.folder, another):
        await (await editor().open(root)).share("add", f"from {root}")
    for key, root in ((project, project), (chat.id, chat.folder), (another, another)):
        (excerpt,) = (await roost.run(ReadDraft(key))).attachments
        assert (
            Path(excerpt.path).read_text().endswith(f"a.py at 2:1-4:1 (line:column):\n```\nfrom {root}\n```")
        )


async def test_a_workspace_that_holds_several_projects_goes_by_the_file(roost, editor):
    another = await roost.another_project()
    await (await editor().open(roost.sandbox.root)).share("add", path=f"{another}/{'д' * 200}.py")
    assert len((await roost.run(ReadDraft(another))).attachments) == 1


@pytest.mark.parametrize(
    ("purpose", "given", "cause"),
    [
        ("explain", {"text": ""}, "Nothing is selected"),
        ("explain", {"selections": []}, "Nothing is selected"),
        ("explain", {"text": "🐦" * (limits.SELECTION_BYTES // 4) + "x"}, "over 256 KiB"),
        ("explain", {"folder": "/", "path": "/a.py"}, "does not trust this folder"),
        ("explain", {"folder": "nul\0", "path": "/nul\0/a.py"}, "does not trust this folder"),
        ("add", {"path": "nul\0.py"}, "cannot be attached"),
        ("ask", {}, "no window"),
        ("fix", {"folder": None}, "not on this computer"),
        ("explain", {"folder": None}, "no window"),
        ("delete", {}, "Invalid enum value"),
    ],
    ids=lambda value: str(value)[:24],
)
async def test_a_refusal_names_its_cause_and_starts_nothing(roost, editor, purpose, given, cause):
    with pytest.raises(RoostError, match=cause):
        await (await editor().open()).share(purpose, **given)
    assert not await roost.run(ListChats()) and len(await roost.run(ListProjects())) == 1
