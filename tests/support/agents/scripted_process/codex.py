"""A stand-in for `codex app-server`, for faults and load."""

import os
import time

from stage import CONDITION, STATE, Turn, emit, new_id, replies, serve

MODEL = "scripted-model"
MARKER = "shell_environment_policy.set."
environments, turns, unstarted = {}, {}, []


class CodexTurn(Turn):
    def __init__(self, thread, prompt):
        super().__init__(prompt, environments[thread])
        self.thread, self.id = thread, new_id("turn")
        self.commands = {}

    def addressed(self, message):
        return message | {"params": message.get("params", {}) | {"threadId": self.thread, "turnId": self.id}}

    def notify(self, method, **params):
        self.raw({"method": method, "params": params})

    def request(self, method, **params):
        request = new_id("request")
        self.raw({"id": request, "method": method, "params": params})
        return request

    def begin(self):
        (STATE / self.thread).touch()
        self.notify("turn/started", turn={"id": self.id})
        self.notify("item/completed", item={"type": "userMessage", "id": new_id("prompt")})

    def end(self, outcome):
        self.notify("turn/completed", turn={"id": self.id, "status": outcome})

    def message(self, pieces):
        item, said = {"type": "agentMessage", "id": new_id("message")}, []
        self.notify("item/started", item=item)
        for piece in pieces:
            said.append(piece)
            self.notify("item/agentMessage/delta", itemId=item["id"], delta=piece)
        self.notify("item/completed", item=item | {"text": "".join(said)})

    def start_command(self, command):
        item = {"type": "commandExecution", "id": new_id("command"), "command": command}
        self.notify("item/started", item=item)
        return item

    def command_output(self, output):
        self.notify("item/completed", item=self.start_command("cat big") | {"aggregatedOutput": output})

    def ask_command(self, command):
        item = self.start_command(command)
        request = self.request("item/commandExecution/requestApproval", itemId=item["id"], command=command)
        self.commands[request] = item
        return request

    def is_allowed(self, reply):
        return reply.get("decision") == "accept"

    def finish_command(self, request, reply):
        allowed = self.is_allowed(reply)
        status = "completed" if allowed else "declined"
        self.notify("item/completed", item=self.commands[request] | {"status": status})
        return allowed

    def ask_question(self, text, options):
        question = {"id": "colour", "header": "Colour", "question": text, "options": options}
        return self.request("item/tool/requestUserInput", questions=[question])

    def chosen(self, reply):
        return ", ".join(label for each in reply.get("answers", {}).values() for label in each["answers"])

    def ask_unknown(self):
        return self.request("item/novelty/request")

    def reconnecting(self):
        self.notify("error", willRetry=True, error={"message": "Reconnecting... waiting for network"})


def open_thread(method, params):
    if method != "thread/start" and not (STATE / params["threadId"]).exists():
        raise LookupError("no rollout found")
    thread = params["threadId"] if method == "thread/resume" else new_id("thread")
    marker = {k.removeprefix(MARKER): v for k, v in params["config"].items() if k.startswith(MARKER)}
    environments[thread] = os.environ | marker
    return {"thread": {"id": thread}, "model": MODEL}


def result_of(method, params):
    turn = turns.get(params.get("threadId"))
    text = "".join(part.get("text", "") for part in params.get("input", ()))
    match method:
        case "initialize":
            return {"userAgent": "roost/0.0.1 (scripted)"}
        case "account/read":
            return {"account": None if CONDITION == "signed-out" else {"type": "apiKey"}}
        case "model/list":
            efforts = [{"reasoningEffort": "low"}, {"reasoningEffort": "high"}]
            return {"data": [{"id": MODEL, "isDefault": True, "supportedReasoningEfforts": efforts}]}
        case "collaborationMode/list":
            return {"data": [{"mode": "plan", "name": "Plan"}]}
        case "thread/start" | "thread/resume" | "thread/fork":
            return open_thread(method, params)
        case "turn/start" | "thread/compact/start":
            while (STATE / "stalled").exists():
                time.sleep(0.005)
            turn = turns[params["threadId"]] = CodexTurn(params["threadId"], text or "/compact")
            unstarted.append(turn)
            return {"turn": {"id": turn.id}}
        case "turn/steer" if not turn.steer(text):
            raise LookupError("no active turn to steer")
        case "turn/interrupt":
            turn.interrupt()
    return {}


def handle(message):
    if "method" not in message:
        replies[message["id"]] = message.get("result", {})
    elif "id" in message:
        try:
            emit({"id": message["id"], "result": result_of(message["method"], message["params"])})
        except LookupError as error:
            emit({"id": message["id"], "error": {"code": -32600, "message": str(error)}})
        if unstarted:  # only after the reply, which an exit or a freeze could otherwise overtake
            unstarted.pop().start()


serve(handle)
