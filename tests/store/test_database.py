import asyncio
import sqlite3
from contextlib import closing

import pytest

from roost.model.chats import Prompt
from roost.model.errors import Problem, RoostError
from roost.model.operations.reading import ListChats, ReadTurn, SearchChats
from roost.model.operations.writing import ReadDraft, SaveDraft
from tests.support import history
from tests.support.agents.scripted import play, say, wait_for
from tests.support.running import Running, said
from tests.support.waiting import until


def execute(file, statement):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(statement)


def overwrite_the_middle(file):
    content = file.read_bytes()
    middle = len(content) // 8192 * 4096
    file.write_bytes(content[:middle] + b"\xff" * 16384 + content[middle + 16384 :])


@pytest.mark.parametrize(
    ("harm", "explanation"),
    [
        (lambda file: file.write_bytes(b"not a database" * 500), "is damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:50_000]), "is damaged"),
        (overwrite_the_middle, "is damaged"),
        (lambda file: execute(file, "PRAGMA application_id=7"), "is damaged"),
        (lambda file: execute(file, "PRAGMA user_version=999"), "newer Roost"),
    ],
    ids=["garbage", "cut short", "middle overwritten", "another program's", "newer"],
)
async def test_a_database_that_cannot_be_trusted_is_explained_and_left_untouched(sandbox, harm, explanation):
    history.write_chat(sandbox, history.ordinary_turns(300))
    await (await Running(sandbox).start()).close()
    (snapshot := sandbox.folder("data/attachments/0123456789ab") / "a.png").touch()
    harm(file := sandbox.folders.database)
    before, roost = file.read_bytes(), Running(sandbox)
    for attempt in (roost.start, lambda: roost.run(ListChats())):
        with pytest.raises(RoostError, match=f"{explanation}.*untouched"):
            await attempt()
    await roost.close()
    assert file.read_bytes() == before and snapshot.exists()


async def test_a_write_that_the_disk_refuses_is_reported_and_made_up_for(
    sandbox, scripted_claude, roost, caplog
):
    turn = await roost.ask(play(say("before"), wait_for(sandbox.root / "go"), say("during")))
    await roost.hears(turn, "before")
    execute(sandbox.folders.database, "ALTER TABLE turns RENAME TO out_of_reach")  # as if the disk had gone
    (sandbox.root / "go").touch()
    await roost.is_doing(turn, "idle")
    await until(
        lambda: any(isinstance(each, Problem) and "no such table" in each.message for each in roost.events)
    )
    with pytest.raises(RoostError, match="no such table"):
        await roost.ask("not accepted")
    execute(sandbox.folders.database, "ALTER TABLE out_of_reach RENAME TO turns")
    await roost.restart()
    assert said(await roost.run(ReadTurn(turn.id))) == "before\nduring"
    assert len(await roost.run(ListChats())) == 1
    assert "no such table" in caplog.text
    caplog.clear()


async def test_a_row_that_can_never_be_stored_costs_only_itself(roost, caplog):
    saves = (roost.run(SaveDraft(key, Prompt(text))) for key, text in (("bad", "\ud83d"), ("good", "kept")))
    refused, saved = await asyncio.gather(*saves, return_exceptions=True)
    assert (str(refused), saved) == ("Roost could not store this.", None)
    assert (await roost.run(ReadDraft("good"))).text == "kept"
    caplog.clear()


async def test_a_data_folder_that_holds_other_things_keeps_them(sandbox):
    foreign = [
        sandbox.folder("data/attachments/holiday") / "a.png",
        sandbox.folder("data/processes") / "notes",
    ]
    unused = sandbox.folder("data/attachments/0123456789ab") / "a.png"
    for file in (*foreign, unused):
        file.touch()
    await (await Running(sandbox).start()).close()
    assert all(file.exists() for file in foreign) and not unused.exists()


async def test_a_draft_keeps_its_exact_text(roost):
    draft = Prompt("tabs\tand\r\nnul \0 and 🐦")
    await roost.run(SaveDraft("key", draft))
    await roost.restart()
    assert await roost.run(ReadDraft("key")) == draft


@pytest.mark.parametrize(
    "words", ["café", "CAFE", "retry caf", '"retry', "(retry) -café*", "ОШИБКА", "send.py"]
)
async def test_search_takes_whatever_is_typed_as_words(sandbox, words):
    reply = history.message("We retry in send.py at the Café: ошибка.")
    chat = history.write_chat(
        sandbox, [history.turn(history.prompt("Why?")), history.turn(history.prompt("?"), reply)]
    )
    roost = await Running(sandbox).start()
    assert [(each.chat, each.number, each.index) for each in await roost.run(SearchChats(words))] == [
        (chat.id, 1, 1)
    ]
    assert await roost.run(SearchChats('"* ^')) == []
    await roost.close()
