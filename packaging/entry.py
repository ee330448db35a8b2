"""Where the packaged program starts."""

import os
import sys
from importlib import import_module
from pathlib import Path

from roost.host.bundle import forget_bundle


def hold_own_code(libraries: Path) -> None:
    """Each import opens an archive by its path, and an upgrade puts another there.

    These names stay with the files that this process began with, so it can finish its turns and hand over.
    """
    import_module("pyimod02_importers").pyz_archive._filename = "/proc/self/exe"
    base = str(libraries / "base_library.zip")
    held = f"/proc/self/fd/{os.open(base, os.O_RDONLY)}"
    for path in (sys.path, import_module("encodings").__path__):
        path[:] = [each.replace(base, held) for each in path]


_libraries = Path(vars(sys)["_MEIPASS"])
if sys.platform == "linux":
    hold_own_code(_libraries)
# A Mac app has them in two folders of `Contents`.
forget_bundle(os.environ, _libraries.parent if sys.platform == "darwin" else _libraries)

match sys.argv[1:]:
    case ["-P", "-m", module, *arguments] if module.startswith("roost."):  # as the keyring call is started
        import runpy

        sys.argv[1:] = arguments
        runpy.run_module(module, run_name="__main__")
    case _:
        from roost.__main__ import main

        main()
