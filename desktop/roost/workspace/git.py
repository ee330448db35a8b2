"""The user's own `git` program. Every read and write of a repository goes through here."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from roost.host.child import Finished
from roost.host.launcher import Launcher
from roost.host.program import Program
from roost.model.errors import RoostError

_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",  # or a mere `status` would make the user's own commit fail
    "GIT_TERMINAL_PROMPT": "0",
}
# For whatever reaches a remote: no password window may open behind the user's back.
NO_PROMPTS = {"GIT_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}
# No hook or monitor of the user's runs, and nothing but objects and refs is written in their repository.
UNNOTICED = (
    *("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false"),
    *("-c", "core.splitIndex=false", "-c", "core.logAllRefUpdates=false"),
)
# Set when Roost is started from a Git hook. They would point every call at that repository.
INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class Git:
    def __init__(self, launcher: Launcher, folder: str | Path) -> None:
        self.folder = Path(folder)
        self._launcher = launcher

    def at(self, folder: str | Path) -> "Git":
        return Git(self._launcher, folder)

    async def run(self, *arguments: str, feed: bytes = b"", add: Mapping[str, str] | None = None) -> Finished:
        """There is no deadline, since a hook or a checkout may take minutes. Cancelling ends Git."""
        child = await Program(self._launcher, "git").start(
            *arguments, folder=str(self.folder), add={**_VARIABLES, **(add or {})}, remove=INHERITED
        )
        return await child.finish(feed)

    async def must(
        self, failure: str, *arguments: str, feed: bytes = b"", add: Mapping[str, str] | None = None
    ) -> Finished:
        """`failure` is the sentence for the user; Git's own words are the diagnostic."""
        said = await self.run(*arguments, feed=feed, add=add)
        if said.exit_code != 0:
            raise RoostError(failure, f"{said.output[-4000:].decode(errors='replace')}{said.diagnostic}")
        return said

    async def maybe(self, *arguments: str) -> str | None:
        """None where Git says no, or cannot be run there."""
        try:
            said = await self.run(*arguments)
        except RoostError:
            return None
        return said.text if said.exit_code == 0 else None


def shown(names: str) -> str:
    """Fit to store and to show, which a file name that is not UTF-8 is not."""
    return os.fsencode(names).decode(errors="replace")


def fed(names: Iterable[str]) -> bytes:
    """For a command that was given `-z` and `--stdin`."""
    return os.fsencode("".join(f"{name}\0" for name in names))
