"""A real VS Code: code-server in Chromium, worked with keys and clicks."""

import asyncio
import importlib.util
import json
import os
import shutil
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from unittest.mock import patch
from urllib.parse import quote

from roost.host import processes
from tests.support.waiting import unavailable, until

INSTALLED = Path(__file__).parents[2] / ".tools/code-server"
SECONDS = 150  # on a loaded machine, an extension takes most of a minute to start
SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "workbench.startupEditor": "none",
    "workbench.enableExperiments": False,
    "chat.disableAIFeatures": True,
    "files.autoSave": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "editor.quickSuggestions": {"other": "off"},
    "security.workspace.trust.startupPrompt": "never",
}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class CodeServer:
    """Its launcher is `code` on the sandbox's PATH."""

    def __init__(self, sandbox):
        self._chromium = shutil.which("chromium")
        if not (self._chromium and (INSTALLED / "installed").exists()):
            unavailable("code-server and Chromium are not installed.")
        if not importlib.util.find_spec("playwright"):
            unavailable("Playwright is not installed.")
        self.sandbox, self.page = sandbox, None
        own = sandbox.folder("code")
        (sandbox.folder("code/user/User") / "settings.json").write_text(json.dumps(SETTINGS))
        sandbox.environment["EXTENSIONS_GALLERY"] = "{}"
        self._log = own / "output"
        # Not conda-forge's launcher, which splits its arguments at spaces and takes any Node.
        self._launcher = sandbox.alias(
            *("code", INSTALLED / "bin/node", INSTALLED / "share/code-server/out/node/entry.js"),
            *("--disable-telemetry", "--disable-update-check", "--config", own / "config.yaml"),
            *("--user-data-dir", own / "user", "--extensions-dir", own / "extensions"),
        )

    @asynccontextmanager
    async def showing(self, folder, asks_for_trust=False):
        from playwright.async_api import async_playwright

        async with AsyncExitStack() as closers:
            address = await closers.enter_async_context(self._serving(asks_for_trust))
            with patch.dict(os.environ, self.sandbox.environment, clear=True):  # for Playwright's own Node
                playwright = await closers.enter_async_context(async_playwright())
            # Chromium's socket has to fit in a short path.
            environment = {**self.sandbox.environment, "TMPDIR": "/tmp", "STARTED_BY": "chromium"}
            closers.push_async_callback(self._end, {"HOME": environment["HOME"], "STARTED_BY": "chromium"})
            browser = await playwright.chromium.launch(
                executable_path=self._chromium, args=QUIET, env=environment
            )
            closers.push_async_callback(browser.close)
            self.page = await browser.new_page(viewport={"width": 1280, "height": 800})
            self.page.set_default_timeout(SECONDS * 1000)
            try:
                await self.page.goto(f"{address}?folder={quote(str(folder))}")
                yield self
            except BaseException:
                await self.photograph("vscode-at-failure")
                raise

    @asynccontextmanager
    async def _serving(self, asks_for_trust):
        options = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-proxy"]
        options += ["--disable-workspace-trust"] * (not asks_for_trust)
        mark = {"HOME": str(self.sandbox.home), "STARTED_BY": "code-server"}
        with self._log.open("w") as log:
            server = subprocess.Popen(
                [self._launcher, *options],
                env=self.sandbox.environment | mark,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            said = await until(
                lambda: self._log.read_text().partition("HTTP server listening on ")[2], SECONDS
            )
            yield said.split()[0]
        finally:
            server.kill()  # first, or it starts its helpers again as they end
            server.wait()
            await self._end(mark)

    async def _end(self, mark):
        while left := set(filter(processes.is_alive, await asyncio.to_thread(processes.marked, mark))):
            await asyncio.to_thread(processes.end, left)

    async def sees(self, text, where=".monaco-workbench"):
        await self.page.locator(where, has_text=text).first.wait_for()

    async def has_status(self, text):
        await self.sees(text, ".statusbar-item")

    async def notifies(self, text):
        await self.sees(text, ".notification-list-item")

    async def press(self, *keys):
        for key in keys:
            await self.page.keyboard.press(key)

    async def open(self, name):
        await self.page.locator(".explorer-item", has_text=name).dblclick()
        await self.sees(name, ".tab.active")
        await self.page.locator(f".monaco-editor.focused[data-uri$='/{name}']").wait_for()

    async def type_at_top(self, text):
        await self.page.locator(".editor-instance .view-line").first.click()
        await self.press("Control+Home")
        await self.page.keyboard.insert_text(text)
        await self.page.locator(".tab.active.dirty").wait_for()

    async def run(self, title):
        await self.press("F1")
        await self.page.locator(".quick-input-box input").fill(f">{title}")
        await self.pick(title)

    async def pick(self, title):
        await self.page.locator(".quick-input-list .monaco-list-row", has_text=title).first.click()

    async def choose_in_context_menu(self, *titles):
        await self.press("Shift+F10")
        for title in titles:
            item = self.page.get_by_role("menuitem", name=title).first
            await item.hover()
            await self.page.locator(".monaco-menu .action-item.focused", has_text=title).last.wait_for()
            await self.press("Enter")

    async def photograph(self, name):
        if folder := os.environ.get("ROOST_PICTURES"):
            await self.page.screenshot(path=Path(folder, f"{name}.png"))
