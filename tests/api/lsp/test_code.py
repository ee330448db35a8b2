import pytest

from roost.model.code import IndexProgress
from roost.model.memory import MemoryKind
from roost.model.operations.remembering import Forget, Remember
from tests.support.graph import indexers
from tests.support.lsp_client import PROJECT, lsp_editor, places
from tests.support.tasks import commit
from tests.support.waiting import until

STORE, MAIN = "notes/store.py", "main.py"
ODD = "café #1 100%/été.py"


@pytest.mark.slow
async def test_places_are_right_in_any_encoding_and_behind_a_link(repository, sandbox, server):
    commit(sandbox, PROJECT)
    (repository / ODD).parent.mkdir()
    source = 'a = "🐦"; größe = lambda: 0\r\n\f# \u2028\r\nb = "🐦🐦" + größe() + save_note()\r\n'
    (repository / ODD).write_bytes(source.encode("utf-8-sig"))
    (link := sandbox.root / "link").symlink_to(repository)
    async with lsp_editor(sandbox, link) as editor:
        odd = editor.uri(ODD)
        editor.open(MAIN)
        assert await editor.references(MAIN, 2, 10) == [(odd, 2, 23, 32), (editor.uri(MAIN), 2, 8, 17)]
        editor.open(ODD)
        assert await editor.definitions(ODD, 2, 13) == [(odd, 0, 10, 15)]
        assert await editor.definitions(ODD, 2, 32) == [(editor.uri(STORE), 1, 8, 17)]
        assert await editor.references(ODD, 0, 12, with_definitions=True) == [
            (odd, 0, 10, 15),
            (odd, 2, 13, 18),
        ]
        assert await editor.definitions(ODD, 2, 11) == await editor.definitions(ODD, 99, 99) == []
        editor.edit(ODD, f"\ufeff{source}")  # some editors leave it in
        assert await editor.definitions(ODD, 2, 13) == [(odd, 0, 11, 16)]
    async with lsp_editor(sandbox, capabilities={"general": {"positionEncodings": ["utf-8"]}}) as editor:
        editor.open(ODD)
        assert await editor.definitions(ODD, 2, 17) == [(editor.uri(ODD), 0, 12, 19)]
        editor.open(STORE)
        flat = await editor.ask("documentSymbol", STORE)
        assert [(each["name"], each.get("containerName")) for each in flat] == [
            ("Store", None),
            ("save_note", "Store"),
        ]
        assert (await editor.hover(STORE, 1, 9)).startswith("def save_note(")


async def test_outline_lenses_and_references_follow_unsaved_edits(repository, sandbox, server):
    commit(sandbox, PROJECT | {"tests/test_store.py": "def test():\n    save_note()\n"})
    async with lsp_editor(sandbox) as editor:
        store, main, test = map(editor.uri, (STORE, MAIN, "tests/test_store.py"))
        editor.open(STORE)
        editor.open(MAIN)
        editor.edit(STORE, "import os\n\n" + PROJECT[STORE].replace("    def", "    async def"))
        editor.edit(MAIN, "save_note(1)\n" + PROJECT[MAIN])
        assert await editor.definitions(MAIN, 3, 10) == [(store, 3, 14, 23)]
        (outer,) = await editor.ask("documentSymbol", STORE)
        (inner,) = outer["children"]
        assert [
            (each["name"], each["range"]["start"]["line"], each["range"]["end"]["line"])
            for each in (outer, inner)
        ] == [
            ("Store", 2, 4),
            ("save_note", 3, 4),
        ]
        command = (await editor.ask("codeLens", STORE))[1]["command"]
        assert command.pop("title") == "2 references by name, 1 in tests"
        clicked = places(await editor.request("workspace/executeCommand", **command))
        assert clicked == [(main, 3, 8, 17), (test, 1, 4, 13), (main, 0, 0, 9)]
        assert editor.messages == ["References, matched by name: main.py:4, tests/test_store.py:2, main.py:1"]
        editor.edit(STORE, "class Store:\n    pass\n")
        assert await editor.definitions(MAIN, 3, 10) == []
        assert len(await editor.ask("codeLens", STORE)) == 1


async def test_hover_gives_the_records_that_bear_on_a_name_as_text(repository, sandbox, roost, server):
    commit(
        sandbox, PROJECT | {"README.md": "# Notes\nA Store of them.\n", "run.py": "\ndef run():\n    pass\n"}
    )

    async def remember(text, path=None):
        return await roost.run(Remember(text, MemoryKind.DECISION, path=path, folder=str(repository)))

    async with lsp_editor(sandbox) as editor:
        for name in (MAIN, "README.md", "run.py"):
            editor.open(name)
        said = "def save_note(self, text):\nmethod Store.save_note, notes/store.py:2\n\n1 reference by name"
        assert await editor.hover(MAIN, 2, 10) == f"```plaintext\n{said}\n```"
        marked_up = "Keep ${HOME} as it is.\n```\n[run](command:quit) https://example.invalid"
        tied = await remember(marked_up, STORE)
        await remember("We run save_note only once.")
        await remember("The manual stays short.", "README.md")
        assert await editor.hover(MAIN, 2, 10) == (
            f"````plaintext\n{said}\n\nDecision, from the user:\nWe run save_note only once.\n\n"
            f"Decision on notes/store.py, from the user:\n{marked_up}\n````"
        )
        assert "function run" in (plain_word := await editor.hover("run.py", 1, 5)) and "We" not in plain_word
        assert "The manual stays short." in await editor.hover("README.md", 0, 0)
        assert await editor.hover("README.md", 1, 3) == ""
        await roost.run(Forget(tied.id))
        assert "Keep" not in await editor.hover(MAIN, 2, 10)


@pytest.mark.slow
async def test_a_long_first_index_shows_progress_and_holds_up_nothing_else(
    repository, sandbox, roost, server
):
    commit(
        sandbox, PROJECT | {f"many/m{number}.py": f"def f{number}(): pass\n" * 300 for number in range(300)}
    )
    frozen = []

    def freeze(event):
        if isinstance(event, IndexProgress) and not frozen:
            frozen.extend(indexers())
            frozen[0].suspend()

    roost.subscribe(freeze)
    async with lsp_editor(sandbox) as editor:
        editor.open(MAIN)
        editor.open("spec/notes/spec.kvx")
        try:
            assert "still indexing" in await editor.hover(MAIN, 2, 10)
            assert await editor.ask("documentSymbol", "spec/notes/spec.kvx")
            await until(lambda: len(editor.progress) > 1)
            assert editor.progress[0]["title"] == f"Roost is indexing {repository.name}"
            assert editor.progress[-1]["message"].endswith(" of 302 files")
            editor.refreshes.clear()
        finally:
            frozen[0].resume()
        assert await editor.definitions(MAIN, 2, 10) == [(editor.uri(STORE), 1, 8, 17)]
        await until(lambda: editor.progress[-1]["kind"] == "end" and editor.refreshes)
