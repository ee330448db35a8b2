"""Verbs that are one operation each. Their arguments and help come from its declaration."""

from collections.abc import Awaitable, Callable
from pathlib import PurePath
from typing import Any

import click

from roost.api.cli.placing import shown_commands
from roost.api.cli.verbs import Call, Outcome, full_path, table, tell, verb
from roost.api.client import Client
from roost.model.agents import restart_advice
from roost.model.chats import Chat, TurnStatus, folder_name
from roost.model.decisions import Answer
from roost.model.errors import RoostError
from roost.model.operations import Operation
from roost.model.operations.chatting import AnswerDecision, DeleteChat, ListDecisions, StopChat
from roost.model.operations.landing import CancelLanding
from roost.model.operations.parallel import PlanDelete, RecreateWorktree, RetryTask
from roost.model.operations.reading import ExportChat, ListChats, SearchChats
from roost.model.operations.remembering import PlanArchive
from roost.model.operations.system import ListAgents, RestartAgent, TrustProject
from roost.model.worktrees import FILE_COMMANDS


def verb_of(operation: type[Operation[Any]]) -> Callable[[Callable[..., Awaitable[Outcome]]], click.Command]:
    assert operation.verb
    required = [name for name in operation.__annotations__ if not hasattr(operation, name)]
    return verb(operation.verb, [click.Argument([name]) for name in required], operation.__doc__)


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
    found = (await _chats(call)).values()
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
    known = await _chats(call)
    found = [match for match in await (await call.runtime()).run(SearchChats(words)) if match.chat in known]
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


@verb(
    "delete",
    [click.Argument(["chat"]), click.Option(["--archive"], is_flag=True, help="Keep its summary in memory.")],
    DeleteChat.__doc__,
)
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


@verb_of(ListDecisions)
async def inbox(call: Call) -> Outcome:
    waiting = await (await call.runtime()).run(ListDecisions())
    known = await _chats(call)
    waiting = [decision for decision in waiting if decision.chat in known]
    rows = ((each.id, known[each.chat].title[:32], each.title) for each in waiting)
    fields = ("id", "chat", "title", "request")
    return Outcome(
        [{name: getattr(each, name) for name in fields} for each in waiting], table(rows, "Nothing waits.")
    )


@verb(
    "answer",
    [
        click.Argument(["decision"], metavar="ID"),
        click.Argument(["verdict"], type=click.Choice(["allow", "deny"], case_sensitive=False)),
        click.Option(["--reason"], default="", help="Why not, for the agent."),
        click.Option(
            ["--reply", "replies"], multiple=True, help="The reply to a question: one for each, in order."
        ),
    ],
    AnswerDecision.__doc__,
)
async def answer(call: Call, decision: str, verdict: str, reason: str, replies: tuple[str, ...]) -> Outcome:
    call.require_the_user("answer a request")
    runtime = await call.runtime()
    asked = [
        q
        for each in await runtime.run(ListDecisions())
        if each.id == decision
        for q in each.request.questions
    ]
    if verdict == "allow" and asked and len(replies) != len(asked):
        raise RoostError(
            f"Give one --reply for each question: {' '.join(question.text for question in asked)}"
        )
    by_question: dict[str, tuple[str, ...]] = {
        q.id: (reply,) for q, reply in zip(asked, replies, strict=False)
    }
    await runtime.run(AnswerDecision(decision, Answer(verdict == "allow", reason, by_question)))
    return Outcome({"id": decision, "answer": verdict}, "Allowed." if verdict == "allow" else "Denied.")


async def chat_named(runtime: Client, chat_id: str) -> Chat:
    for chat in await runtime.run(ListChats()):
        if chat.id == chat_id:
            return chat
    raise RoostError(f"There is no chat {chat_id}.")


async def readable_chat(call: Call, chat_id: str) -> Chat:
    chat = await chat_named(await call.runtime(), chat_id)
    if not _is_in_view(chat, await _asker(call)):
        raise RoostError("This command was run by an agent whose chat may not read that one.")
    return chat


async def _asker(call: Call) -> Chat | None:
    return await chat_named(await call.runtime(), call.agents_chat) if call.agents_chat else None


def _is_in_view(chat: Chat, asker: Chat | None) -> bool:
    """Isolation holds both ways, and a private chat is isolated too."""
    if not asker or asker.id == chat.id:
        return True
    return not any(each.memory.is_isolated or each.is_private for each in (chat, asker))


async def _chats(call: Call) -> dict[str, Chat]:
    """Those of every project, unless --project names one."""
    found = await (await call.runtime()).run(ListChats())
    top, asker = call.project or "/", await _asker(call)
    return {
        chat.id: chat
        for chat in found
        if _is_in_view(chat, asker)
        and any(PurePath(each).is_relative_to(top) for each in (chat.folder, chat.home))
    }


VERBS = (trust, chats, search, export, cancel, delete, retry, recreate, restart, inbox, answer)
