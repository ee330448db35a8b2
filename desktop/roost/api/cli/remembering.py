"""The verbs of memory and the trace. Run by an agent, they act for its chat and never for the user."""

import click

from roost.api.cli.finding import readable_chat
from roost.api.cli.verbs import Call, Outcome, full_path, table, verb, verb_of
from roost.model.errors import RoostError
from roost.model.memory import WRITTEN_KINDS, Memory, MemoryKind, Scope
from roost.model.operations.reading import ReadTurns
from roost.model.operations.remembering import (
    Forget,
    ListMemories,
    ProposeForgetting,
    ReadTrace,
    Recall,
    Remember,
)
from roost.model.trace import HEADLINES

_FIELDS = ("id", "kind", "text", "scope", "source", "path")


@verb_of(
    Remember,
    click.Option(
        ["--kind"],
        type=click.Choice([kind.value for kind in WRITTEN_KINDS]),
        default=MemoryKind.FACT.value,
        help="Default: fact. A preference or a constraint goes with every prompt.",
    ),
    click.Option(["--everywhere"], is_flag=True, help="For every project, not only this one."),
    click.Option(["--file"], metavar="PATH", help="The file that it is about."),
)
async def remember(call: Call, text: str, kind: str, everywhere: bool, file: str | None) -> Outcome:
    scope, chat = Scope.EVERYWHERE if everywhere else Scope.PROJECT, call.agents_chat
    path = file and (file if call.project else full_path(file))
    wanted = Remember(text, MemoryKind(kind), scope, path, call.folder, chat, by_agent=bool(chat))
    memory = await (await call.runtime()).run(wanted)
    return Outcome([_fields(memory)], f"Remembered as {memory.id}.")


@verb_of(Recall)
async def recall(call: Call, query: str) -> Outcome:
    chat = call.agents_chat
    found = await (await call.runtime()).run(Recall(query, call.folder, chat, by_agent=bool(chat)))
    rows = ((each.id, each.kind, " ".join(each.text.split())) for each in found)
    return Outcome([_fields(each) for each in found], table(rows, "Nothing found."))


@verb(
    "forget",
    [
        click.Argument(["memory"], metavar="ID"),
        click.Option(["--reason"], default="", help="From an agent: why it should go."),
    ],
    Forget.__doc__,
)
async def forget(call: Call, memory: str, reason: str) -> Outcome:
    runtime = await call.runtime()
    if call.agents_chat:
        await runtime.run(ProposeForgetting(memory, call.agents_chat, reason))
        return Outcome({"id": memory, "status": "proposed"}, "Proposed. The user decides on the Memory page.")
    found = [each for each in await runtime.run(ListMemories()) if each.id == memory]
    if found and not call.confirm(f"Delete “{found[0].text}” for good?"):
        raise RoostError("Nothing was deleted. Confirm with --yes.")
    await runtime.run(Forget(memory))
    return Outcome({"id": memory, "status": "deleted"}, "Deleted.")


@verb(
    "trace",
    [
        click.Argument(["chat"]),
        click.Option(["--turn"], type=click.IntRange(1), metavar="N", help="From 1. Default: the last."),
    ],
    ReadTrace.__doc__,
)
async def trace(call: Call, chat: str, turn: int | None) -> Outcome:
    runtime, count = await call.runtime(), (await readable_chat(call, chat)).turn_count
    if not 1 <= (place := turn or count) <= count:
        raise RoostError(f"This chat has no turn {place or 1}.")
    (exchange,) = await runtime.run(ReadTurns(chat, place - 1, place))
    found = await runtime.run(ReadTrace(exchange.turn.id))
    blocks = [
        f"{name}\n{table((('', *each) for each in lines), '')}" for name, lines in found.sections().items()
    ]
    heading = f"{found.title}: {HEADLINES[found.verification]}. {found.evidence}"
    return Outcome(found, "\n\n".join([heading, *blocks]))


def _fields(memory: Memory) -> dict[str, object]:
    return {name: getattr(memory, name) for name in _FIELDS}


VERBS = (remember, recall, forget, trace)
