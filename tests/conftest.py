"""Rules for every test: loopback only, no logged error, no leftover process. Async tests just work."""

import asyncio
import inspect
import logging
import os

import pytest
from hypothesis import settings

from roost.host import environment, processes
from tests.support.network import keep_to_loopback
from tests.support.sandbox import Sandbox

pytest_plugins = [f"tests.support.{each}" for each in ("agents.fixtures", "running", "tasks", "tiers")]

IS_ISOLATED = keep_to_loopback()  # before any thread starts: only this one moves to the new network

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("roost", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("roost")


def pytest_report_header():
    return f"network: {'loopback only' if IS_ISOLATED else 'not isolated (no namespace can be made here)'}"


def pytest_collection_modifyitems(items):
    for item in items:
        if inspect.iscoroutinefunction(item.function):
            item.fixturenames.insert(0, "loop")


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(pyfuncitem.obj).parameters}

    async def run():
        try:
            await pyfuncitem.obj(**arguments)
        finally:
            # Between two runs of its loop, Qt goes on stepping a window's tasks with no loop to run them.
            if shown := arguments.get("desk") or arguments.get("stage"):
                await shown.close()

    pyfuncitem.funcargs["loop"].run_until_complete(run())
    return True


@pytest.fixture
def loop():
    """Plain asyncio. The window's tests replace this with Qt's loop."""
    with asyncio.Runner() as runner:
        yield runner.get_loop()


@pytest.fixture
def sandbox(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(environment, "SYSTEM_FOLDERS", ())  # the developer's own agents may be there
    box = Sandbox(tmp_path_factory.mktemp("box").resolve())
    yield box
    leftovers = {each for each in processes.marked({"HOME": str(box.home)}) if processes.is_alive(each)}
    commands = [each.cmdline() for each in leftovers]
    processes.end(leftovers)
    assert not commands, "processes were left running"


@pytest.fixture(autouse=True)
def no_logged_errors(caplog):
    """A test that expects one reads it from `caplog`, then calls `caplog.clear()`."""
    yield
    records = [record for phase in ("setup", "call", "teardown") for record in caplog.get_records(phase)]
    assert not [caplog.handler.format(record) for record in records if record.levelno >= logging.WARNING]
