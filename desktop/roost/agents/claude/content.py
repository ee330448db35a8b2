"""The messages, reasoning and actions of one turn."""

from dataclasses import replace

from roost.agents.claude import tools, wire
from roost.agents.shapes import text_at
from roost.model.items import ActionKind, Detail, ItemKind, ItemStatus
from roost.model.reports import ItemReported, Report, Streamed

_KINDS = {"text": ItemKind.MESSAGE, "thinking": ItemKind.REASONING}
_TASK_ENDINGS = {"completed": ItemStatus.DONE, "stopped": ItemStatus.INTERRUPTED}


class Content:
    def __init__(self, folder: str) -> None:
        self.actions: dict[str, ItemReported] = {}  # the open ones
        self.denied: set[str] = set()
        self._folder = folder
        self._count = 0
        self._streaming: ItemReported | None = None
        self._in_background: set[str] = set()

    def on_delta(self, delta: object) -> list[Report]:
        name = text_at(delta, "type").removesuffix("_delta")
        if name not in _KINDS or not (text := text_at(delta, name)):
            return []
        if self._streaming and self._streaming.kind is _KINDS[name]:
            return [Streamed(self._streaming.key, text)]
        cut = self.cut_stream()
        self._streaming = ItemReported(self.new_key(), _KINDS[name], ItemStatus.RUNNING)
        return [*cut, self._streaming, Streamed(self._streaming.key, text)]

    def cut_stream(self) -> list[Report]:
        """A reply that broke off is asked for again from its start."""
        cut, self._streaming = self._streaming, None
        return [replace(cut, status=ItemStatus.INTERRUPTED)] if cut else []

    def on_block(self, block: wire.Block, parent: str | None, is_aborted: bool) -> list[Report]:
        if block.type == "tool_use":
            report = tools.describe(block, parent, self._folder)
            if report.kind is ItemKind.ACTION:
                self.actions[report.key] = report
            return [report]
        if not (kind := _KINDS.get(block.type)) or not (text := block.text or block.thinking):
            return []
        # A finished block repeats what was streamed. Sub-agents do not stream.
        if self._streaming and self._streaming.kind is kind and not parent:
            key, self._streaming = self._streaming.key, None
        else:
            key = self.new_key()
        return [
            ItemReported(key, kind, ItemStatus.INTERRUPTED if is_aborted else ItemStatus.DONE, text, parent)
        ]

    def on_result(self, result: wire.Block, structured: object, is_stopping: bool) -> list[Report]:
        key = result.tool_use_id
        if key not in self.actions or (key in self._in_background and not result.is_error):
            return []
        report = tools.finish(self.actions.pop(key), result, structured)
        if key in self.denied:
            return [replace(report, status=ItemStatus.DENIED)]
        return [replace(report, status=ItemStatus.INTERRUPTED) if is_stopping and result.is_error else report]

    def on_task_started(self, key: str) -> None:
        """The call of a background sub-agent returns at once, and its action goes on."""
        if key in self.actions and self.actions[key].action is ActionKind.SUBAGENT:
            self._in_background.add(key)

    def on_task_ended(self, key: str, status: str, summary: str) -> list[Report]:
        if key not in self._in_background or not (action := self.actions.pop(key, None)):
            return []
        ending = _TASK_ENDINGS.get(status, ItemStatus.FAILED)
        return [replace(action, status=ending, detail=Detail(output=summary))]

    def new_key(self) -> str:
        self._count += 1
        return f"block-{self._count}"
