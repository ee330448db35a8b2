"""The Debian root that packaging/prove.sh has made, with the .deb installed and nothing else."""

import marshal
import os
import shutil
import subprocess
import zlib
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(os.environ["PACKAGED_ROOT"])
RELEASE = os.environ["PACKAGED_RELEASE"]  # the installers' path, less the suffix
PROGRAM = ROOT / "opt/roost/roost"


def inside(folder, *command):
    return [shutil.which("unshare"), f"--root={ROOT}", f"--wd={folder}", *map(str, command)]


def administer(*command):
    environment = {"PATH": "/usr/sbin:/usr/bin", "DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.check_output(inside("/", *command), env=environment, text=True)


@contextmanager
def shared(folder):
    """At the same path inside."""
    (place := ROOT / folder.relative_to("/")).mkdir(parents=True, exist_ok=True)
    subprocess.run(["mount", "--bind", folder, place], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", place], check=True)  # a process may be on its way out


def make_older():
    """Turn the installed program into version 0.0.1, with its modules elsewhere in their files.

    That is how two releases differ, and it spares a second build.
    """
    program = PROGRAM.read_bytes()
    archive = program.rindex(b"PYZ\0")
    contents = archive + int.from_bytes(program[archive + 8 : archive + 12])
    _, offset, length = dict(marshal.loads(program[contents:]))["roost"]
    module = zlib.compress(marshal.dumps(compile('__version__ = "0.0.1"', "", "exec")))
    assert len(module) <= length
    older = bytearray(program)
    older[archive + offset : archive + offset + len(module)] = module
    PROGRAM.write_bytes(program + older)  # the loader looks for its archive from the end
    library = PROGRAM.parent / "_internal/base_library.zip"
    library.write_bytes(bytes(1000) + library.read_bytes())
