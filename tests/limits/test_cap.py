import subprocess
import sys

import pytest

from tests.limits.conftest import MEMORY_CAP


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux applies the cap to mapped memory")
def test_the_cap_stops_this_process_and_its_children(sandbox):
    with pytest.raises(MemoryError):
        bytearray(MEMORY_CAP)
    command = [sandbox.python, "-c", f"bytearray({MEMORY_CAP})"]
    assert b"MemoryError" in subprocess.run(command, env=sandbox.environment, capture_output=True).stderr
