"""What all verbs share: their common options, the connection, and how they print."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import msgspec

from roost.api.cli.listing import ListingGroup
from roost.api.client import Client
from roost.api.reaching import Starter, connect
from roost.host.processes import CHAT_VARIABLE
from roost.model.errors import Problem, RoostError
from roost.model.operations import Operation
from roost.model.text import printable


@dataclass(frozen=True)
class Outcome:
    value: object = None  # printed under --json
    text: str = ""  # printed otherwise
    failure: Problem | None = None


@dataclass
class Call:
    starter: Starter
    project: str | None
    as_json: bool
    yes: bool
    _client: Client | None = field(default=None, init=False)

    @property
    def folder(self) -> str:
        return self.project or full_path(".")

    @property
    def agents_chat(self) -> str | None:
        """The chat whose agent runs this command, if one does."""
        return os.environ.get(CHAT_VARIABLE) or None

    def require_the_user(self, deed: str) -> None:
        if self.agents_chat:
            raise RoostError(f"Only the user can {deed}, and this command was run by an agent.")

    async def runtime(self) -> Client:
        if self._client and self._client.connection.done():  # a verb that runs for hours may outlive a Roost
            await self.close()
            self._client = None
        self._client = self._client or (await connect(self.starter))[0]
        return self._client

    @property
    def can_confirm(self) -> bool:
        return self.yes or sys.stdin.isatty()

    def confirm(self, question: str) -> bool:
        return self.yes or (sys.stdin.isatty() and click.confirm(printable(question), err=True))

    async def close(self) -> None:
        if self._client:
            await self._client.close()


def verb(
    name: str, parameters: Sequence[click.Parameter] = (), help: str | None = None
) -> Callable[[Callable[..., Awaitable[Outcome]]], click.Command]:
    """Make a command of a coroutine that takes a Call and the parameters."""

    def declare(body: Callable[..., Awaitable[Outcome]]) -> click.Command:
        async def carry_out(call: Call, arguments: dict[str, Any]) -> Outcome:
            try:
                call.project = call.project and full_path(call.project)
                return await body(call, **arguments)
            except RoostError as error:
                return Outcome({"error": error.problem.message}, failure=error.problem)
            finally:
                await call.close()

        @click.pass_obj
        def callback(
            starter: Starter, /, project: str | None, as_json: bool, yes: bool, **arguments: Any
        ) -> None:
            outcome = asyncio.run(carry_out(Call(starter, project, as_json, yes), arguments))
            if as_json:
                click.echo(msgspec.json.encode(outcome.value))
            elif outcome.text:
                click.echo(printable(outcome.text).rstrip("\n"))
            if outcome.failure:
                fail(outcome.failure)

        return click.Command(
            name, callback=callback, params=[*parameters, *COMMON], help=help or body.__doc__
        )

    return declare


def verb_of(
    operation: type[Operation[Any]], *options: click.Option
) -> Callable[[Callable[..., Awaitable[Outcome]]], click.Command]:
    """As `verb`, with the name, the required arguments and the help of a declaration."""
    assert operation.verb
    required = [name for name in operation.__annotations__ if not hasattr(operation, name)]
    return verb(operation.verb, [*(click.Argument([name]) for name in required), *options], operation.__doc__)


def verb_group(main: click.Command, *others: click.Command) -> click.Group:
    """Verbs under the name of `main`, which runs when none of them is named."""

    @click.pass_context
    def run_main(context: click.Context, /, **options: Any) -> None:
        if not context.invoked_subcommand:
            context.invoke(main, **options)

    return ListingGroup(main.name, others, True, callback=run_main, params=main.params, help=main.help)


COMMON = (
    click.Option(
        ["--project"], metavar="DIR", help="Default: the current folder. Listings cover every project."
    ),
    click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON value and nothing else."),
    click.Option(["--yes"], is_flag=True, help="Give the confirmation that the window would ask for."),
)


def fail(problem: Problem) -> None:
    tell(f"roost: {problem.message}\n{problem.diagnostic}".strip())
    sys.exit(1)


def tell(text: str, end: str = "\n") -> None:
    click.echo(printable(text) + end, err=True, nl=False)


def table(rows: Iterable[Sequence[str]], empty: str) -> str:
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows) or empty


def full_path(folder: str) -> str:
    try:
        return str(Path(folder).expanduser().resolve())
    except FileNotFoundError as error:
        raise RoostError("The current folder no longer exists.") from error
