import asyncio

import pytest

import roost as package
from roost.model import limits
from roost.model.editor_calls import PROTOCOL
from roost.model.errors import RoostError
from roost.model.operations.chatting import StopChat
from roost.model.operations.editing import ListEditors
from roost.model.operations.system import ChangeSetting, OpenInEditor, OpenShell, OpenWorkspace
from tests.runtime.test_opening import recorder
from tests.runtime.trying import worktree_chat
from tests.support.agents.scripted import ask_commands, hang, play
from tests.support.editor import SILENCE
from tests.support.tasks import write
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("scripted_claude")


@pytest.mark.parametrize(("step", "advice"), [(-1, "Run: roost install-vscode"), (1, "Update Roost")])
async def test_another_protocol_is_refused_with_what_to_update(server, editor, step, advice):
    window = await editor().connect()
    with pytest.raises(RoostError, match=advice):
        await window.request("editor.hello", protocol=PROTOCOL + step)
    with pytest.raises(RoostError, match=r"Send editor\.hello"):
        await window.request("editor.describe", window={"name": "Code"})
    assert not server.has_clients
    welcome = await window.request("editor.hello", protocol=PROTOCOL)
    assert welcome == {"version": package.__version__, "selection_bytes": limits.SELECTION_BYTES}


async def test_a_window_is_listed_until_it_goes_and_keeps_no_idle_roost_running(roost, server, editor):
    window = await editor().open()
    assert [each.roots for each in await roost.run(ListEditors())] == [(str(roost.sandbox.project),)]
    assert not server.has_clients
    await window.aclose()
    await until(lambda: roost.events[-1].windows == ())


async def test_every_window_hears_what_runs_and_what_waits(roost, editor):
    early = await editor().open()
    running = await roost.ask(f"Busy\n{play(hang())}")
    await roost.ask(f"Stuck\n{play(ask_commands(1))}", folder=await roost.another_project())
    await until(lambda: early.got("show_status")[-1] == {"running": ["Busy"], "waiting": ["Stuck"]})
    late = await editor().open()
    assert late.got("show_status") == [{"running": ["Busy"], "waiting": ["Stuck"]}]
    await roost.run(StopChat(running.chat))
    await until(lambda: late.got("show_status")[-1] == {"running": [], "waiting": ["Stuck"]})


async def test_a_file_opens_in_its_worktrees_window_or_else_the_projects_last_used(roost, editor):
    chat = await worktree_chat(roost)
    write(chat.folder, {"a.py": ""})
    other = await editor().open(roost.sandbox.folder("мой проект 2"), focused_at=9)
    older, newer = await editor().open(focused_at=1), await editor().open(focused_at=2)
    await roost.run(OpenInEditor(chat.id, "a.py", 7))
    await roost.run(OpenWorkspace(chat.id))
    own = await editor().open(chat.folder)
    await roost.run(OpenInEditor(chat.id, "a.py", 8))
    lines = [[call["line"] for call in each.got("show_file")] for each in (other, older, newer, own)]
    assert lines == [[], [], [7], [8]]
    assert own.got("show_file")[0]["path"] == f"{chat.folder}/a.py"
    assert newer.got("show_folder") == [{"path": chat.folder}]
    with pytest.raises(RoostError, match="outside this chat's folder"):
        await roost.run(OpenInEditor(chat.id, str(roost.sandbox.folders.database), 1))


@pytest.mark.parametrize("fault", ["refuses", "is silent", "never reads", "closes"])
async def test_without_the_editors_answer_the_file_opens_the_usual_way(roost, editor, monkeypatch, fault):
    monkeypatch.setattr(limits, "EDITOR_REPLY_SECONDS", 600 if fault in ("refuses", "closes") else 0.1)
    started = recorder(roost.sandbox, "code")
    write(roost.sandbox.project, {"a.py": ""})
    chat = (await roost.ended(await roost.ask("hello"))).turn.chat
    window = await editor().open()
    window.answers["show_file"] = OSError("no") if fault == "refuses" else SILENCE
    if fault == "never reads":
        window.stop_reading()
    opening = asyncio.create_task(roost.run(OpenInEditor(chat, "a.py", 3)))
    if fault == "closes":
        await until(lambda: window.got("show_file"))
        await window.aclose()
    assert await started() == ["--goto", f"{roost.sandbox.project}/a.py:3"]
    await opening


async def test_a_terminal_that_the_editor_refuses_opens_outside_it_and_leaves_no_script(roost, editor):
    started = recorder(roost.sandbox, "terminal")
    await roost.run(ChangeSetting("terminal", "terminal"))
    chat = (await roost.ended(await roost.ask("hello"))).turn.chat
    window = await editor().open()
    window.answers["run_script"] = OSError("This window is in a container.")
    await roost.run(OpenShell(chat))
    assert len(window.got("run_script")) == 1
    assert await started() == [str(each) for each in roost.sandbox.folders.data.glob("*.command")]


async def test_nonsense_from_an_editor_costs_only_itself(roost, editor):
    window = await editor().open()
    for reply in (99, None, [1], {"a": 1}, "1"):
        window.send({"reply": reply, "result": "unasked"})
    with pytest.raises(RoostError, match=r"Expected `array`.*roots"):
        await window.show(roots="/")
    await window.show(roots=["", "relative", "nul\0"], active_file="", unsaved_files=["..", "\0"])
    assert (await roost.ended(await roost.ask("hello"))).turn.status == "completed"
