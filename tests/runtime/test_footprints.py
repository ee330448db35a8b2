from roost.model.chats import Approve
from roost.model.limits import MIB
from roost.model.operations.parallel import MeasureChats
from roost.model.operations.system import ChangeSetting
from tests.support.agents.steps import Run
from tests.support.waiting import until


async def measured(roost):
    return {each.chat: each for each in await roost.run(MeasureChats())}


async def test_a_command_counts_for_its_own_chat_and_a_server_for_none(sandbox, real_agent, roost):
    idle = (await roost.ended(await roost.ask("hello"))).turn.chat
    before = (await measured(roost))[idle]
    is_shared = real_agent.id == "codex"
    assert (before.shared > 10 * MIB, before.own > 10 * MIB) == (is_shared, not is_shared)
    # Without the marker in its environment, so that only its ancestry tells whose it is.
    source = "import time; held = b'x' * (400 << 20); time.sleep(600)"
    real_agent.model.script([Run(f'env -i {sandbox.python} -c "{source}"; true')])
    busy = (await roost.ask("work", approve=Approve.ALL)).chat

    async def has_grown():
        now = await measured(roost)
        return busy in now and now[busy].own > 400 * MIB and now

    now = await until(has_grown)
    assert now[idle].own < 400 * MIB and now[busy].shared == now[idle].shared < 400 * MIB


async def test_a_sleeping_chat_has_no_entry(any_scripted_agent, roost):
    chat = (await roost.ended(await roost.ask("hello", any_scripted_agent))).turn.chat
    footprint = (await measured(roost))[chat]
    assert footprint.own + footprint.shared > MIB
    await roost.run(ChangeSetting("sleep_minutes", 0.001))

    async def is_gone():
        return not await measured(roost)

    await until(is_gone)
