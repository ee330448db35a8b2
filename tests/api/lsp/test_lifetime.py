import asyncio
from contextlib import closing

import pytest

from roost.host.processes import CHAT_VARIABLE
from roost.model.memory import MemoryKind
from roost.model.operations.remembering import Remember
from roost.model.operations.system import TrustProject
from tests.support.lsp_client import PROJECT, lsp_editor, places
from tests.support.outside import CommandLine
from tests.support.tasks import commit
from tests.support.waiting import until

PLAN = "spec/notes/spec.kvx"


@pytest.mark.slow
async def test_each_folder_has_its_own_graph_and_an_untrusted_one_is_named_once(
    repository, sandbox, roost, server
):
    commit(sandbox, PROJECT)
    other, library = sandbox.folder("[x](command:quit)"), sandbox.folder("library")
    (other / "src").mkdir()
    for file in (other / "a.py", other / "src/b.py", library / "c.py"):
        file.write_text("def save_note(): pass\n")
    sandbox.git("worktree", "add", "-q", worktree := sandbox.root / "worktree")
    await roost.run(Remember("Notes are files.", MemoryKind.DECISION, path="main.py", folder=str(repository)))
    async with lsp_editor(sandbox, repository, other) as editor:
        for file in (other / "a.py", other / "src/b.py", library / "c.py"):
            editor.open(file)
            assert not await editor.definitions(file, 0, 5) and not await editor.hover(file, 0, 5)
        assert len(await editor.request("workspace/symbol", query="save")) == 1
        (said,) = editor.messages
        assert "does not trust" in said and "[x] (command:quit)" in said

        await roost.run(TrustProject(str(other)))
        found = places(each["location"] for each in await editor.request("workspace/symbol", query="save"))
        assert {each[0] for each in found} == set(
            map(editor.uri, ("notes/store.py", other / "a.py", other / "src/b.py"))
        )
        editor.open("main.py")
        assert await editor.definitions("main.py", 2, 10) == [(editor.uri("notes/store.py"), 1, 8, 17)]

        added = [{"uri": worktree.as_uri(), "name": "worktree"}]
        editor.tell("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": []})
        assert len(await editor.request("workspace/symbol", query="save")) == 4
        editor.open(there := worktree / "main.py")
        assert await editor.definitions(there, 2, 10) == [(editor.uri(worktree / "notes/store.py"), 1, 8, 17)]
        assert "Notes are files." in await editor.hover(there, 2, 10)


@pytest.mark.slow
async def test_a_roost_that_was_quit_comes_back_only_for_a_deliberate_request(repository, sandbox):
    commit(sandbox, PROJECT)
    with closing(CommandLine(sandbox)) as cli:
        async with lsp_editor(sandbox) as editor:
            editor.open("main.py")
            editor.open(PLAN, "oops")
            await editor.shows(PLAN, (0, "neither"))  # so the server has started a Roost
            await asyncio.to_thread(cli, "trust", repository)
            await asyncio.to_thread(cli, "stop")
            await editor.shows(PLAN)
            editor.edit(PLAN, "\noops")
            assert not await editor.hover("main.py", 2, 10)
            assert not await editor.ask("codeLens", "main.py")
            assert not await editor.ask("documentSymbol", PLAN)
            assert not await editor.ask("completion", PLAN, 1, 1)
            assert not sandbox.folders.socket.exists()

            started_by_the_user = cli.start("serve")
            await editor.shows(PLAN, (1, "neither"))
            await asyncio.to_thread(cli, "stop")
            await until(lambda: started_by_the_user.poll() is not None)
            assert await editor.definitions("main.py", 2, 10) == [(editor.uri("notes/store.py"), 1, 8, 17)]


@pytest.mark.slow
async def test_an_editor_may_forbid_the_first_start_and_may_vanish(sandbox):
    async with lsp_editor(sandbox, options={"startRoost": False}) as editor:
        editor.open(PLAN, "[meta]")
        assert await editor.ask("documentSymbol", PLAN) is None
        assert not sandbox.folders.socket.exists() and not editor.messages
        editor.process.stdin.close()
        await editor.process.wait()


async def test_an_exit_without_a_shutdown_is_a_failure(sandbox, server):
    async with lsp_editor(sandbox, status=1) as editor:
        editor.client.exit(None)
        await editor.process.wait()


async def test_an_agents_server_gives_no_records(repository, sandbox, roost, server):
    commit(sandbox, PROJECT)
    await roost.run(Remember("Notes are files.", MemoryKind.DECISION, path="main.py", folder=str(repository)))
    sandbox.environment[CHAT_VARIABLE] = "an isolated chat"
    async with lsp_editor(sandbox) as editor:
        editor.open("main.py")
        assert (await editor.hover("main.py", 2, 10)).endswith("1 reference by name\n```")
