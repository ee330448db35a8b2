"""The packaged window beside a bare one, from the start of each process until the screen shows it.

python -m tests.packaged.first_paint build/package/built/roost/roost
"""

import ctypes
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.figures import Figure, report
from tests.support.network import keep_to_loopback
from tests.support.outside import virtual_screen
from tests.support.sandbox import Sandbox

STARTS, PATIENCE_SECONDS = 11, 60
BARE = [sys.executable, "-P", Path(__file__).parents[1] / "benchmarks/subject.py", "bare"]


class Pixel:
    """One that each window covers. It is black until the window has painted."""

    def __init__(self, display):
        self._x = x = ctypes.CDLL("libX11.so.6")
        x.XOpenDisplay.restype = x.XGetImage.restype = ctypes.c_void_p
        self._display = ctypes.c_void_p(x.XOpenDisplay(display.encode()))
        self._root = ctypes.c_ulong(x.XDefaultRootWindow(self._display))

    def becomes(self, *, lit):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self._is_lit() != lit:
            assert time.monotonic() < deadline
            time.sleep(0.004)

    def close(self):
        self._x.XCloseDisplay(self._display)

    def _is_lit(self):
        planes, z_pixmap = ctypes.c_ulong(0xFFFFFF), 2
        image = ctypes.c_void_p(
            self._x.XGetImage(self._display, self._root, 600, 400, 1, 1, planes, z_pixmap)
        )
        value = self._x.XGetPixel(image, 0, 0)
        self._x.XDestroyImage(image)
        return value != 0


def first_paint(command, sandbox, pixel):
    pixel.becomes(lit=False)
    began = time.monotonic()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(command, env=sandbox.environment, **pipes) as process:
        try:
            pixel.becomes(lit=True)
            return time.monotonic() - began
        finally:
            process.terminate()


def measure(program):
    with tempfile.TemporaryDirectory() as root, virtual_screen() as screen:
        sandbox, pixel = Sandbox(Path(root).resolve()), Pixel(screen.display)
        sandbox.environment["DISPLAY"] = screen.display
        pairs = [[first_paint(each, sandbox, pixel) for each in (BARE, [program])] for _ in range(STARTS + 1)]
        pixel.close()
    bare, packaged = map(statistics.median, zip(*pairs[1:], strict=True))
    note = f"{packaged:.3f} s against {bare:.3f} s"
    yield Figure("Packaged first paint, against a bare window", packaged / bare, 1.5, note=note)


if __name__ == "__main__":
    keep_to_loopback()
    report(measure(sys.argv[1]))
