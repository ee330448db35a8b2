"""What a build is called, who makes it, and where its files go."""

import os
import platform
import sys
from dataclasses import dataclass
from pathlib import Path

import roost
from roost.host.updates import is_feed_address, is_web_link

PACKAGING = Path(__file__).resolve().parent
WORK = PACKAGING.parent / "build" / "package"
OUTPUT = PACKAGING.parent / "dist"
SUMMARY = "Run several coding agents at once"


@dataclass(frozen=True)
class Release:
    """Each field is set by a variable, such as ROOST_APP_ID. See docs/installing.md."""

    update_feed: str = ""
    homepage: str = ""
    # The formats demand these two. `.invalid` is reserved, so the defaults belong to nobody.
    maintainer: str = "Unspecified <maintainer@roost.invalid>"
    app_id: str = "invalid.roost.Roost"
    licence: str = "LicenseRef-unspecified"
    signing_identity: str = ""
    notary_profile: str = ""

    @classmethod
    def from_environment(cls) -> "Release":
        given = {name: os.environ.get(f"ROOST_{name.upper()}") for name in cls.__annotations__}
        release = cls(**{name: value for name, value in given.items() if value})
        if release.update_feed and not is_feed_address(release.update_feed):
            sys.exit("ROOST_UPDATE_FEED must be an https address.")
        if release.homepage and not is_web_link(release.homepage):
            sys.exit("ROOST_HOMEPAGE must be an https address.")
        if release.notary_profile and not release.signing_identity:
            sys.exit("Only a signed app can be notarised. Set ROOST_SIGNING_IDENTITY too.")
        return release


def output(suffix: str) -> Path:
    system = "macos" if sys.platform == "darwin" else "linux"
    return OUTPUT / f"roost-{roost.__version__}-{system}-{platform.machine()}{suffix}"
