"""The portable archive and the .deb, made from one bundle."""

import re
import shutil
import tarfile
from datetime import date
from pathlib import Path
from string import Template
from subprocess import PIPE, check_call, check_output, run
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

import icons
from contents import CARRIED_LIBRARIES
from licences import OF_THE_SYSTEM
from release import PACKAGING, SUMMARY, WORK, Release, output

import roost

_OPTIONAL_PLUGIN = "libqgtk3.so"  # Qt does without it where there is no GTK


def package(built: Path, release: Release) -> list[Path]:
    bundle = built / "roost"
    # A Python that was built from source carries more debugging data than code.
    python = [*bundle.glob("_internal/libpython*"), *bundle.glob("_internal/**/lib-dynload/*.so")]
    check_call(["strip", "--strip-debug", *python])
    _write_desktop_files(bundle / "share", release)
    shutil.copytree(PACKAGING.parent / "docs", (manual := bundle / "share/doc/roost") / "docs")
    shutil.copy(PACKAGING.parent / "README.md", manual)
    return [_archive(bundle), _deb(bundle, release)]


def _write_desktop_files(share: Path, release: Release) -> None:
    _fill("roost.desktop", share / "applications/roost.desktop")
    _fill(
        "metainfo.xml",
        share / f"metainfo/{release.app_id}.metainfo.xml",
        app_id=escape(release.app_id),
        licence=escape(release.licence),
        date=date.today(),
        homepage=release.homepage and f'<url type="homepage">{escape(release.homepage)}</url>',
    )
    for size in (16, 24, 32, 48, 64, 128, 256, 512):
        icons.write_png(share / f"icons/hicolor/{size}x{size}/apps/roost.png", size)
    _write(share / "icons/hicolor/scalable/apps/roost.svg", icons.drawing())


def _archive(bundle: Path) -> Path:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = "root"
        return member

    with tarfile.open(file := output(".tar.gz"), "w:gz", compresslevel=6) as archive:
        archive.add(bundle, "roost", filter=anonymous)
    return file


def _deb(bundle: Path, release: Release) -> Path:
    with TemporaryDirectory(dir=WORK) as scratch:
        root = Path(scratch, "debian/roost")  # where dpkg-shlibdeps looks for a package's own libraries
        shutil.copytree(bundle, home := root / "opt/roost", symlinks=True)
        _leave_to_debian(home / "_internal")
        (root / "usr/bin").mkdir(parents=True)
        (root / "usr/bin/roost").symlink_to("/opt/roost/roost")
        (home / "share").rename(root / "usr/share")
        notices = "The folders that this names are in /opt/roost/_internal/licences.\n\n"
        notices += (home / "_internal/licences/README.txt").read_text()
        _write(root / "usr/share/doc/roost/copyright", f"Roost's licence: {release.licence}\n{notices}")
        (root / "DEBIAN").mkdir()
        _write(Path(scratch, "debian/control"), "Source: roost\n\nPackage: roost\nArchitecture: any\n")
        _fill(
            "control",
            root / "DEBIAN/control",
            architecture=check_output(["dpkg", "--print-architecture"], text=True).strip(),
            maintainer=release.maintainer,
            kibibytes=check_output(["du", "-sk", root], text=True).split()[0],
            libraries=_needed_packages(home, scratch),
            homepage=release.homepage and f"Homepage: {release.homepage}\n",
        )
        check_call(["dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", root, output(".deb")])
    return output(".deb")


def _leave_to_debian(libraries: Path) -> None:
    """What the archive must carry, a .deb can depend on. OpenSSL then gets the system's security fixes."""
    for file in list(libraries.iterdir()):
        if CARRIED_LIBRARIES.match(file.name) and not file.is_symlink():  # a link is to a wheel's own copy
            file.unlink()
    shutil.rmtree(libraries / "licences" / OF_THE_SYSTEM)
    index = libraries / "licences/README.txt"
    index.write_text(re.sub(rf"(?m)^{OF_THE_SYSTEM}/.*\n", "", index.read_text()))


def _needed_packages(home: Path, scratch: str) -> str:
    """Read from the binaries themselves. It fails on a library that is neither bundled nor installed."""
    libraries = [
        file
        for file in home.rglob("*.so*")
        if re.search(r"\.so[.\d]*$", file.name) and not file.is_symlink() and file.name != _OPTIONAL_PLUGIN
    ]
    options = ("-O", "--warnings=0", "--ignore-missing-info", f"-l{home}/_internal")
    command: list[str | Path] = ["dpkg-shlibdeps", *options, home / "roost", *libraries]
    found = run(command, cwd=scratch, stdout=PIPE, text=True, check=True)
    return found.stdout.strip().removeprefix("shlibs:Depends=")


def _fill(template: str, file: Path, **values: object) -> None:
    text = Template((PACKAGING / "linux" / template).read_text())
    _write(file, text.substitute(values, version=roost.__version__, summary=SUMMARY))


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
