"""Where a new chat from the command line works: trusting its folder, and giving it a worktree."""

import shlex

from roost.api.cli.verbs import Call, tell
from roost.api.client import Client
from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.parallel import ApproveCommand, FindRival, ProposeWorktree, ReadCommands
from roost.model.operations.system import FindProject, TrustProject
from roost.model.worktrees import CommandName, NewWorktree, ProjectCommand


async def shown_commands(runtime: Client, folder: str) -> tuple[ProjectCommand, ...]:
    """A malformed file does not stand in the way of trust: it only has no command to approve."""
    try:
        commands = await runtime.run(ReadCommands(folder))
    except RoostError as error:
        await runtime.run(FindProject(folder))  # refuses a folder that is not there
        tell(f"{error.problem.message} None of its commands is approved.")
        return ()
    for command in commands:
        tell(f"The project's {command.name} command: {command.text}")
    return tuple(commands)


async def trusted_project(call: Call, runtime: Client) -> str:
    if project := await runtime.run(FindProject(call.folder)):
        return project.folder
    call.require_the_user("trust a project")
    commands = await shown_commands(runtime, call.folder)
    if not call.confirm(f"Trust {call.folder}? Agents, and the project's hooks for them, will run in it."):
        command = shlex.join(["roost", "trust", call.project or "."])
        raise RoostError(f"{call.folder} is not a trusted project. Trust it with: {command}")
    return (await runtime.run(TrustProject(call.folder, commands))).folder


async def worktree_beside_rival(call: Call, runtime: Client, prompt: str) -> NewWorktree | None:
    """Without a confirmation, the chat takes its turn at the checkout."""
    rival = await runtime.run(FindRival(call.folder))
    if not rival or not rival.status.is_open:
        return None
    if call.can_confirm:
        proposal = await runtime.run(ProposeWorktree(call.folder, prompt))
        offer = f"Work on {proposal.branch}, in a worktree that starts from committed HEAD ({proposal.head})?"
        if call.confirm(f"“{rival.title}” is writing in this checkout. {offer}"):
            return NewWorktree()
    tell("With --worktree, this chat would work beside the other one, on a branch of its own.")
    return None


async def offer_setup(call: Call, runtime: Client, project: str) -> None:
    """If nobody confirms a new or changed command here, the turn asks about it."""
    proposal = await runtime.run(ProposeWorktree(call.folder))
    if proposal.has_uncommitted:
        tell("A worktree starts from a commit. Your uncommitted changes stay here.")
    if proposal.setup and not proposal.is_setup_approved:
        await offer_command(call, runtime, project, proposal.setup)


async def approve_commands(call: Call, runtime: Client, chat: Chat, *needed: CommandName) -> None:
    project = await runtime.run(FindProject(chat.project))
    for command in await runtime.run(ReadCommands(chat.home)) if project else ():
        is_new = project and command.name in needed and command not in project.approved
        if is_new and not await offer_command(call, runtime, chat.project, command):
            raise RoostError(f"The project's {command.name} command is not approved. Confirm it with --yes.")


async def offer_command(call: Call, runtime: Client, project: str, command: ProjectCommand) -> bool:
    tell(f"The project's {command.name} command is new or has changed: {command.text}")
    if is_confirmed := call.confirm("Let it run from now on?"):
        call.require_the_user("approve a project's command")
        await runtime.run(ApproveCommand(project, command))
    return is_confirmed
