"""Free ports on this computer."""

import errno
import socket
from collections.abc import Collection

from roost.model import limits
from roost.model.errors import RoostError

# Above the usual development ports, and below those that the system gives to outgoing connections.
PORTS = range(20_000, 32_000)
_LOOPBACKS = ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1"))


def free_range(taken: Collection[int]) -> int:
    """The first port of a range that nothing is bound to, given other ranges' first ports. It blocks."""
    size = limits.WORKTREE_PORTS
    promised = {port for first in taken for port in range(first, first + size)}
    for first in PORTS[::size]:
        ports = range(first, first + size)
        if promised.isdisjoint(ports) and not any(map(_is_bound, ports)):
            return first
    raise RoostError(f"No {size} ports in a row are free between {PORTS[0]} and {PORTS[-1]}.")


def _is_bound(port: int) -> bool:
    for family, address in _LOOPBACKS:
        try:
            with socket.socket(family) as trial:
                trial.bind((address, port))
        except OSError as error:
            if error.errno in (errno.EADDRINUSE, errno.EACCES):  # any other means no such loopback
                return True
    return False
