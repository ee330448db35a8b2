"""The state of one running turn. It changes only in plain calls, so nothing interleaves."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from roost.host.program import Program
from roost.model import limits
from roost.model.chats import Activity, Prompt, Turn, TurnStatus, first_line, new_id
from roost.model.decisions import Answer, Decision, DecisionStatus, RequestKind
from roost.model.errors import Problem
from roost.model.items import ItemKind, ItemStatus
from roost.model.memory import MemoryDecision
from roost.model.reports import (
    Asked,
    Heard,
    ItemReported,
    ModelReported,
    Reconnecting,
    Report,
    SessionLost,
    Streamed,
    Taken,
    TurnEnded,
    UsageReported,
    Withdrawn,
)
from roost.runtime.parts import Parts
from roost.runtime.recorder import Recorder
from roost.runtime.silence import SilenceTimer


class LiveTurn:
    def __init__(self, turn: Turn, parts: Parts, send_answer: Callable[[str, Answer], object]) -> None:
        self.turn = turn
        self.recorder = Recorder(turn.chat, turn.id, parts.journal)
        loop = asyncio.get_running_loop()
        self.ended: asyncio.Future[TurnEnded] = loop.create_future()  # by the agent's doing
        self.halted: asyncio.Future[TurnEnded] = loop.create_future()  # by Roost's or the user's
        self._parts = parts
        self._send_answer = send_answer
        self._decisions: dict[str, tuple[Decision, Asked]] = {}  # by the agent's key
        self._own_questions: dict[str, asyncio.Future[Answer]] = {}
        self.is_agents_move = True  # otherwise its silence means nothing
        self.problem: Problem | None = None  # the agent's, with what Roost has found out since
        self._is_reconnecting = False
        self._context_size = 0
        self.undelivered: list[Prompt] = []  # what the agent has not taken up yet
        self._silence = SilenceTimer(lambda: parts.preferences.current.silence_minutes * 60, self._time_out)

    def begin(self) -> None:
        chat, now = self._parts.chats[self.turn.chat], time.time()
        self.update(status=TurnStatus.RUNNING, number=chat.turn_count, started_at=now)
        self._parts.memories.witnesses[chat.id] = self.note_memory
        if self.turn.prompt.text or self.turn.prompt.attachments:
            self.recorder.add_prompt(self.turn.prompt)
        self._parts.chats.update(
            chat.id,
            status=TurnStatus.RUNNING,
            activity=Activity.STARTING,
            turn_count=chat.turn_count + 1,
            updated_at=now,
            started_at=now,
            archived=False,
            wait=None,
            stall=None,
        )

    def runs_on(self, program: Program) -> None:
        self.recorder.paths, self._context_size = program.paths, program.settings.context_size

    def update(self, **changes: Any) -> None:
        turn = replace(self.turn, **changes)
        if turn != self.turn:
            self.turn = turn
            self._parts.journal.save(turn)

    def note_memory(self, decision: MemoryDecision) -> None:
        if decision not in self.turn.memory and len(self.turn.memory) < limits.MEMORY_DECISIONS:
            self.update(memory=(*self.turn.memory, decision))

    def halt(self, status: TurnStatus, problem: Problem | None = None) -> None:
        if not self.halted.done():
            self.halted.set_result(TurnEnded(status, problem))
            self._expire_decisions()
            self._refresh()

    def take(self, report: Report) -> None:
        if not isinstance(report, Heard):
            self._is_reconnecting = isinstance(report, Reconnecting)
        match report:
            case Streamed():
                self.recorder.stream(report)
            case ItemReported():
                self.recorder.record(report)
            case Asked():
                self._ask(report)
            case Withdrawn(key) if key in self._decisions:
                decision, asked = self._decisions.pop(key)
                self._parts.decisions.expire(decision.id)
                self.recorder.set_status(asked.item, ItemStatus.RUNNING)
            case ModelReported(model):
                self.recorder.model = model
                self.update(model=model)
                self._parts.chats.update(self.turn.chat, model=model)
            case Taken(text):
                self.undelivered = [prompt for prompt in self.undelivered if prompt.text not in text]
            case UsageReported():
                self._count(report)
            case TurnEnded() if not self.ended.done():
                self.ended.set_result(report)
            case SessionLost(problem) if not self.ended.done():
                self.ended.set_result(TurnEnded(TurnStatus.FAILED, problem))
        self._refresh()

    def ask_for_roost(self, asked: Asked) -> asyncio.Future[Answer]:
        answer = self._own_questions[asked.key] = asyncio.get_running_loop().create_future()
        self.take(asked)
        return answer

    def finish(self) -> Turn:
        """End the turn, once `ended` or `halted` says how."""
        said = self.ended.result() if self.ended.done() else None
        outcome = self.halted.result() if self.halted.done() else self.ended.result()
        self._parts.memories.witnesses.pop(self.turn.chat, None)
        self._silence.pause()
        self._expire_decisions()
        self.recorder.close(outcome.status, was_stopped=self.halted.done())
        if outcome.status is not TurnStatus.COMPLETED:
            self._hold_undelivered()
        bookmark = said.bookmark if said else None
        problem = outcome.problem if self.halted.done() else self.problem or outcome.problem
        self.update(status=outcome.status, problem=problem, bookmark=bookmark, ended_at=time.time())
        return self.turn

    def _hold_undelivered(self) -> None:
        turn = self.turn
        for prompt in self.undelivered:
            said = first_line(prompt.text, 60) or "Your message"
            self.recorder.add_notice(f"“{said}” had not reached the agent, so it is held.")
            held = Turn(new_id(), turn.chat, prompt, turn.choice, time.time(), turn.access)
            if prompt == turn.prompt:
                held = replace(held, is_task=turn.is_task, attempt_of=turn.origin)
                held = replace(held, is_from_owner=turn.is_from_owner)
            self._parts.journal.save(replace(held, status=TurnStatus.INTERRUPTED))

    def _count(self, usage: UsageReported) -> None:
        cost = self.turn.cost if usage.cost is None else usage.cost
        self.update(tokens=usage.tokens or self.turn.tokens, cost=cost)
        if usage.context:
            context = replace(usage.context, size=self._context_size or usage.context.size)
            self._parts.chats.update(self.turn.chat, context=context)

    def _leave_planning(self) -> None:
        """Or the next message would be planned all over again."""
        chat = self._parts.chats[self.turn.chat]
        self.update(choice=replace(self.turn.choice, mode=None))
        self._parts.chats.update(chat.id, choice=replace(chat.choice, mode=None))

    def _ask(self, asked: Asked) -> None:
        if self.halted.done() or asked.key in self._decisions:
            return
        if is_plan := asked.request.kind is RequestKind.PLAN:
            plan = ItemReported(f"plan:{asked.key}", ItemKind.MESSAGE, ItemStatus.DONE, asked.request.subject)
            self.recorder.record(plan)

        def on_answer(answer: Answer) -> None:
            by_a_person = self._decisions.pop(asked.key, None)
            if not by_a_person and not answer.allow:
                self.recorder.add_notice(f"Roost declined a request. {answer.reason}")
            self.recorder.set_status(asked.item, ItemStatus.RUNNING if answer.allow else ItemStatus.DENIED)
            if is_plan and answer.allow:
                self._leave_planning()
            self._refresh()
            if own := self._own_questions.pop(asked.key, None):
                own.set_result(answer)
            else:
                self._send_answer(asked.key, answer)

        subagent = self.recorder.parent_of(asked.item)
        request = replace(asked.request, asker=subagent.text if subagent else "")
        decision = self._parts.decisions.open(self.turn, request, on_answer)
        if decision.status is DecisionStatus.PENDING:
            self._decisions[asked.key] = (decision, asked)
            self.recorder.set_status(asked.item, ItemStatus.WAITING)

    def _expire_decisions(self) -> None:
        for decision, _ in self._decisions.values():
            self._parts.decisions.expire(decision.id)
        self._decisions.clear()

    def _refresh(self) -> None:
        if self._decisions or self.halted.done() or not self.is_agents_move:
            self._silence.pause()
        else:
            self._silence.restart()
        chat, activity = self._parts.chats[self.turn.chat], self._activity()
        action = next((each.title for each, _ in self._decisions.values()), self.recorder.action_in_flight)
        if (activity, action) != (chat.activity, chat.action):
            self._parts.chats.update(chat.id, activity=activity, action=action)

    def _activity(self) -> Activity:
        if self.halted.done():
            return Activity.STOPPING
        if kinds := {asked.request.kind for _, asked in self._decisions.values()}:
            return Activity.NEEDS_ANSWER if kinds == {RequestKind.QUESTION} else Activity.NEEDS_APPROVAL
        if self._is_reconnecting:
            return Activity.RECONNECTING
        return Activity.RUNNING if self.recorder.is_acting else Activity.THINKING

    def _time_out(self) -> None:
        minutes = self._parts.preferences.current.silence_minutes
        message = (
            f"{self.turn.agent_name} said nothing for {minutes:g} min, so Roost stopped it. "
            "The limit can be changed in Settings."
        )
        self.halt(TurnStatus.FAILED, Problem(message))
