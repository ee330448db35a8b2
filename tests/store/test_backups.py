import sqlite3
from contextlib import closing

import pytest

from roost.model.errors import RoostError
from roost.model.operations.reading import ListChats
from roost.store import backups
from tests.store.test_formats import database_of
from tests.support.running import Running


def version_of(file):
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


async def test_only_a_migration_makes_a_backup_and_that_has_what_was_still_in_the_log(sandbox):
    file, backup = sandbox.folders.database, backups.backup_of(sandbox.folders.database)
    with closing(database_of(sandbox, 1)) as crashed:
        crashed.executescript(
            "PRAGMA journal_mode=WAL; UPDATE chats SET body = json_set(body, '$.title', 'Late')"
        )
        await (await Running(sandbox).start()).close()
    made = backup.read_bytes()
    await (await Running(sandbox).start()).close()
    assert (version_of(backup), backup.read_bytes()) == (1, made) and version_of(file) > 1
    backups.set_aside(file, restoring=True)
    roost = await Running(sandbox).start()
    assert [each.title for each in await roost.run(ListChats())] == ["Late"]
    await roost.close()


async def test_without_a_backup_nothing_is_migrated(sandbox):
    database_of(sandbox, 1).close()
    backups.backup_of(sandbox.folders.database).mkdir()
    with pytest.raises(RoostError, match=r"cannot first back it up.*untouched"):
        await (roost := Running(sandbox)).start()
    await roost.close()
    assert version_of(sandbox.folders.database) == 1
