"""`roost inbox` and `roost answer`."""

import click

from roost.api.cli.finding import visible_chats
from roost.api.cli.verbs import Call, Outcome, table, verb, verb_of
from roost.model.chats import first_line
from roost.model.decisions import Answer
from roost.model.errors import RoostError
from roost.model.operations.chatting import AnswerDecision, ListDecisions


@verb_of(ListDecisions)
async def inbox(call: Call) -> Outcome:
    waiting = await (await call.runtime()).run(ListDecisions())
    known = await visible_chats(call)
    waiting = [decision for decision in waiting if decision.chat in known]
    rows = ((each.id, first_line(known[each.chat].title, 32), each.title) for each in waiting)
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


VERBS = (inbox, answer)
