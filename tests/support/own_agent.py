"""Short ways to run the built-in agent's turns in a real runtime, and to read what came of them."""

from roost.model.chats import Approve
from roost.model.decisions import Answer
from roost.model.operations.chatting import AnswerDecision
from roost.model.operations.reading import ReadDetail
from tests.support.agents.steps import Call, Say


def tool(name, /, **arguments):
    return Call(name, arguments)


async def acted(roost, agent, *steps, **options):
    """A turn in which the model takes each step in a reply of its own, with everything allowed."""
    return await roost.ended(await begun(roost, agent, *steps, **{"approve": Approve.ALL, **options}))


async def begun(roost, agent, *steps, **options):
    agent.model.script(*(step if isinstance(step, list) else [step] for step in steps), [Say("Done.")])
    return await roost.ask("Go on", agent, **options)


async def answered(roost, allow=True, **more):
    (decision,) = await roost.decisions()
    await roost.run(AnswerDecision(decision.id, Answer(allow, **more)))
    return decision


def actions(exchange):
    return [item for item in exchange.items if item.kind == "action"]


def statuses(exchange):
    return [item.status for item in actions(exchange)]


def notices(exchange):
    return [item.text for item in exchange.items if item.kind == "notice"]


def results(agent):
    """What the model was last told of its calls, on an OpenAI-compatible endpoint."""
    return [each["content"] for each in agent.model.requests[-1].conversation if each["role"] == "tool"]


def tools_in(request):
    return {each["function"]["name"] for each in request.body["tools"]}


async def detail_of(roost, item):
    return await roost.run(ReadDetail(item.turn, item.index))
