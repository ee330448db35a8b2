"""Testing a model: a tool call that touches nothing, and a follow-up that shows it read the result."""

import secrets
import time

from roost.agents.builtin.endpoint import Endpoint
from roost.agents.builtin.endpoint.terms import ModelRequest, Reply
from roost.agents.builtin.entries import Message, Result, Said, ToolSpec
from roost.model.chats import first_line
from roost.model.errors import RoostError
from roost.model.items import ItemStatus

_TOOL = ToolSpec(
    "get_test_code", "Gives the code of this connection test.", {"type": "object", "properties": {}}
)
_INSTRUCTIONS = "This is a test of the connection."
_PROMPT = f"Call the tool {_TOOL.name}, then reply with the code that it gives."


async def try_model(endpoint: Endpoint, model: str) -> str:
    async def answer(*messages: Message) -> Reply:
        request = ModelRequest(model, endpoint.options(model), _INSTRUCTIONS, messages, [_TOOL])
        return await endpoint.complete(request, lambda _: None)

    await endpoint.context_size(model)  # loads the libraries, which is not the model's time
    began, code = time.monotonic(), str(10_000 + secrets.randbelow(90_000))
    first = (await answer(Said(_PROMPT))).replied
    if not first.calls or any(call.tool != _TOOL.name for call in first.calls):
        said = f" It said: “{first_line(first.text, 120)}”" if first.text.strip() else ""
        raise RoostError(
            f"{model} answers, but did not call the test's tool, so it may only be able to chat.{said}"
        )
    results = (Result(call.id, call.tool, ItemStatus.DONE, code) for call in first.calls)
    second = (await answer(Said(_PROMPT), first, *results)).replied
    if code not in second.text:
        raise RoostError(f"{model} called the test's tool, but did not repeat its result.", second.text)
    return f"{model} called a tool and read its result, in {time.monotonic() - began:.1f} s."
