"""Where Roost keeps its files, and where its bundled ones are."""

import os
import stat
import sys
from dataclasses import dataclass
from pathlib import Path

from roost.model.errors import RoostError

# What starts this Roost again. An installer's build is a program of its own.
OWN_COMMAND = (sys.executable,) if getattr(sys, "frozen", False) else (sys.executable, "-P", "-m", "roost")
INDEXER_OPTION = "--indexer"  # with it, that command is the code graph's indexer
SCRIPTED_AGENT_OPTION = "--scripted-agent"  # and with this, an agent of the tour

_LONGEST_SOCKET_PATH = 100  # the system's limit is 104 bytes on macOS, 108 on Linux
SHORT_FOLDER = Path(f"/tmp/roost-{os.getuid()}")  # not $TMPDIR: a terminal and a launcher must agree on it


@dataclass(frozen=True)
class Folders:
    data: Path
    config: Path

    @classmethod
    def of_user(cls) -> "Folders":
        if home := os.environ.get("ROOST_HOME"):
            folder = Path(home).expanduser().resolve()
            return cls(folder, folder)
        import platformdirs

        return cls(platformdirs.user_data_path("roost").resolve(), platformdirs.user_config_path("roost"))

    @property
    def settings(self) -> Path:
        return self.config / "settings.toml"

    @property
    def database(self) -> Path:
        return self.data / "roost.db"

    @property
    def scorecard(self) -> Path:
        return self.data / "scorecard.json"

    @property
    def scorecards(self) -> Path:
        return self.data / "scorecards"

    @property
    def graphs(self) -> Path:
        return self.data / "graphs"

    @property
    def scraps(self) -> Path:
        return self.data / "scraps"

    @property
    def log(self) -> Path:
        return self.data / "roost.log"

    @property
    def socket(self) -> Path:
        beside_data = self.data / "roost.sock"
        if len(bytes(beside_data)) <= _LONGEST_SOCKET_PATH:
            return beside_data
        import hashlib

        try:
            folder = make_private(SHORT_FOLDER)
        except RoostError as error:
            raise RoostError(
                f"The path of {self.data} is too long for a socket, and {SHORT_FOLDER} cannot hold it. "
                "Set ROOST_HOME to a shorter one.",
                error.problem.message,
            ) from error
        return folder / f"{hashlib.sha256(bytes(self.data)).hexdigest()[:16]}.sock"


def make_private(folder: Path) -> Path:
    """Create a folder, if need be, that only this user can enter."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        found = folder.lstat()
        if found.st_uid != os.getuid() or not stat.S_ISDIR(found.st_mode):
            raise RoostError(f"{folder} is not a folder of your own, so Roost will not keep data in it.")
        folder.chmod(0o700)
    except OSError as error:
        raise RoostError(f"Roost cannot use the folder {folder}: {error.strerror}.") from error
    return folder


def bundled(name: str) -> Path:
    """`fonts`, `resources` or `vscode-bridge`: in the package once installed, atop a checkout before."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name
