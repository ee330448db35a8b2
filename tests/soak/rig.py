"""What the parts share: a seed, a repository with three scripted agents, and Roost as its own process."""

import argparse
import asyncio
import random
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from roost.api.client import Client
from roost.host import processes
from roost.model.operations.system import Greet
from tests.benchmarks.figures import report
from tests.support.agents.scripted import ScriptedAcp, ScriptedAgent
from tests.support.network import keep_to_loopback
from tests.support.sandbox import Sandbox
from tests.support.tasks import make_repository

AGENTS = ("codex", "claude", "acp")
PATIENCE = 600  # seconds; only a hang takes that long, even on a loaded machine


def run_part(measure, **defaults):
    """`measure` takes a seed and these options, and gives figures. A missed one is a failure."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    for name, default in {"seed": random.randrange(10**6), **defaults}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    options = vars(parser.parse_args())
    print(*(f"--{name}={value}" for name, value in options.items()), flush=True)
    keep_to_loopback()
    figures = list(measure(**options))
    report(figures)
    sys.exit(any(figure.is_missed for figure in figures))


@contextmanager
def throwaway():
    with tempfile.TemporaryDirectory() as root:
        sandbox = Sandbox(Path(root).resolve())
        try:
            yield sandbox
        finally:
            processes.end(processes.marked({"HOME": str(sandbox.home)}))


def furnish(sandbox):
    make_repository(sandbox)
    with sandbox.folders.settings.open("a") as settings:
        settings.write("free_memory_mib = 0\n")
    return [ScriptedAgent(sandbox, "codex"), ScriptedAgent(sandbox, "claude"), ScriptedAcp(sandbox)]


@asynccontextmanager
async def started(sandbox, *arguments):
    """Gives the process, and a client once it answers."""
    with (sandbox.root / "errors").open("a") as errors:
        command = [sys.executable, "-X", "faulthandler", "-m", "roost", *arguments]
        process = subprocess.Popen(
            command, cwd=sandbox.project, env=sandbox.environment, stdin=subprocess.DEVNULL, stderr=errors
        )
    client = None
    try:
        async with asyncio.timeout(PATIENCE):
            while not (client := await Client.connect(sandbox.folders.socket)):
                assert process.poll() is None, f"Roost did not start: {complaints(sandbox)}"
                await asyncio.sleep(0.02)
            await client.run(Greet())
        yield process, client
    except Exception as error:
        error.add_note("\n".join([f"Roost's exit status: {process.poll()}", *complaints(sandbox)]))
        raise
    finally:
        process.terminate()
        await asyncio.to_thread(process.wait, PATIENCE)
        if client:
            await client.close()


def complaints(sandbox):
    """Warnings and errors in Roost's logs, and whatever it wrote to standard error."""
    logs = sandbox.folders.data.glob(f"{sandbox.folders.log.name}*")
    logged = [line for log in logs for line in log.read_text().splitlines()]
    printed = (sandbox.root / "errors").read_text().splitlines()
    return [line for line in logged if " ERROR " in line or " WARNING " in line] + [
        line for line in printed if not line.startswith("Roost is listening")
    ]
