"""Turns the notifications of one conversation, and of its sub-agents, into reports. It does no I/O."""

from dataclasses import dataclass, field, replace

from roost.agents.codex import items, wire
from roost.agents.codex.connection import LIMITS_UPDATED
from roost.agents.codex.problems import problem_of
from roost.agents.codex.subagents import Subagents
from roost.agents.codex.usage import usage_of
from roost.agents.cost import added
from roost.agents.shapes import parse, parse_each, text_and_images, text_at
from roost.agents.wording import plan_step
from roost.host.json_lines import Message
from roost.model import reports
from roost.model.chats import Bookmark, ContextUse, Tokens, TurnStatus
from roost.model.items import Detail, ItemKind, ItemStatus
from roost.model.reports import ItemReported, Report, Taken, TurnEnded
from roost.model.usage import NO_USAGE

_DELTAS = {
    "item/agentMessage/delta": ItemKind.MESSAGE,
    "item/plan/delta": ItemKind.MESSAGE,
    "item/reasoning/summaryTextDelta": ItemKind.REASONING,
    "item/commandExecution/outputDelta": ItemKind.ACTION,
}
_ENDINGS = {"completed": TurnStatus.COMPLETED, "interrupted": TurnStatus.INTERRUPTED}
_SUBAGENT_ENDINGS = {"completed": ItemStatus.DONE, "interrupted": ItemStatus.INTERRUPTED}


@dataclass
class OpenTurn:
    """Roost's turn. It outlasts Codex's own while a sub-agent is still at work."""

    id: str | None = None
    has_prompt: bool = False  # Codex has recorded it
    is_kept: bool = False  # reverting it would lose more than its prompt, or would leave that behind
    is_stopping: bool = False
    ending: TurnEnded | None = None
    running: dict[str, str] = field(default_factory=dict)  # Codex's turns, by thread
    items: dict[str, ItemReported] = field(default_factory=dict)  # the open ones
    denied: set[str] = field(default_factory=set)
    tokens: Tokens = field(default_factory=Tokens)


class Translator:
    def __init__(
        self, thread: str, folder: str, model: str | None, is_resumable: bool, *, is_ephemeral: bool = False
    ) -> None:
        self.turn: OpenTurn | None = None
        self.subagents = Subagents()
        self._thread = thread
        self._folder = folder
        self._model = model
        self._is_resumable = is_resumable
        self._is_ephemeral = is_ephemeral  # so it never becomes resumable
        self._is_announced = False
        self._totals: dict[str, wire.TokenCount] = {}

    def begin(self) -> OpenTurn:
        self.turn = self.turn or OpenTurn()
        return self.turn

    def key(self, thread: str, item: str) -> str:
        return item if thread == self._thread else f"{thread}/{item}"

    def feed(self, method: str, params: Message, images: tuple[bytes, ...] = ()) -> list[Report]:
        return self._translate(method, params, images) or [reports.Heard()]

    def _translate(self, method: str, params: Message, images: tuple[bytes, ...]) -> list[Report]:
        if method == LIMITS_UPDATED:
            usage = usage_of(params.get("rateLimits"))
            return [] if usage == NO_USAGE else [reports.WindowsReported(usage)]
        thread = text_at(params, "threadId")
        is_main = thread == self._thread
        if not is_main and thread not in self.subagents.cards:
            return []
        if method == "turn/started":
            return self._on_turn_started(thread, text_at(params, "turn", "id"))
        if is_main and method in ("thread/settings/updated", "model/rerouted"):
            return self._on_model(params)
        turn_id = text_at(params, "turnId") or text_at(params, "turn", "id")
        # A command can outlive its turn, and report during the next one.
        if not (turn := self.turn) or (is_main and turn_id and turn_id != turn.id):
            return []
        if method == "turn/completed":
            return self._on_turn_completed(turn, thread, params.get("turn"))
        if is_main and turn_id and not turn.ending:
            turn.running[thread] = turn_id  # a prompt that joined a running turn brings no `turn/started`
        return self._on_progress(turn, thread, method, params, images)

    def _on_progress(
        self, turn: OpenTurn, thread: str, method: str, params: Message, images: tuple[bytes, ...]
    ) -> list[Report]:
        parent = self.subagents.parent_of_items(thread)
        key = self.key(thread, text_at(params, "itemId"))
        match method:
            case "item/started" | "item/completed" if item := parse(params.get("item"), wire.Item):
                return self._on_item(turn, thread, item, method == "item/completed", images)
            case _ if method in _DELTAS and (delta := text_at(params, "delta")):
                if key in turn.items:
                    return [reports.Streamed(key, delta)]
                if _DELTAS[method] is not ItemKind.ACTION:
                    turn.items[key] = ItemReported(key, _DELTAS[method], ItemStatus.RUNNING, parent=parent)
                    return [turn.items[key], reports.Streamed(key, delta)]
            case "item/reasoning/summaryPartAdded" if key in turn.items:
                return [reports.Streamed(key, "\n\n")]
            case "turn/plan/updated":
                steps = tuple(plan_step(s.step, s.status) for s in parse_each(params.get("plan"), wire.Step))
                text = text_at(params, "explanation")
                return [
                    ItemReported(f"{thread}/plan", ItemKind.PLAN, ItemStatus.DONE, text, parent, steps=steps)
                ]
            case "thread/tokenUsage/updated" if usage := parse(params.get("tokenUsage"), wire.TokenUsage):
                return [self._on_usage(turn, thread, usage)]
            case "error" if params.get("willRetry") is True:
                return [reports.Reconnecting(text_at(params, "error", "message"))]
            case "warning" if text := text_at(params, "message"):
                return [ItemReported(f"warning/{text}", ItemKind.NOTICE, ItemStatus.DONE, text, parent)]
        return []

    def _on_turn_started(self, thread: str, turn_id: str) -> list[Report]:
        if thread != self._thread:
            if not self.turn:
                return []
            self.turn.running[thread] = turn_id
            return self.subagents.move(thread, ItemStatus.RUNNING)
        began: list[Report] = [] if self.turn else [reports.TurnBegan()]
        turn = self.begin()
        turn.id = turn.running[thread] = turn_id
        turn.ending = None
        return [*began, reports.ModelReported(self._model)] if self._model else began

    def _on_model(self, params: Message) -> list[Report]:
        self._model = text_at(params, "threadSettings", "model") or self._model
        model = text_at(params, "toModel") or text_at(params, "threadSettings", "model")
        return [reports.ModelReported(model)] if model and self.turn else []

    def _on_turn_completed(self, turn: OpenTurn, thread: str, ended: object) -> list[Report]:
        turn.running.pop(thread, None)
        outcome = text_at(ended, "status")
        if thread != self._thread:
            moved = self.subagents.move(thread, _SUBAGENT_ENDINGS.get(outcome, ItemStatus.FAILED))
            return moved + self._end_if_done(turn)
        status = _ENDINGS.get(outcome, TurnStatus.FAILED)
        error = ended.get("error") if isinstance(ended, dict) else ended
        problem = problem_of(error) if status is TurnStatus.FAILED else None
        bookmark = Bookmark(thread, turn.id) if self._is_resumable else None
        turn.ending = TurnEnded(status, problem, bookmark)
        return self._announce() + self._end_if_done(turn)

    def _end_if_done(self, turn: OpenTurn) -> list[Report]:
        if not turn.ending or self.subagents.working:
            return []
        self.turn = None
        is_cut_short = turn.is_stopping and turn.ending.status is TurnStatus.COMPLETED
        return [replace(turn.ending, status=TurnStatus.INTERRUPTED) if is_cut_short else turn.ending]

    def _announce(self) -> list[Report]:
        if self._is_announced or not self._is_resumable:
            return []
        self._is_announced = True
        return [reports.SessionSaved(self._thread)]

    def _on_item(
        self, turn: OpenTurn, thread: str, item: wire.Item, is_complete: bool, images: tuple[bytes, ...]
    ) -> list[Report]:
        key, parent = self.key(thread, item.id), self.subagents.parent_of_items(thread)
        if item.type == "userMessage" and is_complete and not parent:
            turn.has_prompt, self._is_resumable = True, not self._is_ephemeral
            return [*self._announce(), Taken(text_and_images(item.content)[0])]
        if item.type in ("collabAgentToolCall", "subAgentActivity"):
            return self.subagents.on_item(item, key, parent) + self._end_if_done(turn)
        if not (report := items.describe(item, key, is_complete, self._folder)):
            return []
        was_open = turn.items.pop(key, None) is not None
        if report.kind is ItemKind.REASONING and not report.text and not was_open:
            return []  # most reasoning has no summary; one that has appears with its first words
        report = replace(report, parent=parent)
        if not is_complete:
            turn.items[key] = report
        elif key in turn.denied:
            report = replace(report, status=ItemStatus.DENIED)
        return [replace(report, detail=Detail(images=images)) if images else report]

    def _on_usage(self, turn: OpenTurn, thread: str, usage: wire.TokenUsage) -> Report:
        if self._totals.get(thread) != usage.total:  # Codex repeats itself
            self._totals[thread] = usage.total
            last = usage.last
            spent = Tokens(last.input_tokens, last.cached_input_tokens, last.output_tokens)
            turn.tokens = added(turn.tokens, spent)
        size = usage.model_context_window if thread == self._thread else None
        return reports.UsageReported(turn.tokens, ContextUse(usage.last.total_tokens, size) if size else None)
