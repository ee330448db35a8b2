"""A turn's trace, from its items, their details and its decisions."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePath

from roost.model.chats import Chat, Exchange, first_line
from roost.model.decisions import Decision
from roost.model.items import ActionKind, Detail, ItemKind, ItemStatus
from roost.model.operations.remembering import ReadTrace
from roost.model.permissions import unwrapped
from roost.model.trace import Approval, CommandRun, ToolUse, Trace
from roost.model.worktrees import CommandName
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.reading import Reading
from roost.runtime.verification import verify
from roost.store import memories

_COMMAND_LENGTH = 300


class Tracing:
    def __init__(self, parts: Parts, reading: Reading) -> None:
        self._parts = parts
        self._reading = reading

    @handles
    async def _read(self, read: ReadTrace) -> Trace:
        return await self.of(await self._reading.exchange(read.turn))

    async def of(self, exchange: Exchange) -> Trace:
        chat = self._parts.chats[exchange.turn.chat]
        project = self._parts.projects.get(chat.project)
        approved = project.approved if project else ()
        checks = [each.text.strip() for each in approved if each.name is CommandName.CHECK]
        details, decisions = await self._parts.store.read(memories.evidence, exchange.turn.id)
        return await asyncio.to_thread(trace_of, chat, exchange, details, decisions, checks)


def trace_of(
    chat: Chat,
    exchange: Exchange,
    details: Mapping[int, Detail],
    decisions: Sequence[Decision],
    own_checks: Collection[str],
) -> Trace:
    turn = exchange.turn
    step = turn.step if turn.step and turn.step.after else None
    actions = [
        (each, details.get(each.index, Detail())) for each in exchange.items if each.kind is ItemKind.ACTION
    ]
    tools, commands = [], []
    for item, detail in actions:
        if item.action is ActionKind.COMMAND or detail.exit_code is not None:  # `cat` may count as a read
            script = " ⏎ ".join(unwrapped(detail.input or item.text)[: 2 * _COMMAND_LENGTH].splitlines())
            commands.append(CommandRun(first_line(script, _COMMAND_LENGTH), item.status, detail.exit_code))
        else:
            tools.append(ToolUse(item.action or ActionKind.TOOL, item.text, item.status))
    paths = _paths(chat, exchange, step.accounted if step else ())
    return Trace(
        turn.id,
        turn.number,
        *verify(actions, step.files if step else None, own_checks),
        tools=tuple(tools),
        commands=tuple(commands),
        approvals=tuple(Approval(each.title, each.status) for each in decisions),
        paths=paths,
        other_files=max(step.files - len(paths), 0) if step else 0,
        memory=turn.memory,
    )


def _paths(chat: Chat, exchange: Exchange, accounted: Sequence[str]) -> tuple[str, ...]:
    """The checkpoints know what commands changed, and the edits know the files that Git ignores."""
    edits = (
        each for each in exchange.items if each.action is ActionKind.EDIT and each.status is ItemStatus.DONE
    )
    known, others = {PurePath(path).parts for path in accounted}, []
    for path in (PurePath(chat.folder, path) for edit in edits for path in edit.paths):
        inner = path.relative_to(chat.folder) if path.is_relative_to(chat.folder) else path
        # Those of the checkpoints are from the top of the checkout, which may be above the chat's folder.
        if not any(path.parts[-size:] in known for size in range(len(inner.parts), len(path.parts))):
            others.append(str(inner))
    return tuple(dict.fromkeys([*accounted, *others]))
