import os
import random
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from roost.knowledge.graph import watching
from roost.knowledge.graph.database import home_of
from roost.knowledge.graph.index import Outdated
from roost.knowledge.graph.survey import Survey
from roost.model import limits
from roost.model.errors import RoostError
from roost.model.operations.exploring import ReadIndex, ReadOutline
from tests.support.graph import Graph, many_files, put

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")


def rows_of(graph):
    """All that the index holds, without its ids."""
    graph.index.refresh()
    run = graph.index.database.execute
    paths = dict(run("SELECT id, path FROM files"))
    rows = {"files": sorted(run("SELECT path, digest, flaw, tests_start, tests_stop FROM files"))}
    for table in ("definitions", "mentions", "offsets", "imports"):
        rows[table] = sorted((paths[file], *rest) for file, *rest in _without_ids(run, table))
    return rows


def _without_ids(run, table):
    columns = [name for _, name, *_ in run(f"PRAGMA table_info({table})") if name != "file"]
    return run(f"SELECT file, {', '.join(columns)} FROM {table}")


def meddle(root, outside, chance):
    def some_folder():
        return root.joinpath(*chance.choices("abc", k=chance.randrange(3)))

    def some_text():
        one, other = chance.choices(["ant", "bee", "cat"], k=2)  # of one length, so that sizes tell nothing
        return chance.choice([f"import {one}\ndef {one}(): {other}()\n"] * 6 + ["\0", "))) ((("])

    folder, file = some_folder(), some_folder() / chance.choice(["x.py", "y.py", "test_z.py", "notes.txt"])
    file.parent.mkdir(parents=True, exist_ok=True)
    match chance.choice(["write"] * 5 + ["replace", "delete", "link", "ignore", "move", "remove", "leave"]):
        case "write" if not file.is_symlink():
            file.write_text(some_text())
            os.utime(file, (1, 1))
        case "replace":
            (outside / "draft").write_text(some_text())
            (outside / "draft").replace(file)
        case "delete":
            file.unlink(missing_ok=True)
        case "link":
            file.unlink(missing_ok=True)
            file.symlink_to(root / "x.py")
        case "ignore":
            file.with_name(".gitignore").write_text(
                chance.choice(["", "a/", "/x.py", "*.py\n!y.py", "!x.py"])
            )
        case "move" if folder != root and folder.exists():
            target = some_folder()
            if not target.exists() and target.parent.exists() and not target.is_relative_to(folder):
                folder.rename(target)
        case "remove" if folder != root:
            shutil.rmtree(folder, ignore_errors=True)
        case "leave" if folder != root and folder.exists():
            folder.rename(outside / str(chance.random()))


@pytest.mark.parametrize("is_watched", [pytest.param(True, marks=on_linux), False])
@pytest.mark.parametrize("seed", range(4))
def test_an_incremental_index_equals_a_fresh_one(sandbox, graph, monkeypatch, seed, is_watched):
    if not is_watched:
        monkeypatch.setattr(watching, "_LOCAL_FILE_SYSTEMS", {})
    chance, sizes = random.Random(seed), set()
    for step in range(40):
        for _ in range(chance.randrange(1, 4)):
            meddle(graph.root, sandbox.folder("outside"), chance)
        with closing(Graph(sandbox.root / f"fresh{step}", graph.root)) as fresh:
            rows = rows_of(graph)
            assert rows == rows_of(fresh)
        sizes.add(len(rows["definitions"]))
    assert len(sizes) > 3 and graph(ReadIndex()).is_watched == is_watched


@on_linux
def test_only_what_changed_is_looked_at(sandbox):
    put(sandbox.project, many_files(5) | {".gitignore": "build/\n"})
    with closing(Survey(sandbox.project)) as survey:
        assert len(survey.look().stamps) == 5
        put(sandbox.project, {"many/file3.py": "", "many/notes.txt": "", "build/made.py": ""})
        assert list(survey.look().stamps) == ["many/file3.py"]
        assert survey.look().stamps == {}


@on_linux
def test_more_changes_than_the_kernel_queues_are_not_lost(graph):
    graph.put({"a.py": "def old(): pass", "0.txt": "", "1.txt": ""})
    assert graph.places("old")
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 1):
        os.utime(graph.root / f"{number % 2}.txt")
    graph.put({"a.py": "def new(): pass"})
    assert graph.places("new") and not graph.places("old")


def test_edits_that_no_watch_tells_of(sandbox, graph):
    graph.put({"a.py": "def old(): pass"})
    os.link(graph.root / "a.py", other := sandbox.root / "other.py")
    assert graph.places("old")
    other.write_text("def new(): pass")
    with pytest.raises(Outdated):
        graph.index.text("a.py")
    assert graph.places("new")
    other.write_text("def newer(): pass")
    assert graph.places("newer")
    graph.root.rename(sandbox.root / "before")
    put(graph.root, {"b.py": "def newer(): pass"})
    assert graph.places("newer") == ["b.py:1"]


RULES = {
    ".gitignore": "\ufeff/top.py\r\nbuild/\r\n*.gen.*\r\n!keep.gen.py\r\ndocs/**/x.py\r\n"
    "\\\r\n[\r\nonly/*\r\n!only/in/\r\n",
    "src/.gitignore": "# a comment\n!own.gen.py\nlocal.py  \n/deep/x.py\n!build/kept.py\n\\#hash.py\n",
    "white/.gitignore": "*\n!*/\n!y.py\n",
    "back/.gitignore": "!build/\n",
    "named/.gitignore": "!sub/\n[^kt]*.py\n\\*.py\n[z-a]\n",
    "docs/.gitignore": "a/**\n!a/y.py\n",
}
FOLDERS = [
    "",
    "build/",
    "docs/",
    "docs/a/b/",
    "only/",
    "only/in/",
    "only/out/",
    "src/",
    "src/build/",
    "src/deep/",
]
FOLDERS += ["white/", "white/a/", "white/y.py.d/", "back/build/", "named/sub/", "x.gen.d/", "é/"]
NAMES = ["top.py", "x.py", "y.py", "a.gen.py", "keep.gen.py", "own.gen.py", "local.py", "kept.py", "#hash.py"]


def test_ignores_what_git_ignores_with_or_without_a_repository(sandbox, graph):
    def by_git(folder=None):
        names = sandbox.git("ls-files", "-z", "--others", "--exclude-standard", folder=folder).split("\0")
        return {name for name in names if name.endswith(".py")}

    graph.put(RULES | {folder + name: "" for folder in FOLDERS for name in NAMES})
    without = graph.paths()
    sandbox.git("init", "-q")
    assert without == graph.paths() == by_git()
    with closing(Graph(sandbox.folders.graphs, graph.root / "src")) as inner:
        assert inner.paths() == by_git(inner.root)
        graph.put({".git/info/exclude": "y.py\n"})
        assert "y.py" not in inner.paths() and inner.paths() == by_git(inner.root)
    sandbox.git("init", "-q", "é")
    assert "é/x.py" in without and graph.paths() == by_git()
    with closing(Graph(sandbox.folders.graphs, graph.root / "build")) as ignored:
        assert ignored.paths() == set(NAMES)


def test_bad_files_are_skipped_and_counted_and_links_are_not_followed(sandbox, graph):
    put(outside := sandbox.folder("outside"), {"secret.py": "def good(): pass"})
    graph.put(
        {
            "good.py": "def good(): pass",
            "half.py": "def good(): pass\nif (:",
            "broken.py": "))) good (((",
            "binary.py": b"def good(): pass\n\0",
            "huge.py": "def good(): pass\n" + "#" * limits.GRAPH_FILE_BYTES,
            "folder.py/empty.py": "",
        }
    )
    (graph.root / "link.py").symlink_to(outside / "secret.py")
    (graph.root / "linked").symlink_to(outside)
    (graph.root / "loop").symlink_to(graph.root)
    os.mkfifo(graph.root / "pipe.py")
    status = graph(ReadIndex())
    flaws = {"broken.py": "broken", "binary.py": "binary", "huge.py": "huge", "half.py": "partial"}
    assert {each.path: each.flaw for each in status.flawed} == flaws
    assert (status.languages, status.flaws) == ({"Python": 3}, dict.fromkeys(flaws.values(), 1))
    assert graph.places("good") == ["good.py:1", "half.py:1"]
    with pytest.raises(RoostError, match="is not in"):
        graph(ReadOutline("linked/secret.py"))
    graph.put({"broken.py": "def good(): pass"})
    assert "broken.py:1" in graph.places("good")


@on_linux
def test_a_name_that_is_not_utf8_is_counted(graph):
    graph.put({os.fsdecode(b"caf\xe9.py"): "x = 1"})
    assert graph(ReadIndex()).flaws == {"unreadable": 1}


def test_too_many_files_are_refused_until_some_are_ignored(graph, monkeypatch):
    monkeypatch.setattr(limits, "GRAPH_FILES", 3)
    graph.put(many_files(4) | {"a.py": ""})
    with pytest.raises(RoostError, match="over 3 source files"):
        graph.paths()
    graph.put({".gitignore": "many"})
    assert graph.paths() == {"a.py"}


def test_an_index_of_another_version_is_not_used(sandbox):
    put(sandbox.project, {"a.py": "def one(): pass"})
    with closing(Graph(sandbox.folders.graphs, sandbox.project)) as first:
        first.index.refresh()
        first.index.database.executescript("UPDATE definitions SET line = 9; PRAGMA user_version = 1")
    with closing(Graph(sandbox.folders.graphs, sandbox.project)) as second:
        assert second.places("one") == ["a.py:1"]


def test_a_worktree_starts_from_its_siblings_index(sandbox, graph):
    graph.put({"same.py": "def same(): pass", "edited.py": "def old(): pass", "gone.py": "def old(): pass"})
    for command in ("init -q", "add same.py edited.py", "commit -qm First", "worktree add -q ../tree"):
        sandbox.git(*command.split())
    graph.index.refresh()
    with closing(sqlite3.connect(home_of(sandbox.folders.graphs, graph.root) / "index.db")) as database:
        database.executescript("UPDATE definitions SET line = 9")  # a mark that parsing again would lose
    put(sandbox.root / "tree", {"edited.py": "def new(): pass"})
    with closing(Graph(sandbox.folders.graphs, sandbox.root / "tree")) as tree:
        assert [tree.places(name) for name in ("same", "old", "new")] == [["same.py:9"], [], ["edited.py:1"]]
    assert not graph.places("new")
