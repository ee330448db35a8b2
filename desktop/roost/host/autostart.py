"""Starting at login: an XDG autostart entry, or a LaunchAgent on macOS. It blocks."""

import hashlib
import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from roost.model.errors import RoostError


def desktop_command(program: Sequence[str], environment: Mapping[str, str], argument: str) -> list[str]:
    """For the desktop to run, which has neither a terminal's PATH nor its ROOST_HOME."""
    data = environment.get("ROOST_HOME")
    return [*(["/usr/bin/env", f"ROOST_HOME={data}"] if data else []), *program, argument]


def set_autostart(
    is_on: bool, program: Sequence[str], environment: Mapping[str, str], platform: str = sys.platform
) -> None:
    home, data = Path(environment.get("HOME") or Path.home()), environment.get("ROOST_HOME")
    command = desktop_command(program, environment, "--tray")
    # Never plain "roost", which the user may have put there. And each data folder has its own entry, or a
    # second Roost would remove the first one's.
    name = "roost-tray" + (f"-{hashlib.sha256(os.fsencode(data)).hexdigest()[:8]}" if data else "")
    if platform == "darwin":
        import plistlib

        file = home / "Library" / "LaunchAgents" / f"{name}.plist"
        agent = {"Label": name, "ProgramArguments": command, "RunAtLoad": True, "ProcessType": "Interactive"}
        essence = entry = plistlib.dumps({**agent, "LimitLoadToSessionType": "Aqua"})
    else:
        file = Path(environment.get("XDG_CONFIG_HOME") or home / ".config") / "autostart" / f"{name}.desktop"
        essence = os.fsencode(f"Exec={' '.join(map(_quoted, command))}\n")
        entry = b"[Desktop Entry]\nType=Application\nName=Roost\nTerminal=false\n" + essence
    try:
        if not is_on:
            if file.exists():
                file.unlink()
        elif not file.exists() or essence not in file.read_bytes():  # the desktop may have added lines
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(entry)
    except OSError as error:
        raise RoostError(f"Start at login cannot be changed in {file}: {error.strerror}.") from error


def _quoted(word: str) -> str:
    """A desktop entry escapes twice: as a command's word, then as a value."""
    if re.fullmatch(r"[\w/.=-]+", word):
        return word
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    return '"' + escaped.replace("\\", "\\\\").replace("\n", "\\n") + '"'
