"""Where the packaged program starts."""

import os
import runpy
import sys
from importlib import import_module
from pathlib import Path

if sys.platform == "linux":
    # PyInstaller opens the program by its path at each import, and an upgrade puts another there. This
    # name stays with the file that is running, so an older Roost can finish its turns and hand over.
    import_module("pyimod02_importers").pyz_archive._filename = "/proc/self/exe"

from roost.host.environment import forget_bundle

# The folder with the libraries: `_internal`, or on macOS `Contents`, which has them in two places.
_libraries = Path(vars(sys)["_MEIPASS"])
forget_bundle(os.environ, _libraries.parent if sys.platform == "darwin" else _libraries)

match sys.argv[1:]:
    case ["-P", "-m", module, *arguments] if module.startswith("roost."):  # as the keyring call is started
        sys.argv[1:] = arguments
        runpy.run_module(module, run_name="__main__")
    case _:
        from roost.app import main

        main()
