"""`make soak`. Every part runs, whatever the earlier ones found."""

import subprocess
import sys

PARTS = ("kills", "starting", "endurance")

outcomes = [subprocess.call([sys.executable, "-m", f"tests.soak.{part}"]) for part in PARTS]
sys.exit(any(outcomes))
