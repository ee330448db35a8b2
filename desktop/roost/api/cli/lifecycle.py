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
@click.pass_obj
def window(starter: Starter, folder: str | None) -> None:
    starter.open_window(Show(folder=folder and full_path(folder)), None)


@click.command(hidden=True)
@click.pass_obj
def standby(starter: Starter) -> None:
    """What a verb starts on a desktop, so that opening the window later interrupts nothing."""
    starter.open_window(None, "standby")


def start_in_tray(starter: Starter) -> None:
    if not has_desktop(starter.environment):
        raise RoostError("There is no desktop with a tray here. To run without a window: roost serve")
    starter.open_window(None, "tray")


@click.command()
@click.option("--until-idle", is_flag=True, help="Exit once no client is connected and no chat is working.")
@click.pass_obj
def serve(starter: Starter, until_idle: bool) -> None:
    """Run Roost without a window, in the foreground."""
    starter.serve(until_idle)


@click.command()
@click.pass_obj
def demo(starter: Starter) -> None:
    """Take a one-minute tour with scripted agents, in a throwaway project. It needs no account."""
    if not has_desktop(starter.environment):
        raise RoostError("The tour needs a desktop to open its window on, and there is none here.")
    starter.open_tour()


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
    await (await call.runtime()).run(ListUnsent(chat))  # refuses an unknown chat
    await _show(call, Show(chat), "To read the chat here: roost export CHAT")
    return Outcome({"chat": chat})


@verb("quick")
async def quick(call: Call) -> Outcome:
    """Show quick-ask, on the project that --project names or else the last one."""
    await _show(call, Show(folder=call.project, quick=True), "To ask here: roost ask PROMPT")
    return Outcome({"shown": True})


async def _show(call: Call, target: Show, without_a_desktop: str) -> None:
    runtime = await call.runtime()
    greeting = await runtime.run(Greet())
    if greeting.has_window:
        await runtime.run(target)
    elif not has_desktop(call.starter.environment):
        raise RoostError(f"There is no desktop to open a window on. {without_a_desktop}")
    elif greeting.working and not call.confirm("A window would interrupt the working chats. Go on?"):
        raise RoostError("Roost is working without a window. Wait for it, or interrupt it with --yes.")
    else:
        await quit_running(runtime)
        client, _ = await start(call.starter, "standby", needs_window=True)
        try:
            await client.run(target)
        finally:
            await client.close()


VERBS = (window, standby, serve, stop, open_chat, quick, demo)
