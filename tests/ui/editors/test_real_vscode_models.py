"""A provider's models in a real VS Code, from consent to its withdrawal. It is one journey, for speed."""

import pytest
from PySide6.QtGui import QImage

from roost.host import vscode
from roost.model import limits
from roost.model.chats import Choice, Prompt
from roost.model.operations.chatting import Ask, StopChat
from roost.model.operations.delegating import ReadWorker, ResumeWorker, SpawnWorker
from roost.model.operations.reading import ReadTurn
from roost.model.operations.writing import Attach
from tests.support.code_server import SECONDS, CodeServer
from tests.support.editor import MODEL
from tests.support.editor_provider import EditorProvider
from tests.support.running import said
from tests.support.waiting import until

pytestmark = pytest.mark.timeout(900)

HOLD = {"hold": True}
SWIFT = {"id": "swift-1.5", "name": "Acme Swift", "asks": True}  # for consent
DEEP = {"id": "deep", "name": "Acme Deep"}


@pytest.fixture
def code(sandbox, monkeypatch):
    for limit in ("EDITOR_REPLY_SECONDS", "AGENT_REPLY_SECONDS"):
        monkeypatch.setattr(limits, limit, SECONDS)
    editor = CodeServer(sandbox)
    vscode.install(sandbox.environment)
    editor.provider = EditorProvider(sandbox)
    return editor


async def ask(desk, text, chat=None, model=None, attachments=()):
    folder = None if chat else str(desk.sandbox.project)
    return await desk.link.run(Ask(Prompt(text, attachments), chat, folder, Choice("vscode", model)))


async def once(desk, turn, is_so=lambda exchange: not exchange.turn.status.is_open):
    async def reached():
        return is_so(exchange := await desk.link.run(ReadTurn(turn.id))) and exchange

    return await until(reached, SECONDS)


@pytest.mark.slow
async def test_a_model_is_enabled_works_survives_a_reload_and_never_prompts_unasked(repository, code, desk):
    await desk.open()
    async with code.showing(repository):
        await code.has_status("Roost: idle")
        code.provider.offer(DEEP)
        await enable_one_that_needs_no_consent(code, desk)
        await disable(code, "acme/deep")
        await until(lambda: "vscode" not in desk.link.agents)
        code.provider.offer(SWIFT, DEEP)
        await refuse_and_then_give_consent(code, desk)
        await read_a_file_and_see_an_image(code, desk)
        await stop_and_fail(code, desk)
        await reload_under_a_worker(code, desk)
        await withdraw_consent(code, desk)
        await enable_one_that_needs_no_consent(code, desk)
        await disable(code, MODEL)
        await code.page.get_by_placeholder("The model for work that names none").wait_for()
        await code.pick("acme/deep")
        await code.notifies("acme/deep is now the default.")
        assert desk.link.settings.agents["vscode"].model == "acme/deep"


async def enable_one_that_needs_no_consent(code, desk):
    await code.run("Notifications: Clear All Notifications")
    await code.run("Roost: Enable Model")
    await code.pick("Acme Deep")
    await code.notifies("In Roost it is now vscode/acme/deep.")
    assert desk.link.agents["vscode"].model("acme/deep").is_available


async def disable(code, model):
    await code.run("Roost: Disable Model")
    await code.pick(model)
    await code.notifies(f"Roost no longer uses {model}.")


async def refuse_and_then_give_consent(code, desk):
    async def enable(answer):
        await code.run("Roost: Enable Model")
        await code.pick("Acme Swift")
        await code.sees("also in the background", ".monaco-dialog-box")
        await code.photograph("vscode-model-consent")
        await code.page.locator(".monaco-dialog-box").get_by_role("button", name=answer).click()

    requests = len(code.provider.log)
    await enable("Cancel")
    await code.notifies(f"VS Code did not let Roost use {MODEL}.")
    assert "vscode" not in desk.link.agents and len(code.provider.log) == requests
    await enable("Allow")
    await code.notifies(f"In Roost it is now vscode/{MODEL}.")
    await until(lambda: desk.link.agents["vscode"].readiness == "ready")
    assert [each.name for each in desk.link.agents["vscode"].probe.models] == ["Acme Swift"]


async def read_a_file_and_see_an_image(code, desk):
    (desk.sandbox.project / "note").write_text("🐦 in the note\n")
    picture = QImage(4, 4, QImage.Format.Format_RGB32)
    picture.save(str(file := desk.sandbox.root / "dot.png"))
    image = await desk.link.run(Attach("dot.png", file.read_bytes()))
    code.provider.script(
        [{"thinking": "Hmm."}, {"tool": "read_file", "input": {"path": "note"}}, {"data": "usage"}],
        [{"text": "A "}, {"text": "bird."}, {"data": "stateful_marker"}],
    )
    exchange = await once(desk, await ask(desk, "What is in the note?", attachments=(image,)))
    assert (exchange.turn.problem, said(exchange)) == (None, "A bird.")
    *_, seen, called, result = code.provider.last_parts
    assert seen["data"] == "image/png" and seen["bytes"]
    assert called["input"] == {"path": "note"} and called["call"] == result["call"]
    assert "🐦 in the note" in result["result"]


async def stop_and_fail(code, desk):
    code.provider.script(
        [{"text": "Slowly"}, HOLD],
        [{"data": "audio/wav"}],
        [{"tool": "list_files", "input": {}}, {"error": "Bad key sk-abcdefgh12345"}],
    )
    await once(desk, turn := await ask(desk, "Take your time"), said)
    await desk.link.run(StopChat(turn.chat))
    # This VS Code never tells the provider, so test_bridge.py checks that the request is cancelled.
    assert (await once(desk, turn)).turn.status == "interrupted"
    for model, cause in (
        (None, "a part that Roost cannot use: data of type audio/wav."),
        (None, "failed in VS Code: Bad key [key]"),
        ("acme/deep", "acme/deep is not enabled for Roost."),
    ):
        exchange = await once(desk, await ask(desk, "Try", model=model))
        assert exchange.turn.status == "failed" and cause in exchange.turn.problem.message
        assert "action" not in [item.kind for item in exchange.items]


async def reload_under_a_worker(code, desk):
    code.provider.script([{"text": "One, two"}, HOLD], [{"text": "three."}])
    here = {"workspace_root": str(desk.sandbox.project)}
    worker = await desk.link.run(SpawnWorker("first", "Count to three", model=f"vscode/{MODEL}", **here))

    async def is_at(state, output):
        now = await desk.link.run(ReadWorker(worker.id, **here))
        return (now.state, now.output) == (state, output) and now

    await until(lambda: is_at("running", "One, two"), SECONDS)
    await code.run("Developer: Reload Window")
    cut = await until(lambda: is_at("interrupted", "One, two"), SECONDS)
    assert "closed or reloaded" in cut.turns[0].error
    await until(lambda: not desk.link.editors)
    await until(lambda: desk.link.editors, SECONDS)
    await desk.link.run(ResumeWorker(worker.id, "second", **here))
    await until(lambda: is_at("completed", "three."), SECONDS)
    assert {"text": "One, two\n[This reply was cut off here.]"} in code.provider.last_parts


async def withdraw_consent(code, desk):
    await code.run("Accounts: Manage Trusted Extensions For Account")
    await code.pick("Language Models")
    await code.pick("Roost")
    await code.page.locator(".quick-input-widget").get_by_role("button", name="OK").click()
    requests = len(code.provider.log)
    failed = (await once(desk, await ask(desk, "Are you there?"))).turn
    assert "no longer lets Roost use" in failed.problem.message and len(code.provider.log) == requests
    assert not await code.page.locator(".monaco-dialog-box").count()
