"""Writes docs/reference.md from the declarations. A test checks that the page is current."""

import dataclasses
from pathlib import Path
from typing import get_type_hints

import click

from roost.api.cli import COMMAND_LINE
from roost.api.cli.verbs import COMMON
from roost.model import limits
from roost.model.operations import METHODS
from roost.model.settings import AgentSettings, McpServer, ModelOptions, Settings

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"


def reference():
    sections = [
        "# Reference\n\n`make docs` writes this page from the declarations in the code.",
        "## Verbs\n\n" + table(["Verb", "Does"], verbs()),
        "Every verb but the servers takes these:\n\n" + table(["Option", "Does"], map(option, COMMON)),
        "## Settings\n\n" + table(["Setting", "Default", "Meaning"], settings()),
        "## Limits\n\n" + table(["Limit", "Value"], stated_limits()),
        "## Socket methods\n\nA parameter marked `?` may be left out.\n\n"
        + table(["Method", "Does", "Parameters"], methods()),
    ]
    return "\n\n".join(sections) + "\n"


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in line)} |" for line in lines)


def helps(declared):
    hints = get_type_hints(declared, include_extras=True)
    return {name: hint.__metadata__[0] for name, hint in hints.items() if hasattr(hint, "__metadata__")}


def option(parameter):
    value = "" if parameter.is_flag else f" {parameter.make_metavar(click.Context(COMMAND_LINE))}"
    return [f"`{parameter.opts[0]}{value}`", parameter.help]


def verbs():
    commands = dict(COMMAND_LINE.commands)
    for group in ("agents", "code", "plan", "scorecard"):
        commands |= {f"{group} {name}": command for name, command in commands[group].commands.items()}
    for name, command in commands.items():
        if not command.hidden:
            own = [
                each for each in command.params if each not in COMMON and not getattr(each, "hidden", False)
            ]
            context = click.Context(command)
            arguments = [each.make_metavar(context) for each in own if isinstance(each, click.Argument)]
            options = [": ".join(option(each)) for each in own if isinstance(each, click.Option)]
            yield [f"`{' '.join([name, *arguments])}`", "<br>".join([command.help, *options])]


def settings():
    tables = {
        "": Settings,
        "agents.ID.": AgentSettings,
        'agents.ID.models."MODEL".': ModelOptions,
        "mcp_servers.ID.": McpServer,
    }
    for prefix, declared in tables.items():
        for name, meaning in helps(declared).items():
            default = getattr(declared, name, None)
            choices = ", ".join(f"`{each}`" for each in type(default)) if hasattr(default, "value") else ""
            written = str(default).lower() if isinstance(default, bool) else default  # as TOML has it
            yield [f"`{prefix}{name}`", f"`{written}`" if written else "", f"{meaning} {choices}".strip()]


def stated_limits():
    for name, meaning in helps(limits).items():
        value = getattr(limits, name)
        if name.endswith("_BYTES"):
            yield [meaning, f"{value // limits.MIB} MiB" if value >= limits.MIB else f"{value // 1024} KiB"]
        else:
            unit = {"SECONDS": " s", "CHARACTERS": " characters", "PIXELS": " pixels"}.get(
                name.rpartition("_")[2], ""
            )
            yield [meaning, f"{value:,}{unit}"]


def methods():
    for method, declared in sorted(METHODS.items()):
        meanings = helps(declared)
        parameters = [
            f"`{each.name}{'' if each.default is each.default_factory else '?'}`: {meanings[each.name]}"
            for each in dataclasses.fields(declared)
        ]
        yield [f"`{method}`", declared.__doc__, "<br>".join(parameters)]


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
