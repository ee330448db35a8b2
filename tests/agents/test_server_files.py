"""Roost's entry in Codex's and Claude Code's files, as people write those."""

import json
import os
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from roost.agents.claude.registration import ClaudeServers
from roost.agents.codex.registration import CodexServers
from roost.model.errors import RoostError
from roost.model.registering import ServerEntry

OLD = ServerEntry(("/old/python", "mcp"), {"ROOST_HOME": "/old"})
NEW = ServerEntry(('/new "место"\\/roost', "-P", "mcp"), {"ROOST_HOME": "/new"})
USUAL = '# Mine\nmodel = "x"  # the best\n\n[mcp_servers.docs]\ncommand = "docs"\n\n# Last\n[tui]\na = 1\n'
TOML = {
    "empty": "",
    "usual": USUAL,
    "crlf": USUAL.replace("\n", "\r\n"),
    "mixed line ends": USUAL.replace("\n", "\r\n", 2),
    "bom": "\ufeff" + USUAL,
    "no last line end": USUAL.strip(),
    "only a comment": "# nothing yet",
    "blank lines last": USUAL + "\n\n",
    "inline": 'mcp_servers = { docs = { command = "docs" } }  # all\n[tui]\na = 1\n',
    "empty inline": "mcp_servers = {}\n",
    "inline on lines": 'mcp_servers = {\n  docs = { command = "docs" }, # one\n}\n',
    "dotted": 'mcp_servers.docs.command = "docs"\nmodel = "x"\nmcp_servers.docs.args = []\n',
    "parent table": '[mcp_servers]\ndocs = { command = "docs" }\n',
    "empty parent table": "[mcp_servers]\n",
    "split tables": '[[skills.config]]\npath = "a"\n[tui]\na = 1\n[[skills.config]]\npath = "b"\n',
    "header in a string": 'notes = """\n[mcp_servers.roost]\ncommand = "x"\n"""\nrows = [\n  [1],\n]\n',
}
STATE = json.dumps({"cost": 0.5, "name": "Ёж", "mcpServers": {"docs": {"command": "docs"}}}, indent=2)
JSON = {
    "empty": "",
    "usual": STATE,
    "crlf and bom": "\ufeff" + STATE.replace("\n", "\r\n") + "\r\n",
    "no servers": '{"cost":1e-7,"cut":"\\ud83d"}',
    "no server": '{\n\t"mcpServers": {}\n}\n',
}


@pytest.fixture(params=[CodexServers, ClaudeServers])
def servers(request, tmp_path):
    return holding(request.param, tmp_path, USUAL if request.param is CodexServers else STATE)


def holding(kind, home, text):
    servers = kind({"HOME": str(home)})
    servers.file.parent.mkdir(exist_ok=True)
    servers.file.write_bytes(text.encode())
    return servers


def text_of(servers):
    return servers.file.read_bytes().decode()


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        pytest.param(kind, text, id=f"{kind.__name__}: {name}")
        for kind, texts in ((CodexServers, TOML), (ClaudeServers, JSON))
        for name, text in texts.items()
    ],
)
def test_registering_and_unregistering_gives_back_the_same_bytes(tmp_path, kind, text):
    servers = holding(kind, tmp_path, text)
    servers.change(None, NEW)
    assert servers.read() == NEW
    assert text_of(servers).startswith("\ufeff") == text.startswith("\ufeff")
    if text.count("\r\n") == text.count("\n") > 0:
        assert "\n" not in text_of(servers).replace("\r\n", "")
    servers.change(NEW, None)
    assert text_of(servers) == text


@pytest.mark.parametrize("name", TOML)
def test_a_repair_in_between_leaves_the_rest_of_the_toml(tmp_path, name):
    servers = holding(CodexServers, tmp_path, TOML[name])
    for old, new in ((None, OLD), (OLD, NEW), (NEW, None)):
        servers.change(old, new)
        assert servers.read() == new
    if "inline" in name:
        assert re.sub("[ ,]", "", text_of(servers)) == re.sub("[ ,]", "", TOML[name])
    else:
        assert text_of(servers) in (TOML[name], TOML[name] + "\n")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "entry",
    [
        '[mcp_servers.roost]\ncommand = "/old/python" # why\nargs = ["mcp"]\ntool_timeout_sec = 7\n'
        'env = { ROOST_HOME = "/old", MINE = "1" }\n',
        "[mcp_servers.roost.env]\nROOST_HOME = '/old'\nMINE = '1'\n"
        '[ mcp_servers."roost" ] # why\ncommand = "/old/python"\nargs = [\n"mcp",\n]\ntool_timeout_sec = 7\n',
        'mcp_servers.roost.command = "/old/python" # why\nmcp_servers.roost.args = ["mcp"]\n'
        'mcp_servers.roost.env.ROOST_HOME = "/old"\nmcp_servers.roost.env.MINE = "1"\n'
        "mcp_servers.roost.tool_timeout_sec = 7\n",
        '[mcp_servers]\nroost = { command = "/old/python", args = ["mcp"], tool_timeout_sec = 7, '
        'env = { ROOST_HOME = "/old", MINE = "1" } } # why\n',
    ],
    ids=["table", "split tables", "dotted", "inline"],
)
def test_an_entry_that_the_user_has_rewritten_keeps_its_options_and_neighbours(tmp_path, entry, end):
    above, below = "# Above\n", '\n# About docs\n[mcp_servers.docs]\ncommand = "docs"\n'
    servers = holding(CodexServers, tmp_path, (above + entry + below).replace("\n", end))
    unplaced = ServerEntry(NEW.command)
    for old, new in ((OLD, unplaced), (unplaced, NEW)):
        servers.change(old, new)
        assert tomllib.loads(text_of(servers))["mcp_servers"]["roost"] == {
            "command": NEW.command[0],
            "args": ["-P", "mcp"],
            "tool_timeout_sec": 7,
            "env": {"MINE": "1", **new.place},
        }
    assert "# why" in text_of(servers)
    assert text_of(servers).count("\n") == text_of(servers).count(end)
    servers.change(NEW, None)
    assert text_of(servers).replace(end, "\n").replace("[mcp_servers]\n", "") == above + below


def test_a_repair_keeps_the_options_and_the_state_of_claude_code(tmp_path):
    entry = {"command": "/old/python", "args": ["mcp"], "env": {"ROOST_HOME": "/old", "MINE": "1"}, "new": 1}
    servers = holding(ClaudeServers, tmp_path, json.dumps({"cut": "\ud83d", "mcpServers": {"roost": entry}}))
    servers.change(OLD, NEW)
    entry |= {"command": NEW.command[0], "args": ["-P", "mcp"], "env": {"ROOST_HOME": "/new", "MINE": "1"}}
    assert json.loads(text_of(servers)) == {"cut": "\ud83d", "mcpServers": {"roost": entry}}


def test_what_was_added_after_registering_stays(servers):
    servers.change(None, NEW)
    servers.file.write_text(text_of(servers).replace('"docs"\n', '"later"\n'))
    servers.change(NEW, None)
    assert "later" in text_of(servers) and servers.read() is None


def test_a_link_stays_and_its_target_keeps_its_mode_and_gets_the_backup(servers, tmp_path):
    (dotfiles := tmp_path / "dotfiles").mkdir()
    before, target = text_of(servers), servers.file.rename(dotfiles / "mine")
    servers.file.symlink_to(target)
    target.chmod(0o664)
    servers.change(None, NEW)
    assert servers.file.is_symlink() and servers.read() == NEW
    modes = {each.name: each.stat().st_mode & 0o777 for each in dotfiles.iterdir()}
    assert modes == {"mine": 0o664, "mine.roost-backup": 0o600}
    assert (dotfiles / "mine.roost-backup").read_text() == before


@pytest.mark.parametrize("kind", [CodexServers, ClaudeServers])
def test_a_missing_file_is_made_and_goes_again(kind, tmp_path):
    folder = tmp_path / "not" / "yet"
    servers = kind({"CODEX_HOME": str(folder), "CLAUDE_CONFIG_DIR": str(folder)})
    servers.change(None, NEW)
    assert servers.read() == NEW and servers.file.stat().st_mode & 0o777 == 0o600
    servers.change(NEW, None)
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("content", "mode", "cause"),
    [(b"{[oops", 0o644, "has a mistake"), ("{}".encode("utf-16"), 0o644, "UTF-8"), (b"", 0o444, "read-only")],
)
def test_a_file_that_cannot_be_changed_is_left_alone(servers, content, mode, cause):
    servers.file.write_bytes(content)
    servers.file.chmod(mode)
    with pytest.raises(RoostError, match=cause):
        servers.change(None, NEW)
    assert servers.file.read_bytes() == content
    assert list(servers.file.parent.iterdir()) == [servers.file]


def test_an_entry_that_has_changed_since_it_was_read_is_left_alone(servers):
    servers.change(None, OLD)
    with pytest.raises(RoostError, match="changed by something else"):
        servers.change(None, NEW)
    assert servers.read() == OLD


def test_claude_codes_lock_is_waited_for_until_it_is_stale(tmp_path):
    servers = holding(ClaudeServers, tmp_path, STATE)
    (lock := tmp_path / ".claude.json.lock").mkdir()
    with ThreadPoolExecutor() as pool:
        changing = pool.submit(servers.change, None, NEW)
        assert not wait([changing], timeout=0.3).done
        os.utime(lock, (0, 0))
        changing.result()
    assert servers.read() == NEW and not lock.exists()
