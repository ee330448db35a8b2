"""The ways back from a database that Roost cannot open."""

import pytest

from roost.store import backups
from tests.store.test_formats import database_of
from tests.support.running import Running

RESTORE, EMPTY = "Set it aside and restore the backup", "Set it aside and start empty"
GARBAGE = b"not a database" * 500


@pytest.fixture
def damaged(sandbox, loop):
    database_of(sandbox, 1).close()
    loop.run_until_complete(loop.run_until_complete(Running(sandbox).start()).close())
    sandbox.folders.database.write_bytes(GARBAGE)
    (sandbox.folder("data/attachments/0123456789ab") / "a.png").write_text("a picture")
    return sandbox.folders.database


@pytest.mark.parametrize(("remedy", "chats"), [(RESTORE, ["c1"]), (EMPTY, [])])
async def test_it_is_set_aside_whole_and_roost_starts(damaged, desk, remedy, chats):
    await desk.launch()
    await desk.sees("The backup is from")
    assert "quit Roost" not in desk.text()
    await desk.photograph("damaged")
    await desk.click(remedy)
    await desk.has_started()
    (aside,) = damaged.parent.glob("damaged-*")
    assert (aside / damaged.name).read_bytes() == GARBAGE and list(aside.glob("attachments/*/a.png"))
    assert [*desk.link.chats] == chats and desk.window.sidebar.isVisible()
    await desk.sees(f"The damaged database is in {aside}.")
    await desk.photograph("set-aside")


async def test_a_backup_that_is_no_good_changes_nothing(damaged, desk):
    backups.backup_of(damaged).write_bytes(GARBAGE)
    await desk.launch()
    await desk.click(RESTORE)
    await desk.sees("cannot be restored")
    assert damaged.read_bytes() == GARBAGE and not list(damaged.parent.glob("damaged-*"))
    backups.backup_of(damaged).unlink()
    await desk.click("Try again")
    await desk.sees("There is no backup")
    assert desk.button(EMPTY) and not desk.button(RESTORE)
