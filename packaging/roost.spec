"""PyInstaller's recipe, run by build.py on the installed wheel: what the wheel has, the bundle has."""

import sys

sys.path.insert(0, SPECPATH)

import contents
import licences
import macos
from PyInstaller.utils.hooks import collect_data_files
from release import PACKAGING, WORK, Release

from roost.host.updates import FEED_FILE

release = Release.from_environment()
found = Analysis(
    [PACKAGING / "entry.py"],
    hiddenimports=[name for package in contents.WHOLE_PACKAGES for name in contents.modules_of(package)],
    datas=[*collect_data_files("roost"), *collect_data_files("pydantic_ai"), *contents.metadata_files()],
    excludes=list(contents.UNUSED_MODULES),
)
files = [entry for entry in found.binaries + found.datas if contents.is_wanted(*entry[:2])]
scripts = [each for each in found.scripts if each[0] not in contents.UNUSED_HOOKS]

notices = WORK / "licences"
licences.collect({name: source for name, source, _ in [*files, *found.pure, *scripts]}, notices)
files += Tree(str(notices), "licences")
(feed := WORK / FEED_FILE.name).write_text(release.update_feed)
files.append((f"roost/{feed.name}", str(feed), "DATA"))

program = EXE(
    PYZ(found.pure),
    scripts,
    name="roost",
    exclude_binaries=True,
    console=sys.platform != "darwin",
    upx=False,
    codesign_identity=release.signing_identity or None,
    entitlements_file=str(macos.ENTITLEMENTS) if release.signing_identity else None,
)
folder = COLLECT(program, files, name="roost", upx=False)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Roost.app",
        icon=str(macos.make_icon()),
        bundle_identifier=release.app_id,
        info_plist=macos.info(),
    )
