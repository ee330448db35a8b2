"""The short way of `roost quick`, which is a hotkey on Wayland. The command line takes 0.4 s to load."""

import socket
from contextlib import suppress

from roost.host.folders import Folders
from roost.model.errors import RoostError

_REQUEST = b'{"id":1,"method":"app.show","params":{"quick":true}}\n'
_SUCCESS = b'{"id":1,"result":null}\n'
_PATIENCE_SECONDS = 5


def summon_quick_ask() -> bool:
    """False leaves it to the verb itself, which starts Roost or says what is wrong."""
    with suppress(OSError, RoostError), socket.socket(socket.AF_UNIX) as line, line.makefile("rb") as replies:
        line.settimeout(_PATIENCE_SECONDS)
        line.connect(str(Folders.of_user().socket))
        line.sendall(_REQUEST)
        return replies.readline() == _SUCCESS
    return False
