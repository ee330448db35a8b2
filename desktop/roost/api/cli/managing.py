"""Verbs that are one operation each. Their arguments and help come from its declaration."""

from collections.abc import Awaitable, Callable
from pathlib import PurePath
from typing import Any

import click

from roost.api.cli.verbs import Call, Outcome, full_path, table, tell, verb
from roost.model.agents import restart_advice
from roost.model.chats import Chat, folder_name
from roost.model.decisions import Answer
from roost.model.errors import RoostError
from roost.model.operations import Operation
from roost.model.operations.chatting import AnswerDecision, DeleteChat, ListDecisions, StopChat
from roost.model.operations.reading import ExportChat, ListChats, SearchChats
from roost.model.operations.system import ListAgents, RestartAgent, TrustProject


def verb_of(operation: type[Operation[Any]]) -> Callable[[Callable[..., Awaitable[Outcome]]], click.Command]:
    assert operation.verb
    required = [name for name in operation.__annotations__ if not hasattr(operation, name)]
    return verb(operation.verb, [click.Argument([name]) for name in required], operation.__doc__)


@verb_of(TrustProject)
async def trust(call: Call, folder: str) -> Outcome:
    project = await (await call.runtime()).run(TrustProject(full_path(folder)))
    return Outcome({"folder": project.folder}, f"Trusted {project.folder}")


@verb_of(ListChats)
async def chats(call: Call) -> Outcome:
    found = (await _chats(call)).values()
    rows = ((chat.id, chat.status, folder_name(chat.project), chat.title) for chat in found)
    fields = ("id", "title", "status", "folder", "branch", "activity")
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
    transcript = await (await call.runtime()).run(ExportChat(chat))
    whole = {**vars(transcript.chat), "turns": transcript.exchanges, "details": transcript.details}
    return Outcome(whole, transcript.markdown)


@verb_of(StopChat)
async def cancel(call: Call, chat: str) -> Outcome:
    runtime = await call.runtime()
    await runtime.run(StopChat(chat))
    for agent in await runtime.run(ListAgents()):
        if agent.hung:
            tell(f"{agent.info.name} has stopped responding. {restart_advice(agent.info)}")
    return Outcome({"chat": chat}, "Stopped.")


@verb_of(DeleteChat)
async def delete(call: Call, chat: str) -> Outcome:
    runtime = await call.runtime()
    found = next((each for each in await runtime.run(ListChats()) if each.id == chat), None)
    if found and not found.status.is_open and not call.confirm(f"Delete “{found.title}” for good?"):
        raise RoostError("Nothing was deleted. Confirm with --yes.")
    await runtime.run(DeleteChat(chat))
    return Outcome({"chat": chat}, "Deleted.")


@verb_of(RestartAgent)
async def restart(call: Call, agent: str) -> Outcome:
    runtime = await call.runtime()
    working = [
        chat for chat in await runtime.run(ListChats()) if chat.status.is_open and chat.choice.agent == agent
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


async def _chats(call: Call) -> dict[str, Chat]:
    """Those of every project, unless --project names one."""
    found = await (await call.runtime()).run(ListChats())
    return {chat.id: chat for chat in found if PurePath(chat.folder).is_relative_to(call.project or "/")}


VERBS = (trust, chats, search, export, cancel, delete, restart, inbox, answer)
