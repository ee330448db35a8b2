import asyncio
import inspect
import os

import psutil
import pytest


async def until(condition, seconds=60):
    """Wait for a function, plain or async, to give something true, and return that."""
    __tracebackhide__ = True
    deadline = asyncio.get_running_loop().time() + seconds
    while True:
        value = condition()
        if value := await value if inspect.isawaitable(value) else value:
            return value
        if asyncio.get_running_loop().time() > deadline:
            pytest.fail(f"Still not true after {seconds} s.")
        await asyncio.sleep(0.01)


def has_a_frozen_child():
    return any(each.status() == psutil.STATUS_STOPPED for each in psutil.Process().children())


def unavailable(reason):
    """An outside program cannot be had: that skips a test on a user's machine and fails it in CI."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
