"""`roost land` and `roost conflicts`."""

import signal
from contextlib import suppress

import click

from roost.api.cli.finding import chat_named
from roost.api.cli.following import News
from roost.api.cli.placing import approve_commands
from roost.api.cli.verbs import Call, Outcome, table, tell, verb, verb_of
from roost.api.client import Client, Disconnected
from roost.model.chats import Chat
from roost.model.errors import Problem, RoostError
from roost.model.events import LandingLogged
from roost.model.landing import Landing, LandingStage
from roost.model.operations.landing import CancelLanding, Land, ListConflicts, MendLanding, ReadLandingLog
from roost.model.operations.reading import ListChats
from roost.model.operations.system import FindProject
from roost.model.text import unseen_part
from roost.model.worktrees import CommandName


@verb(
    "land",
    [
        click.Argument(["chat"]),
        click.Option(["--squash"], is_flag=True, help="Land it as one commit."),
        click.Option(["--message"], default="", help="For what is uncommitted, or for the squash."),
        click.Option(["--target"], metavar="BRANCH", help="Land on this branch from now on."),
    ],
)
async def land(call: Call, chat: str, squash: bool, message: str, target: str | None) -> Outcome:
    """Commit a worktree's work, check it on top of its target, and then fast-forward the target."""
    runtime = await call.runtime()
    if (found := await chat_named(runtime, chat)).worktree:
        await approve_commands(call, runtime, found, CommandName.SETUP, CommandName.CHECK)
    landing = await _follow(runtime, Land(chat, squash, message, target))
    value = {
        "chat": chat,
        "status": landing.stage,
        "target": landing.target,
        "commit": landing.commit,
        "paths": landing.conflicts,
    }
    if landing.stage is LandingStage.LANDED:
        return Outcome(value, f"Landed on {landing.target}.")
    if landing.stage.can_be_mended:
        tell(f"To send the details to its agent: roost mend {chat}")
    problem = landing.problem or Problem("The landing was cancelled.")
    return Outcome({**value, "error": problem.message, "diagnostic": problem.diagnostic}, failure=problem)


@verb_of(MendLanding)
async def mend(call: Call, chat: str) -> Outcome:
    turn = await (await call.runtime()).run(MendLanding(chat))
    return Outcome({"chat": chat, "status": turn.status}, "Sent.")


@verb_of(ListConflicts)
async def conflicts(call: Call) -> Outcome:
    runtime = await call.runtime()
    project = await runtime.run(FindProject(call.project)) if call.project else None
    if call.project and not project:
        raise RoostError(f"{call.project} is not a trusted project.")
    found = await runtime.run(ListConflicts(project.folder if project else None))
    branches = {chat.id: chat.worktree.branch for chat in await runtime.run(ListChats()) if chat.worktree}
    sides = ([*(branches.get(chat, chat) for chat in each.chats), each.target] for each in found)
    rows = (
        (" ✕ ".join(filter(None, pair)), ", ".join(each.paths))
        for pair, each in zip(sides, found, strict=True)
    )
    return Outcome(found, table(rows, "No conflicts."))


async def _follow(runtime: Client, start: Land) -> Landing:
    """Prints its log. Ctrl+C cancels it."""
    news = News(runtime)
    news.interrupt_on(signal.SIGINT)
    await runtime.run(start)
    printed = ""
    while True:
        landing = (await chat_named(runtime, start.chat)).landing
        log = await runtime.run(ReadLandingLog(start.chat))
        unseen = unseen_part(printed, log)
        tell(log if unseen is None else unseen, end="")
        printed = log
        if not landing:
            raise RoostError("The chat went on before the landing's outcome could be read.")
        if not landing.stage.is_open:
            return landing
        await _next_change(runtime, news, start.chat)


async def _next_change(runtime: Client, news: News, chat: str) -> None:
    while True:
        match await news.next():
            case Disconnected() as lost:
                raise lost
            case KeyboardInterrupt():
                with suppress(RoostError):  # too late: the target is moving
                    await runtime.run(CancelLanding(chat))
            case Chat(id=about) | LandingLogged(about) if about == chat:
                return


VERBS = (land, mend, conflicts)
