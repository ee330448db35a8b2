"""Keeping this computer from sleeping."""

import sys

from roost.host.launcher import Launcher
from roost.host.program import Program
from roost.model.errors import RoostError

INHIBITOR = (
    ("caffeinate", "-i")
    if sys.platform == "darwin"
    else ("systemd-inhibit", "--what=idle:sleep", "--who=Roost", "--why=Agents are working")
)


async def stay_awake(launcher: Launcher) -> None:
    """Lasts until it is cancelled, and raises if the system refuses."""
    name, *options = INHIBITOR
    # The hold lasts as long as `cat`, whose input closes even if Roost is killed.
    child = await Program(launcher, name).start(*options, "cat")
    try:
        await child.wait()
        raise RoostError(f"{name} failed.", await child.diagnostic())
    finally:
        await child.end()
