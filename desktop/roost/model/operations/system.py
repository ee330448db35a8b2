"""Operations on projects, agents, settings and the running Roost itself."""

from dataclasses import dataclass
from typing import Annotated, Any

from roost.model.agents import AgentStatus
from roost.model.chats import Project, Prompt
from roost.model.operations import Operation
from roost.model.operations.chatting import Folder
from roost.model.operations.reading import ChatId
from roost.model.settings import AgentSettings, Settings
from roost.model.worktrees import ProjectCommand

WithAbsent = Annotated[bool, "Also give the presets whose program is not installed."]


@dataclass(frozen=True)
class Greeting:
    version: str
    pid: int
    has_window: bool
    working: tuple[str, ...]  # the titles of the chats that quitting would interrupt
    is_temporary: bool = False  # a verb started it, and it ends once it is idle
    has_private: bool = False  # chats, which quitting would end for good. They are among `working`


class ListProjects(Operation[list[Project]], method="projects.list"):
    """List the trusted projects, the last used first."""


class FindProject(Operation[Project | None], method="projects.find"):
    """Give the trusted project that a folder belongs to, or null."""

    folder: Folder


class TrustProject(Operation[Project], method="projects.trust", verb="trust"):
    """Trust a project, so that agents, and the hooks that it sets up for them, may run in it."""

    folder: Folder
    commands: Annotated[
        tuple[ProjectCommand, ...] | None, "Those that the user saw. Default: as `.roost.toml` reads now."
    ] = None


class ForgetProject(Operation[None], method="projects.forget"):
    """Stop trusting a project. Its chats are kept, and can go on once it is trusted again."""

    folder: Folder


class ListAgents(Operation[list[AgentStatus]], method="agents.list"):
    """List the agents, with what is known of each so far."""

    with_absent: WithAbsent = False


class CheckAgents(Operation[list[AgentStatus]], method="agents.check"):
    """Look for each agent's program again and ask it how it is. No model is called."""

    agent: Annotated[str | None, "Only this one."] = None
    fully: Annotated[bool, "Also start the ACP agents, which takes seconds each."] = False
    with_absent: WithAbsent = False


class FindDevContainer(Operation[AgentSettings | None], method="projects.dev_container"):
    """Give the prefix and folders that would run an agent in a project's Dev Container, or null."""

    folder: Folder


class RestartAgent(Operation[None], method="agents.restart", verb="restart"):
    """End an agent's shared process, interrupting the chats that work in it."""

    agent: Annotated[str, "An agent's id."]


class ReadSettings(Operation[Settings], method="settings.read"):
    """Read the settings file again."""


class ChangeSetting(Operation[Settings], method="settings.change"):
    """Change one setting, keeping the rest of the file as it is."""

    name: Annotated[str, "Its dotted name, such as `agents.codex.program`."]
    value: Annotated[Any, "Its new value. Null removes it."]


class OpenInEditor(Operation[None], method="desktop.edit"):
    """Open a file of a chat's folder in the user's editor."""

    chat: ChatId
    path: Annotated[str, "The file's full path."]
    line: Annotated[int, "The line, from 1."] = 1


class OpenProjectFile(Operation[None], method="desktop.edit_in_project", is_local=True):
    """Open a file of a trusted project, or of one of its worktrees, in the user's editor."""

    folder: Folder
    path: Annotated[str, "From that folder."]
    line: Annotated[int, "The line, from 1."] = 1


class OpenInTerminal(Operation[None], method="desktop.terminal"):
    """Run an agent's own program in a connected editor's terminal, or else the system's."""

    agent: Annotated[str, "An agent's id."]
    folder: Folder
    chat: Annotated[str | None, "A stopped chat to continue there."] = None
    command: Annotated[str | None, "One of the agent's commands to run there, without its slash."] = None


class OpenShell(Operation[None], method="desktop.shell"):
    """Open a terminal in a chat's folder."""

    chat: ChatId


class OpenWorkspace(Operation[None], method="desktop.workspace"):
    """Open a chat's folder in the user's editor."""

    chat: ChatId


class Greet(Operation[Greeting], method="app.greet"):
    """Tell which Roost is running."""


class Show(Operation[None], method="app.show"):
    """Raise the window. Fails when this Roost has none."""

    chat: Annotated[str | None, "A chat to open."] = None
    folder: Annotated[str | None, "A project to open."] = None
    inbox: Annotated[bool, "Open the inbox."] = False
    quick: Annotated[bool, "Raise quick-ask in place of the window, on `folder` if that is given."] = False
    prompt: Annotated[Prompt | None, "Text and attachments to add to what is being written there."] = None
    send: Annotated[bool, "Send `prompt` at once, as a new chat, and show its answer."] = False
    quietly: Annotated[bool, "Do not raise the window, so that the keyboard stays where it is."] = False


class Quit(Operation[None], method="app.quit"):
    """Stop every agent, then Roost. The connection closes when that is done."""
