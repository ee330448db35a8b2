"""What may be in the way as Roost starts."""

import socket
import subprocess
import sys

import pytest

from roost.host import folders
from roost.host.folders import Folders
from roost.model.errors import RoostError
from tests.support.outside import eventually


def leave_a_dead_socket(path):
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(path))


@pytest.mark.parametrize("leave", [leave_a_dead_socket, lambda path: path.symlink_to("gone")])
def test_a_stale_socket_is_replaced(sandbox, cli, leave):
    leave(sandbox.folders.socket)
    assert cli.json("stop") == {"stopped": False}
    assert cli.json("chats") == []


def test_a_folder_in_the_sockets_place_is_named_and_left_alone(sandbox, cli):
    sandbox.folders.socket.mkdir()
    assert f"cannot listen at {sandbox.folders.socket}" in cli("chats", status=1).stderr
    sandbox.folders.socket.rmdir()
    assert cli.json("chats") == []


def test_a_data_folder_too_deep_for_a_socket_works_like_any_other(sandbox, screen, cli):
    deep = sandbox.folder("д" * 60)
    sandbox.environment["ROOST_HOME"] = str(deep)
    window = cli.start()
    eventually(screen.windows)
    assert cli.owner().pid == window.pid and (deep / "roost.db").exists()
    cli("stop")
    assert window.wait() == 0 and not Folders(deep, deep).socket.exists()


def test_with_no_place_for_a_short_socket_the_cause_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "SHORT_FOLDER", tmp_path / "taken")
    folders.SHORT_FOLDER.symlink_to(tmp_path)
    with pytest.raises(RoostError, match="too long for a socket"):
        Folders(tmp_path / ("д" * 60), tmp_path).socket.exists()


def test_the_first_paint_needs_nothing_of_the_tray_or_of_child_processes(sandbox):
    early = "roost.host.bundle, roost.app, roost.ui.application, roost.ui.window"
    script = f"import sys, {early}; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], env=sandbox.environment, text=True
    ).split()
    late = ("jeepney", "roost.ui.tray", "roost.ui.quick", "roost.host.x11", "roost.host.hotkeys", "roost.api")
    late += ("psutil", "msgspec", "roost.runtime")
    assert [name for name in loaded if name.startswith(late)] == []


def test_the_source_of_what_is_imported_after_qt_is_not_kept_in_memory(sandbox):
    script = "import linecache, roost.ui.shell, roost.runtime.service; print(*linecache.cache, sep='\\n')"
    kept = subprocess.check_output([sys.executable, "-c", script], env=sandbox.environment, text=True)
    assert "runtime/service.py" not in kept and "ui/sidebar.py" not in kept
