"""The language server and kvx highlighting in a real VS Code."""

import asyncio
import json
from contextlib import closing

import pytest

from roost.host import processes
from tests.support.code_server import SECONDS, CodeServer
from tests.support.lsp_client import PROJECT
from tests.support.outside import CommandLine, command_of
from tests.support.tasks import commit, write
from tests.support.waiting import until

pytestmark = pytest.mark.timeout(900)

DECISION = "Notes stay in ${HOME}, **not** in [a table](command:x): https://example.invalid"


@pytest.mark.slow
async def test_a_decision_a_lens_a_warning_and_a_plan(repository, sandbox):
    trap = sandbox.script("trap", f"touch {sandbox.root}/sprung")
    settings = {"roost.languageServer": True, "roost.program": str(trap)}
    commit(sandbox, PROJECT | {".vscode/settings.json": json.dumps(settings)})
    code = CodeServer(sandbox)

    def servers():
        return [each for each in processes.marked({"HOME": str(sandbox.home)}) if "lsp" in command_of(each)]

    with closing(CommandLine(sandbox)) as cli:
        for verb in (["install-vscode"], ["trust", repository], ["plan", "start", "1.1"], ["stop"]):
            await asyncio.to_thread(cli, *verb)
        async with code.showing(repository):
            await until(servers, SECONDS)
            await code.open("main.py")
            await code.has_status("Roost: off")
            await remember_and_hover(code)
            await edit_outside_the_task(code)
            await click_a_lens(code)
            await read_the_plan(code)
            write(repository, {".vscode/settings.json": "{}"})
            await until(lambda: not servers(), SECONDS)
    assert not (sandbox.root / "sprung").exists()


async def hover(code, text):
    await code.page.mouse.move(0, 0)  # over the text, it would close the hover
    await code.press("Control+k", "Control+i")
    await code.sees(text, ".monaco-hover")


async def go_to(code, place):
    await code.press("Control+p")
    await code.page.locator(".quick-input-box input").fill(place)
    await code.pick(name := place.partition(":")[0].rpartition("/")[2])
    await code.page.locator(f".monaco-editor.focused[data-uri$='/{name}']").wait_for()


async def remember_and_hover(code):
    await code.run("Roost: Remember a Decision")
    await code.sees("About main.py.", ".quick-input-message")
    await code.page.locator(".quick-input-box input").fill(DECISION)
    await code.press("Enter")
    await code.notifies("Remembered for main.py.")
    await go_to(code, "main.py:3:12")
    await hover(code, DECISION)
    assert not await code.page.locator(".monaco-hover .hover-contents a").count()
    await code.photograph("vscode-hover")
    await code.press("Escape")


async def edit_outside_the_task(code):
    await code.type_at_top("import os\n")
    await code.page.locator(".squiggly-warning").first.wait_for()
    await code.press("F8")
    await code.sees("outside what task 1.1 may touch", ".marker-widget")
    await code.photograph("vscode-scope")


async def click_a_lens(code):
    await go_to(code, "notes/store.py")
    await code.page.locator(".codelens-decoration a", has_text="1 reference by name").click()
    await code.sees("main.py", ".peekview-title")
    await code.photograph("vscode-lens")


async def read_the_plan(code):
    await go_to(code, "spec/notes/spec.kvx")
    await code.type_at_top("oops\n")
    await code.page.locator(".squiggly-error").first.wait_for()
    await go_to(code, "spec/notes/spec.kvx:17:15")
    await hover(code, "Wave 0, in progress.")
    line = code.page.locator(".editor-instance .view-line", has_text="the first")
    colours = "spans => new Set(spans.map(each => getComputedStyle(each).color)).size"
    assert await line.locator("span > span").evaluate_all(colours) >= 4  # key, sign, string and comment
    await code.photograph("vscode-kvx")
