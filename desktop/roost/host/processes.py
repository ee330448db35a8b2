"""Starting, finding and ending process trees. Everything here blocks, so it runs off the loop."""

import os
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from roost.model import limits
from roost.model.errors import RoostError

RUNTIME_VARIABLE = "ROOST_RUNTIME"
CHAT_VARIABLE = "ROOST_CHAT"
RUN_VARIABLE = "ROOST_RUN"
MARKERS = (RUNTIME_VARIABLE, CHAT_VARIABLE, RUN_VARIABLE)


def start_detached(
    command: list[str], environment: Mapping[str, str], errors: IO[bytes] | int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    """Start a program that is meant to outlive this one, so no marker may find it."""
    unmarked = {name: value for name, value in environment.items() if name not in MARKERS}
    nothing = subprocess.DEVNULL
    process = subprocess.Popen(
        command, env=unmarked, cwd="/", stdin=nothing, stdout=nothing, stderr=errors, start_new_session=True
    )
    threading.Thread(target=process.wait, daemon=True).start()  # or it would linger as a zombie
    return process


def output_of(command: list[str], environment: Mapping[str, str], seconds: float) -> str:
    """Run a short program for a verb that may have no runtime, and so no `Launcher`."""
    name, pipe = Path(command[0]).name, subprocess.PIPE
    try:
        process = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe
        )
    except OSError as error:
        raise RoostError(f"{command[0]} cannot be started.", str(error)) from error
    with process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            end(tree_of(process.pid))  # it may be a script, whose child does the work
            raise RoostError(f"{name} did not finish within {seconds:g} seconds.") from None
    if process.returncode:
        said = (output + errors)[-limits.DIAGNOSTIC_BYTES :].decode(errors="replace")
        raise RoostError(f"{name} failed with exit status {process.returncode}.", said)
    return output.decode(errors="replace")


def marked(marker: Mapping[str, str]) -> set[psutil.Process]:
    """The processes whose environment holds the marker, wherever they detached to, with their children."""
    return with_descendants(matching(lambda process: marker.items() <= process.environ().items()))


def matching(fits: Callable[[psutil.Process], bool]) -> list[psutil.Process]:
    found = []
    for pid in psutil.pids():  # not process_iter: its objects are shared between threads
        with suppress(psutil.Error, OSError):
            if fits(process := psutil.Process(pid)):
                found.append(process)
    return found


def jobs(marker: Mapping[str, str], of_helpers: str = "") -> set[psutil.Process]:
    """The marked processes that run by themselves: orphans and group leaders, not a program's helpers.

    One that has the variable `of_helpers` is a helper in any case.
    """
    tree, found = set(filter(is_alive, marked(marker))), set()
    for process in tree:
        with suppress(psutil.Error, OSError):
            is_apart = process.parent() not in tree or os.getpgid(process.pid) == process.pid
            if is_apart and of_helpers not in process.environ():
                found.add(process)
    return found


def with_descendants(roots: Iterable[psutil.Process]) -> set[psutil.Process]:
    # Roost may itself have been started from a marked command.
    this = psutil.Process()
    spared = {this, *this.parents()}
    tree: set[psutil.Process] = set()
    for root in set(roots) - spared:
        if root not in tree:
            with suppress(psutil.Error):
                tree |= {root, *root.children(recursive=True)}
    return tree - spared


def tree_of(pid: int) -> set[psutil.Process]:
    try:
        return with_descendants([psutil.Process(pid)])
    except psutil.Error:
        return set()


def end(processes: set[psutil.Process]) -> None:
    """SIGTERM, then SIGKILL for what is left. psutil never signals a pid that has been reused."""
    for process in processes:
        with suppress(psutil.Error):
            process.terminate()
    stubborn = with_descendants(_survivors(processes, limits.TERMINATE_SECONDS))
    for process in stubborn:
        with suppress(psutil.Error):
            process.kill()
    _survivors(stubborn, limits.TERMINATE_SECONDS / 2)


def end_marked(marker: Mapping[str, str], known: Iterable[psutil.Process] = ()) -> None:
    end(marked(marker) | with_descendants(known))
    for latecomer in marked(marker):  # forked while the others were being ended
        with suppress(psutil.Error):
            latecomer.kill()


def _survivors(processes: set[psutil.Process], seconds: float) -> set[psutil.Process]:
    # Not psutil.wait_procs: that reaps our own children, whose exit status asyncio is waiting for.
    deadline = time.monotonic() + seconds
    while (processes := set(filter(is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.02)
    return processes


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


class Ledger:
    """A file for each running child, named by its pid and holding its start time, to outlive a crash."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, pid: int) -> None:
        with suppress(psutil.Error, OSError):  # the marker still finds it
            self._folder.mkdir(exist_ok=True)
            (self._folder / str(pid)).write_text(repr(psutil.Process(pid).create_time()))

    def remove(self, pid: int) -> None:
        (self._folder / str(pid)).unlink(missing_ok=True)

    def take_all(self) -> list[psutil.Process]:
        """Empty the ledger, and give the processes that are still the ones it recorded."""
        found = []
        for entry in (each for each in self._folder.glob("*") if each.name.isdecimal()):
            with suppress(psutil.Error, ValueError):
                process = psutil.Process(int(entry.name))
                if abs(process.create_time() - float(entry.read_text())) < 0.5 and process.pid != os.getpid():
                    found.append(process)
            entry.unlink(missing_ok=True)
        return found
