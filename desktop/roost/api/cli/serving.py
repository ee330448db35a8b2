"""Verbs that serve another program on standard input and output."""

import asyncio

import click

from roost.api.cli.verbs import full_path
from roost.api.reaching import Starter
from roost.model.operations import TOOLS_VARIABLE, ToolGroup


@click.command()
@click.option("--project", metavar="DIR", default=".", help="The root of a call that names none.")
@click.option(
    "--tools",
    multiple=True,
    type=click.Choice([*map(str, ToolGroup)]),
    envvar=TOOLS_VARIABLE,
    help="Offer only this group of tools. It may be repeated.",
)
@click.pass_obj
def mcp(starter: Starter, project: str, tools: tuple[str, ...]) -> None:
    """Serve workers, the plan, the code graph and memory to an MCP client, for the current folder."""
    from roost.api.mcp.server import McpServer  # it takes a second to load

    groups = [each for each in ToolGroup if each in tools or not tools]
    asyncio.run(McpServer(starter, full_path(project), groups).serve())


@click.command()
@click.option("--project", metavar="DIR", default=".", help="The folder, for an editor that names none.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # many editors add it unasked
@click.pass_obj
def lsp(starter: Starter, project: str) -> None:
    """Serve the code graph, the plan and recorded decisions to an editor, as a language server."""
    from roost.api.lsp.server import LspServer  # it takes a second to load

    raise SystemExit(LspServer(starter, full_path(project)).serve())


VERBS = (mcp, lsp)
