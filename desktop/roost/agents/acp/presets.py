"""What is known of an ACP agent without running it. The data is in resources/agents."""

import shlex
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePath
from typing import Literal

import msgspec

from roost.host.folders import bundled
from roost.model.agents import Capability
from roost.model.chats import Billing
from roost.model.errors import RoostError


@dataclass(frozen=True)
class Preset:
    name: str
    program: str
    arguments: tuple[str, ...] = ()
    install_command: str = ""
    sign_in_command: str = ""
    # Its greeting settles resume, history and images. It says nothing of the others.
    capabilities: frozenset[Capability] = frozenset(
        {Capability.IMAGES, Capability.ASKS_PERMISSION, Capability.MCP}
    )
    key_variables: tuple[str, ...] = ()  # withheld, since ACP does not tell whether there is a subscription
    billing: Billing = Billing.UNKNOWN  # ACP does not tell
    calls_itself: str = ""  # in its greeting, which gives it away behind a wrapper such as npx
    dialect: Literal["plain", "opencode", "jcode"] = "plain"
    asking_modes: tuple[str, ...] = ()  # all of them, where the names of the others do not give them away
    uses_client_files: bool = True
    asks_questions: bool = False  # as forms of text fields, which is all that Roost can show of elicitation
    reads_before_creating: bool = False  # and gives up if the file is reported missing
    placeholder_title: str = ""
    history_folder: str = ""  # where it saves conversations by default, if that is known


@cache
def presets() -> dict[str, Preset]:
    files = sorted((bundled("resources") / "agents").glob("*.toml"))
    return {file.stem: msgspec.convert(tomllib.loads(file.read_text()), Preset) for file in files}


def preset_for_command(agent_id: str, command: str) -> Preset:
    """A command of the user's has the traits of the preset whose program it runs."""
    program, *arguments = shlex.split(command) or [""]
    if not program:
        raise RoostError(f"The `acp` command of the agent {agent_id} names no program.")
    known = (each for each in presets().values() if each.program == PurePath(program).name)
    traits = next(known, Preset(agent_id, program))
    return replace(traits, name=agent_id, program=program, arguments=tuple(arguments))


def preset_greeting_as(name: str) -> Preset | None:
    return next((each for each in presets().values() if name and each.calls_itself == name), None)
