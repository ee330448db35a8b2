"""How `--help` lists verbs."""

import sys
from collections.abc import Iterable

import click


class ListingGroup(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        list_verbs(formatter, "Verbs", self.commands.values())


def list_verbs(formatter: click.HelpFormatter, heading: str, verbs: Iterable[click.Command]) -> None:
    """Each with its whole first sentence, which Click would cut at the end of the line."""
    with formatter.section(heading):
        formatter.write_dl(
            [(each.name or "", each.get_short_help_str(sys.maxsize)) for each in verbs if not each.hidden]
        )
