"""The verbs that trust a project, and that list, stop and remove chats."""

import click

from roost.api.cli.finding import chat_named, readable_chat, visible_chats
from roost.api.cli.placing import shown_commands
from roost.api.cli.verbs import Call, Outcome, full_path, table, tell, verb_of
from roost.model import limits
from roost.model.agents import restart_advice
from roost.model.chats import Activity, TurnStatus, folder_name
from roost.model.errors import RoostError
from roost.model.operations.chatting import DeleteChat, StopChat
from roost.model.operations.landing import CancelLanding
from roost.model.operations.parallel import PlanDelete, RecreateWorktree, RetryTask
from roost.model.operations.reading import ExportChat, ListChats, SearchChats
from roost.model.operations.remembering import PlanArchive
from roost.model.operations.system import ListAgents, RestartAgent, TrustProject
from roost.model.text import counted
from roost.model.worktrees import FILE_COMMANDS


@verb_of(TrustProject)
async def trust(call: Call, folder: str) -> Outcome:
    call.require_the_user("trust a project")
    runtime, path = await call.runtime(), full_path(folder)
    project = await runtime.run(TrustProject(path, await shown_commands(runtime, path)))
    commands = {str(each.name): each.text for each in project.approved if each.name in FILE_COMMANDS}
    checks = [each.text for each in project.approved if each.name not in FILE_COMMANDS]
    value = {"folder": project.folder, "commands": commands, "verify_cmds": checks}
    return Outcome(value, f"Trusted {project.folder}")


@verb_of(ListChats)
async def chats(call: Call) -> Outcome:
    found = (await visible_chats(call)).values()
    asking = sum(chat.activity in (Activity.NEEDS_APPROVAL, Activity.NEEDS_ANSWER) for chat in found)
    if asking and not call.as_json:  # their status says only that they run
        tell(f"An answer is awaited in {counted(asking, 'chat')}. See: roost inbox")
    rows = (
        (
            chat.id,
            "blocked" if chat.is_blocked else chat.status,
            folder_name(chat.project),
            chat.branch or "",
            chat.title,
        )
        for chat in found
    )
    fields = (
        "id",
        "title",
        "status",
        "folder",
        "branch",
        "activity",
        "waits_for",
        "wait",
        "worktree",
        "landing",
        "pull_request",
    )
    return Outcome(
        [{name: getattr(chat, name) for name in fields} for chat in found], table(rows, "No chats.")
    )


@verb_of(SearchChats)
async def search(call: Call, words: str) -> Outcome:
    known = await visible_chats(call)
    newest = await (await call.runtime()).run(SearchChats(words))
    if len(newest) == limits.SEARCH_RESULTS:
        tell(f"Only the newest {len(newest)} matches of all projects are read. Add words to find older ones.")
    found = [match for match in newest if match.chat in known]
    return Outcome(found, table(((match.chat, match.excerpt) for match in found), "Nothing found."))


@verb_of(ExportChat)
async def export(call: Call, chat: str) -> Outcome:
    transcript = await (await call.runtime()).run(ExportChat((await readable_chat(call, chat)).id))
    whole = {**vars(transcript.chat), "turns": transcript.exchanges, "details": transcript.details}
    return Outcome(whole | {"traces": transcript.traces}, transcript.markdown)


@verb_of(StopChat)
async def cancel(call: Call, chat: str) -> Outcome:
    runtime = await call.runtime()
    try:
        if (await chat_named(runtime, chat)).is_landing:
            await runtime.run(CancelLanding(chat))
    finally:
        await runtime.run(StopChat(chat))
    for agent in await runtime.run(ListAgents()):
        if agent.hung:
            tell(f"{agent.info.name} has stopped responding. {restart_advice(agent.info)}")
    return Outcome({"chat": chat}, "Stopped.")


@verb_of(DeleteChat, click.Option(["--archive"], is_flag=True, help="Keep its summary in memory."))
async def delete(call: Call, chat: str, archive: bool) -> Outcome:
    call.require_the_user("delete a chat")
    runtime = await call.runtime()
    removal = await runtime.run(PlanDelete(chat))
    title = (await chat_named(runtime, chat)).title
    if removal.worktree:
        fate = "is gone already" if removal.worktree.is_gone else "goes"
        tell(f"The worktree {removal.worktree.path} {fate}. The branch {removal.worktree.branch} stays.")
    if removal.warning:
        tell(removal.warning)
    if removal.ignored:
        tell("\n  ".join(["These ignored files go with it:", *removal.ignored]))
    if not call.confirm(f"Delete “{title}” for good?"):
        raise RoostError("Nothing was deleted. Confirm with --yes.")
    if not (archive or call.yes) and (summary := await runtime.run(PlanArchive(chat))):
        archive = call.confirm(f"{summary}\nArchive this summary in memory first?")
    await runtime.run(DeleteChat(chat, removal.ignored, archive))
    return Outcome({"chat": chat, "ignored": removal.ignored}, "Deleted.")


@verb_of(RetryTask)
async def retry(call: Call, chat: str) -> Outcome:
    await (await call.runtime()).run(RetryTask(chat))
    return Outcome({"chat": chat}, "Trying again.")


@verb_of(RecreateWorktree)
async def recreate(call: Call, chat: str) -> Outcome:
    await (await call.runtime()).run(RecreateWorktree(chat))
    return Outcome({"chat": chat}, "Recreated. Its set-up runs with the next message.")


@verb_of(RestartAgent)
async def restart(call: Call, agent: str) -> Outcome:
    runtime = await call.runtime()
    working = [
        chat
        for chat in await runtime.run(ListChats())
        if chat.status is TurnStatus.RUNNING and chat.agent == agent
    ]
    titles = ", ".join(f"“{chat.title}”" for chat in working)
    if working and not call.confirm(f"This interrupts {titles}. Go on?"):
        raise RoostError(f"A restart would interrupt {titles}. Confirm with --yes.")
    await runtime.run(RestartAgent(agent))
    return Outcome({"agent": agent}, "Restarted.")


VERBS = (trust, chats, search, export, cancel, delete, retry, recreate, restart)
