"""One data folder and repository, on which Roost is started, checked, put to work and killed, repeatedly."""

import asyncio
import random
import time
import traceback
from collections import Counter
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import psutil

from roost.api.client import Disconnected
from roost.model.errors import RoostError
from roost.model.operations.reading import ListChats
from roost.model.operations.system import TrustProject
from tests.soak import promises
from tests.soak.evidence import LIFE_VARIABLE, Evidence, born_in
from tests.soak.landing import Landing
from tests.soak.phases import Approving, Queueing, Streaming
from tests.soak.rig import PATIENCE, complaints, furnish, started
from tests.soak.undoing import Undoing
from tests.soak.witness import Witness

PHASES = (Streaming, Approving, Queueing, Undoing, Landing)
PROMISES = DATABASE, MESSAGES, TEXT, ONCE, PROCESSES, WORK, GOES_ON, LOG = (
    "The database opens",
    "Every accepted message is there",
    "At most a second of text is gone",
    "No action runs twice",
    "No child outlives the next start",
    "The user's work and the target are whole",
    "Work goes on after the next start",
    "No warning or error is logged",
)


@dataclass
class Findings:
    caught: Counter = field(default_factory=Counter)  # by phase and moment
    seen: Counter = field(default_factory=Counter)  # how much there was to check
    breaches: list = field(default_factory=list)  # a promise, and what was wrong
    oldest_lost: tuple = (0, "")  # seconds before its kill, and which text that was


class Lives:
    def __init__(self, sandbox, seed, windows=0.0):
        self.sandbox, self.seed, self.windows = sandbox, seed, windows
        self.chance = random.Random(seed)
        self.evidence = Evidence(sandbox, furnish(sandbox))
        self.phases = [kind(sandbox, self.evidence, random.Random(f"{seed} {kind.name}")) for kind in PHASES]
        self.findings = Findings()
        self.kills = 0
        sandbox.environment["QT_QPA_PLATFORM"] = "offscreen"

    async def live(self, kills):
        """Stops at a breach, which every later check would only find again."""
        try:
            while True:
                async with self.next_start() as (process, client):
                    if self.kills == kills or self.findings.breaches:
                        break
                    await self.kill_during(self.phases[self.kills % len(PHASES)], process, client)
        except (AssertionError, RoostError, TimeoutError):
            self._note(GOES_ON, [traceback.format_exc() + self.sandbox.folders.log.read_text()[-2000:]])
        self._note(ONCE, promises.nothing_runs_twice(self.evidence))
        self._note(LOG, complaints(self.sandbox))
        self.findings.seen["messages accepted"] = len(self.evidence.accepted)
        self.findings.seen["commands run"] = self.evidence.commands_run().total()
        return self.findings

    @asynccontextmanager
    async def next_start(self):
        if self.kills:
            self._note(DATABASE, promises.database_opens(self.sandbox.folders.database))
            self.findings.seen["processes left by a kill"] += len(born_in(self._life(self.kills - 1)))
        self.sandbox.environment[LIFE_VARIABLE] = self._life(self.kills)
        has_window = self.chance.random() < self.windows
        self.findings.seen["starts with the window"] += has_window
        async with started(self.sandbox, *() if has_window else ["serve"]) as (process, client):
            if self.kills:
                await self._check(client.run)
            else:
                await client.run(TrustProject(str(self.sandbox.project)))
            yield process, client

    async def kill_during(self, phase, process, client):
        evidence, witness = self.evidence, Witness(client)
        evidence.pieces.clear()
        client.subscribe(evidence.hear)
        # Only these three go on beside another: an undo would take a landing's files for the turn's own.
        at_work = {phase, self.chance.choice(self.phases[:3])}
        moment, share = self.chance.choice(list(phase.lengths)), self.chance.random()
        tasks = [asyncio.create_task(each.work(witness)) for each in at_work]
        tasks.append(asyncio.create_task(self._aim(witness, phase, moment, share, process)))
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        if process.returncode is not None:
            await client.connection  # what it had sent still counts
            await asyncio.sleep(0.01)  # and so do the answers among that
        for task in tasks:
            task.cancel()
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(outcome, Exception) and not (isinstance(outcome, Disconnected) and process.poll()):
                raise outcome
        assert process.returncode == -9, f"Roost ended by itself: {complaints(self.sandbox)}"
        self.kills += 1
        self.findings.caught.update((each.name, at) for each in at_work if (at := each.caught_in()))

    async def _aim(self, witness, phase, moment, share, process):
        roost = psutil.Process(process.pid)
        await witness.until(lambda: phase.moment)
        self.evidence.children = set(roost.children(recursive=True))  # now, as it would delay the kill
        later = list(phase.lengths)[list(phase.lengths).index(moment) :]  # a short one may pass unseen
        await witness.until(lambda: phase.moment in later)
        await asyncio.sleep(share * phase.lengths[moment])
        await witness.until(lambda: phase.moment)
        process.kill()
        self.evidence.killed_at = time.monotonic()
        process.wait()

    async def _check(self, run):
        evidence = self.evidence
        life = self._life(self.kills - 1)
        left, moving = evidence.children | born_in(life), promises.fast_forwards(life)
        self._note(PROCESSES, promises.no_process_survives(left - moving))
        self.findings.seen["fast-forwards that outlasted a start"] += bool(moving)
        async with asyncio.timeout(PATIENCE):
            while any(chat.is_landing for chat in await run(ListChats())):
                await asyncio.sleep(0.05)
        self._note(PROCESSES, promises.no_process_survives(moving))
        shown = await promises.Shown.read(run)
        self._note(MESSAGES, promises.messages_are_there(evidence, shown))
        self._note(TEXT, promises.text_is_kept(evidence, shown))
        ages = [
            (
                evidence.killed_at - lost[0],
                f"{lost[-1] - lost[0]:.2f} s of it: {self.seed}, kill {self.kills}",
            )
            for lost in promises.lost_text(evidence, shown)
        ]
        self.findings.oldest_lost = max([self.findings.oldest_lost, *ages])
        self.findings.seen["kills that cost text"] += bool(ages)
        self._note(ONCE, promises.nothing_runs_twice(evidence))
        self._note(ONCE, promises.nothing_invites_a_rerun(evidence, shown))
        for phase in self.phases:
            self._note(WORK, await phase.breaches(run, shown))
        # As a client does that is unsure whether its last requests arrived.
        unsure = [*evidence.unanswered.values(), *(ask for ask, _ in list(evidence.accepted.values())[-2:])]
        self.findings.seen["unanswered requests sent again"] += len(evidence.unanswered)
        for request in unsure:
            if (await evidence.ask(run, request)).id != evidence.accepted[request.request_id][1].id:
                self._note(ONCE, [f"the request {request.request_id} gave a second turn"])

    def _life(self, number):
        return f"{self.sandbox.root} {number}"

    def _note(self, promise, breaches):
        self.findings.breaches += [(promise, f"{self.seed}, kill {self.kills}: {each}") for each in breaches]
