"""One trial: a turn in a throwaway chat, and then the task's check."""

import asyncio
import shlex
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from roost.host.tasks import to_the_end
from roost.model.chats import Choice, Prompt, Turn, TurnStatus
from roost.model.errors import Failure, RoostError
from roost.model.events import Event
from roost.model.operations.scoring import Entrant, ScorecardPlan, TrialTask
from roost.model.scorecard import Trial, Verdict
from roost.model.worktrees import CommandName, ProjectCommand
from roost.runtime.parts import Parts
from roost.runtime.project_commands import CommandFailed, commands_in
from roost.runtime.scoring.trial_chats import Ticket, TrialChats
from roost.runtime.summary import final_reply
from roost.store import queries

_LASTING = (Failure.SIGN_IN, Failure.USAGE, Failure.CREDITS, Failure.MODEL)
_PASSING = (Failure.RATE, Failure.SERVER)
_OUTPUT_LINES = 5
_COULD_NOT_START = (126, 127)  # as a shell says it


class Examiner:
    def __init__(self, parts: Parts, chats: TrialChats, plan: ScorecardPlan) -> None:
        self._parts = parts
        self._chats = chats
        self._plan = plan

    async def examine(
        self,
        ticket: Ticket,
        entrant: Entrant,
        task: TrialTask,
        prompt: Prompt,
        on_chat: Callable[[str], None],
    ) -> Trial:
        turns: asyncio.Queue[Turn] = asyncio.Queue()

        def hear(event: Event) -> None:
            if isinstance(event, Turn):
                turns.put_nowait(event)

        unsubscribe = self._parts.journal.subscribe(hear)
        try:
            title, choice = f"Trial: {task.name} · {entrant.name}", Choice(entrant.agent, entrant.model)
            turn = await to_the_end(self._chats.open(ticket, title, prompt, choice, self._plan))
            on_chat(turn.chat)
            turn, seconds = await self._ended(turn, turns)
        finally:
            unsubscribe()
        trial = Trial(entrant.name, task.name, Verdict.UNCOUNTED, seconds=seconds, cost=turn.cost)
        if tokens := turn.tokens:
            cost = entrant.price.of(tokens) if entrant.price and turn.cost is None else turn.cost
            trial = replace(trial, tokens=tokens.input + tokens.output, cost=cost)
        if turn.status is TurnStatus.FAILED:
            return _of_failure(trial, turn)
        if turn.status is TurnStatus.INTERRUPTED:
            return replace(trial, why="Its turn was stopped.")
        if await self._chats.is_taken_over(ticket):
            return replace(trial, why="You have used its chat.")
        return await self._checked(trial, ticket, task, turn)

    async def _ended(self, turn: Turn, turns: asyncio.Queue[Turn]) -> tuple[Turn, float]:
        """With the seconds that the agent took, which leaves out the queue and the set-up."""
        sent_at = None
        try:
            while turn.status.is_open:
                if (heard := await turns.get()).id == turn.id:
                    turn = heard
                    sent_at = sent_at or (time.time() if turn.was_sent else None)
        except asyncio.CancelledError:
            await to_the_end(self._chats.stop(turn.chat))
            raise
        return turn, max(0, (turn.ended_at or 0) - (sent_at or turn.started_at or 0))

    async def _checked(self, trial: Trial, ticket: Ticket, task: TrialTask, turn: Turn) -> Trial:
        parts, plan, chat = self._parts, self._plan, self._parts.chats[turn.chat]
        await parts.worktrees.require(chat.id)
        exchange, reply = await parts.store.run(queries.exchange, turn.id), self._chats.reply_file(ticket)
        assert chat.worktree
        try:
            text = final_reply(exchange) if exchange else ""
            await asyncio.to_thread(reply.write_text, f"{text}\n", "utf-8", "replace")
        except OSError as error:
            raise RoostError(f"{reply} cannot be saved: {error.strerror}.") from error
        exports = shlex.join(["export", f"ROOST_REPLY={reply}", f"ROOST_TASKS={Path(plan.file).parent}"])
        check = ProjectCommand(CommandName.CHECK, f"{exports}; {task.check}", plan.folder)
        try:
            async with commands_in(parts, chat.worktree) as commands, asyncio.timeout(plan.check_seconds):
                await commands.run(check)
        except CommandFailed as error:
            lines = error.problem.diagnostic.removeprefix(f"$ {check.text.strip()}").strip().splitlines()
            output = "\n".join(lines[-_OUTPUT_LINES:])
            if error.exit_code in _COULD_NOT_START and "ROOST_TASKS" in task.check.split()[0]:
                why = f"The check of “{task.name}” cannot start. Is it there, executable, and free of CRLF?"
                return replace(trial, why=why, output=output, stops_model=True)
            return replace(trial, verdict=Verdict.FAILED, why="Its check failed.", output=output)
        except TimeoutError:
            return replace(
                trial, verdict=Verdict.FAILED, why=f"Its check took over {plan.check_seconds:g} s."
            )
        return replace(trial, verdict=Verdict.PASSED)


def _of_failure(trial: Trial, turn: Turn) -> Trial:
    """Only a model that got to try can have failed."""
    failure = turn.problem.failure if turn.problem else Failure.OTHER
    trial = replace(trial, why=turn.problem.message if turn.problem else "Its turn failed.")
    if failure in _PASSING:
        return trial
    if failure in _LASTING or (failure is Failure.OTHER and not turn.has_begun):
        return replace(trial, stops_model=True)
    return replace(trial, verdict=Verdict.FAILED)
