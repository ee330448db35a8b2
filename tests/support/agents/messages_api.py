"""The scripted model as Claude Code expects it: Anthropic's Messages API."""

import json

from tests.support.agents.model_server import (
    CACHED_TOKENS,
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    ModelRequest,
    ModelServer,
)
from tests.support.agents.steps import (
    Ask,
    Call,
    Delegate,
    Edit,
    Fail,
    Hold,
    Look,
    Plan,
    Run,
    Say,
    Think,
    Use,
    Write,
)


class MessagesServer(ModelServer):
    path = "/v1/messages"
    _missing = None

    def read(self, body, headers):
        effort = (body.get("output_config") or {}).get("effort")
        return ModelRequest(body, headers, body["model"], effort, body["messages"])

    def take_reply(self, request):
        """After a 404 it asks again without streaming, then tries older versions. All that counts as one."""
        if self._missing:
            model, reply = self._missing
            is_older = request.model != model and request.model.split("-")[:2] == model.split("-")[:2]
            if is_older or not request.body.get("stream"):
                return reply
        reply = super().take_reply(request)
        is_missing = any(isinstance(step, Fail) and step.status == 404 for step in reply)
        self._missing = (request.model, reply) if is_missing else None
        return reply

    def events(self, request, reply):
        usage = {"input_tokens": INPUT_TOKENS - CACHED_TOKENS, "cache_read_input_tokens": CACHED_TOKENS}
        message = {"id": self.new_id("msg"), "type": "message", "role": "assistant", "model": request.model}
        yield {
            "type": "message_start",
            "message": message | {"content": [], "usage": usage | {"output_tokens": 1}},
        }
        index, stop_reason = 0, "end_turn"
        for step in reply:
            if isinstance(step, Hold):
                yield step
                continue
            block, deltas = self._block(step)
            yield {"type": "content_block_start", "index": index, "content_block": block}
            for delta in deltas:
                is_hold = isinstance(delta, Hold)
                yield delta if is_hold else {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
            index += 1
            stop_reason = "tool_use" if block["type"] == "tool_use" else stop_reason
        usage["output_tokens"] = OUTPUT_TOKENS
        yield {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}
        yield {"type": "message_stop"}

    def _block(self, step):
        if isinstance(step, Say):
            deltas = [p if isinstance(p, Hold) else {"type": "text_delta", "text": p} for p in step.pieces]
            return {"type": "text", "text": ""}, deltas
        if isinstance(step, Think):
            thought = {"type": "thinking_delta", "thinking": step.text}
            signature = {"type": "signature_delta", "signature": "scripted"}
            return {"type": "thinking", "thinking": "", "signature": ""}, [thought, signature]
        call = self._call(step)
        block = {"type": "tool_use", "id": self.new_id("toolu"), "name": call.name, "input": {}}
        return block, [{"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}]

    def _call(self, step):
        match step:
            case Run(command):
                return Call("Bash", {"command": command})
            case Write(path, content):
                return Call("Write", {"file_path": str(self.project / path), "content": content})
            case Edit(path, old, new):
                return Call(
                    "Edit", {"file_path": str(self.project / path), "old_string": old, "new_string": new}
                )
            case Look(path):
                return Call("Read", {"file_path": str(self.project / path)})
            case Plan(steps):
                todos = [{"content": k, "status": v, "activeForm": k} for k, v in steps.items()]
                return Call("TodoWrite", {"todos": todos})
            case Ask(question, labels):
                options = [{"label": label, "description": f"Choose {label}"} for label in labels]
                asked = {"question": question, "header": "Choice", "multiSelect": False, "options": options}
                return Call("AskUserQuestion", {"questions": [asked]})
            case Use(server, tool, arguments):
                return Call(f"mcp__{server}__{tool}", arguments)
            case Delegate(prompt, background):
                task = {"description": "Look into it", "prompt": prompt, "subagent_type": "general-purpose"}
                return Call("Agent", task | {"run_in_background": background})
        return step
