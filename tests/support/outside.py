"""Roost as its own process, seen only from outside: its command line, and its window on a virtual screen."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from roost.host import processes
from tests.support.waiting import unavailable


def eventually(condition, seconds=40):
    __tracebackhide__ = True
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Still not true after {seconds} s.")
        time.sleep(0.05)
    return value


class CommandLine:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.program = [sys.executable, "-m", "roost"]
        self._started = []

    def start(self, *arguments, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        options = {"cwd": self.sandbox.project, "env": self.sandbox.environment, **pipes, **options}
        self._started.append(subprocess.Popen([*self.program, *map(str, arguments)], text=True, **options))
        return self._started[-1]

    def __call__(self, *arguments, status=0, typed=None):
        process = self.start(*arguments, stdin=subprocess.PIPE)
        out, errors = process.communicate(typed, timeout=90)
        assert process.returncode == status, errors
        return subprocess.CompletedProcess(arguments, status, out, errors)

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--json", status=status).stdout)

    def chat(self, chat_id):
        return next(chat for chat in self.json("chats") if chat["id"] == chat_id)

    def owner(self):
        """The process that owns the data folder, which is started if there is none."""
        return psutil.Process(int(self.json("doctor")["runtime"].rpartition(" ")[2]))

    def close(self):
        self("stop")
        for process in self._started:
            with process, suppress(ProcessLookupError):
                try:
                    process.wait(10)
                finally:
                    process.kill()
        mine = {"HOME": str(self.sandbox.home)}
        eventually(lambda: not any("roost" in command_of(each) for each in processes.marked(mine)))
        log = self.sandbox.folders.log.read_text() if self.sandbox.folders.log.exists() else ""
        assert " ERROR " not in log and " WARNING " not in log, log


def command_of(process):
    with suppress(psutil.Error):
        return process.cmdline()
    return []


class Screen:
    def __init__(self, display):
        self.display = display

    def xdotool(self, *arguments):
        environment = {"DISPLAY": self.display, "PATH": os.defpath, "LANG": "C.UTF-8"}
        command = [shutil.which("xdotool"), *map(str, arguments)]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stdout

    def windows(self, title="Roost$"):
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def focus(self, title="Roost$"):
        window = eventually(lambda: self.windows(title))[0]
        self.xdotool("windowfocus", "--sync", window)
        return window


@contextmanager
def virtual_screen(size="1440x900"):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        unavailable("Xvfb and xdotool are not installed.")
    # Its lock file makes the number ours even among test runs in separate network namespaces.
    number = 100 + os.getpid() % 50_000
    ready, announce = os.pipe()
    command = ["Xvfb", f":{number}", "-displayfd", str(announce), "-screen", "0", f"{size}x24", "-noreset"]
    with subprocess.Popen(command, pass_fds=[announce], stderr=subprocess.DEVNULL) as server:
        os.close(announce)
        try:
            assert os.read(ready, 16), "Xvfb did not start"
            yield Screen(f":{number}")
        finally:
            server.terminate()
            server.wait()
            os.close(ready)
