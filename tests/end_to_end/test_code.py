import json
from pathlib import Path

import pytest

from roost.host.processes import is_alive
from tests.support.graph import indexers, many_files, put
from tests.support.mcp_client import PlainClient
from tests.support.outside import eventually

FILES = {
    "notes/störe.py": "def save_note(): pass\n",
    "tests/test_store.py": "def test_saving():\n    save_note()\n",
}


@pytest.fixture(autouse=True)
def project(sandbox, cli):
    put(sandbox.project, FILES | many_files(30))
    sandbox.git("init", "-q")
    cli("trust", sandbox.project, "--yes")


def test_the_verbs(sandbox, cli):
    first = cli("code", "symbol", "save_note", "--json")
    assert json.loads(first.stdout) == [
        {"name": "save_note", "kind": "function", "path": "notes/störe.py", "line": 1}
    ]
    assert first.stderr == "Indexing: 0 of 32 files\n"
    assert cli.json("code", "symbol", "missing") == []
    for arguments, part in (
        (["search", "save"], "notes/störe.py:1  function save_note  (1 reference, 1 in tests)"),
        (["source", "save_note"], "def save_note(): pass"),
        (["references", "save_note"], "tests/test_store.py:2:5"),
        (["impact", "save_note", "--depth", "1"], "function test_saving"),
        (["tests", "--file", "notes/störe.py"], "function test_saving"),
        (["context", "saving notes", "--characters", "1000"], "def save_note"),
        (["status"], "32 files (Python 32)"),
    ):
        assert part in cli("code", *arguments).stdout
    below = cli.start("code", "outline", "störe.py", cwd=sandbox.project / "notes")
    assert below.communicate()[0].startswith("notes/störe.py:1  function save_note")
    assert "Raise --limit" in cli("code", "search", "work", "--limit", "1", "--json").stderr
    assert "name is empty" in cli("code", "symbol", " ", status=1).stderr
    assert "is not in" in cli("code", "outline", "../home/a.py", status=1).stderr
    cli("code", "symbol", "a", "--limit", "0", status=2)


def test_the_tools_and_what_the_runtime_never_loads(cli):
    client = PlainClient(cli)

    offered = {each["name"]: each for each in client.request("tools/list")["tools"]}
    assert offered["get_symbol"]["annotations"]["readOnlyHint"]
    for tool, arguments, part in (
        ("get_symbol", {"name": "save_note"}, "(1 reference, 1 in tests)"),
        ("search_code", {"query": "save", "limit": 1}, "function save_note"),
        ("get_source", {"name": "save_note"}, "def save_note(): pass"),
        ("get_references", {"name": "save_note"}, "tests/test_store.py:2:5"),
        ("impact_analysis", {"name": "save_note"}, "function test_saving"),
        ("test_impact", {"paths": ["notes"]}, "function test_saving"),
        ("get_context", {"query": "save_note"}, "Used by:"),
        ("index_status", {}, "32 files"),
        ("impact_analysis", {"name": "a", "depth": 99}, "invalid_arguments"),
    ):
        assert part in client.request("tools/call", name=tool, arguments=arguments)["content"][0]["text"]

    owner = cli.owner()
    (indexer,) = indexers(owner)
    if Path("/proc").is_dir():
        loaded = [any("tree_sitter" in part.path for part in each.memory_maps()) for each in (owner, indexer)]
        assert loaded == [False, True]
    owner.kill()
    eventually(lambda: not is_alive(indexer))
    client.leave()
