"""The verb that installs the VS Code bridge. It needs no running Roost."""

import asyncio
from pathlib import Path

import click

from roost.api.cli.verbs import Call, Outcome, full_path, verb


@verb(
    "install-vscode",
    [
        click.Option(
            ["--code"], metavar="PATH", help="The editor's launcher. Default: code, cursor or codium."
        ),
        click.Option(["--vsix"], metavar="FILE", help="Install this package in place of the bundled one."),
        click.Option(["--save"], metavar="FILE", help="Only write the bundled package, to install by hand."),
    ],
)
async def install_vscode(call: Call, code: str | None, vsix: str | None, save: str | None) -> Outcome:
    """Install Roost's extension in VS Code, Cursor or VSCodium. A newer one is kept."""
    from roost.host import vscode

    if save and (code or vsix):
        raise click.UsageError("--save installs nothing, so it takes neither --code nor --vsix.")
    if save:
        await asyncio.to_thread(vscode.pack, Path(full_path(save)))
        said = f"Wrote {save}."
    else:
        package = Path(full_path(vsix)) if vsix else None
        said = await asyncio.to_thread(vscode.install, call.starter.environment, code, package)
    return Outcome({"message": said}, said)


VERBS = (install_vscode,)
