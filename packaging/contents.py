"""What goes into the bundle, where PyInstaller's own reading of the imports finds too little or too much."""

import re
import sys
from collections.abc import Iterator
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path, PurePath

# These import parts of themselves by name, at run time.
WHOLE_PACKAGES = ("roost", "acp", "anthropic", "google.genai", "openai", "pydantic_ai")
UNUSED_MODULES = (
    *("PySide6.QtDBus", "PySide6.QtNetwork"),
    *("_distutils_hack", "pkg_resources", "setuptools"),
    *("curses", "readline", "tkinter"),
)
# Each would delay every start. PySide finds its plug-ins without its hook, except in a Mac app.
UNUSED_HOOKS = {
    "pyi_rth_inspect",
    "pyi_rth_multiprocessing",
    *["pyi_rth_pyside6"] * (sys.platform != "darwin"),
}

_QT_LIBRARIES = {"Core", "DBus", "Gui", "Svg", "WaylandClient", "Widgets", "XcbQpa"}
_QT_PLUGINS = re.compile(
    r"platforms/libq(cocoa|offscreen|wayland|xcb)\.|imageformats/libq(gif|jpeg|svg|webp)\.|iconengines/"
    r"|platforminputcontexts/lib(compose|ibus)|platformthemes/|styles/"
    r"|wayland-decoration-client/|wayland-shell-integration/libxdg-shell"
)
# Python's own, whose versions differ between distributions, and the X helpers that a desktop may lack.
# The rest must be the system's: its graphics drivers and GTK load into this process, and need their own.
CARRIED_LIBRARIES = re.compile(
    r"lib(bz2|crypto|ffi|lzma|mpdec|sqlite3|ssl|xcb-(cursor|icccm|image|keysyms|render-util|util)\.)"
)


def modules_of(package: str) -> Iterator[str]:
    spec = find_spec(package)
    assert spec and spec.origin, package
    folder = Path(spec.origin).parent
    for file in folder.rglob("*.py"):
        parts = file.relative_to(folder).with_suffix("").parts
        if all(part.isidentifier() for part in parts) and parts[-1] != "__main__":
            yield ".".join([package, *parts]).removesuffix(".__init__")


def metadata_files() -> Iterator[tuple[str, str]]:
    """Packages look up versions and plug-ins there. Its other files name the build machine's folders."""
    for distribution in distributions():
        for file in distribution.files or ():
            if re.fullmatch(r"[^/]+\.dist-info/(METADATA|entry_points\.txt)", str(file)):
                yield str(file.locate()), str(file.parent)


def is_wanted(name: str, source: str) -> bool:
    """`name` is a file's place in the bundle, and `source` the file that it copies or links to."""
    if "PySide6/" in source:
        if "/plugins/" in name:
            return bool(_QT_PLUGINS.search(name))
        library = re.search(r"\b(?:libQt6|Qt)([A-Z]\w+)", name)
        return library[1] in _QT_LIBRARIES if library else "/translations/" not in name
    if sys.platform == "linux" and is_system_library(name, source):
        return name.startswith("libpython") or bool(CARRIED_LIBRARIES.match(name))
    return True


def is_system_library(name: str, source: str) -> bool:
    is_from_outside = PurePath(source).is_absolute() and not PurePath(source).is_relative_to(sys.prefix)
    return is_from_outside and bool(re.fullmatch(r"lib[^/]*\.(so[.\d]*|dylib)", name))
