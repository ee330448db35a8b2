"""A dummy key, and the processes that ask the keyring."""

from roost.host import processes
from tests.support.outside import command_of

KEY = "sk-dummy-$HOME-4f9a7c21e0b8"  # the $ must reach the endpoint as it is


def keyring_calls(sandbox):
    mine = processes.marked({"HOME": str(sandbox.home)})
    return [each for each in mine if "roost.host.keyring_call" in command_of(each)]
