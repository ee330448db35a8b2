"""The command line."""

from difflib import get_close_matches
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
from roost.api.cli.listing import list_verbs
from roost.api.reaching import Starter

_SUBJECTS = {
    "Starting and stopping": lifecycle.VERBS,
    "Chats": (*asking.VERBS, *stalled.VERBS, *managing.VERBS, *answering.VERBS),
    "Reviewing and landing": (*undoing.VERBS, *landing.VERBS),
    "Memory, plans and code": (*remembering.VERBS, *plan_work.VERBS, *code.VERBS),
    "Agents and tools": (*agents.VERBS, *scorecard.VERBS, *serving.VERBS, *doctor.VERBS, *vscode.VERBS),
}


class _Verbs(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for subject, verbs in _SUBJECTS.items():
            list_verbs(formatter, subject, verbs)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and not args[0].startswith("-"):
            if not Path(args[0]).is_dir():
                near = "".join(f" Did you mean {each}?" for each in self._closest(args[0]))
                ctx.fail(f"{args[0]} is neither a verb nor a folder.{near}")
            args = ["window", "--", *args]
        return super().resolve_command(ctx, args)

    def _closest(self, word: str) -> list[str]:
        shown = [name for name, verb in self.commands.items() if not verb.hidden]
        return get_close_matches(word, ["--help", *shown], n=1, cutoff=0.7)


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
    [verb for verbs in _SUBJECTS.values() for verb in verbs],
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
