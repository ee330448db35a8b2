"""The user's own editor and terminal. They outlive Roost, so they carry no marker. All of it blocks."""

import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from tempfile import NamedTemporaryFile

from roost.host.processes import start_detached
from roost.model.errors import RoostError

_FOLDER_EDITORS = (
    *(f"{name} --goto {{path}}:{{line}}" for name in ("code", "cursor", "codium")),
    *(f"{name} {{path}}:{{line}}" for name in ("zed", "subl")),
    *(f"{name} --line {{line}} {{path}}" for name in ("idea", "pycharm", "kate")),
)
# On macOS, a plain `open` would start a folder whose name ends in .app.
_FILE_MANAGERS = ("open -R {path}",) if sys.platform == "darwin" else ("xdg-open {path}", "gio open {path}")
_EDITORS = (
    *_FOLDER_EDITORS,
    *(f"{name} +{{line}} {{path}}" for name in ("gnome-text-editor", "gedit")),
    # Never a plain `open` or `xdg-open`: those would run a script that an agent wrote.
    *(["open -t {path}"] if sys.platform == "darwin" else []),
)
_TERMINALS = (
    *(["open -a Terminal {script}"] if sys.platform == "darwin" else []),
    "xdg-terminal-exec {script}",
    *(f"{name} -- {{script}}" for name in ("gnome-terminal", "ptyxis")),
    *(
        f"{name} -e {{script}}"
        for name in ("x-terminal-emulator", "konsole", "alacritty", "ghostty", "xterm")
    ),
    *(f"{name} {{script}}" for name in ("kitty", "foot")),
)
_FAILS_WITHIN_SECONDS = 0.5


def open_in_editor(setting: str, path: Path, line: int, environment: Mapping[str, str]) -> None:
    words = _command("editor", setting, _EDITORS, "{path}", environment)
    _launch([word.replace("{line}", str(line)).replace("{path}", str(path)) for word in words], environment)


def open_folder(setting: str, folder: str, environment: Mapping[str, str]) -> None:
    words = _command("editor", setting, (*_FOLDER_EDITORS, *_FILE_MANAGERS), "{path}", environment)
    _launch([word.replace("{path}", folder) for word in _without_line(words)], environment)


def open_in_terminal(
    setting: str, commands: Sequence[Sequence[str]], scripts: Path, environment: Mapping[str, str]
) -> None:
    words = _command("terminal", setting, _TERMINALS, "{script}", environment)
    script = write_script(commands, scripts, environment)
    _launch([word.replace("{script}", str(script)) for word in words], environment)


def write_script(commands: Sequence[Sequence[str]], scripts: Path, environment: Mapping[str, str]) -> Path:
    """It runs the commands one after another. A script is the one thing that every terminal can start."""
    steps = " && ".join(shlex.join(command) for command in commands)
    with NamedTemporaryFile("w", dir=scripts, suffix=".command", delete=False, encoding="utf-8") as script:
        script.write(f'#!/bin/sh\nrm -- "$0"\nexport PATH={shlex.quote(environment["PATH"])}\n')
        script.write(f"{steps} || {{ printf 'Press Enter to close. '; read -r _; }}\n")
    Path(script.name).chmod(0o700)
    return Path(script.name)


def export(name: str, value: str) -> list[str]:
    """A command for the terminal. It expands `$NAME` there, so that no secret is written into the script."""
    quoted = Template("'" + value.replace("'", "'\\''") + "'")
    word = quoted.safe_substitute({each: f"'\"${each}\"'" for each in quoted.get_identifiers()})
    return ["eval", f"export {name}={word}"]


def _command(
    kind: str, setting: str, usual: Sequence[str], subject: str, environment: Mapping[str, str]
) -> list[str]:
    for template in [setting] if setting.strip() else usual:
        program, *arguments = shlex.split(template)
        if found := shutil.which(Path(program).expanduser(), path=environment["PATH"]):
            return [found, *arguments, *([] if subject in template else [subject])]
    if setting.strip():
        raise RoostError(f"The {kind} in Settings was not found: {setting}")
    raise RoostError(f"No {kind} was found. Name yours in Settings.")


def _without_line(words: list[str]) -> list[str]:
    """A folder has no line, and an editor may take `folder:1` for the name of a new file."""
    kept: list[str] = []
    for word in words:
        if "{path}" in word or "{line}" not in word:
            kept.append(re.sub(r"[:#]L?\{line\}(:\d+)?", "", word).replace("{line}", "1"))
        elif word == "{line}" and kept[-1].startswith("-"):
            kept.pop()
    return kept


def _launch(command: list[str], environment: Mapping[str, str]) -> None:
    try:
        status = start_detached(command, environment).wait(_FAILS_WITHIN_SECONDS)
    except subprocess.TimeoutExpired:
        return
    except OSError as error:
        raise RoostError(f"{command[0]} cannot be started.", str(error)) from error
    if status:
        raise RoostError(f"{Path(command[0]).name} failed with exit status {status}.", shlex.join(command))
