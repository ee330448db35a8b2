"""Verbs that serve another program on standard input and output."""

import asyncio

import click

from roost.api.cli.verbs import full_path
from roost.api.reaching import Starter


@click.command()
@click.option("--project", metavar="DIR", default=".", help="The root of a call that names none.")
@click.pass_obj
def mcp(starter: Starter, project: str) -> None:
    """Serve the tools for workers to an MCP client, for the current folder."""
    from roost.api.mcp.server import McpServer  # it takes a second to load

    asyncio.run(McpServer(starter, full_path(project)).serve())


VERBS = (mcp,)
