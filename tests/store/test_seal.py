import os

import pytest

from roost.model.chats import Prompt
from roost.model.errors import RoostError
from roost.model.operations.writing import SaveDraft
from roost.store import Store
from roost.store.seal import Seal
from tests.support.history import write_until_the_file_changes


async def test_it_holds_at_any_moment_between_roosts_own_writes(sandbox, roost):
    seal = Seal(sandbox.folders.database)
    assert seal.is_intact
    await write_until_the_file_changes(sandbox, roost.run)
    assert seal.is_intact
    await roost.run(SaveDraft("last", Prompt("only in the log")))
    await roost.close()
    assert seal.is_intact


async def test_another_programs_change_is_not_covered_up_by_later_writes(sandbox, roost):
    seal = Seal(file := sandbox.folders.database)
    os.utime(file, (1, 1))
    await write_until_the_file_changes(sandbox, roost.run)
    assert not seal.is_intact
    await roost.close()
    assert not seal.is_intact
    await roost.start()
    assert seal.is_intact


async def test_a_change_during_a_read_is_not_taken_for_roosts_own(tmp_path):
    store = Store(file := tmp_path / "roost.db")
    await store.run(lambda db: os.utime(file, (1, 1)))
    await store.close()
    assert not Seal(file).is_intact


async def test_damage_that_was_met_breaks_it_and_closing_writes_nothing(tmp_path):
    def misplace_a_table(db):
        db.executescript(
            "PRAGMA writable_schema=ON; UPDATE sqlite_master SET rootpage = 9999 WHERE name = 'drafts';"
            "PRAGMA writable_schema=RESET; SELECT * FROM drafts"
        )

    store = Store(file := tmp_path / "roost.db")
    with pytest.raises(RoostError, match=r"is damaged.*quit Roost"):
        await store.run(misplace_a_table)
    before = file.read_bytes(), (log := tmp_path / "roost.db-wal").read_bytes()
    await store.close()
    assert not Seal(file).is_intact and (file.read_bytes(), log.read_bytes()) == before
