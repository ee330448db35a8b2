"""A throwaway computer: a fresh HOME, a project, and an environment built from nothing."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from roost.host.folders import Folders, make_private
from roost.host.launcher import Launcher


class Sandbox:
    python = os.path.realpath(sys.executable)

    def __init__(self, root: Path):
        self.root = root
        self.home = self.folder("home")
        self.bin = self.folder("bin")
        self.project = self.folder("мой проект")
        data = make_private(root / "data")
        self.folders = Folders(data, data)
        # Starting `roost mcp` would add a second to each session, so only the tests of its tools do.
        self.folders.settings.write_text("project_tools = false\n")
        self.environment = {
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(self.folder("tmp")),
            "LANG": "C.UTF-8",
            # Not a real shell, whose system profile could bring in this machine's own programs and keys.
            "SHELL": "/usr/bin/false",
            "ROOST_HOME": str(data),
            "GIT_CONFIG_NOSYSTEM": "1",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={root}/bus",  # or a program with a screen starts one
        }

    def folder(self, name):
        (self.root / name).mkdir(parents=True, exist_ok=True)
        return self.root / name

    def script(self, name, body):
        """Put a shell script on the sandbox's PATH."""
        path = self.bin / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # never write through a link to a real program
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def alias(self, name, *command):
        return self.script(name, f'exec {shlex.join(map(str, command))} "$@"')

    def git(self, *arguments, folder=None):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
        return subprocess.check_output(command, cwd=folder or self.project, env=self.environment, text=True)

    def launcher(self):
        return Launcher(self.folders.data, self.environment)
