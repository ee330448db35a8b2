"""A short part of the soak, and the proof that each of its checks can fail."""

import sqlite3
from contextlib import closing

import pytest

from roost.host import processes
from tests.soak import lives, promises
from tests.soak.lives import PHASES, Lives
from tests.support.tasks import write


async def test_a_kill_in_each_phase_breaks_no_promise(sandbox):
    findings = await Lives(sandbox, seed=3).live(kills=len(PHASES))
    assert findings.breaches == []
    # A phase may end in the instant between the client's last news and the kill.
    assert len({phase for phase, _ in findings.caught}) >= len(PHASES) - 2


@pytest.mark.slow
async def test_each_check_notices_its_promise_being_broken(sandbox):
    soak = Lives(sandbox, seed=3)
    evidence, database = soak.evidence, sandbox.folders.database
    async with soak.next_start() as (process, client):
        await soak.kill_during(soak.phases[0], process, client)

    damaged = sandbox.root / "damaged.db"
    damaged.write_bytes(database.read_bytes()[:100].ljust(8192, b"x"))
    assert list(promises.database_opens(damaged))

    with closing(sqlite3.connect(database)) as db, db:
        db.execute("UPDATE items SET text = 'another' WHERE kind = 'prompt'")
    evidence.pieces["turn", 1] = [(evidence.killed_at - 1.1, "never "), (evidence.killed_at, "saved")]
    evidence.permitted["twice"] = 1
    evidence.command_log.write_text("twice\ntwice\n")
    for agent in evidence.agents:
        with (agent.state / "received").open("a") as received:
            received.write('"cue:n999n"\n')
    write(sandbox.project, {"untracked": "overwritten", "undone/07": "first\n", "landed/0": "a part"})
    sandbox.git("add", "landed")
    sandbox.git("commit", "--quiet", "--amend", "--message=Rewritten", "landed")
    survivor = processes.start_detached(["sleep", "600"], sandbox.environment)
    try:
        async with soak.next_start():
            pass
    finally:
        survivor.kill()
        survivor.wait()

    for promise, words in (
        (lives.MESSAGES, "was accepted"),
        (lives.TEXT, "1.10 s"),
        (lives.ONCE, "twice ran 2 times"),
        (lives.ONCE, "n999n reached an agent 3 times"),
        (lives.PROCESSES, "sleep"),
        (lives.WORK, "untracked has changed"),
        (lives.WORK, "07 reads"),
        (lives.WORK, "main has lost"),
        (lives.WORK, "main has ['landed/0']"),
    ):
        assert any(words in said for broken, said in soak.findings.breaches if broken == promise), words
