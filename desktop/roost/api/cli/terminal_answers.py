"""Putting a turn's decisions to whoever sits at the terminal. An answer given elsewhere ends the wait."""

import asyncio
import os
import sys
import termios
from contextlib import suppress

from roost.api.cli.verbs import tell
from roost.api.client import Client
from roost.host.tasks import Tasks
from roost.model.decisions import Answer, Decision, DecisionStatus, Question
from roost.model.errors import RoostError
from roost.model.operations.chatting import AnswerDecision


class TerminalAnswers:
    def __init__(self, runtime: Client) -> None:
        self._runtime = runtime
        self._asking: dict[str, asyncio.Task[None]] = {}
        self._keyboard = asyncio.Lock()
        self._tasks = Tasks()

    def take(self, decision: Decision) -> None:
        if decision.status is DecisionStatus.PENDING and decision.id not in self._asking:
            self._asking[decision.id] = self._tasks.start(self._ask(decision))
        elif decision.status is not DecisionStatus.PENDING and decision.id in self._asking:
            self._asking[decision.id].cancel()

    async def close(self) -> None:
        await self._tasks.close()

    async def _ask(self, decision: Decision) -> None:
        request = decision.request
        async with self._keyboard:
            shown = [change.diff for change in request.changes] or [request.subject]
            tell(
                "\n".join(
                    [f"Waiting: {decision.title}", *(text for text in shown if text not in decision.title)]
                )
            )
            how = "allow" + " --reply TEXT" * len(request.questions) if request.questions else "allow|deny"
            tell(f"It can be answered in the window, or with: roost answer {decision.id} {how}")
            if not sys.stdin.isatty():
                return
            termios.tcflush(sys.stdin, termios.TCIFLUSH)  # what was typed earlier was not meant for this
            if request.questions:
                replies = {question.id: await _reply_to(question) for question in request.questions}
                answer = Answer(all(replies.values()), replies=replies)
            else:
                answer = Answer((await _read_line("Allow? [y/N] ")).lower() in ("y", "yes"))
        with suppress(RoostError):  # answered elsewhere in the same moment
            await self._runtime.run(AnswerDecision(decision.id, answer))


async def _reply_to(question: Question) -> tuple[str, ...]:
    options = {str(number): option.label for number, option in enumerate(question.options, 1)}
    tell("\n".join([question.text, *(f"  {number}. {label}" for number, label in options.items())]))
    typed = await _read_line("Your answer (empty cancels): ")
    numbers = typed.replace(",", " ").split()
    if all(number in options for number in numbers) and (question.multiple or len(numbers) < 2):
        return tuple(options[number] for number in numbers)
    return (typed,)


async def _read_line(prompt: str) -> str:
    tell(prompt, end="")
    loop, entered = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(sys.stdin, entered.set)
    try:
        await entered.wait()
    finally:
        loop.remove_reader(sys.stdin)
    return os.read(sys.stdin.fileno(), 65536).decode(errors="replace").strip()
