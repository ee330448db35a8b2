import pytest

from roost.model.operations.planning import ReleaseTask, StartTask
from tests.support.lsp_client import PROJECT, SPEC, WORKFLOW, lsp_editor
from tests.support.tasks import commit

PLAN, FLOW = "spec/notes/spec.kvx", "spec/workflow.kvx"
OUTSIDE = "outside what task 1.1 may touch: notes/store.py"


@pytest.mark.slow
async def test_kvx_is_checked_explained_and_navigated_as_it_is_typed(repository, sandbox, server):
    commit(sandbox, PROJECT)
    async with lsp_editor(sandbox) as editor:
        plan = editor.uri(PLAN)
        editor.open(PLAN)
        editor.open(FLOW)
        broken = SPEC.replace('requires = ["1.1"]', 'requires = ["🐦", "1.1"]')
        editor.edit(PLAN, f"\ufeffoops \ud83d\n{broken}".replace("\n", "\r\n"))
        await editor.shows(PLAN, (0, "neither [section] nor key"), (16, "requires the unknown task 🐦"))
        assert await editor.definitions(PLAN, 16, 19) == [(plan, 6, 0, 10)]
        assert await editor.definitions(PLAN, 10, 13) == [(plan, 3, 0, 34)]
        assert await editor.definitions(PLAN, 11, 13) == [(editor.uri("notes/store.py"), 1, 8, 17)]
        assert await editor.definitions(PLAN, 12, 13) == [(editor.uri("notes/store.py"), 0, 0, 0)]
        assert await editor.definitions(FLOW, 1, 20) == [(plan, 0, 0, 0)]
        assert await editor.definitions(PLAN, 16, 13) == []
        assert "Task 1.1: Save a note\n\nWave 0, pending." in await editor.hover(PLAN, 16, 19)
        assert "Keep notes\n\nA note survives ${HOME}." in await editor.hover(PLAN, 10, 13)
        assert "method Store.save_note" in await editor.hover(PLAN, 11, 13)
        assert "Lower waves are taken first" in await editor.hover(PLAN, 9, 1)
        requirement, heading = await editor.ask("documentSymbol", PLAN)
        assert (requirement["name"], heading["range"]["end"]["line"]) == ("req.1 Keep notes", 18)
        assert [each["name"] for each in heading["children"]] == [
            "task.1.1 Save a note",
            "task.1.2 List notes",
        ]
        (sandbox.root / "private.txt").touch()
        editor.edit(PLAN, SPEC.replace("notes/store.py", "../private.txt"))
        assert await editor.definitions(PLAN, 11, 13) == []
        await editor.shows(PLAN)
        editor.edit(PLAN, "")
        assert await editor.ask("documentSymbol", PLAN) == []
        editor.edit(FLOW, "[meta]\n")
        await editor.shows(FLOW, (0, "needs an active_feature"))
        editor.tell("textDocument/didClose", textDocument={"uri": editor.uri(FLOW)})
        await editor.shows(FLOW)


@pytest.mark.slow
async def test_kvx_completion_offers_what_fits_there(repository, sandbox, server):
    commit(sandbox, PROJECT)
    async with lsp_editor(sandbox) as editor:
        editor.open(PLAN)
        editor.open(FLOW)

        async def completed(typed, name=PLAN, above=f'{SPEC}[task.2]\nwave = 2\ndo_1 = "Plan"\n'):
            """The line as each item would leave it."""
            editor.edit(name, above + typed)
            found = await editor.ask("completion", name, above.count("\n"), len(typed))
            edits = [each["textEdit"] for each in found["items"]]
            return [typed[: each["range"]["start"]["character"]] + each["newText"] for each in edits]

        keys = await completed("ti")
        assert {"title = ", "do_2 = "} < set(keys) and not {"wave = ", "do_1 = ", "story = "} & set(keys)
        assert "[task." in await completed("[ta")
        assert await completed("requires = [") == ['requires = ["1.1"', 'requires = ["1.2"']
        assert await completed('requires = ["1.1", "1.') == ['requires = ["1.1", "1.2']
        assert await completed('reqs = ["') == ['reqs = ["1.1']
        assert 'status = "done"' in await completed("status = d")
        assert await completed('symbols = ["save') == ['symbols = ["save_note']
        assert await completed('touches = ["notes/s') == ['touches = ["notes/store.py']
        for nothing in ('touches = ["../', 'requires = ["1.1"', "status = # ", 'title = "'):
            assert await completed(nothing) == []
        assert await completed("active_feature = ", FLOW, "[meta]\n") == ['active_feature = "notes"']
        assert 'name = "parallel' in await completed('name = "', FLOW, f"{WORKFLOW}[mode]\n")


@pytest.mark.slow
async def test_an_edit_outside_the_task_is_warned_of_before_it_is_saved(repository, sandbox, roost, server):
    commit(sandbox, PROJECT | {"closed.txt": "one\n"})
    (repository / "closed.txt").write_text("two\n")
    async with lsp_editor(sandbox) as editor:
        for name in ("notes/store.py", "main.py"):
            editor.open(name)
        editor.edit("notes/store.py", "# within the task\n")
        await roost.run(StartTask("1.1", workspace_root=str(repository)))
        await editor.shows("closed.txt", (0, OUTSIDE))
        editor.edit("main.py", edited := PROJECT["main.py"].replace("'a'", "'b'"))
        await editor.shows("main.py", (2, OUTSIDE))
        assert editor.uri("notes/store.py") not in editor.diagnostics
        editor.edit("main.py", PROJECT["main.py"])
        await editor.shows("main.py")
        editor.edit("main.py", edited)
        (repository / "main.py").write_text(edited)
        (repository / "closed.txt").write_text("one\n")
        editor.tell("textDocument/didSave", textDocument={"uri": editor.uri("main.py")})
        await editor.shows("closed.txt")
        await editor.shows("main.py", (2, OUTSIDE))
        await roost.run(ReleaseTask("1.1", workspace_root=str(repository)))
        await editor.shows("main.py")
