"""The command line."""

from pathlib import Path

import click

import roost
from roost.api.cli import (
    agents,
    answering,
    asking,
    code,
    doctor,
    landing,
    lifecycle,
    managing,
    plan_work,
    remembering,
    scorecard,
    serving,
    stalled,
    undoing,
    vscode,
)
from roost.api.reaching import Starter


class _Verbs(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and not args[0].startswith("-"):
            if not Path(args[0]).is_dir():
                ctx.fail(f"{args[0]} is neither a verb nor a folder.")
            args = ["window", "--", *args]
        return super().resolve_command(ctx, args)


@click.pass_context
def _without_a_verb(context: click.Context, /, tray: bool) -> None:
    if tray and context.invoked_subcommand:
        context.fail("--tray takes no verb or folder.")
    elif tray:
        lifecycle.start_in_tray(context.obj)
    elif not context.invoked_subcommand:
        context.invoke(lifecycle.window)


COMMAND_LINE = _Verbs(
    "roost",
    [
        verb
        for each in (
            lifecycle,
            asking,
            stalled,
            managing,
            answering,
            undoing,
            landing,
            remembering,
            plan_work,
            code,
            agents,
            scorecard,
            serving,
            doctor,
            vscode,
        )
        for verb in each.VERBS
    ],
    invoke_without_command=True,
    callback=_without_a_verb,
    params=[click.Option(["--tray"], is_flag=True, help="Start in the tray, without the window.")],
    help="Run several coding agents at once. Without a verb, open the window, on DIR if it is given.",
    subcommand_metavar="[DIR | VERB [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
click.version_option(roost.__version__, message="roost %(version)s")(COMMAND_LINE)


def run_command_line(arguments: list[str], starter: Starter) -> None:
    COMMAND_LINE.main(arguments, "roost", obj=starter)
