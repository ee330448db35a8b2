"""`make package`: this system's installers and their checksums, into dist/."""

import hashlib
import os
import sys
from subprocess import check_call

import linux_packages
import macos
from release import OUTPUT, PACKAGING, WORK, Release, output


def main() -> None:
    release = Release.from_environment()
    os.umask(0o022)  # every user must be able to read what is installed
    OUTPUT.mkdir(exist_ok=True)
    built = WORK / "built"
    options = ("--noconfirm", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={built}")
    check_call([sys.executable, "-m", "PyInstaller", *options, PACKAGING / "roost.spec"])
    installers = (macos if sys.platform == "darwin" else linux_packages).package(built, release)
    with output(".sha256").open("w") as checksums:
        for file in installers:
            print(f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}", file=checksums)
            print(f"{file.stat().st_size / 2**20:.0f} MiB  {file}")


if __name__ == "__main__":
    main()
