"""A chat as Markdown."""

import asyncio
from collections.abc import Iterator, Sequence

from roost.model.chats import Chat, Exchange, TurnStatus
from roost.model.items import Detail, Item, ItemKind, StepStatus
from roost.model.operations.reading import ExportChat, ItemDetail, ListUnsent, ReadTurns, Transcript
from roost.model.text import fenced, ticks_around
from roost.model.trace import HEADLINES, Trace
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.reading import Reading
from roost.runtime.tracing import Tracing
from roost.store import queries


class Exporting:
    def __init__(self, parts: Parts, reading: Reading, tracing: Tracing) -> None:
        self._parts = parts
        self._reading = reading
        self._tracing = tracing

    @handles
    async def _export(self, export: ExportChat) -> Transcript:
        chat = self._parts.chats[export.chat]
        exchanges = await self._reading.exchanges(ReadTurns(chat.id, 0, chat.turn_count))
        traces = [await self._tracing.of(each) for each in exchanges]
        exchanges += [Exchange(turn, ()) for turn in await self._reading.unsent(ListUnsent(chat.id))]
        details = await self._parts.store.read(queries.details, chat.id)
        markdown = await asyncio.to_thread(_markdown, chat, exchanges, details, traces)
        return Transcript(chat, tuple(exchanges), tuple(details), markdown, tuple(traces))


def _markdown(
    chat: Chat, exchanges: Sequence[Exchange], details: Sequence[ItemDetail], traces: Sequence[Trace]
) -> str:
    by_item = {(each.turn, each.index): each.detail for each in details}
    blocks = [
        f"# {chat.title}",
        f"In {_code(chat.folder)}" + (f", on {_code(chat.branch)}" if chat.branch else ""),
    ]
    for exchange in exchanges:
        blocks += _exchange(exchange, by_item)
    if traced := [*_traces(traces)]:
        blocks += ["## Trace", *traced]
    return "\n\n".join(block for block in blocks if block) + "\n"


def _traces(traces: Sequence[Trace]) -> Iterator[str]:
    """A turn that only talked has none to show."""
    for trace in traces:
        if sections := trace.sections():
            yield from (f"### {trace.title}", f"**{HEADLINES[trace.verification]}.** {trace.evidence}")
            for name, lines in sections.items():
                yield from (f"{name}:", "\n".join(f"- {state}: {_code(text)}" for state, text in lines))


def _exchange(exchange: Exchange, details: dict[tuple[str, int], Detail]) -> Iterator[str]:
    turn = exchange.turn
    if turn.number is None:
        yield from ("## You (not sent)", turn.prompt.text)
        return
    speaker = ""
    for item in exchange.items:
        agent = f"{turn.agent_name} ({item.model or turn.model or 'model not reported'})"
        if (now_speaking := "You" if item.kind in (ItemKind.PROMPT, ItemKind.CARD) else agent) != speaker:
            speaker = now_speaking
            yield f"## {speaker}"
        yield from _item(item, details.get((item.turn, item.index), Detail()))
    if turn.status is not TurnStatus.COMPLETED:
        yield f"**{turn.status.capitalize()}.** {turn.problem.message if turn.problem else ''}".strip()
    if turn.problem:
        yield _fence(turn.problem.diagnostic)


def _item(item: Item, detail: Detail) -> Iterator[str]:
    match item.kind:
        case ItemKind.PROMPT | ItemKind.MESSAGE:
            yield item.text
            yield "\n".join(f"- Attached: {_code(attachment.name)}" for attachment in item.attachments)
        case ItemKind.REASONING | ItemKind.NOTICE:
            yield "\n".join(f"> {line}".rstrip() for line in item.text.splitlines())
        case ItemKind.CARD:
            yield from (f"**{item.text}**", _fence(detail.output))
        case ItemKind.PLAN:
            yield item.text
            yield "\n".join(
                f"- [{'x' if step.status is StepStatus.DONE else ' '}] {step.text}" for step in item.steps
            )
        case ItemKind.ACTION:
            yield f"**{(item.action or 'action').capitalize()}** {_code(item.text)}: {item.status}"
            yield _fence(detail.input if detail.input != item.text and not detail.changes else "")
    yield from (_fence(f"+++ {change.path}\n{change.diff}", "diff") for change in detail.changes)
    yield _fence(detail.output)


def _fence(text: str, language: str = "") -> str:
    return fenced(text.rstrip(), language) if text.strip() else ""


def _code(text: str) -> str:
    ticks = ticks_around(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"
