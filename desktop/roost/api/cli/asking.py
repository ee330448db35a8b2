"""`roost ask`: one turn, streamed."""

import asyncio
import signal
import sys
from dataclasses import replace

import click

from roost.api.cli.following import Follower
from roost.api.cli.verbs import Call, Outcome, tell, verb
from roost.api.client import Client
from roost.model.chats import Approve, Chat, Choice, Prompt, TurnStatus, new_id
from roost.model.errors import Problem, RoostError
from roost.model.operations.chatting import Ask
from roost.model.operations.reading import ListChats
from roost.model.operations.system import FindProject, ListAgents, TrustProject


@verb(
    "ask",
    [
        click.Argument(["prompt"]),
        click.Option(["--agent"], metavar="ID", help="One that `agents` lists. Default: one that is ready."),
        click.Option(["--model"], help="A model of that agent. Default: the agent's own choice."),
        click.Option(["--chat"], metavar="ID", help="Continue this chat."),
        click.Option(["--read-only"], is_flag=True, help="Deny every request to write."),
        click.Option(
            ["--approve"],
            type=click.Choice([each.value for each in Approve], case_sensitive=False),
            default=Approve.ASK.value,
            help="`ask` waits for an answer, here or in the inbox. `all` never answers a question.",
        ),
        click.Option(["--detach"], is_flag=True, help="Return once the prompt is accepted."),
        click.Option(["--request-id"], metavar="ID", help="The same id again gives the first turn's result."),
    ],
)
async def ask(
    call: Call,
    prompt: str,
    agent: str | None,
    model: str | None,
    chat: str | None,
    read_only: bool,
    approve: str,
    detach: bool,
    request_id: str | None,
) -> Outcome:
    """Run one turn and stream its reply. A PROMPT of `-` is read from standard input."""
    if prompt == "-":
        prompt = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
    runtime = await call.runtime()
    chats = {each.id: each for each in await runtime.run(ListChats())}
    folder = None if chat else await _trusted(call, runtime)
    choice = _choice(chats.get(chat or ""), agent, model)
    for known in await runtime.run(ListAgents(with_absent=True)):
        if known.info.id == (choice.agent or "").lower() and not known.asks_permission and not chat:
            tell(f"{known.info.name} never asks permission: it runs commands and changes files at once.")
    follower = Follower(runtime, is_quiet=call.as_json or detach)
    request = Ask(
        Prompt(prompt), chat, folder, choice, read_only, Approve(approve), request_id=request_id or new_id()
    )
    asyncio.get_running_loop().add_signal_handler(signal.SIGINT, follower.interrupt)
    await follower.follow(await runtime.run(request), until_accepted=detach)
    turn, home = follower.turn, follower.chat
    value = {
        "chat": home.id,
        "status": turn.status,
        "agent": turn.choice.agent,
        "model": turn.model,
        "text": follower.text,
        "folder": home.folder,
        "branch": home.branch,
    }
    if turn.status in (TurnStatus.FAILED, TurnStatus.INTERRUPTED):
        problem = turn.problem or Problem("The turn was stopped.")
        return Outcome({**value, "error": problem.message}, failure=problem)
    return Outcome(value, home.id if detach else "")


async def _trusted(call: Call, runtime: Client) -> str:
    if not await runtime.run(FindProject(call.folder)):
        if not call.confirm(
            f"Trust {call.folder}? Agents, and the project's hooks for them, will run in it."
        ):
            raise RoostError(f"{call.folder} is not a trusted project. Trust it with: roost trust DIR")
        await runtime.run(TrustProject(call.folder))
    return call.folder


def _choice(chat: Chat | None, agent: str | None, model: str | None) -> Choice:
    keeps_agent = chat and (agent or "").lower() in ("", chat.choice.agent)
    choice = chat.choice if chat and keeps_agent else Choice(agent)
    return replace(choice, model=model, effort=None) if model else choice


VERBS = (ask,)
