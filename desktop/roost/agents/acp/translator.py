"""Turns the updates of one turn into reports. It does no input or output."""

import itertools

from roost.agents.acp import wire
from roost.agents.acp.tools import Patch, ToolCall, steps_of
from roost.agents.shapes import parse, text_and_images, text_at
from roost.host.json_lines import Message
from roost.model.chats import ContextUse
from roost.model.items import ActionKind, Detail, ItemKind, ItemStatus, PlanStep
from roost.model.reports import ItemReported, Report, Streamed, UsageReported

_STREAMS = {"agent_message_chunk": ItemKind.MESSAGE, "agent_thought_chunk": ItemKind.REASONING}


class Translator:
    def __init__(self, folder: str) -> None:
        self.calls: dict[str, ToolCall] = {}
        self._folder = folder
        self._numbers = itertools.count(1)
        self._stream: tuple[ItemKind, object] | None = None  # with the agent's id for the message
        self._stream_key = ""
        self._shown: dict[str, ItemReported] = {}

    def feed(self, update: Message) -> list[Report]:
        """Any update but a tool call's."""
        kind = text_at(update, "sessionUpdate")
        if kind in _STREAMS:
            return self._chunk(_STREAMS[kind], update.get("messageId"), update.get("content"))
        if kind == "user_message_chunk":
            return self.end_stream()
        if kind == "plan":
            return self._plan(steps_of(update.get("entries")))
        if kind == "usage_update" and (usage := parse(update, wire.ContextUsage)) and usage.size > 0:
            return [UsageReported(context=ContextUse(usage.used, usage.size))]
        if kind == "notice" and (title := text_at(update, "title")):
            return self.notice(f"{title}\n{text_at(update, 'description')}".strip())
        return []

    def patch(self, patch: Patch) -> list[Report]:
        call_id = patch.given.tool_call_id
        if call_id not in self.calls:
            self.calls[call_id] = ToolCall(self._new_key(), self._folder)
        call = self.calls[call_id]
        call.merge(patch)
        if call.is_plan and not self.is_shown(call):
            return self._plan(steps_of(call.input.get("todos")))
        return self._show(call.report())

    def is_shown(self, call: ToolCall) -> bool:
        return call.key in self._shown

    def notice(self, text: str) -> list[Report]:
        return self._show(ItemReported(self._new_key(), ItemKind.NOTICE, ItemStatus.DONE, text))

    def end_stream(self) -> list[Report]:
        stream, self._stream = self._stream, None
        return [ItemReported(self._stream_key, stream[0], ItemStatus.DONE)] if stream else []

    def _chunk(self, kind: ItemKind, message: object, content: object) -> list[Report]:
        if not (text := text_of(content)):
            if not (images := text_and_images([content])[1]):
                return []
            key, detail = self._new_key(), Detail(images=images)
            return self._show(
                ItemReported(
                    key, ItemKind.ACTION, ItemStatus.DONE, "Image", None, ActionKind.TOOL, detail=detail
                )
            )
        if self._stream == (kind, message):
            return [Streamed(self._stream_key, text)]
        ended = self.end_stream()
        self._stream, self._stream_key = (kind, message), self._new_key()
        return [
            *ended,
            ItemReported(self._stream_key, kind, ItemStatus.RUNNING),
            Streamed(self._stream_key, text),
        ]

    def _plan(self, steps: tuple[PlanStep, ...]) -> list[Report]:
        return self._show(ItemReported("plan", ItemKind.PLAN, ItemStatus.DONE, steps=steps)) if steps else []

    def _show(self, item: ItemReported) -> list[Report]:
        before, self._shown[item.key] = self._shown.get(item.key), item
        if before:
            return [] if item == before else [item]
        return [*self.end_stream(), item]

    def _new_key(self) -> str:
        return f"item-{next(self._numbers)}"


def text_of(content: object) -> str:
    """Of a text, an embedded resource or a link."""
    link = text_at(content, "uri") if text_at(content, "type") == "resource_link" else ""
    return text_at(content, "text") or text_at(content, "resource", "text") or link
