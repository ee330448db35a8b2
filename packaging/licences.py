"""Gathers the licence of everything that is in the bundle. A part without one stops the build."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path

from contents import is_system_library
from release import PACKAGING

OF_THE_SYSTEM = "system"  # the folder for those of Linux libraries

_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_TEXTS = PACKAGING / "licences"  # Qt's wheels come without theirs
_OF_QT = ("pyside6_essentials", "shiboken6")


@dataclass(frozen=True)
class Part:
    name: str
    version: str
    terms: str
    texts: list[Path]


def collect(bundled: Mapping[str, str], folder: Path) -> None:
    """`bundled` maps each module and file of the bundle to its source."""
    parts = [_python(), *_packages(bundled), *_assets(bundled), *_libraries(bundled)]
    shutil.rmtree(folder, ignore_errors=True)
    for part in parts:
        if not part.texts:
            sys.exit(f"{part.name} is bundled, and its licence was not found.")
        top = os.path.commonpath([text.parent for text in part.texts])
        for text in part.texts:
            # Side by side, unless two would then have one name.
            is_unique = [each.name for each in part.texts].count(text.name) == 1
            copy = folder / part.name / (text.name if is_unique else text.relative_to(top))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, copy)
    lines = sorted(
        (f"{part.name:29} {part.version:23} {part.terms}".rstrip() for part in parts), key=str.lower
    )
    (folder / "README.txt").write_text((_TEXTS / "README.txt").read_text() + "\n" + "\n".join(lines) + "\n")


def _python() -> Part:
    text = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    return Part("python", platform.python_version(), "PSF-2.0", [text] if text.exists() else [])


def _packages(bundled: Mapping[str, str]) -> Iterator[Part]:
    sources = {source for name, source in bundled.items() if ".dist-info/" not in name}
    for each in distributions():
        files = [Path(str(file.locate())) for file in each.files or ()]
        name = re.sub(r"[-.]", "_", each.name.lower())
        if name in _OF_QT:
            yield Part(name, each.version, "LGPL-3.0-only", [_TEXTS / "LGPL-3", _TEXTS / "GPL-3"])
        elif name != "roost" and not sources.isdisjoint(map(str, files)):
            texts = [file for file in files if _LICENCE.search(file.name) and ".py" not in file.suffix]
            yield Part(name, each.version, _terms(each), texts)
    if any("libicu" in name for name in bundled):
        yield Part("icu", "", "Unicode licence", [_TEXTS / "ICU"])


def _terms(distribution: Distribution) -> str:
    facts = distribution.metadata
    classes = [each for each in facts.get_all("Classifier", []) if each.startswith("License ::")]
    stated = [*facts.get_all("License-Expression", []), *(each.rpartition(":: ")[2] for each in classes)]
    return next(iter([*stated, *facts.get_all("License", [])]), "").partition("\n")[0]


def _assets(bundled: Mapping[str, str]) -> Iterator[Part]:
    for part, folder in (("fonts", "fonts"), ("icons", "resources/icons"), ("bridge", "vscode-bridge")):
        inside = [Path(source) for name, source in bundled.items() if name.startswith(f"roost/{folder}/")]
        yield Part(part, "", "", [file for file in inside if _LICENCE.search(file.name)])


def _libraries(bundled: Mapping[str, str]) -> Iterator[Part]:
    """On macOS these are part of Python's own installer, and under the notices that it ships."""
    files = [Path(source).resolve() for name, source in bundled.items() if is_system_library(name, source)]
    others = [file for file in files if not file.name.startswith("libpython")]
    if sys.platform == "darwin":
        if others:
            notices = Path(sys.base_prefix).glob("Resources/English.lproj/Documentation/license.html")
            yield Part("python_libraries", "", ", ".join(file.name for file in others), list(notices))
        return
    for package in {_dpkg("--search", f"*/{file.parent.name}/{file.name}").split(":")[0] for file in others}:
        text = Path("/usr/share/doc", package, "copyright")
        common = set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text.read_text()))
        version = _dpkg("--show", "--showformat=${Version}\n", package).split()[0]
        yield Part(f"{OF_THE_SYSTEM}/{package}", version, "", [text, *filter(Path.exists, map(Path, common))])


def _dpkg(*arguments: str) -> str:
    return subprocess.check_output(["dpkg-query", *arguments], text=True)
