"""Packing the bundled extension, and installing it through an editor's launcher. All of it blocks."""

import json
import re
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape, quoteattr

from roost.host import processes
from roost.host.folders import OWN_COMMAND, bundled
from roost.model import limits
from roost.model.errors import RoostError

_LAUNCHERS = (
    *("code", "cursor", "codium", "code-insiders", "code-oss"),
    *(
        f"/Applications/{app}.app/Contents/Resources/app/bin/{name}"
        for app, name in (("Visual Studio Code", "code"), ("Cursor", "cursor"), ("VSCodium", "codium"))
    ),
)
_PACKAGE = "extension/package.json"
_MANIFEST = """<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id={name} Version={version} Publisher={publisher}/>
    <DisplayName>{title}</DisplayName>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json"/></Assets>
</PackageManifest>
"""
_CONTENT_TYPES = """<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
"""


def pack(vsix: Path) -> None:
    source = bundled("vscode-bridge")
    package = json.loads((source / "package.json").read_bytes())
    identity = {name: quoteattr(package[name]) for name in ("name", "version", "publisher")}
    try:
        with zipfile.ZipFile(vsix, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            manifest = _MANIFEST.format(title=escape(package["displayName"]), **identity)
            archive.writestr("extension.vsixmanifest", manifest)
            archive.writestr("[Content_Types].xml", _CONTENT_TYPES)
            # An editor that was started from the desktop often lacks the PATH that finds `roost`.
            archive.writestr("extension/command.json", json.dumps(OWN_COMMAND))
            for file in (source / "package.json", *sorted(source.glob("dist/*"))):
                archive.write(file, f"extension/{file.relative_to(source)}")
    except OSError as error:
        raise RoostError(f"{vsix} cannot be written: {error.strerror}.") from error


def install(environment: Mapping[str, str], launcher: str | None = None, vsix: Path | None = None) -> str:
    """The bundled extension, unless another is given. Gives what was done, in a sentence."""
    program = _find(launcher, environment)
    with TemporaryDirectory() as scratch:
        if not vsix:
            pack(vsix := Path(scratch, "roost-bridge.vsix"))
        name, version = _identity(vsix)
        listing = _run([program, "--list-extensions", "--show-versions"], environment)
        present = re.search(rf"^{re.escape(name)}@(\S+)", listing, re.MULTILINE | re.IGNORECASE)
        editor = Path(program).name
        if present and _numbers(present[1]) > _numbers(version):
            return f"{editor} has version {present[1]} of the extension, newer than {version}, and keeps it."
        _run([program, "--install-extension", str(vsix), "--force"], environment)
    return f"Installed version {version} of the extension in {editor}. Reload its open windows."


def _find(launcher: str | None, environment: Mapping[str, str]) -> str:
    for name in [launcher] if launcher else _LAUNCHERS:
        if found := shutil.which(Path(name).expanduser(), path=environment.get("PATH")):
            return found
    if launcher:
        raise RoostError(f"{launcher} was not found, or is not a program.")
    raise RoostError(
        "VS Code, Cursor and VSCodium were not found. Name a launcher with: roost install-vscode --code PATH"
    )


def _identity(vsix: Path) -> tuple[str, str]:
    try:
        with zipfile.ZipFile(vsix) as archive:
            package = json.loads(archive.read(_PACKAGE))
        return f"{package['publisher']}.{package['name']}", str(package["version"])
    except (OSError, zipfile.BadZipFile, KeyError, TypeError, ValueError) as error:
        raise RoostError(f"{vsix} is not a readable VS Code extension.", str(error)) from error


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _run(command: list[str], environment: Mapping[str, str]) -> str:
    return processes.output_of(command, environment, limits.BRIDGE_INSTALL_SECONDS)
