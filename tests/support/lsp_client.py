"""An editor made of pygls's client, on a real `roost lsp`."""

import sys
from contextlib import asynccontextmanager

from lsprotocol import converters, types
from pygls.lsp.client import LanguageClient

from tests.support.waiting import until

CAPABLE = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
    },
    "window": {"workDoneProgress": True},
    "workspace": {"codeLens": {"refreshSupport": True}},
}
CONVERTER = converters.get_converter()

WORKFLOW = '[meta]\nactive_feature = "notes"\n'
SPEC = """\
[req.1]
title = "Keep notes"
ac_1  = "A note survives ${HOME}."
[task.1]
title = "Storage"
[task.1.1]
title   = "Save a note"  # the first
status  = "pending"
wave    = 0
reqs    = ["1.1"]
symbols = ["save_note"]
touches = ["notes/store.py"]
[task.1.2]
title    = "List notes"
wave     = 1
requires = ["1.1"]
reqs     = ["1.1"]
"""
PROJECT = {
    "spec/workflow.kvx": WORKFLOW,
    "spec/notes/spec.kvx": SPEC,
    "notes/store.py": "class Store:\n    def save_note(self, text):\n        return text\n",
    "main.py": "from notes.store import Store\n\nStore().save_note('a')\n",
}


class LspEditor:
    """Files are named from `folder`. A place is a line, from 0, and a column in UTF-16 units."""

    def __init__(self, folder):
        self.folder, self.client = folder, LanguageClient("test", "1")
        self.messages, self.progress, self.diagnostics, self.refreshes = [], [], {}, []
        self._version = 0
        for method, take in {
            types.WINDOW_SHOW_MESSAGE: lambda said: self.messages.append(said.message),
            types.WINDOW_LOG_MESSAGE: lambda said: self.messages.append(said.message),
            types.WINDOW_WORK_DONE_PROGRESS_CREATE: lambda _: None,
            types.PROGRESS: lambda said: self.progress.append(said.value),
            types.WORKSPACE_CODE_LENS_REFRESH: lambda *_: self.refreshes.append(None),
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: lambda said: self.diagnostics.update(
                {said.uri: said.diagnostics}
            ),
        }.items():
            self.client.feature(method)(take)

    @property
    def process(self):
        return self.client._server

    def uri(self, name):
        return (self.folder / name).as_uri()

    def tell(self, method, **params):
        self.client.protocol.notify(method, _typed(method, params))

    async def request(self, method, **params):
        """Plain JSON in, and out."""
        found = await self.client.protocol.send_request_async(method, _typed(method, params))
        return CONVERTER.unstructure(list(found) if isinstance(found, tuple) else found)

    def open(self, name, text=None):
        text = (self.folder / name).read_bytes().decode("utf-8-sig") if text is None else text
        document = {"uri": self.uri(name), "languageId": "any", "version": 0, "text": text}
        self.tell("textDocument/didOpen", textDocument=document)

    def edit(self, name, text):
        self._version += 1
        document = {"uri": self.uri(name), "version": self._version}
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    async def ask(self, what, name, line=None, column=0, **more):
        at = {} if line is None else {"position": {"line": line, "character": column}}
        return await self.request(f"textDocument/{what}", textDocument={"uri": self.uri(name)}, **at, **more)

    async def definitions(self, *at):
        return places(await self.ask("definition", *at))

    async def references(self, *at, with_definitions=False):
        return places(await self.ask("references", *at, context={"includeDeclaration": with_definitions}))

    async def hover(self, *at):
        return found["contents"]["value"] if (found := await self.ask("hover", *at)) else ""

    async def shows(self, name, *expected):
        """Waits for exactly these diagnostics, each a line and a part of its message."""

        def is_so():
            shown = self.diagnostics.get(self.uri(name), ())
            return len(shown) == len(expected) and all(
                each.range.start.line == line and part in each.message
                for each, (line, part) in zip(shown, expected, strict=True)
            )

        await until(is_so)


def places(locations):
    return [
        (each["uri"], start["line"], start["character"], each["range"]["end"]["character"])
        for each in locations or ()
        for start in [each["range"]["start"]]
    ]


@asynccontextmanager
async def lsp_editor(sandbox, *folders, capabilities=CAPABLE, options=None, status=0):
    """Leaving it checks that the server ends cleanly and has printed no error."""
    editor = LspEditor((folders := folders or (sandbox.project,))[0])
    client, command = editor.client, (sys.executable, "-m", "roost", "lsp", "--stdio")
    await client.start_io(*command, env=sandbox.environment, cwd=sandbox.home)
    try:
        named = [{"uri": each.as_uri(), "name": each.name} for each in folders]
        await editor.request(
            "initialize", capabilities=capabilities, workspaceFolders=named, initializationOptions=options
        )
        editor.tell("initialized")
        yield editor
        if editor.process.returncode is None:
            await client.shutdown_async(None)
            client.exit(None)
        assert (await editor.process.stderr.read()).decode() == ""
        assert await editor.process.wait() == status
    finally:
        editor.process.stdin.close()
        await client.stop()


def _typed(method, params):
    return CONVERTER.structure(params, types.METHOD_TO_TYPES[method][2])
