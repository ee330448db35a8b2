"""The scripted model as Codex expects it: OpenAI's Responses API."""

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
    Evaluate,
    Hold,
    Look,
    Plan,
    Run,
    Say,
    Think,
    Use,
    Write,
)


def event(name, **fields):
    return {"type": f"response.{name}", **fields}


class ResponsesServer(ModelServer):
    path = "/v1/responses"

    def read(self, body, headers):
        effort = (body.get("reasoning") or {}).get("effort")
        return ModelRequest(body, headers, body["model"], effort, body["input"])

    def events(self, request, reply):
        response = {"id": self.new_id("resp")}
        yield event("created", response=response)
        for step in reply:
            match step:
                case Hold():
                    yield step
                case Say():
                    yield from self._say(step)
                case Think():
                    yield from self._think(step)
                case _:
                    yield event("output_item.done", item={"call_id": self.new_id("call"), **self._tool(step)})
        usage = {
            "input_tokens": INPUT_TOKENS,
            "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
            "output_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        }
        yield event("completed", response={**response, "usage": usage})

    def _say(self, step):
        item = {"type": "message", "role": "assistant", "id": self.new_id("msg"), "content": []}
        yield event("output_item.added", item=item)
        for piece in step.pieces:
            yield piece if isinstance(piece, Hold) else event("output_text.delta", delta=piece)
        yield event("output_item.done", item=item | {"content": [{"type": "output_text", "text": step.text}]})

    def _think(self, step):
        item = {"type": "reasoning", "id": self.new_id("rs"), "summary": []}
        yield event("output_item.added", item=item)
        yield event("reasoning_summary_part.added", summary_index=0)
        yield event("reasoning_summary_text.delta", summary_index=0, delta=step.text)
        yield event(
            "output_item.done", item=item | {"summary": [{"type": "summary_text", "text": step.text}]}
        )

    def _tool(self, step):
        match step:
            case Write(path, content):
                return patch(f"*** Add File: {path}", *(f"+{line}" for line in content.splitlines()))
            case Edit(path, old, new):
                return patch(f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")
            case Evaluate(source):
                return {"type": "custom_tool_call", "name": "exec", "input": source}
            case Run(command):
                step = Call("exec_command", {"cmd": command, "login": False})
            case Look(path):
                step = Call("view_image", {"path": str(self.project / path)})
            case Plan(steps):
                step = Call("update_plan", {"plan": [{"step": k, "status": v} for k, v in steps.items()]})
            case Ask(question, labels):
                options = [{"label": label, "description": f"Choose {label}"} for label in labels]
                asked = {"id": "choice", "header": "Choice", "question": question, "options": options}
                step = Call("request_user_input", {"questions": [asked]})
            case Use(server, tool, arguments):
                step = Call(tool, arguments, f"mcp__{server}")
            case Delegate(prompt):
                step = Call("spawn_agent", {"message": prompt}, "multi_agent_v1")
        call = {"type": "function_call", "name": step.name, "arguments": json.dumps(step.arguments)}
        return call | ({"namespace": step.namespace} if step.namespace else {})


def patch(*lines):
    text = "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])
    return {"type": "custom_tool_call", "name": "apply_patch", "input": text}
