"""An editor's models from the command line, with Roost as its own process."""

import asyncio
from contextlib import aclosing

from tests.support.editor import DONE, MODEL, StandInEditor, text
from tests.support.waiting import until


async def test_a_turn_on_an_editors_model_loads_no_model_library(sandbox, cli):
    with (imports := sandbox.root / "imports").open("w") as errors:
        cli.start("serve", stderr=errors, env=sandbox.environment | {"PYTHONPROFILEIMPORTTIME": "1"})
    await until(sandbox.folders.socket.exists)
    await asyncio.to_thread(cli, "trust", sandbox.project, "--yes")
    async with aclosing(StandInEditor(sandbox)) as code:
        await (await code.open()).enable()
        code.model_replies = [[text("Hello."), DONE]]
        answer = await asyncio.to_thread(cli.json, "ask", "Hi", "--agent", "vscode", "--model", MODEL)
    assert (answer["status"], answer["text"]) == ("completed", "Hello.")
    assert "endpoint.editor" in imports.read_text() and "pydantic_ai" not in imports.read_text()
