"""Each way of replacing a file is killed just before its rename."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.running import Running

_KILLED = """
import os, sys
from pathlib import Path
from roost.host import scraps, whole_files
from roost.workspace import edits
from roost.workspace.checkpoints.replacing import FILE, Change, Version, replace_all

notes, file = map(Path, sys.argv[1:])
change, blobs = Change(file.name, Version(FILE, "a"), Version(FILE, "b")), dict(a=b"old", b=b"new")
scraps.clear(notes)
sys.addaudithook(lambda event, _: event == "os.rename" and os.kill(os.getpid(), 9))
"""
WRITES = {
    "undo": "replace_all(file.parent, [change], blobs, ())",
    "an agent's edit": "edits.put(str(file.parent), file, b'old', b'new')",
    "settings": "whole_files.write_whole(file, 'new')",
}


def contents(folder):
    return {path.name: path.read_text() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("write", WRITES)
async def test_the_next_start_removes_a_half_written_file_and_nothing_else(sandbox, write):
    mine = {"file": "old", ".roost-0123456789ab": "only named like one"}
    for name, text in mine.items():
        (sandbox.project / name).write_text(text)
    command = sys.executable, "-c", _KILLED + WRITES[write], sandbox.folders.scraps, sandbox.project / "file"
    assert subprocess.call(command, env=sandbox.environment) == -signal.SIGKILL
    assert "new" in contents(sandbox.project).values()

    await (await Running(sandbox).start()).close()
    assert contents(sandbox.project) == mine and not contents(sandbox.folders.scraps)
