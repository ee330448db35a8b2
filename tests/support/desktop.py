"""A real desktop on the virtual screen: a window manager, and on request a tray and notifications."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from jeepney import DBusAddress, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection

from tests.support.outside import eventually
from tests.support.waiting import unavailable

QUICK_ASK, HOTKEY = "Quick ask - Roost", "ctrl+alt+r"
ICON = (16, 16)  # the tray's first

_BUS = """<busconfig><listen>{address}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
_DUNST = """[global]
markup = full
mouse_left_click = do_action, close_current
[urgency_normal]
timeout = 0
"""
_EDITOR = """from PySide6.QtWidgets import *
app = QApplication(["editor"])
(editor := QPlainTextEdit(windowTitle="Editor")).show()
app.exec()"""
_PHOTOGRAPHER = """import sys
from PySide6.QtGui import QGuiApplication
QGuiApplication([]).primaryScreen().grabWindow(0).save(sys.argv[1])"""


class Desktop:
    def __init__(self, sandbox, screen):
        self.sandbox, self.screen = sandbox, screen
        self._programs = {}
        self._bus = sandbox.environment["DBUS_SESSION_BUS_ADDRESS"]
        ready = sandbox.root / "openbox-is-ready"
        self._start("openbox", "--startup", f"touch {ready}")
        eventually(ready.exists)

    def start_tray(self, colour="0x202428"):
        place = (
            "--edge",
            "top",
            "--align",
            "left",
            "--widthtype",
            "pixel",
            "--width",
            "120",
            "--height",
            "32",
        )
        self._start("trayer", *place, "--transparent", "true", "--alpha", "0", "--tint", colour)
        eventually(lambda: self.screen.windows("^panel$"))

    def stop_tray(self):
        self.stop("trayer")
        eventually(lambda: not self.screen.windows("^panel$"))

    def has_icon(self):
        sizes = (self.screen.xdotool("getwindowgeometry", each) for each in self._windows_of_roost())
        return any(re.search(r"Geometry: \d\dx\d\d$", size, re.M) for size in sizes)

    def click_icon(self, button=1):
        eventually(self.has_icon)
        self.screen.xdotool("mousemove", *ICON, "click", button)

    def choose_in_tray(self, *keys):
        """Up counts from the bottom of the menu, and Down from its top."""
        before = set(self._windows_of_roost())
        self.click_icon(3)
        eventually(lambda: set(self._windows_of_roost()) - before)
        self.photograph("tray-menu")
        self.screen.xdotool("key", *keys, "Return")

    def start_bus(self):
        """One that starts no service by itself."""
        configuration = self.sandbox.root / "bus.conf"
        configuration.write_text(_BUS.format(address=self._bus))
        self._start("dbus-daemon", "--nofork", "--print-address", f"--config-file={configuration}")
        eventually(lambda: self._output_of("dbus-daemon"))

    def start_bus_tray(self):
        """Gives a function that calls a method of the first icon in it."""

        def call(path, interface, method, *arguments):
            icon = eventually(lambda: self._output_of("bus-tray")).split()[0]
            return self._call(new_method_call(DBusAddress(path, icon, interface), method, *arguments))

        self._start(sys.executable, "-P", Path(__file__).with_name("bus_tray.py"), name="bus-tray")
        return call

    def start_notifications(self):
        self.start_bus()
        (self.sandbox.root / "dunstrc").write_text(_DUNST)
        self._start("dunst", "-print", "-config", self.sandbox.root / "dunstrc")
        eventually(lambda: self._call(message_bus.NameHasOwner("org.freedesktop.Notifications"))[0])

    def notification(self):
        return next(iter(self.screen.windows("^Dunst$")), None)

    def notified(self):
        """What the service has printed of Roost's notifications."""
        return self._output_of("dunst").split("appname: 'Roost'")[1:]

    def click_notification(self):
        self.screen.xdotool("mousemove", "--window", eventually(self.notification), 20, 20, "click", 1)

    def start_editor(self):
        self._start(sys.executable, "-c", _EDITOR)
        self.activates("Editor")

    def activates(self, title):
        __tracebackhide__ = True
        try:
            eventually(lambda: self.active_title() == title)
        except BaseException as error:
            self.photograph(f"not-{title}")
            error.add_note(f"The active window is {self.active_title()!r}.")
            raise

    def close_window(self, title):
        """Through the window manager, as its close button does."""

        def find():  # it still names a hidden window as the active one, if there is no other
            window = self.screen.xdotool("getactivewindow").strip()
            return window in self.screen.windows(f"^{title}$") and window

        window = eventually(find)
        self.screen.xdotool("key", "alt+F4")
        eventually(lambda: window not in self.screen.windows(f"^{title}$"))

    def active_title(self):
        return self.screen.xdotool("getactivewindow", "getwindowname").strip()

    def photograph(self, name):
        if folder := os.environ.get("ROOST_PICTURES"):
            command = [sys.executable, "-c", _PHOTOGRAPHER, Path(folder, f"{name}.png")]
            subprocess.run(command, env=self.sandbox.environment, check=True)

    def stop(self, name):
        program = self._programs.pop(name)
        program.kill()
        program.wait()

    def close(self):
        for name in reversed(list(self._programs)):
            self.stop(name)

    def _windows_of_roost(self):
        return self.screen.xdotool("search", "--onlyvisible", "--class", "roost").split()

    def _call(self, message):
        with open_dbus_connection(self._bus) as bus:
            return bus.send_and_get_reply(message, timeout=40).body

    def _output_of(self, name):
        return (self.sandbox.root / f"{name}.out").read_text()

    def _start(self, program, *arguments, name=None):
        if not shutil.which(program):
            unavailable(f"{program} is not installed.")
        name = name or Path(program).name
        with (self.sandbox.root / f"{name}.out").open("w") as output:
            self._programs[name] = subprocess.Popen(
                [shutil.which(program), *arguments],
                env=self.sandbox.environment,
                stdout=output,
                stderr=subprocess.DEVNULL,
            )
