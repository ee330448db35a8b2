"""Telling the runtime how the paths in an agent's requests are meant."""

from collections.abc import Callable
from dataclasses import replace

from roost.host.program import Program
from roost.model.decisions import Surroundings
from roost.model.reports import Asked, Report


async def surroundings_of(program: Program) -> Surroundings:
    environment = await program.environment()
    variables = {name: environment[name] for name in ("HOME", "TMPDIR") if name in environment}
    # A container has a home of its own, and Roost knows only that it is not the chat's folder.
    return Surroundings({"HOME": "/~"} | variables, program.paths.mounts)


async def with_surroundings(report: Callable[[Report], None], program: Program) -> Callable[[Report], None]:
    surroundings = await surroundings_of(program)

    def tell(told: Report) -> None:
        if isinstance(told, Asked):
            told = replace(told, request=replace(told.request, surroundings=surroundings))
        report(told)

    return tell
