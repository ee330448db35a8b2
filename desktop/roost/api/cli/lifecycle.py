"""Verbs that start, show and stop Roost itself."""

import click

from roost.api.cli.verbs import Call, Outcome, full_path, verb
from roost.api.reaching import Starter, greet, quit_running, start
from roost.host.environment import has_desktop
from roost.model.errors import RoostError
from roost.model.operations.reading import ListUnsent
from roost.model.operations.system import Greet, Show


@click.command(hidden=True)
@click.argument("folder", required=False)
@click.option("--chat")
@click.pass_obj
def window(starter: Starter, folder: str | None, chat: str | None) -> None:
    starter.open_window(Show(chat, folder and full_path(folder)))


@click.command(hidden=True)
@click.pass_obj
def standby(starter: Starter) -> None:
    """What a verb starts on a desktop, so that opening the window later interrupts nothing."""
    starter.open_window(None)


@click.command()
@click.option("--until-idle", is_flag=True, help="Exit once no client is connected and no chat is working.")
@click.pass_obj
def serve(starter: Starter, until_idle: bool) -> None:
    """Run Roost without a window, in the foreground."""
    starter.serve(until_idle)


@verb("stop")
async def stop(call: Call) -> Outcome:
    """Stop Roost and all of its agents."""
    if not (found := await greet(call.starter.folders)):
        return Outcome({"stopped": False}, "Roost is not running.")
    try:
        await quit_running(found[0])
    finally:
        await found[0].close()
    return Outcome({"stopped": True}, "Stopped.")


@verb("open", [click.Argument(["chat"])])
async def open_chat(call: Call, chat: str) -> Outcome:
    """Show a chat in the window."""
    runtime = await call.runtime()
    await runtime.run(ListUnsent(chat))  # refuses an unknown chat
    greeting = await runtime.run(Greet())
    if greeting.has_window:
        await runtime.run(Show(chat))
    elif not has_desktop(call.starter.environment):
        raise RoostError("There is no desktop to open a window on. To read the chat here: roost export CHAT")
    elif greeting.working and not call.confirm("A window would interrupt the working chats. Go on?"):
        raise RoostError("Roost is working without a window. Wait for it, or interrupt it with --yes.")
    else:
        await quit_running(runtime)
        client, _ = await start(call.starter, "window", f"--chat={chat}", needs_window=True)
        await client.close()
    return Outcome({"chat": chat})


VERBS = (window, standby, serve, stop, open_chat)
