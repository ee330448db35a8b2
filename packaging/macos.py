"""Roost.app's icon and Info.plist, and its disk image. None of this has run on a Mac."""

import json
import platform
import sys
from pathlib import Path
from subprocess import check_call, check_output
from tempfile import TemporaryDirectory

import icons
from release import PACKAGING, WORK, Release, output

import roost

ENTITLEMENTS = PACKAGING / "entitlements.plist"


def make_icon() -> Path:
    folder = WORK / "Roost.iconset"
    for size in (16, 32, 128, 256, 512):
        icons.write_png(folder / f"icon_{size}x{size}.png", size)
        icons.write_png(folder / f"icon_{size}x{size}@2x.png", 2 * size)
    check_call(["iconutil", "--convert", "icns", folder])
    return folder.with_suffix(".icns")


def info() -> dict[str, object]:
    return {
        "CFBundleName": "Roost",
        "CFBundleDisplayName": "Roost",
        "CFBundleShortVersionString": roost.__version__,
        "CFBundleVersion": roost.__version__,
        "LSApplicationCategoryType": "public.app-category.developer-tools",
        # The wheels are chosen for the build machine, so nothing older can be promised.
        "LSMinimumSystemVersion": f"{platform.mac_ver()[0].partition('.')[0]}.0",
        "NSHighResolutionCapable": True,
        "NSPrincipalClass": "NSApplication",
    }


def package(built: Path, release: Release) -> list[Path]:
    """PyInstaller has signed the app: with the identity, or else ad hoc."""
    image = output(".dmg")
    check_call(["codesign", "--verify", "--deep", "--strict", built / "Roost.app"])
    with TemporaryDirectory(dir=WORK) as folder:
        check_call(["ditto", built / "Roost.app", Path(folder, "Roost.app")])
        Path(folder, "Applications").symlink_to("/Applications")
        Path(folder).chmod(0o755)
        layout = ("-volname", "Roost", "-format", "ULFO", "-srcfolder", folder)
        check_call(["hdiutil", "create", "-ov", *layout, image])
    if release.signing_identity:
        check_call(["codesign", "--timestamp", "--sign", release.signing_identity, image])
    if release.notary_profile:
        _notarise(image, release.notary_profile)
    return [image]


def _notarise(image: Path, profile: str) -> None:
    options = ("--keychain-profile", profile, "--wait", "--output-format", "json")
    verdict = json.loads(check_output(["xcrun", "notarytool", "submit", image, *options]))
    if verdict["status"] != "Accepted":
        sys.exit(f"Notarisation ended as {verdict['status']}. See: xcrun notarytool log {verdict['id']}")
    check_call(["xcrun", "stapler", "staple", image])
