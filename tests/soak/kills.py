"""Roost is killed at random moments of five kinds of work, and each next start must keep its promises."""

import asyncio
import multiprocessing
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks.figures import Figure
from tests.soak.lives import PHASES, PROMISES, Lives
from tests.soak.rig import run_part, throwaway

KILLS_A_FOLDER = 20
WINDOWS = 0.25  # of the starts; the others are of `roost serve`


def one_folder(seed, kills):
    with throwaway() as sandbox:
        lives = Lives(sandbox, seed, WINDOWS)
        findings = asyncio.run(lives.live(kills))
    print(f"Folder {seed}: {lives.kills} kills", *map(": ".join, findings.breaches), sep="\n  ", flush=True)
    findings.seen["kills"] = lives.kills
    return findings


def measure(seed, kills, jobs):
    shares = [min(KILLS_A_FOLDER, kills - done) for done in range(0, kills, KILLS_A_FOLDER)]
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        folders = list(pool.map(one_folder, range(seed, seed + len(shares)), shares))
    for name, number in sum((each.seen for each in folders), Counter()).items():
        yield Figure(name.capitalize(), number, None, "")
    caught = sum((each.caught for each in folders), Counter())
    counts = []
    for phase in PHASES:
        moments = {moment: number for (name, moment), number in caught.items() if name == phase.name}
        counts.append(sum(moments.values()))
        yield Figure(f"Kills during {phase.name}", counts[-1], None, "", str(moments))
    yield Figure("Phases with under a tenth of the kills", sum(n < kills / 10 for n in counts), 0, "")
    age, which = max(each.oldest_lost for each in folders)
    yield Figure("Oldest text lost, before its kill", age, 1, "s", which)
    breaches = Counter(promise for each in folders for promise, _ in each.breaches)
    for promise in PROMISES:
        yield Figure(f"{promise}: breaches", breaches[promise], 0, "")


if __name__ == "__main__":
    run_part(measure, kills=200, jobs=2)
