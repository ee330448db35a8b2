"""A project's Dev Container. Of its files Roost reads one value, the path of the project inside."""

import re
import shlex
from pathlib import Path

from roost.model.errors import RoostError
from roost.model.settings import AgentSettings

# JSON with comments: strings and comments are matched too, so that a key inside one is passed over.
_TOKENS = re.compile(
    r'"workspaceFolder"\s*:\s*"(?P<folder>[^"]*)"|"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/', re.DOTALL
)


def dev_container_of(project: Path) -> AgentSettings | None:
    """The prefix and the folder mapping that would run an agent there."""
    usual = [project / ".devcontainer/devcontainer.json", project / ".devcontainer.json"]
    files = (
        file
        for file in (*usual, *sorted(project.glob(".devcontainer/*/devcontainer.json")))
        if file.is_file()
    )
    if not (file := next(files, None)):
        return None
    try:
        text = file.read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise RoostError(f"{file} cannot be read as UTF-8 text.", str(error)) from error
    named = next(
        (token["folder"] for token in _TOKENS.finditer(text) if token["folder"]),
        f"/workspaces/{project.name}",
    )
    inside = named.replace("${localWorkspaceFolderBasename}", project.name).replace(
        "${localWorkspaceFolder}", str(project)
    )
    if not inside.startswith("/") or "${" in inside:
        raise RoostError(f"Roost cannot tell which folder {named} is, the workspaceFolder of {file}.")
    prefix = [
        "devcontainer",
        "exec",
        "--workspace-folder",
        str(project),
        *([] if file in usual else ["--config", str(file)]),
    ]
    return AgentSettings(prefix=shlex.join(prefix), folders={str(project): inside})
