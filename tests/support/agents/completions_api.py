"""The scripted model as OpenCode and Jcode expect it: OpenAI's Chat Completions API."""

import json

from tests.support.agents.model_server import (
    CACHED_TOKENS,
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    ModelRequest,
    ModelServer,
)
from tests.support.agents.steps import Hold, Say, Think

TITLE = "A scripted title"


class CompletionsServer(ModelServer):
    path = "/v1/chat/completions"

    def __init__(self, project, call_for):
        """`call_for` turns a step into a Call of the program's own tool."""
        super().__init__(project)
        self._call_for = call_for

    def read(self, body, headers):
        return ModelRequest(body, headers, body["model"], body.get("reasoning_effort"), body["messages"])

    def take_reply(self, request):
        """A request without tools only asks for a title, so it is neither recorded nor scripted."""
        return super().take_reply(request) if request.body.get("tools") else [Say(TITLE)]

    def frame(self, event):
        return f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n"

    def events(self, request, reply):
        head = {"id": self.new_id("chat"), "object": "chat.completion.chunk", "model": request.model}
        calls = []
        for delta in self._deltas(reply, calls):
            yield delta if isinstance(delta, Hold) else head | {"choices": [{"index": 0, "delta": delta}]}
        usage = {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
        }
        last = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"}
        yield head | {"choices": [last], "usage": usage}
        yield "[DONE]"

    def _deltas(self, reply, calls):
        for step in reply:
            if isinstance(step, Hold):
                yield step
            elif isinstance(step, Say):
                yield from (each if isinstance(each, Hold) else {"content": each} for each in step.pieces)
            elif isinstance(step, Think):
                yield {"reasoning_content": step.text}
            else:
                call = self._call_for(step)
                function = {"name": call.name, "arguments": json.dumps(call.arguments)}
                calls.append(
                    {"index": len(calls), "id": self.new_id("call"), "type": "function", "function": function}
                )
                yield {"tool_calls": calls[-1:]}
