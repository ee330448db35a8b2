"""The scripted model as Google's Gemini API."""

import json

from tests.support.agents.model_server import (
    CACHED_TOKENS,
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    ModelRequest,
    ModelServer,
)
from tests.support.agents.steps import Hold, Say, Think

STATUSES = {401: "UNAUTHENTICATED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE"}


class GeminiServer(ModelServer):
    path = "/v1beta/models/[^/]+:streamGenerateContent"

    def __init__(self, project, call_for):
        super().__init__(project)
        self._call_for = call_for

    def read(self, body, headers):
        model = headers[":path"].rpartition("/")[2].partition(":")[0]
        thinking = body.get("generationConfig", {}).get("thinkingConfig", {})
        level = thinking.get("thinkingLevel") or thinking.get("thinking_level")
        conversation = [{"role": each["role"], "content": each["parts"]} for each in body["contents"]]
        return ModelRequest(body, headers, model, level and level.lower(), conversation)

    def frame(self, event):
        return f"data: {json.dumps(event)}\r\n\r\n"

    def error_body(self, failure):
        status = STATUSES.get(failure.status, "INVALID_ARGUMENT")
        return {
            "error": {"code": failure.status, "message": failure.message, "status": status, **failure.extra}
        }

    def events(self, request, reply):
        head = {"responseId": self.new_id("reply"), "modelVersion": request.model}
        for part in self._parts(reply):
            content = {"role": "model", "parts": [part]}
            yield part if isinstance(part, Hold) else head | {"candidates": [{"content": content}]}
        usage = {
            "promptTokenCount": INPUT_TOKENS,
            "cachedContentTokenCount": CACHED_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS,
        }
        last = {"content": {"role": "model", "parts": [{"text": ""}]}, "finishReason": "STOP"}
        yield head | {"candidates": [last], "usageMetadata": usage}

    def _parts(self, reply):
        for step in reply:
            if isinstance(step, Hold):
                yield step
            elif isinstance(step, Say):
                yield from (each if isinstance(each, Hold) else {"text": each} for each in step.pieces)
            elif isinstance(step, Think):
                yield {"text": step.text, "thought": True}
            else:
                call = self._call_for(step)
                yield {
                    "functionCall": {"name": call.name, "args": call.arguments},
                    "thoughtSignature": "c2lnbmVk",
                }
