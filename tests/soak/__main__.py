"""`make soak`. Every part runs, whatever the earlier ones found."""

import os
import subprocess
import sys

PARTS = (
    ["pytest", "--numprocesses=2", "tests/limits", "tests/api/test_fuzz.py"],
    ["tests.soak.kills"],
    ["tests.soak.starting"],
    ["tests.soak.endurance"],
)

environment = {"FUZZ_SEEDS": "12", **os.environ}
outcomes = [subprocess.call([sys.executable, "-m", *part], env=environment) for part in PARTS]
sys.exit(any(outcomes))
