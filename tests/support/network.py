"""Moves this process, and so every program that it starts, to a network that has only loopback."""

import ctypes
import fcntl
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path

NEW_USER, NEW_NETWORK = 0x10000000, 0x40000000
SET_INTERFACE_FLAGS, UP_AND_RUNNING = 0x8914, 0x41


def keep_to_loopback():
    """True if it is done. It cannot be undone, so a throwaway process tries first."""
    if sys.platform != "linux":
        return False
    if [name for _, name in socket.if_nameindex()] == ["lo"]:
        return True
    if subprocess.run([sys.executable, __file__], capture_output=True, check=False).returncode != 0:
        return False
    enter_namespace()
    return True


def enter_namespace():
    user, group = os.getuid(), os.getgid()
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.unshare(NEW_NETWORK | (NEW_USER if user else 0)) != 0:
        raise OSError(ctypes.get_errno(), "unshare")
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP_AND_RUNNING))


if __name__ == "__main__":
    enter_namespace()
