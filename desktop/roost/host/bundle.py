"""What an installer's build undoes as it starts. This runs before the first paint, so it imports little."""

import os
from collections.abc import MutableMapping
from pathlib import Path

_SET_BY_A_BUNDLE = ("LD_LIBRARY_PATH", "OPENSSL_MODULES", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH")


def forget_bundle(environment: MutableMapping[str, str], bundle: Path) -> None:
    """Take back what an installer's build sets for itself, or Git and the agents would load its libraries.

    This process loses nothing, since the loader has read its path already. Another Roost sets its own.
    """
    if "LD_LIBRARY_PATH_ORIG" in environment:
        environment["LD_LIBRARY_PATH"] = environment.pop("LD_LIBRARY_PATH_ORIG")
    for name, value in list(environment.items()):
        if name.startswith("_PYI_"):
            del environment[name]
        elif name in _SET_BY_A_BUNDLE:
            if kept := [each for each in value.split(os.pathsep) if not Path(each).is_relative_to(bundle)]:
                environment[name] = os.pathsep.join(kept)
            else:
                del environment[name]
