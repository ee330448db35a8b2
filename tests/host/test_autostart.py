import plistlib

import pytest

from roost.host.autostart import set_autostart
from roost.model.errors import RoostError

PROGRAM = ("/opt/python", "-m", "roost")


def test_the_entry_comes_and_goes_and_one_that_the_user_made_stays(tmp_path):
    folder, environment = tmp_path / "autostart", {"HOME": "/nowhere", "XDG_CONFIG_HOME": str(tmp_path)}
    set_autostart(False, PROGRAM, environment, "linux")
    assert not folder.exists()
    set_autostart(True, PROGRAM, environment, "linux")
    assert "\nExec=/opt/python -m roost --tray\n" in (folder / "roost-tray.desktop").read_text()
    (folder / "roost.desktop").touch()
    set_autostart(False, PROGRAM, environment, "linux")
    assert [each.name for each in folder.iterdir()] == ["roost.desktop"]


def test_what_the_desktop_added_is_kept_until_the_program_moves(tmp_path):
    environment, entry = {"HOME": str(tmp_path)}, tmp_path / ".config/autostart/roost-tray.desktop"
    set_autostart(True, PROGRAM, environment, "linux")
    entry.write_text(entry.read_text() + "Hidden=true\n")
    set_autostart(True, PROGRAM, environment, "linux")
    assert "Hidden=true" in entry.read_text()
    set_autostart(True, ['/my "100%" $apps/roost'], environment, "linux")
    assert r'Exec="/my \\"100%%\\" \\$apps/roost" --tray' in entry.read_text().splitlines()


def test_each_data_folder_has_its_own_launch_agent_on_macos(tmp_path):
    for data, is_on in (("/work", True), ("/play", True), ("/play", False)):
        set_autostart(is_on, PROGRAM, {"HOME": str(tmp_path), "ROOST_HOME": data}, "darwin")
    (file,) = (tmp_path / "Library/LaunchAgents").iterdir()
    agent = plistlib.loads(file.read_bytes())
    assert agent["ProgramArguments"] == ["/usr/bin/env", "ROOST_HOME=/work", *PROGRAM, "--tray"]
    assert agent["RunAtLoad"] and agent["Label"] == file.stem


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / ".config").touch()
    with pytest.raises(RoostError, match=r"autostart/roost-tray\.desktop: Not a directory"):
        set_autostart(True, PROGRAM, {"HOME": str(tmp_path)}, "linux")
