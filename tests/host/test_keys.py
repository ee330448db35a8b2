import asyncio
import signal
from dataclasses import replace

import pytest

from roost.host import keys
from roost.model import limits
from roost.model.errors import Failure, RoostError
from roost.model.settings import AgentSettings
from tests.support.keys import KEY, keyring_calls
from tests.support.traces import files_with
from tests.support.waiting import until

pytest_plugins = ["tests.support.secret_service"]

# Nothing here sends a request to an endpoint.
KEPT = AgentSettings(url="https://models.invalid/v1", keyring=True)
PLAIN_FILE = """import pathlib, keyring.backend
class Keyring(keyring.backend.KeyringBackend):
    priority = 9
    def get_password(self, service, username): return None
    def set_password(self, service, username, password): (pathlib.Path.home() / "keys").write_text(password)
"""


@pytest.mark.slow
async def test_a_stored_key_is_given_only_for_its_own_agent_and_origin(sandbox, secrets):
    environment = sandbox.environment
    await keys.store_key("mine", KEPT, f" {KEY}\r\n", environment)
    assert secrets.entries() == {"Roost/mine@https://models.invalid": KEY}
    assert not files_with(sandbox.root, KEY)
    same = replace(KEPT, url="HTTPS://Models.invalid:443/v2/")
    assert await keys.key_for("mine", same, environment) == KEY
    others = ("https://other.invalid/v1", "http://models.invalid/v1", "https://models.invalid:8443/v1")
    for agent, url in [("yours", KEPT.url), *(("mine", each) for each in others)]:
        with pytest.raises(RoostError, match="has no key for") as refusal:
            await keys.key_for(agent, replace(KEPT, url=url), environment)
        assert refusal.value.problem.failure is Failure.SIGN_IN
    for _ in range(2):  # one that is gone already is no failure
        await keys.delete_key("mine", KEPT, environment)
    assert secrets.entries() == {}


@pytest.mark.parametrize("backend", [None, "keyring.backends.null.Keyring", "plain_file.Keyring"])
async def test_only_the_systems_keyring_is_given_a_key(sandbox, backend):
    (sandbox.folder("modules") / "plain_file.py").write_text(PLAIN_FILE)
    environment = sandbox.environment | {"PYTHONPATH": str(sandbox.root / "modules")}
    environment |= {"PYTHON_KEYRING_BACKEND": backend} if backend else {}
    with pytest.raises(RoostError, match=r"no keyring.*environment variable") as refusal:
        await keys.store_key("mine", KEPT, KEY, environment)
    assert (backend.removesuffix(".Keyring") if backend else "was found") in refusal.value.problem.diagnostic
    assert not files_with(sandbox.root, KEY)


async def test_a_locked_keyring_says_so(sandbox, secrets):
    await keys.store_key("mine", KEPT, KEY, sandbox.environment)
    secrets.lock()
    await keys.require_keyring(sandbox.environment)
    with pytest.raises(RoostError, match="keyring is locked"):
        await keys.key_for("mine", KEPT, sandbox.environment)


@pytest.mark.slow
async def test_a_hanging_keyring_is_given_up_and_can_be_cancelled(sandbox, secrets, monkeypatch):
    secrets.daemon.send_signal(signal.SIGSTOP)
    reading = asyncio.create_task(keys.key_for("mine", KEPT, sandbox.environment))
    await until(lambda: keyring_calls(sandbox))
    reading.cancel()
    await asyncio.wait([reading], timeout=20)
    assert reading.cancelled() and not keyring_calls(sandbox)
    monkeypatch.setattr(limits, "AGENT_REPLY_SECONDS", 2)
    with pytest.raises(RoostError, match="did not answer within 2 seconds"):
        await keys.key_for("mine", KEPT, sandbox.environment)
    assert not keyring_calls(sandbox)


@pytest.mark.parametrize(
    ("value", "cause"),
    [(None, "is not set"), (" ", "is not set"), ("top\nsecret", "line break"), ("secret…", "ASCII")],
)
async def test_a_variable_that_holds_no_usable_key_is_refused_without_quoting_it(value, cause):
    settings = AgentSettings(url=KEPT.url, key_env="MY_KEY")
    with pytest.raises(RoostError, match=cause) as refusal:
        await keys.key_for("mine", settings, {"MY_KEY": value} if value else {})
    assert "secret" not in repr(refusal.value.problem)
