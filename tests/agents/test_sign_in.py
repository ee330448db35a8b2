"""The browser sign-in, with the real Codex against a scripted issuer."""

import asyncio
from dataclasses import replace

import pytest

from roost.host import processes
from roost.model import limits
from roost.model.agents import Capability
from roost.model.chats import Billing
from roost.model.errors import RoostError
from roost.model.settings import NO_AGENT_SETTINGS
from tests.support.waiting import until


async def begin(adapter):
    addresses = []
    signing_in = asyncio.ensure_future(adapter.sign_in(addresses.append))
    await until(lambda: addresses or signing_in.done())
    assert addresses, signing_in.exception()
    return signing_in, addresses[0]


async def test_every_way_that_a_sign_in_ends(sign_in_port, driver, sandbox, codex, monkeypatch):
    """One test, since Codex has one port for this."""
    codex.sign_out()
    sandbox.environment["OPENAI_API_KEY"] = "a-key"
    adapter, mine = driver.adapter(codex), {"HOME": str(sandbox.home)}

    signing_in, _ = await begin(adapter)
    assert processes.marked(mine) and not processes.marked(mine | {"OPENAI_API_KEY": "a-key"})
    signing_in.cancel()
    await asyncio.wait([signing_in])
    assert signing_in.cancelled() and not processes.marked(mine)

    signing_in, address = await begin(adapter)
    await asyncio.to_thread(codex.come_back_from_browser, address, denied=True)
    with pytest.raises(RoostError, match=r"The sign-in to Codex failed: .*denied"):
        await signing_in

    signing_in, _ = await begin(adapter)
    await asyncio.to_thread(processes.end, processes.marked(mine))
    with pytest.raises(RoostError, match="stopped unexpectedly"):
        await signing_in

    with monkeypatch.context() as patch, pytest.raises(RoostError, match="not finished within"):
        patch.setattr(limits, "SIGN_IN_SECONDS", 0.06)
        await adapter.sign_in(lambda _: None)
    assert (await adapter.probe()).account is None

    signing_in, address = await begin(adapter)
    await asyncio.to_thread(codex.come_back_from_browser, address, "dev@example.invalid")
    await signing_in
    assert not processes.marked(mine)
    probe = await adapter.probe()
    assert (probe.billing, probe.account.email) == (Billing.SUBSCRIPTION, "dev@example.invalid")
    assert not codex.model.requests


async def test_only_a_codex_on_this_computer_signs_in_by_browser(driver, any_scripted_agent):
    agent = any_scripted_agent
    if agent.id == "codex":
        agent.settings = replace(NO_AGENT_SETTINGS, prefix="env")
    assert Capability.BROWSER_SIGN_IN not in driver.adapter(agent).info.capabilities
    with pytest.raises(RoostError, match="no sign-in that Roost can begin"):
        await driver.adapter(agent).sign_in(pytest.fail)
    assert not agent.received
