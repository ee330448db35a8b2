"""The user's settings, each declared once with its help."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from enum import StrEnum
from string import Template
from typing import Annotated, Any

from roost.model.endpoints import check_key_variable, check_model, check_url
from roost.model.errors import RoostError

EFFORTS = ("low", "medium", "high")
TEXT_SIZES = range(10, 29)
TASKS_AT_ONCE = range(1, 33)
RESERVES = range(91)

_OF_AN_ENDPOINT = ("api", "model", "key_env", "keyring", "models")
_OF_AN_EDITOR = ("editor", "name", "model", "models", "context_size", "removed")
_OF_A_PROGRAM = ("acp", "like", "program", "arguments", "never_asks", "prefix", "folders")

Variables = Annotated[dict[str, str], "Extra environment variables. `$NAME` in a value is your own variable."]


class Appearance(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"
    HIGH_CONTRAST = "high-contrast"


class Api(StrEnum):
    OPENAI = "openai"
    ANTHROPIC = "anthropic"
    GEMINI = "gemini"


@dataclass(frozen=True)
class ModelOptions:
    context_size: Annotated[int, "Its context in tokens. 0: as the endpoint reports it, or else 32,768."] = 0
    max_tokens: Annotated[int, "The longest reply, in tokens. 0: the endpoint's default."] = 0
    temperature: Annotated[float | None, "From 0 to 2. Without it, the endpoint's default."] = None
    effort: Annotated[str, "How hard it reasons: low, medium or high. Empty: the endpoint's default."] = ""
    no_images: Annotated[bool, "It takes only text."] = False

    def __post_init__(self) -> None:
        if min(self.context_size, self.max_tokens) < 0:
            raise ValueError("context_size and max_tokens must be 0 or more")
        if 0 < self.context_size <= self.max_tokens:
            raise ValueError("the longest reply must be shorter than the context")
        if self.temperature is not None and not 0 <= self.temperature <= 2:
            raise ValueError("temperature must be from 0 to 2")
        if self.effort not in ("", *EFFORTS):
            raise ValueError(f"effort must be one of {', '.join(EFFORTS)}, not {self.effort!r}")


@dataclass(frozen=True)
class AgentSettings:
    name: Annotated[str, "What the agent is called in the window."] = ""
    acp: Annotated[str, "The command of an agent that speaks ACP. It adds that agent."] = ""
    like: Annotated[str, "The id of a known agent. It adds a second set-up of that one."] = ""
    url: Annotated[str, "The address of a model API. It adds the built-in agent on that endpoint."] = ""
    editor: Annotated[bool, "It adds the built-in agent on the models enabled in VS Code."] = False
    api: Annotated[Api, "With `url`: the API that it speaks."] = Api.OPENAI
    model: Annotated[str, "With `url` or `editor`: the default model."] = ""
    key_env: Annotated[str, "With `url`: the environment variable that holds the key."] = ""
    keyring: Annotated[bool, "With `url`: the key is in the system's keyring."] = False
    models: dict[str, ModelOptions] = field(default_factory=dict)
    program: Annotated[str, "The path of the agent's program. Empty: Roost looks for it."] = ""
    arguments: Annotated[str, "Extra arguments, quoted as in a shell."] = ""
    environment: Variables = field(default_factory=dict)
    context_size: Annotated[int, "The size of its context in tokens. 0: as the agent reports it."] = 0
    never_asks: Annotated[bool, "Marks an added agent that acts without asking permission."] = False
    removed: Annotated[bool, "Roost does not use it, although it is installed."] = False
    prefix: Annotated[str, "A command that runs the program in a container or a sandbox."] = ""
    folders: Annotated[dict[str, str], "With a prefix: each folder here, and its path there."] = field(
        default_factory=dict
    )

    def __post_init__(self) -> None:
        _check_commands(acp=self.acp, arguments=self.arguments, prefix=self.prefix)
        _check_variables(self.environment)
        if self.context_size < 0:
            raise ValueError("context_size must be 0 or more")
        if self.acp and self.like:
            raise ValueError("an agent has either `acp` or `like`, not both")
        for folder in (*self.folders, *self.folders.values()):
            if not folder.startswith("/"):
                raise ValueError(f"folders needs full paths, not {folder!r}")
        self._check_endpoint()

    @property
    def is_added(self) -> bool:
        """Without these settings there would be no such agent."""
        return bool(self.acp or self.like or self.url or self.editor)

    def _check_endpoint(self) -> None:
        written = as_written(self)
        if self.editor:
            if stray := next((each for each in written if each not in _OF_AN_EDITOR), ""):
                raise ValueError(f"an agent with `editor` has no `{stray}`")
        elif stray := next(
            (each for each in (_OF_A_PROGRAM if self.url else _OF_AN_ENDPOINT) if each in written), ""
        ):
            raise ValueError(
                f"an agent with a `url` has no `{stray}`" if self.url else f"`{stray}` needs a `url`"
            )
        if self.url:
            check_url(self.url)
        if self.key_env:
            check_key_variable(self.key_env)
        if self.key_env and self.keyring:
            raise ValueError("a key is either in `key_env` or in the `keyring`, not both")
        for name in (*filter(None, [self.model]), *self.models):
            check_model(name)


@dataclass(frozen=True)
class McpServer:
    command: Annotated[str, "The command of a server on standard input and output."] = ""
    url: Annotated[str, "The address of a server over HTTP, in place of a command."] = ""
    environment: Variables = field(default_factory=dict)

    def __post_init__(self) -> None:
        _check_commands(command=self.command)
        _check_variables(self.environment)
        if bool(self.command.strip()) == bool(self.url):
            raise ValueError("an MCP server has either a `command` or a `url`")
        if self.url and not self.url.lower().startswith(("http://", "https://")):
            raise ValueError(f"url must begin with http:// or https://, not {self.url!r}")


@dataclass(frozen=True)
class Settings:
    appearance: Annotated[Appearance, "The colour theme."] = Appearance.SYSTEM
    text_size: Annotated[int, "The size of chat text, from 10 to 28 pixels."] = 14
    silence_minutes: Annotated[float, "How long an agent may say nothing in a turn. 0: no limit."] = 15
    sleep_minutes: Annotated[float, "How long an idle agent's process is kept. 0: until Roost quits."] = 10
    tasks_at_once: Annotated[int, "How many tasks the queue runs at once, from 1 to 32."] = 4
    free_memory_mib: Annotated[int, "With less memory available, no task starts. 0: no limit."] = 512
    reserve_percent: Annotated[int, "The part of each usage window that tasks leave alone, up to 90."] = 10
    run_anyway: Annotated[tuple[str, ...], "Agents that Auto may pick while their capacity is unknown."] = ()
    keep_awake: Annotated[bool, "Keep the computer awake while agents work."] = False
    hotkey: Annotated[str, "The keys that open quick-ask from any program. Empty: none."] = "Ctrl+Alt+R"
    notifications: Annotated[bool, "Tell when a chat that is out of view finishes, fails or waits."] = True
    start_at_login: Annotated[bool, "Start Roost in the tray when you log in."] = False
    editor: Annotated[str, "The command that opens `{path}` at `{line}`. Empty: Roost looks for one."] = ""
    editor_context: Annotated[bool, "Tell agents which files a connected editor shows."] = True
    terminal: Annotated[str, "The command that runs `{script}` in a terminal. Empty: Roost finds one."] = ""
    project_tools: Annotated[bool, "Give agents the tools of the code graph, the plan and memory."] = True
    worker_tools: Annotated[bool, "Give the agents of Roost's own chats the tools to start workers."] = False
    worker_writes: Annotated[bool, "Let workers edit files, where their owner asks for that."] = False
    worker_shell: Annotated[bool, "Let workers that may edit also ask you to run commands."] = False
    worker_model: Annotated[str, "`ID` or `ID/MODEL`, for a worker that is given none. Empty: Auto."] = ""
    agents: dict[str, AgentSettings] = field(default_factory=dict)
    mcp_servers: dict[str, McpServer] = field(default_factory=dict)

    def __post_init__(self) -> None:
        ranges = {"text_size": TEXT_SIZES, "tasks_at_once": TASKS_AT_ONCE, "reserve_percent": RESERVES}
        for name, allowed in ranges.items():
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} must be from {allowed[0]} to {allowed[-1]}")
        _check_commands(editor=self.editor, terminal=self.terminal)
        for name in ("silence_minutes", "sleep_minutes", "free_memory_mib"):
            if not getattr(self, name) >= 0:
                raise ValueError(f"{name} must be 0 or more")
        for name in (*self.agents, *self.mcp_servers):
            check_id(name)


def expanded(variables: Mapping[str, str], environment: Mapping[str, str]) -> dict[str, str]:
    for value in variables.values():
        if unset := next(
            (name for name in Template(value).get_identifiers() if name not in environment), None
        ):
            raise RoostError(f"Settings use ${unset}, which is not set. For a plain $, write $$.")
    return {name: Template(value).safe_substitute(environment) for name, value in variables.items()}


def assignments(words: Iterable[str]) -> dict[str, str]:
    found = {}
    for word in words:
        name, equals, found[name] = word.partition("=")
        if not equals:
            raise RoostError(f"{word!r} has no =. Quote a value that has spaces.")
    return found


def as_written(settings: AgentSettings | McpServer | ModelOptions) -> dict[str, Any]:
    """A table for the settings file, without what is as by default."""
    written = {
        each.name: value
        for each in fields(settings)
        if (value := getattr(settings, each.name)) not in (each.default, {})
    }
    if "models" in written:
        written["models"] = {name: as_written(options) for name, options in written["models"].items()}
    return written


def key_source(settings: AgentSettings) -> str:
    if settings.keyring:
        return "a key in the keyring"
    return f"a key in ${settings.key_env}" if settings.key_env else "no key"


@contextmanager
def refusing() -> Iterator[None]:
    """Turns the complaint of settings that are being made into a refusal that is fit to show."""
    try:
        yield
    except ValueError as error:
        raise RoostError(f"{str(error)[:1].upper()}{str(error)[1:]}.") from error


def check_id(name: str) -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name):
        raise ValueError(f"{name!r} is not an id: use up to 40 letters, digits, - and _")


def _check_commands(**commands: str) -> None:
    for name, command in commands.items():
        if "\xa0" in command:  # as pasted from a web page; it looks like a space and would not split words
            raise ValueError(f"{name} has a no-break space; type an ordinary one in its place")
        try:
            shlex.split(command)
        except ValueError as error:
            raise ValueError(f"{command!r} cannot be split into words: {str(error).lower()}") from error


def _check_variables(variables: dict[str, str]) -> None:
    for name in variables:
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise ValueError(f"{name!r} is not the name of an environment variable")


NO_AGENT_SETTINGS = AgentSettings()
