"""Searching files for a pattern. Another process does it, since a bad pattern would hold Python's lock."""

import asyncio
from collections.abc import Mapping
from pathlib import Path, PurePath

from roost.host.launcher import Launcher
from roost.host.program import Program
from roost.model import limits
from roost.model.errors import RoostError
from roost.workspace.git import INHERITED
from roost.workspace.line_ends import plain
from roost.workspace.patterns import as_posix, fits, globs_in

_LINE_LENGTH = 400
_READ_BYTES = 4 * limits.MIB


async def search(
    launcher: Launcher, folder: str, pattern: str, paths: str, unsaved: Mapping[str, str], *, any_case: bool
) -> list[str]:
    """As `path:line:text`. `paths` is a path or a glob, and `unsaved` has texts that stand in for files."""
    is_there = paths in unsaved or await asyncio.to_thread(Path(folder, paths).exists)
    if not is_there and not set(paths) & set("*?[{"):
        raise RoostError(f"{paths} does not exist.")
    globs = [] if is_there else globs_in(paths)
    within = [f":(glob){glob}" for glob in globs] or [f":(literal){paths}"]
    options = ["-n", "-I", "-E", *["-i"] * any_case, "-e", as_posix(pattern)]
    on_disk = ["-c", "core.quotePath=false", "grep", "--no-index", "--exclude-standard", "--no-color"]
    left_out = [f":(exclude,literal){path}" for path in unsaved]
    found = await _matches(Program(launcher, "git"), [*on_disk, *options, "--", *within, *left_out], folder)
    for path, text in unsaved.items():
        if PurePath(path).is_relative_to(paths) or any(fits(path, glob) for glob in globs):
            in_text = await _matches(Program(launcher, "grep"), options, folder, plain(text).encode())
            found += (f"{path}:{line}" for line in in_text)
    return found


async def _matches(program: Program, arguments: list[str], folder: str, feed: bytes = b"") -> list[str]:
    child = await program.start(*arguments, folder=folder, remove=INHERITED)
    try:
        child.close_input(feed)
        output = b""
        async with asyncio.timeout(limits.AGENT_REPLY_SECONDS):
            while len(output) < _READ_BYTES and (chunk := await child.stdout.read(limits.MIB)):
                output += chunk
            if not output:
                await child.wait()
        if not output and child.exit_code != 1:
            raise RoostError(f"The search failed: {await child.diagnostic()}")
    except TimeoutError:
        raise RoostError(f"The search took over {limits.AGENT_REPLY_SECONDS:g} seconds. Narrow it.") from None
    finally:
        await child.end()
    lines = output.decode(errors="replace").split("\n")
    return [line.removesuffix("\r")[:_LINE_LENGTH] for line in lines if line]
