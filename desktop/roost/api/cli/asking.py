"""`roost ask`: one turn, streamed."""

import asyncio
import signal
import sys
from collections.abc import Awaitable
from dataclasses import replace

import click

from roost.api.cli.finding import chat_named
from roost.api.cli.following import Follower
from roost.api.cli.placing import offer_setup, trusted_project, worktree_beside_rival
from roost.api.cli.stalled import question_of, ways_on
from roost.api.cli.verbs import Call, Outcome, tell, verb
from roost.api.client import Client
from roost.model.chats import Approve, Chat, Choice, Prompt, Turn, TurnStatus, new_id
from roost.model.errors import Problem
from roost.model.operations.accounts import GoOn
from roost.model.operations.chatting import Ask
from roost.model.operations.reading import ListChats
from roost.model.operations.system import ListAgents
from roost.model.worktrees import NewWorktree


@verb(
    "ask",
    [
        click.Argument(["prompt"]),
        click.Option(["--agent"], metavar="ID", help="One that `agents` lists. Default: Auto picks one."),
        click.Option(["--model"], help="A model of that agent. Default: Auto's, or the agent's own."),
        click.Option(["--chat"], metavar="ID", help="Continue this chat."),
        click.Option(["--read-only"], is_flag=True, help="Deny every request to write."),
        click.Option(["--private"], is_flag=True, help="Save nothing of this new chat. It ends with Roost."),
        click.Option(
            ["--worktree"], is_flag=True, help="Run as a task, on a new branch in its own worktree."
        ),
        click.Option(["--branch"], metavar="NAME", help="That branch's name. Default: made from the prompt."),
        click.Option(["--base"], metavar="REF", help="What that branch starts from. Default: HEAD."),
        click.Option(
            ["--commit"], is_flag=True, help="Commit in that worktree after each turn that succeeds."
        ),
        click.Option(["--skip-setup"], is_flag=True, help="Go on without the worktree's set-up command."),
        click.Option(
            ["--after"],
            metavar="CHAT",
            multiple=True,
            help="Run as a task once this chat has finished. Repeatable.",
        ),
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
    private: bool,
    worktree: bool,
    branch: str | None,
    base: str | None,
    commit: bool,
    skip_setup: bool,
    after: tuple[str, ...],
    approve: str,
    detach: bool,
    request_id: str | None,
) -> Outcome:
    """Run one turn and stream its reply. A PROMPT of `-` is read from standard input."""
    if prompt == "-":
        prompt = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
    runtime = await call.runtime()
    chats = {each.id: each for each in await runtime.run(ListChats())}
    may_need_one = not (chat or read_only or private)
    builds_on_one = may_need_one and any(chats[each].worktree for each in after if each in chats)
    wish = NewWorktree(branch or "", base or "", auto_commit=commit)
    wanted = wish if worktree or builds_on_one or wish != NewWorktree() or branch is not None else None
    if private and wanted:
        raise click.UsageError("A private chat has no worktree: leave out --worktree and its options.")
    if not chat:
        project = await trusted_project(call, runtime)
        if may_need_one and not (wanted or after):
            wanted = await worktree_beside_rival(call, runtime, prompt)
        if wanted and not skip_setup:
            await offer_setup(call, runtime, project)
    choice = _choice(chats.get(chat or ""), agent, model)
    for known in await runtime.run(ListAgents(with_absent=True)):
        if known.info.id == (choice.agent or "").lower() and not known.asks_permission and not chat:
            tell(f"{known.info.name} never asks permission: it runs commands and changes files at once.")
    request = Ask(
        *(Prompt(prompt), chat, None if chat else call.folder, choice, read_only, Approve(approve)),
        request_id=request_id or new_id(),
        worktree=wanted,
        after=after,
        as_task=bool(wanted),
        skip_setup=skip_setup,
        private=private,
    )
    follower = await _follow(call, runtime.run(request), detach=detach)
    problem, question = follower.turn.problem, question_of(follower.chat)
    if problem and question and call.confirm(f"{problem.message} {question}"):
        follower = await _follow(call, _go_on(runtime, follower.chat), detach=detach)
    if private and not chat:
        tell(f"This private chat stays in memory until Roost ends, or until: roost delete {follower.chat.id}")
    return _outcome(follower, detach=detach)


async def _follow(call: Call, sending: Awaitable[Turn], *, detach: bool) -> Follower:
    runtime, loop = await call.runtime(), asyncio.get_running_loop()
    follower = Follower(runtime, is_quiet=call.as_json or detach)
    follower.news.interrupt_on(signal.SIGINT)
    await follower.follow(await sending, until_accepted=detach)
    loop.remove_signal_handler(signal.SIGINT)
    if follower.turn.status is TurnStatus.FAILED:
        follower.chat = await chat_named(runtime, follower.chat.id)  # its stall is announced after the turn
    return follower


async def _go_on(runtime: Client, chat: Chat) -> Turn:
    may_pay = bool(chat.stall and chat.stall.would_pay)
    return (await runtime.run(GoOn(chat.id, alone=True, may_pay=may_pay)))[0]


def _outcome(follower: Follower, *, detach: bool) -> Outcome:
    turn, home = follower.turn, follower.chat
    value = {
        "chat": home.id,
        "status": turn.status,
        "agent": turn.choice.agent,
        "model": turn.model,
        "text": follower.text,
        "folder": home.folder,
        "branch": home.branch,
        "reason": turn.reason,
    }
    if turn.status in (TurnStatus.FAILED, TurnStatus.INTERRUPTED):
        problem = turn.problem or follower.obstacle or Problem("The turn was stopped.")
        failure = replace(problem, diagnostic=f"{problem.diagnostic}\n{ways_on(home)}".strip())
        return Outcome({**value, "error": problem.message, "stall": home.stall}, failure=failure)
    return Outcome(value, home.id if detach else "")


def _choice(chat: Chat | None, agent: str | None, model: str | None) -> Choice:
    keeps_agent = chat and (agent or "").lower() in ("", chat.choice.agent)
    choice = chat.choice if chat and keeps_agent else Choice(agent)
    return replace(choice, model=model, effort=None) if model else choice


VERBS = (ask,)
