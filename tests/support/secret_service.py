"""A real Secret Service: gnome-keyring on the sandbox's own bus, with its files in the sandbox's HOME."""

import shutil
import subprocess
from contextlib import closing, suppress

import pytest
import secretstorage
from jeepney import message_bus
from jeepney.io.blocking import open_dbus_connection
from secretstorage.util import add_match_rules

from tests.support.desktop import _BUS
from tests.support.outside import eventually
from tests.support.waiting import unavailable


class SecretService:
    def __init__(self, sandbox):
        self._sandbox = sandbox
        self._programs = []

    def start(self):
        configuration = self._sandbox.root / "bus.conf"
        configuration.write_text(_BUS.format(address=self._sandbox.environment["DBUS_SESSION_BUS_ADDRESS"]))
        bus = self._run("dbus-daemon", "--nofork", "--print-address", f"--config-file={configuration}")
        assert bus.stdout.readline(), "the bus did not start"
        self.daemon = self._run("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
        self.daemon.stdin.write(b"a password")
        self.daemon.stdin.close()
        with self._connect() as bus:
            has_owner = message_bus.NameHasOwner("org.freedesktop.secrets")
            eventually(lambda: bus.send_and_get_reply(has_owner, timeout=40).body[0])
            eventually(lambda: any(not each.is_locked() for each in self._kept_collections(bus)))

    def entries(self):
        """Every secret by its service and account, read without any code of Roost's."""
        with self._connect() as bus, suppress(secretstorage.ItemNotFoundException):
            items = [each for kept in self._kept_collections(bus) for each in kept.get_all_items()]
            return {
                "{service}/{username}".format_map(each.get_attributes()): each.get_secret().decode()
                for each in items
            }
        return self.entries()  # one was removed while they were read

    def lock(self):
        with self._connect() as bus:
            secretstorage.get_default_collection(bus).lock()

    def close(self):
        while self._programs:
            with self._programs.pop() as program:
                program.kill()

    def _kept_collections(self, bus):
        collections = secretstorage.get_all_collections(bus)
        return [each for each in collections if not each.collection_path.endswith("/session")]

    def _connect(self):
        bus = open_dbus_connection(self._sandbox.environment["DBUS_SESSION_BUS_ADDRESS"])
        add_match_rules(bus)
        return bus

    def _run(self, name, *arguments):
        if not (program := shutil.which(name)):
            unavailable(f"{name} is not installed.")
        environment = self._sandbox.environment | {"XDG_RUNTIME_DIR": str(self._sandbox.folder("run"))}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._programs.append(subprocess.Popen([program, *arguments], env=environment, **pipes))
        return self._programs[-1]


@pytest.fixture
def secrets(sandbox):
    with closing(SecretService(sandbox)) as service:
        service.start()
        yield service
