"""Which of Roost's tools the agent of a chat gets."""

from roost.model.operations.system import ChangeSetting
from tests.support.agents.steps import Say
from tests.support.plans import Planner


async def test_it_has_the_graph_and_memory_and_the_plans_once_there_is_one(repository, real_agent, roost):
    async def offered(**options):
        real_agent.model.script([Say("Hello.")])
        await roost.ended(await roost.ask("Hello", real_agent, **options))
        tools = str(real_agent.model.requests[-1].body)
        return [
            name for name in ("get_symbol", "recall", "spec_done", "subagent_spawn") if f"{name}'" in tools
        ]

    assert await offered() == []
    await roost.run(ChangeSetting("project_tools", True))
    assert await offered(private=True) == ["get_symbol"]
    await Planner(roost).write()
    assert await offered() == ["get_symbol", "recall", "spec_done"]
