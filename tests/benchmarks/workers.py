"""Many stored workers, as an MCP client sees them: `python -m tests.benchmarks.workers`."""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from roost.model.workers import Worker
from tests.benchmarks.figures import Figure, report
from tests.support.history import ordinary_turns, write_chat
from tests.support.mcp_client import PlainClient
from tests.support.outside import CommandLine
from tests.support.sandbox import Sandbox

FEW, MANY, ROUNDS = 10, 1000, 300


def serving(count, stack):
    sandbox = Sandbox(Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve())
    worker = Worker(str(sandbox.project), "me")
    chats = [write_chat(sandbox, ordinary_turns(2), f"Worker {each}", worker=worker) for each in range(count)]
    stack.callback((cli := CommandLine(sandbox)).close)
    stack.callback((client := PlainClient(cli)).leave)
    assert client("list")["total"] == count
    return client, chats[0].id


def measure():
    calls = {
        "subagent_status": lambda client, worker: client("status", id=worker)["output"],
        "subagent_list, a page of 10": lambda client, _: client("list", limit=FEW)["workers"],
        "subagent_list, its default page of 50": lambda client, _: client("list")["workers"],
    }
    with ExitStack() as stack:
        subjects = [serving(count, stack) for count in (FEW, MANY)]
        for name, call in calls.items():
            times = [], []
            for _ in range(ROUNDS):
                for subject, taken in zip(subjects, times, strict=True):
                    began = time.perf_counter()
                    assert call(*subject)
                    taken.append(time.perf_counter() - began)
            few, many = map(median, times)
            note = f"{many * 1000:.2f} ms against {few * 1000:.2f} ms"
            yield Figure(f"{name}, {MANY:,} workers against {FEW}", many / few, 2, note=note)


if __name__ == "__main__":
    report(measure())
