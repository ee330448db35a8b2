"""The built-in agent on an editor's models, with windows that come, go and fall silent."""

from types import SimpleNamespace

import pytest

from roost.agents.builtin import replying
from roost.host.settings_file import read_settings
from roost.model import limits
from roost.model.chats import Choice
from roost.model.errors import RoostError
from roost.model.operations.accounts import ListEndpointModels, TryModel
from roost.model.operations.chatting import StopChat
from roost.model.operations.delegating import ReadWorker, ResumeWorker, SendToWorker, SpawnWorker
from roost.model.operations.system import ChangeSetting, ListAgents
from tests.support.editor import DONE, MODEL, SILENCE, call, text
from tests.support.own_agent import statuses
from tests.support.running import said
from tests.support.waiting import until

VSCODE = SimpleNamespace(id="vscode")


@pytest.fixture
def code(editor, loop):
    window = loop.run_until_complete(editor().open())
    loop.run_until_complete(window.enable())
    window.heard.clear()
    return window


async def status(roost):
    return next((each for each in await roost.run(ListAgents()) if each.info.id == "vscode"), None)


async def becomes(roost, readiness):
    async def is_so():
        return (found := await status(roost)).readiness == readiness and found

    return await until(is_so)


async def outcome(roost, **options):
    return await roost.ended(await roost.ask("Hello", VSCODE, **options))


def conversation(window):
    messages = window.got("ask_model")[-1]["messages"][1:]
    return [(each["role"], *(part["text"] for part in each["parts"])) for each in messages]


async def test_the_agent_exists_only_while_a_model_is_enabled(sandbox, roost, editor):
    code = await editor().open()
    code.model_replies = [[text("I only chat."), DONE]]
    with pytest.raises(RoostError, match="did not call the test's tool"):
        await code.enable("acme/chatty")
    assert not await status(roost)
    for model in (MODEL, "acme/deep", "other/maker/Big"):
        assert (await code.enable(model)).endswith(f"vscode/{model}.")
    agent = await becomes(roost, "ready")
    assert (agent.model().id, agent.billing, len(agent.probe.models)) == (MODEL, "unknown", 3)
    assert await code.request("editor.disable_model", model="acme/deep") == []
    assert await code.request("editor.disable_model", model=MODEL) == ["other/maker/Big"]
    assert "has no default model" in (await outcome(roost)).turn.problem.message
    with pytest.raises(RoostError, match="is not enabled"):
        await code.request("editor.prefer_model", model=MODEL)
    await code.request("editor.prefer_model", model="other/maker/Big")
    assert (await becomes(roost, "ready")).model().id == "other/maker/Big"
    await code.request("editor.disable_model", model="other/maker/Big")
    assert not await status(roost) and not read_settings(sandbox.folders.settings).agents


async def test_another_agent_keeps_its_id(roost, editor):
    await roost.run(ChangeSetting("agents.vscode", {"like": "codex"}))
    with pytest.raises(RoostError, match="Another agent has the id vscode"):
        await (await editor().open()).enable()


async def test_only_the_test_in_the_enabling_window_may_prompt(roost, editor):
    other, code = await editor().open(focused_at=9), await editor().open()
    await code.enable()
    assert [each["is_attended"] for each in code.got("ask_model")] == [True, True]
    assert "read its result" in await roost.run(TryModel("vscode"))
    assert [each["is_attended"] for each in other.got("ask_model")] == [False, False]
    assert [each.id for each in await roost.run(ListEndpointModels("vscode"))] == [MODEL]


async def test_a_window_that_closes_during_its_test_enables_nothing(roost, editor):
    code = await editor().open()
    code.model_replies = [[]]
    code.send({"id": 9, "method": "editor.enable_model", "params": {"model": MODEL}})
    await until(lambda: code.got("ask_model"))
    await code.aclose()
    await until(lambda: [each for each in roost.events if getattr(each, "windows", None) == ()])
    assert not await status(roost)


async def test_results_of_one_reply_go_back_together_with_the_models_options(sandbox, roost, code):
    await roost.run(ChangeSetting(f'agents.vscode.models."{MODEL}".temperature', 0))
    code.model_replies = [[call("list_files"), call("read_file", path="absent"), DONE], [text("So."), DONE]]
    assert statuses(await outcome(roost)) == ["done", "failed"]
    *_, called, results = (request := code.got("ask_model")[-1])["messages"]
    ids = [part["call"] for part in called["parts"]]
    assert [part["call"] for part in results["parts"]] == ids and len(set(ids)) == 2
    assert results["parts"][1]["text"].startswith("[failed]") and request["options"] == {"temperature": 0}


async def test_auto_never_picks_it(roost, code):
    ended = await roost.ended(await roost.ask("Hello"))
    assert "To use VS Code, pick it." in ended.turn.problem.message and not code.got("ask_model")


async def test_a_closed_editor_interrupts_holds_the_queue_and_carries_out_nothing(roost, code, editor):
    spare = await editor().open(roost.sandbox.root / "elsewhere", focused_at=9)
    code.model_replies = [[call("list_files"), text("First")]]
    await roost.hears(turn := await roost.ask("Hello", VSCODE), "First")
    queued = await roost.ask("Then this", VSCODE, chat=turn.chat, folder=None, steer=False)
    await code.aclose()
    cut = await roost.ended(turn)
    assert (cut.turn.status, statuses(cut)) == ("interrupted", []) and "closed" in cut.turn.problem.message
    assert (await roost.ended(queued)).turn.number is None and not spare.got("ask_model")
    assert (await roost.chat(turn.chat)).unread
    spare.model_replies = [[text("Second"), DONE]]
    assert said(await outcome(roost, chat=turn.chat, folder=None)) == "Second"
    assert conversation(spare)[1] == ("assistant", "First\n[This reply was cut off here.]")


async def test_closing_during_a_sub_agents_reply_interrupts_the_whole_turn(roost, code, editor):
    spare = await editor().open(roost.sandbox.root / "elsewhere")
    code.model_replies = [[call("delegate", role="guide", task="Look"), DONE], [text("Looking")]]
    await roost.hears(turn := await roost.ask("Hello", VSCODE), "Looking")
    await code.aclose()
    assert (await roost.ended(turn)).turn.status == "interrupted" and not spare.got("ask_model")


async def test_without_an_editor_the_prompt_is_kept_until_one_is_back(roost, code, editor, monkeypatch):
    monkeypatch.setattr(limits, "EDITOR_RETURN_SECONDS", 0)
    await code.aclose()
    assert not (await becomes(roost, "away")).model().is_available
    cut = (await roost.ended(await roost.ask("The task", VSCODE))).turn
    assert cut.status == "interrupted" and "not connected" in cut.problem.message
    back = editor()
    back.answers, back.model_replies = code.answers, [[text("Here."), DONE]]
    await back.open()
    await becomes(roost, "ready")
    assert said(await outcome(roost, chat=cut.chat, folder=None)) == "Here."
    assert conversation(back)[0] == ("user", "The task")


@pytest.mark.slow
async def test_windows_that_are_old_silent_or_without_it_are_passed_over(roost, code, editor, monkeypatch):
    monkeypatch.setattr(limits, "AGENT_REPLY_SECONDS", 1)
    old, silent, without = [await editor().open(focused_at=9) for _ in range(3)]
    old.answers = dict.fromkeys(("ask_model", "list_models"), RoostError("This extension is too old."))
    silent.answers["ask_model"], without.answers["ask_model"] = SILENCE, {"outcome": "not_enabled"}
    code.model_replies = [[text("Here."), DONE]]
    assert said(await outcome(roost)) == "Here." and silent.got("cancel_call")
    for window, status, cause in (
        (code, "failed", "Run “Roost: Enable Model”"),
        (without, "interrupted", "does not answer"),
        (silent, "failed", "roost install-vscode"),
    ):
        await window.aclose()
        ended = (await outcome(roost)).turn
        assert ended.status == status and cause in ended.problem.message


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([text("Half"), {"outcome": "failed", "detail": "503"}], "was cut off"),
        ([{"type": "HologramPart"}], "cannot use: HologramPart."),
        ([{"type": "text", "text": 7}], "cannot read"),
        ([text("Half"), {"outcome": "perhaps"}], "cannot read"),
        ([{"outcome": "missing"}], f"does not offer {MODEL}"),
    ],
    ids=range(5),
)
async def test_a_broken_reply_fails_and_is_not_asked_for_again(roost, code, steps, cause):
    code.model_replies = [steps]
    ended = (await outcome(roost)).turn
    assert ended.status == "failed" and cause in ended.problem.message and len(code.got("ask_model")) == 1


async def test_a_rate_limit_before_any_part_is_tried_again(roost, code, monkeypatch):
    monkeypatch.setattr(replying, "FIRST_PAUSE_SECONDS", 0)
    code.model_replies = [[{"outcome": "failed", "detail": "Rate limit exceeded"}], [text("Now."), DONE]]
    assert said(await outcome(roost)) == "Now."


async def test_stop_cancels_that_call_alone(roost, code):
    code.model_replies = [[text("One")], [text("Two")]]
    await roost.hears(first := await roost.ask("A", VSCODE, read_only=True), "One")
    await roost.hears(await roost.ask("B", choice=Choice("vscode", MODEL), read_only=True), "Two")
    await roost.run(StopChat(first.chat))
    number = next(each["call"] for each in code.heard if each["method"] == "ask_model")
    assert await until(lambda: code.got("cancel_call")) == [{"call": number}]


async def test_a_worker_is_interrupted_and_resumed_with_its_history_and_queue(sandbox, roost, code, editor):
    here = {"workspace_root": str(sandbox.project)}
    code.model_replies = [[call("list_files"), DONE], [text("Half")]]
    worker = await roost.run(SpawnWorker("spawn", "The task", model=f"vscode/{MODEL}", **here))

    async def is_at(state, output):
        now = await roost.run(ReadWorker(worker.id, **here))
        return (now.state, now.output) == (state, output)

    await until(lambda: is_at("running", "Half"))
    await roost.run(SendToWorker(worker.id, "send", "A follow-up", **here))
    await code.aclose()
    await until(lambda: is_at("interrupted", "Half"))
    resumed = await roost.run(ResumeWorker(worker.id, "resume", **here))  # before an editor is back
    back = editor()
    back.answers, back.model_replies = code.answers, [[text("Whole"), DONE], [text("Followed"), DONE]]
    await back.open()
    await until(lambda: is_at("completed", "Followed"))
    roles, texts = zip(*conversation(back), strict=True)
    assert roles == ("user", "assistant") * 3 + ("user",) and len(resumed.turns) == 2
    assert "The task" in texts[0] and texts[3].startswith("Half") and texts[6] == "A follow-up"
