"""Running a shell command, such as a project's set-up."""

import codecs
from collections.abc import Callable, Collection, Mapping

from roost.host.launcher import Launcher
from roost.host.program import Program
from roost.model import limits


async def run_shell(
    launcher: Launcher,
    command: str,
    folder: str,
    variables: Mapping[str, str],
    on_output: Callable[[str], None],
    withheld: Collection[str] = (),
) -> int | None:
    """Gives the exit status. The first line that fails ends it. Cancelling ends its processes."""
    added = {"PYTHONUNBUFFERED": "1", **variables}  # or a server's first lines would wait in its buffer
    script = f"exec 2>&1; {command}"
    child = await Program(launcher, "sh").start("-ec", script, folder=folder, add=added, remove=withheld)
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    is_line_open = False
    try:
        child.close_input()
        while chunk := await child.stdout.read(limits.MIB):
            on_output(decoder.decode(chunk))
            is_line_open = not chunk.endswith(b"\n")
        if is_line_open:
            on_output(decoder.decode(b"\n"))
        await child.wait()
        # The shell reports a mistake in the first line before any of that line has run.
        if child.exit_code:
            on_output(f"{await child.diagnostic()}\n")
        return child.exit_code
    finally:
        await child.end()
