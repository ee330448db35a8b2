"""`make bench`. Each part has a process of its own, so that none shares Qt's memory with another."""

import subprocess
import sys

for part in sys.argv[1:] or (
    "window",
    "quick",
    "transcript",
    "acp",
    "canvas",
    "worktrees",
    "checkpoints",
    "review",
    "radar",
    "workers",
    "graph",
):
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{part}"], check=True)
