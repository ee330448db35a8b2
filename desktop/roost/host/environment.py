"""The environment that the user's terminal would have, even when a desktop launcher started Roost."""

import asyncio
import logging
import os
import pwd
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from roost.host.child import start_child
from roost.model import limits

log = logging.getLogger(__name__)

_FENCE = b"ROOST-ENVIRONMENT"
_OF_THAT_SHELL = ("_", "PWD", "OLDPWD", "SHLVL")
_HOME_FOLDERS = (".local/bin", ".claude/local", ".npm-global/bin", ".volta/bin", ".bun/bin", ".linuxbrew/bin")
SYSTEM_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin")


def has_desktop(environment: Mapping[str, str]) -> bool:
    is_local_mac = sys.platform == "darwin" and "SSH_CONNECTION" not in environment
    return is_local_mac or bool(environment.get("DISPLAY") or environment.get("WAYLAND_DISPLAY"))


def shell_of(environment: Mapping[str, str]) -> str:
    return environment.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell


async def user_environment(inherited: Mapping[str, str]) -> dict[str, str]:
    """The inherited variables over the login shell's, with a PATH that covers both and the usual places."""
    login = await _login_variables(inherited)
    own_path, login_path = (os.get_exec_path({"PATH": each.get("PATH", "")}) for each in (inherited, login))
    # What only the inherited PATH has, such as an active virtual environment, was put there on purpose.
    folders = [folder for folder in own_path if folder not in login_path] + login_path
    folders += await asyncio.to_thread(_usual_folders, {**login, **inherited})
    # A relative entry would let a project supply the program that runs in it.
    path = os.pathsep.join(dict.fromkeys(folder for folder in folders if Path(folder).is_absolute()))
    return {**login, **inherited, "PATH": path}


def _usual_folders(environment: Mapping[str, str]) -> list[str]:
    home = Path(environment.get("HOME") or Path.home())
    nvm = Path(environment.get("NVM_DIR") or home / ".nvm").glob("versions/node/*/bin")
    newest_first = sorted(
        nvm, key=lambda p: [int(n) for n in re.findall(r"\d+", p.parent.name)], reverse=True
    )
    folders = [*(home / name for name in _HOME_FOLDERS), *newest_first, *map(Path, SYSTEM_FOLDERS)]
    return [str(folder) for folder in folders if folder.is_dir()]


async def _login_variables(inherited: Mapping[str, str]) -> dict[str, str]:
    try:
        listing = await _run_login_shell(shell_of(inherited), inherited)
    except TimeoutError:
        log.info(
            "Going on without the login shell, which took more than %d seconds", limits.LOGIN_SHELL_SECONDS
        )
        return {}
    except (OSError, KeyError, EOFError, asyncio.LimitOverrunError) as error:
        log.info("Going on without the login shell's environment: %r", error)
        return {}
    pairs = (os.fsdecode(entry).partition("=") for entry in listing.split(b"\0"))
    return {name: value for name, equals, value in pairs if equals and name not in _OF_THAT_SHELL}


async def _run_login_shell(shell: str, inherited: Mapping[str, str]) -> bytes:
    # Interactive too, because nvm and its kind install themselves in .bashrc and .zshrc.
    script = f"printf {_FENCE.decode()}; /usr/bin/env -0; printf {_FENCE.decode()}; exit"
    child = await start_child([shell, "-i", "-l", "-c", script], "/", dict(inherited))
    child.close_input()
    try:
        async with asyncio.timeout(limits.LOGIN_SHELL_SECONDS):
            await child.stdout.readuntil(_FENCE)  # a profile may print a greeting first
            return (await child.stdout.readuntil(_FENCE)).removesuffix(_FENCE)
    finally:
        await child.end()
