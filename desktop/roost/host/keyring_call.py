"""One call on the system's keyring, as a program: a JSON request on standard input, a JSON reply on output.

The `keyring` package blocks for as long as an unlock prompt is open, and takes its bus and its back end from
the process's environment. In a process of its own it can be ended, and be given the user's environment.
"""

import json
import math
import signal
import sys
from typing import Any

import keyring
from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked

from roost.model import limits

# Any other back end may be a plain file, or may drop what it is given.
_OF_THE_SYSTEM = {
    f"keyring.backends.{name}" for name in ("SecretService", "libsecret", "kwallet", "macOS", "Windows")
}


def _system_keyring() -> KeyringBackend:
    chosen = keyring.get_keyring()
    backends: list[KeyringBackend] = getattr(chosen, "backends", [chosen])  # a chain, if there are several
    for backend in backends:
        if type(backend).__module__ in _OF_THE_SYSTEM:
            return backend
    if type(chosen).__module__ == "keyring.backends.fail":
        raise LookupError("No Secret Service, KWallet or Keychain was found.")
    raise LookupError(f"{type(chosen).__module__} is set as the back end, and is not the system's keyring.")


def _reply(action: str, service: str, account: str, key: str) -> dict[str, Any]:
    try:
        backend = _system_keyring()
    except Exception as error:  # each back end has its own ways to be absent
        return {"trouble": "absent", "diagnostic": str(error)}
    try:
        if action == "read":
            return {"key": backend.get_password(service, account)}
        if action == "store":
            backend.set_password(service, account, key)
        elif action == "delete" and backend.get_password(service, account) is not None:
            backend.delete_password(service, account)
    except Exception as error:
        return {
            "trouble": "locked" if isinstance(error, KeyringLocked) else "failed",
            "diagnostic": repr(error),
        }
    return {}


if __name__ == "__main__":
    signal.alarm(math.ceil(2 * limits.AGENT_REPLY_SECONDS))  # in case Roost is killed while it waits
    print(json.dumps(_reply(**json.load(sys.stdin))))
