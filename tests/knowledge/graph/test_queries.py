import pytest

from roost.model.code_text import BY_NAME, as_text
from roost.model.operations.exploring import (
    FindImpact,
    FindReferences,
    FindSymbol,
    FindTests,
    PackContext,
    ReadIndex,
    ReadOutline,
    ReadSource,
    SearchCode,
)
from tests.support.graph import many_files

PROJECT = {
    "notes/store.py": "def write_file(path): pass\n\nclass Store:\n    def __init__(self): connect()\n"
    "    def save(self, note):\n        def inner(): write_file(note)\n",
    "notes/api.py": "from notes.store import Store\n\ndef save_note(note):\n    Store().save(note)\n\n"
    "def save(): return save()\n",
    "notes/main.py": "import notes.store\n",
    "web/app.ts": "export function saveNoteDraft() { write_file(); }\nfunction Überblick() {}\n",
    "tests/test_api.py": "from notes.api import save_note\n\ndef test_saving(): save_note(1)\n\n"
    "def test_other(): inner\n",
    "lib.rs": "fn add() {}\nfn twice() { add() }\n"
    "#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { add() }\n}\n",
}


@pytest.fixture(autouse=True)
def project(graph):
    graph.put(PROJECT)


def reached(dependents):
    return [(each.name or each.path, each.depth) for each in dependents]


@pytest.mark.parametrize(
    ("name", "places"),
    [
        ("save", ["notes/api.py:6", "notes/store.py:5"]),
        ("Store.save", ["notes/store.py:5"]),
        (" Store::save() ", ["notes/store.py:5"]),
        ("notes.api.save", ["notes/api.py:6"]),
        ("store::save", ["notes/store.py:5"]),
        ("notes/api.py::save", ["notes/api.py:6"]),
        ("Missing::save", ["notes/api.py:6", "notes/store.py:5"]),
        ("Store.missing", []),
        ("Save", []),
        ("%", []),
        ("::", []),
    ],
)
def test_a_qualified_name_prefers_its_container(graph, name, places):
    assert graph.places(name) == places


def test_counts_tell_tests_apart(graph):
    def counts(path):
        return {
            each.name: (each.references, each.test_references) for each in graph(ReadOutline(path)).symbols
        }

    assert counts("notes/api.py") == {"save_note": (2, 2), "save": (2, 0)}
    assert counts(str(graph.root / "lib.rs"))["add"] == (2, 1)
    uses = graph(FindReferences("add")).references
    assert [(each.inside, each.is_test) for each in uses] == [("twice", False), ("tests.adds", True)]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("save note", ["save_note", "saveNoteDraft"]),
        ("saveNote", ["save_note", "saveNoteDraft"]),
        ("where are the drafts?", ["saveNoteDraft"]),
        ("überblick", ["Überblick"]),
        ("Store", ["Store"]),
    ],
)
def test_search_puts_the_best_first(graph, query, first):
    assert [each.name for each in graph(SearchCode(query)).symbols][: len(first)] == first


def test_impact_goes_outwards_by_steps(graph):
    direct = [("Store.save", 1), ("saveNoteDraft", 1)]
    assert reached(graph(FindImpact("write_file", depth=1)).dependents) == direct
    further = reached(graph(FindImpact("store.write_file", depth=3)).dependents)
    assert further == [("Store.save", 1), ("save_note", 2), ("save", 2), ("test_saving", 3)]
    assert reached(graph(FindImpact("connect")).dependents) == [("Store.__init__", 1), ("save_note", 2)]


def test_a_files_impact_has_its_importers_even_once_it_is_gone(graph):
    change = FindImpact(paths=("notes/store.py",), depth=1)
    assert reached(graph(change).dependents) == [("save_note", 1), ("save", 1), ("notes/main.py", 1)]
    (graph.root / "notes/store.py").unlink()
    assert reached(graph(change).dependents) == [("notes/api.py", 1), ("notes/main.py", 1)]


def test_a_common_name_is_followed_only_where_its_file_is_known(graph):
    graph.put({f"job{number}.py": "def run(): pass" for number in range(4)})
    graph.put({"near.py": "from job0 import run\ndef near(): run()", "far.py": "def far(a): a.run()"})
    assert reached(graph(FindImpact(paths=("job0.py",))).dependents) == [("near", 1)]
    assert reached(graph(FindImpact("run")).dependents) == [("far", 1), ("near", 1)]


def test_affected_tests(graph):
    assert reached(graph(FindTests("write_file")).tests) == [("test_saving", 3)]
    assert reached(graph(FindTests("write_file", depth=2)).tests) == []
    assert reached(graph(FindTests(paths=("notes", "README.md"))).tests) == [("test_saving", 1)]
    assert reached(graph(FindTests(paths=("tests/test_api.py", "lib.rs"))).tests) == [
        ("tests/test_api.py", 0),
        ("tests.adds", 0),
    ]


def test_a_context_pack_has_the_source_and_both_kinds_of_neighbour(graph):
    pack = graph(PackContext("save_note"))
    assert pack.excerpts[0].text == "def save_note(note):\n    Store().save(note)"
    assert "Store" in [each.name for each in pack.uses] and ("test_saving", 1) in reached(pack.used_by)
    assert graph(PackContext("Speed up lib.rs, please")).excerpts[0].symbol.name == "add"


@pytest.mark.parametrize("characters", [1000, 2500, 9000])
def test_a_context_pack_keeps_to_its_size(graph, characters):
    graph.put(many_files(30) | {"long.py": "def shared(a):\n" + "    a = a + 1\n" * 2000})
    text = as_text(graph(PackContext("shared " + "work " * 700, characters)))
    assert characters / 3 < len(text) <= characters and "def shared" in text and "Cut short" in text


@pytest.mark.parametrize(
    ("whole", "cut"),
    [
        (FindSymbol("save", 2), FindSymbol("save", 1)),
        (SearchCode("save"), SearchCode("save", 1)),
        (FindReferences("save", 2), FindReferences("save", 1)),
        (FindImpact("write_file"), FindImpact("write_file", limit=1)),
        (FindTests(paths=(".",)), FindTests(paths=(".",), limit=1)),
    ],
)
def test_the_text_says_how_references_are_matched_and_when_it_is_cut(graph, whole, cut):
    assert as_text(graph(whole)).endswith(BY_NAME)
    assert as_text(graph(cut)).split("\n")[1:3] == ["", BY_NAME] and "Cut short" in as_text(graph(cut))


def test_texts(graph):
    graph.put({"long.py": "def long():\n" + "    pass\n" * 500, "bad.py": "\0"})
    for query, part in (
        (FindSymbol("save_note"), "notes/api.py:3  function save_note  (2 references, 2 in tests)\n"),
        (FindSymbol("nothing"), "No definition matches “nothing”."),
        (
            FindReferences("write_file"),
            "notes/store.py:6:22  in Store.save.inner:  def inner(): write_file(note)",
        ),
        (ReadSource("long", 1000), "    pass\n[cut at line 99]\nCut short"),
        (
            FindTests("write_file"),
            "tests/test_api.py:3  function test_saving  (uses save_note, 3 steps away)",
        ),
        (ReadOutline("bad.py"), "bad.py is not in the index: it is binary."),
        (ReadOutline("notes/main.py"), "notes/main.py:1  import notes.store"),
        (ReadIndex(), "7 files (Python 5, Rust 1, TypeScript 1)"),
        (ReadIndex(), "Skipped: 1 binary.\n  binary  bad.py"),
    ):
        assert part in as_text(graph(query))
