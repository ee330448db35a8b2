"""Slash commands: Roost's own, prompt templates, and the agent's."""

import re
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, replace
from functools import partial
from inspect import isawaitable
from typing import Any

from roost.model.agents import AgentStatus, Capability, Offer
from roost.model.chats import Prompt
from roost.model.errors import RoostError
from roost.model.operations.planning import Consult, Topic
from roost.model.operations.system import OpenInTerminal
from roost.model.operations.writing import ListTemplates, PromptTemplate, Templates
from roost.ui.chat.actions import ChatActions
from roost.ui.composer.choices import Choices
from roost.ui.composer.topics import DESCRIPTIONS, NEED_AN_ARGUMENT
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.entry import Entry

# A second slash makes it a path, such as /etc/hosts, which is sent as it is.
_COMMAND = re.compile(r"/([^\s/]+)(?:\s+(.*))?", re.DOTALL)
_LEAD_TO_THE_WINDOW = {"new-task", "rewind", "diff", "land", "fork", "resume"}  # so quick-ask lacks them
_CUT_HISTORY = {"clear", "rewind"}  # so a worker lacks them


@dataclass(frozen=True)
class Command:
    """It does something, stands for a prompt or gives a card. Each takes the rest of the line."""

    name: str
    description: str
    act: Callable[[str], object] | None = None
    prompt: Callable[[str], Prompt] | None = None
    topic: Topic | None = None


def as_typed(prompt: Prompt) -> str:
    """The text that, typed and sent, gives this prompt again."""
    is_text = not (prompt.is_command or prompt.card)
    needs_escape = prompt.text.startswith("//") or (is_text and _COMMAND.fullmatch(prompt.text))
    return f"/{prompt.text}" if needs_escape else prompt.text


class Slash:
    def __init__(
        self,
        current: OpenChat,
        actions: ChatActions,
        choices: Choices,
        write: Callable[[Prompt], None],
        consult: Callable[[Topic], None],
    ) -> None:
        self._current, self._link, self._actions, self._choices = current, current.link, actions, choices
        self._write, self._consult = write, consult

    async def resolve(self, typed: Prompt) -> Prompt | Consult | Callable[[], Coroutine[Any, Any, None]]:
        """The prompt to send, or what to do in its place."""
        if typed.text.startswith("//"):
            return replace(typed, text=typed.text[1:])
        if not (found := _COMMAND.fullmatch(typed.text)):
            return typed
        name, arguments = found[1].casefold(), (found[2] or "").strip()
        templates = await self._link.run(ListTemplates())
        if name in templates.problems:
            raise RoostError(templates.problems[name])
        command = next((each for each in self._commands(templates) if each.name.casefold() == name), None)
        if name in _LEAD_TO_THE_WINDOW and self._current.is_quick:
            raise RoostError(f"/{name} needs the main window. Open this chat in Roost first.")
        if name in _CUT_HISTORY and self._current.is_worker:
            raise RoostError(f"A worker keeps its history for its owner, so it has no /{name}. Use /compact.")
        if not command:
            raise RoostError(f"There is no command /{found[1]}. To send it as text, begin with //.")
        if command.topic:
            return Consult(command.topic, arguments)
        if command.prompt:
            return replace(command.prompt(arguments), attachments=typed.attachments)
        return partial(_acting, command, arguments)

    async def commands(self) -> list[Command]:
        """Without those that this chat's agent cannot do. Typed in full, they say why."""
        agent, unable = self._current.agent, set()
        if agent and agent.probe:
            able = {
                "compact": any(offer.id == "compact" for offer in agent.probe.commands),
                "effort": any(model.efforts for model in agent.probe.models),
                "terminal": Capability.TERMINAL in agent.info.capabilities,
                "fork": Capability.FORK in agent.info.capabilities,
            }
            unable = {name for name, is_able in able.items() if not is_able}
        if self._current.is_quick:
            unable |= _LEAD_TO_THE_WINDOW
        if self._current.is_worker:
            unable = (unable | _CUT_HISTORY) - {"compact"}
        return [
            each for each in self._commands(await self._link.run(ListTemplates())) if each.name not in unable
        ]

    async def entries(self) -> list[Entry]:
        """Choosing one does it, or puts it in the composer if it is a prompt."""

        def choose(command: Command) -> None:
            if command.topic:
                self.choose_topic(command.topic)
            elif command.act:
                self._link.do(_acting(command, ""))
            else:
                self._write(Prompt(f"/{command.name} ", is_command=True))

        return [
            Entry(f"/{each.name}", partial(choose, each), each.description) for each in await self.commands()
        ]

    def choose_topic(self, topic: Topic) -> None:
        if topic in NEED_AN_ARGUMENT:
            self._write(Prompt(f"/{topic} ", is_command=True))
        else:
            self._consult(topic)

    def show_help(self) -> None:
        async def show() -> None:
            self._actions.picker.pick(
                "Commands. To send a leading slash as text, type //", await self.entries()
            )

        self._link.do(show())

    def _commands(self, templates: Templates) -> list[Command]:
        commands = {command.name: command for command in self._own()}
        for template in templates.usable:
            name = f"my-{template.name}" if template.name in commands else template.name
            commands[name] = Command(name, template.description, prompt=partial(_filled, template))
        if (agent := self._current.agent) and agent.probe:
            for offer in agent.probe.commands:
                name = f"agent-{offer.id}" if offer.id.casefold() in commands else offer.id
                commands[name] = self._of_agent(name, offer, agent)
        return list(commands.values())

    def _of_agent(self, name: str, offer: Offer, agent: AgentStatus) -> Command:
        if not offer.terminal_only:
            return Command(name, offer.description, prompt=partial(_for_agent, offer.id))
        terminal = OpenInTerminal(agent.info.id, self._current.folder, command=offer.id)
        return Command(name, f"In the terminal: {offer.description}", lambda _: self._link.run(terminal))

    def _own(self) -> list[Command]:
        actions, work, chat = self._actions, self._actions.work, self._current.require
        compact = Command("compact", "Have the agent shorten its context", prompt=self._compact)
        if self._current.is_worker:
            compact = replace(compact, act=lambda _: actions.workers.compact(chat()), prompt=None)
        return [
            Command("help", "List the commands", lambda _: self.show_help()),
            Command("new", "Start a new chat in this project", self._new),
            Command("worktree", "Give this new chat a worktree of its own", self._worktree),
            Command(
                "new-task", "Queue a task, for one agent or several", lambda text: actions.new_task(text=text)
            ),
            Command("clear", "Empty this chat and the agent's memory of it", lambda _: actions.clear(chat())),
            Command("model", "Choose the agent and the model", self._choices.pick_model),
            Command("effort", "Choose how hard the model thinks", self._choices.pick_effort),
            compact,
            Command("rewind", "Go back to before an earlier prompt", lambda _: actions.rewind(chat())),
            Command("undo", "Undo the last turn's changes to files", lambda _: work.undo(chat())),
            Command("redo", "Take back the last undo", lambda _: work.redo(chat())),
            Command("diff", "Review what this chat has changed", lambda _: work.changes(chat())),
            Command("commit-files", "Commit this chat's work yourself", lambda _: work.commit(chat())),
            Command("land", "Check this worktree's work and land it", lambda _: work.land(chat())),
            Command("fork", "Continue in a copy of this chat", lambda _: actions.fork(chat())),
            Command("rename", "Rename this chat", lambda title: actions.rename(chat(), title)),
            Command("info", "Show this chat's folder, agent and session", lambda _: actions.info(chat())),
            Command("usage", "Show this chat's tokens, cost and context", lambda _: actions.usage(chat())),
            Command("trace", "Show what the last turn did", lambda _: actions.trace(chat())),
            Command("remember", "Keep something in memory, for every agent", actions.remember),
            Command("resume", "Open a conversation begun in a terminal", actions.resume),
            Command("export", "Save this chat as Markdown", lambda _: actions.export(chat())),
            Command("cancel", "Stop the running turn", lambda _: actions.stop()),
            Command("terminal", "Continue in the agent's own program", lambda _: actions.terminal(chat())),
            *(Command(topic, about, topic=topic) for topic, about in DESCRIPTIONS.items()),
        ]

    def _new(self, _: str) -> None:
        if self._current.is_quick:
            self._current.show_new(self._current.project)
        else:
            self._actions.navigator.new_chat()

    async def _worktree(self, prompt: str) -> None:
        self._write(Prompt(prompt))
        await self._current.set_wants_worktree(True)

    def _compact(self, arguments: str) -> Prompt:
        agent = self._current.agent
        if not (self._current.is_under_way and agent):
            raise RoostError("There is nothing to compact yet.")
        if agent.probe and all(offer.id != "compact" for offer in agent.probe.commands):
            raise RoostError(f"{agent.info.name} cannot compact a conversation.")
        return _for_agent("compact", arguments)


async def _acting(command: Command, arguments: str) -> None:
    if command.act and isawaitable(outcome := command.act(arguments)):
        await outcome


def _filled(template: PromptTemplate, arguments: str) -> Prompt:
    return Prompt(template.filled(arguments))


def _for_agent(name: str, arguments: str) -> Prompt:
    return Prompt(f"/{name} {arguments}".strip(), is_command=True)
