"""Turns the messages of one Claude Code process into reports. It does no I/O."""

from dataclasses import dataclass, field

from roost.agents import wording
from roost.agents.claude import wire
from roost.agents.claude.content import Content
from roost.agents.claude.problems import problem_of
from roost.agents.claude.usage import usage_of_turn
from roost.agents.cost import CostMeter, added
from roost.agents.shapes import parse, parse_each, text_and_images, text_at
from roost.host.json_lines import Message
from roost.model import reports
from roost.model.chats import Bookmark, ContextUse, Tokens, TurnStatus
from roost.model.errors import Problem
from roost.model.items import ItemKind, ItemStatus
from roost.model.reports import ItemReported, Report
from roost.model.usage import NO_USAGE

_UNAUTHORIZED = 401


@dataclass
class OpenTurn:
    """Roost's turn. It spans several of Claude Code's when it is steered, or a sub-agent reports back."""

    content: Content
    unread: set[str] = field(default_factory=set)  # prompts that were sent and not yet taken up
    is_stopping: bool = False
    is_aborted: bool = False
    is_refused: bool = False  # the sign-in was, and Claude Code would go on retrying for minutes
    api_problem: Problem | None = None
    problem: Problem | None = None
    point: str | None = None
    compaction: str | None = None
    tokens: Tokens = field(default_factory=Tokens)


class Translator:
    def __init__(self, folder: str, cost_so_far: float | None = 0) -> None:
        self.turn: OpenTurn | None = None
        self._cost = CostMeter(cost_so_far)
        self.session = ""
        self.context_size: int | None = None
        self._folder = folder
        self._model = ""
        self._tells_state = False
        self._reply_input = 0

    def begin(self) -> OpenTurn:
        if not self.turn:
            self.turn = OpenTurn(Content(self._folder))
            self._cost.begin_turn()
        return self.turn

    def feed(self, message: Message) -> list[Report]:
        usage = usage_of_turn(message, self._model)
        windows: list[Report] = [] if usage == NO_USAGE else [reports.WindowsReported(usage)]
        return windows + self._translate(message) or [reports.Heard()]

    def _translate(self, message: Message) -> list[Report]:
        kind = text_at(message, "type")
        if kind == "system" and message.get("subtype") == "init":
            self.session = text_at(message, "session_id") or self.session  # `/clear` changes it
            self._model = text_at(message, "model")
            began: list[Report] = [] if self.turn else [reports.TurnBegan()]
            self.begin()
            return began
        if message.get("subtype") == "background_tasks_changed":
            return [reports.BackgroundWork(bool(message.get("tasks")))]
        self._tells_state |= message.get("subtype") == "session_state_changed"
        if not (turn := self.turn):
            return []
        match kind:
            case "system":
                return self._on_system(turn, message)
            case "stream_event" if not message.get("parent_tool_use_id"):
                return self._on_event(turn, message.get("event"))
            case "assistant" | "user" if isinstance(body := message.get("message"), dict):
                parent = text_at(message, "parent_tool_use_id") or None
                if not parent:
                    turn.point = text_at(message, "uuid") or turn.point
                read = self._on_assistant if kind == "assistant" else self._on_user
                return read(turn, message, body, parent)
            case "result":
                return self._on_result(turn, message)
            case "command_lifecycle" if message.get("state") != "queued":
                turn.unread.discard(text_at(message, "command_uuid"))
        return []

    def _on_system(self, turn: OpenTurn, message: Message) -> list[Report]:
        match message.get("subtype"):
            case "session_state_changed" if message.get("state") == "idle":
                # Unlike a result, this waits for background sub-agents and for the reply that follows them.
                return self._end_if_done(turn)
            case "api_retry" if message.get("error_status") == _UNAUTHORIZED:
                turn.is_refused = True
                turn.problem = problem_of(message | {"error": "authentication_failed"}, "")
            case "api_retry":
                status = message.get("error_status")
                said = (
                    f"The model service answered {status}."
                    if status
                    else "The model service is out of reach."
                )
                return [reports.Reconnecting(said)]
            case "task_started" if message.get("is_backgrounded") is True:
                turn.content.on_task_started(text_at(message, "tool_use_id"))
            case "task_notification":
                key, status = text_at(message, "tool_use_id"), text_at(message, "status")
                return turn.content.on_task_ended(key, status, text_at(message, "summary"))
            case "status" | "compact_boundary":
                return self._on_compaction(turn, message)
            case "model_fallback":
                old, new = text_at(message, "original_model"), text_at(message, "fallback_model")
                text = f"{old} is not available, so Claude Code is trying {new}."
                return [ItemReported(turn.content.new_key(), ItemKind.NOTICE, ItemStatus.DONE, text)]
        return []

    def _on_compaction(self, turn: OpenTurn, message: Message) -> list[Report]:
        key = turn.compaction or turn.content.new_key()
        if message.get("status") == "compacting":
            turn.compaction = key
            return [ItemReported(key, ItemKind.NOTICE, ItemStatus.RUNNING, wording.COMPACTING)]
        if message.get("compact_result") == "failed":
            turn.compaction = None
            return [
                ItemReported(key, ItemKind.NOTICE, ItemStatus.FAILED, "The conversation was not compacted.")
            ]
        if message["subtype"] != "compact_boundary":
            return []
        turn.compaction = None
        facts = message.get("compact_metadata")
        left = facts.get("post_tokens") if isinstance(facts, dict) else None
        notice = ItemReported(key, ItemKind.NOTICE, ItemStatus.DONE, wording.COMPACTED)
        return [notice, *self._context(left)] if isinstance(left, int) else [notice]

    def _on_event(self, turn: OpenTurn, event: object) -> list[Report]:
        match event:
            case {"type": "message_start", "message": dict(reply)}:
                self._reply_input = (parse(reply.get("usage"), wire.Usage) or wire.Usage()).all_input
                return turn.content.cut_stream() + _model_of(reply)
            case {"type": "content_block_delta", "delta": delta}:
                return turn.content.on_delta(delta)
            case {"type": "message_delta", "usage": counts} if usage := parse(counts, wire.Usage):
                return self._context(max(self._reply_input, usage.all_input) + (usage.output_tokens or 0))
        return []

    def _context(self, used: int) -> list[Report]:
        return (
            [reports.UsageReported(context=ContextUse(used, self.context_size))] if self.context_size else []
        )

    def _on_assistant(
        self, turn: OpenTurn, message: Message, body: Message, parent: str | None
    ) -> list[Report]:
        if message.get("error") and not parent:
            turn.api_problem = problem_of(message, text_and_images(body.get("content"))[0])
            return []
        found = [] if parent else _model_of(body)
        for block in parse_each(body.get("content"), wire.Block):
            found += turn.content.on_block(block, parent, message.get("aborted") is True)
        return found

    def _on_user(self, turn: OpenTurn, message: Message, body: Message, parent: str | None) -> list[Report]:
        """Only tool results are shown: the rest is the user's own prompt, or text that was injected."""
        turn.unread.discard(text_at(message, "uuid"))
        is_prompt = message.get("isReplay") is True
        found: list[Report] = [reports.Taken(text_and_images(body.get("content"))[0])] if is_prompt else []
        for block in parse_each(body.get("content"), wire.Block):
            if block.type == "tool_result":
                found += turn.content.on_result(block, message.get("tool_use_result"), turn.is_stopping)
        return found

    def _on_result(self, turn: OpenTurn, message: Message) -> list[Report]:
        turn.unread.difference_update(parse_each(message.get("user_message_uuids"), str))
        turn.is_aborted = text_at(message, "terminal_reason").startswith("aborted")
        if not turn.is_refused:
            said = " ".join(parse_each(message.get("errors"), str)) or text_at(message, "result")
            has_failed = message.get("is_error") is True and not turn.is_aborted  # its subtype says success
            turn.problem = (turn.api_problem or problem_of(message, said)) if has_failed else None
        turn.api_problem = None
        found: list[Report] = []
        cost = self._cost.take(message.get("total_cost_usd"))
        if (usage := parse(message.get("usage"), wire.Usage)) and usage.all_input:
            spent = Tokens(usage.all_input, usage.cache_read_input_tokens or 0, usage.output_tokens or 0)
            turn.tokens = added(turn.tokens, spent)
            found.append(reports.UsageReported(turn.tokens, cost=cost))
        elif cost:  # compacting costs money, and counts no tokens here
            found.append(reports.UsageReported(cost=cost))
        return found if self._tells_state else found + self._end_if_done(turn)

    def _end_if_done(self, turn: OpenTurn) -> list[Report]:
        if turn.unread:
            return []
        self.turn = None
        status = TurnStatus.INTERRUPTED if turn.is_stopping or turn.is_aborted else TurnStatus.COMPLETED
        bookmark = Bookmark(self.session, turn.point) if self.session and turn.point else None
        return [reports.TurnEnded(TurnStatus.FAILED if turn.problem else status, turn.problem, bookmark)]


def _model_of(reply: Message) -> list[Report]:
    model = text_at(reply, "model")
    return [reports.ModelReported(model)] if model and model != "<synthetic>" else []
