"""Codex's own sign-in. It serves the page that the browser comes back to, and keeps the tokens."""

import asyncio
from collections.abc import Callable

from roost.agents.codex.about import INFO
from roost.agents.codex.connection import NO_THREAD, Connection
from roost.agents.codex.server import ARGUMENTS
from roost.agents.shapes import as_json, text_at, value_at
from roost.agents.wording import one_line
from roost.host.json_lines import Message
from roost.host.program import Program
from roost.model import limits
from roost.model.errors import Problem, RoostError


class _Outcome:
    def __init__(self, connection: Connection) -> None:
        self.problem: asyncio.Future[Problem | None] = asyncio.get_running_loop().create_future()
        self._connection = connection

    async def receive(self, message: Message) -> None:
        if message["method"] != "account/login/completed":
            self._connection.refuse(message)
        elif value_at(message, "params", "success") is True:
            self._settle(None)
        else:
            reason = one_line(text_at(message, "params", "error")) or "no reason given"
            self._settle(Problem(f"The sign-in to Codex failed: {reason}", as_json(message.get("params"))))

    def lose(self, problem: Problem) -> None:
        self._settle(problem)

    def _settle(self, problem: Problem | None) -> None:
        if not self.problem.done():
            self.problem.set_result(problem)


async def sign_in(program: Program, on_address: Callable[[str], None]) -> None:
    """On a process of its own: ending that gives the sign-in up and frees its port, and disturbs no chat."""
    connection = Connection(await program.start(*ARGUMENTS, remove=INFO.key_variables))
    outcome = connection.listeners[NO_THREAD] = _Outcome(connection)
    try:
        await connection.greet()
        begun = await connection.call("account/login/start", type="chatgpt")
        if not (address := text_at(begun, "authUrl")).startswith(("https://", "http://")):
            raise RoostError("Codex gave no web address to sign in at.", as_json(begun))
        on_address(address)
        await asyncio.wait([outcome.problem], timeout=limits.SIGN_IN_SECONDS)
        if not outcome.problem.done():
            raise RoostError(f"The sign-in was not finished within {limits.SIGN_IN_SECONDS / 60:g} minutes.")
        if problem := outcome.problem.result():
            raise RoostError(problem.message, problem.diagnostic)
    finally:
        await connection.close()
