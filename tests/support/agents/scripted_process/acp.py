"""A stand-in for an ACP agent, for faults, load and capabilities that the real ones lack."""

import itertools
import json
import os

from stage import CONDITION, STATE, Turn, emit, new_id, replies, serve

TRAITS = (STATE / "traits").read_text().split()
OPTIONS = [
    {"optionId": "1", "name": "Always", "kind": "allow_always"},
    {"optionId": "2", "name": "Never", "kind": "reject_always"},
    {"optionId": "3", "name": "No", "kind": "reject_once"},
    {"optionId": "4", "name": "Yes", "kind": "allow_once"},
]
MODES = ("yolo", "ask", "plan")
current = {
    "model": "north/swift",
    "effort": "low",
    "mode": "yolo" if "yolo" in TRAITS else "ask",
    "tone": "dry",
    "brief": False,
    "auto_approve": False,
}
turns = []
request_ids = itertools.count()  # the same in every process, and the same as Roost's own


class Refusal(Exception):
    pass


def send(**message):
    emit({"jsonrpc": "2.0", **message})


def notify(session, update):
    send(method="session/update", params={"sessionId": session, "update": update})


def chunk(speaker, text, **fields):
    return {"sessionUpdate": f"{speaker}_message_chunk", "content": {"type": "text", "text": text}, **fields}


def record(session, **entry):
    with (STATE / f"{session}.jsonl").open("a") as transcript:
        print(json.dumps(entry), file=transcript)


def recorded(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


class AcpTurn(Turn):
    def __init__(self, request, session, prompt):
        super().__init__(prompt, dict(os.environ))
        self.prompt_request, self.session = request, session
        self.calls = {}
        self.ending = None

    def addressed(self, message):
        return message

    def begin(self):
        record(self.session, speaker="user", text=self.prompt)

    def end(self, outcome):
        result = {"stopReason": "end_turn" if outcome == "completed" else "cancelled"}
        send(id=self.prompt_request, **self.ending or {"result": result})

    def finish(self, reply):
        self.ending = reply

    def update(self, update):
        notify(self.session, update)

    def message(self, pieces):
        message, said = new_id("message"), []
        for piece in pieces:
            said.append(piece)
            self.update(chunk("agent", piece, messageId=message))
        record(self.session, speaker="agent", text="".join(said))

    def ask(self, method, params):
        key = next(request_ids)
        self.calls[key] = params.get("toolCall", {}).get("toolCallId")
        send(id=key, method=method, params={"sessionId": self.session, **params})
        return key

    def request(self, method, params):
        key = self.ask(method, params)
        self._wait(lambda: key in replies)
        self.say(json.dumps(replies[key]))

    def say_options(self):
        self.say(json.dumps(current))

    def start_command(self, command):
        call = {"toolCallId": new_id("call"), "title": command, "kind": "execute", "status": "in_progress"}
        self.update({"sessionUpdate": "tool_call", "rawInput": {"command": command}, **call})
        return call["toolCallId"]

    def result(self, call, status, output=""):
        content = [{"type": "content", "content": {"type": "text", "text": output}}]
        self.update(
            {"sessionUpdate": "tool_call_update", "toolCallId": call, "status": status, "content": content}
        )

    def command_output(self, output):
        self.result(self.start_command("cat big"), "completed", output)

    def ask_command(self, command):
        call = {"toolCallId": self.start_command(command)}
        return self.ask("session/request_permission", {"toolCall": call, "options": OPTIONS})

    def is_allowed(self, reply):
        return reply["outcome"].get("optionId") == "4"

    def finish_command(self, key, reply):
        allowed = self.is_allowed(reply)
        self.result(self.calls[key], "completed" if allowed else "failed")
        return allowed

    def ask_unknown(self):
        return self.ask("novelty/ask", {})


def values(*names):
    return [{"value": name, "name": name.title()} for name in names]


def catalog():
    if "older-controls" in TRAITS:
        models = [{"modelId": name, "name": name} for name in ("north/swift", "south/swift")]
        modes = [{"id": name, "name": name.title()} for name in MODES]
        return {
            "models": {"currentModelId": current["model"], "availableModels": models},
            "modes": {"currentModeId": current["mode"], "availableModes": modes},
        }
    if "controls" not in TRAITS:
        return {}
    north = [{"value": "north/swift", "name": "Swift"}]
    south = [{"value": "south/swift", "name": "Swift"}, {"value": "south/deep", "name": "Deep"}]
    south[1]["available"] = False
    routes = [
        {"group": "n", "name": "North", "options": north},
        {"group": "s", "name": "South", "options": south},
    ]
    options = {
        "model": {"category": "model", "options": routes},
        "effort": {"category": "thought_level", "options": values("low", "high")},
        "mode": {"category": "mode", "options": values(*MODES)},
        "tone": {"options": values("dry", "warm")},
        "brief": {"type": "boolean"},
        "auto_approve": {"type": "boolean"},
    }
    return {
        "configOptions": [
            {"id": key, "name": key.title(), "type": "select", "currentValue": current[key], **fields}
            for key, fields in options.items()
        ]
    }


def greeting():
    name = next((each.removeprefix("name=") for each in TRAITS if each.startswith("name=")), "scripted")
    return {
        "protocolVersion": 1,
        "agentInfo": {"name": name, "version": "0.0.1"},
        "authMethods": [{"id": "browser", "name": "Browser"}, {"id": "key", "name": "Key"}],
        "agentCapabilities": {
            "loadSession": "load" in TRAITS,
            "promptCapabilities": {"image": "images" in TRAITS},
            "mcpCapabilities": {"http": "http" in TRAITS},
            "sessionCapabilities": {each: {} for each in ("resume", "list") if each in TRAITS},
        },
    }


def open_session(method, params):
    if CONDITION == "signed-out":
        raise Refusal(-32000, "Who are you?")
    if params["mcpServers"] and "refuses-mcp" in TRAITS:
        raise Refusal(-32602, "No MCP servers, please")
    session = params.get("sessionId") or new_id("session")
    if method == "new":
        record(session, cwd=params["cwd"])
    elif method not in TRAITS:
        raise Refusal(-32601, "Method not found")
    elif not (transcript := STATE / f"{session}.jsonl").exists():
        raise Refusal(-32002, "Resource not found")
    elif method == "load":
        for entry in recorded(transcript)[1:]:
            notify(session, chunk(entry["speaker"], entry["text"]))
    commands = [{"name": "compact", "description": "Shorten the conversation"}]
    notify(session, {"sessionUpdate": "available_commands_update", "availableCommands": commands})
    return {"sessionId": session, **catalog()}


def page(cursor):
    """One conversation at a time. Only a prompt that begins with "Title: " gives it a title."""
    found = [(path.stem, recorded(path)) for path in sorted(STATE.glob("*.jsonl"))]
    sessions = [
        {"sessionId": session, "cwd": entries[0]["cwd"], "title": entries[1]["text"].partition("Title: ")[2]}
        for session, entries in found
        if entries[1:]
    ]
    following = {"nextCursor": str(cursor + 1)} if sessions[cursor + 1 :] else {}
    return {"sessions": sessions[cursor : cursor + 1], **following}


def answer(method, params):
    match method.removeprefix("session/"):
        case "initialize":
            return greeting()
        case "new" | "load" | "resume" as way:
            return open_session(way, params)
        case "list":
            return page(int(params.get("cursor", 0)))
        case "set_config_option":
            current.update({} if "stuck" in TRAITS else {params["configId"]: params["value"]})
            return catalog()
        case "set_mode" | "set_model" as setter:
            option = setter.removeprefix("set_")
            current[option] = params[f"{option}Id"]
            return {}
    raise Refusal(-32601, "Method not found")


def handle(message):
    method, params = message.get("method"), message.get("params")
    if not method:
        replies[message["id"]] = message.get("result") or message.get("error") or {}
    elif method == "session/prompt":
        text = "".join(block.get("text", "") for block in params["prompt"])
        turns.append(AcpTurn(message["id"], params["sessionId"], text))
        turns[-1].start()
    elif method == "session/cancel":
        turns[-1].interrupt()
    elif "id" in message:
        try:
            send(id=message["id"], result=answer(method, params))
        except Refusal as refusal:
            send(id=message["id"], error=dict(zip(("code", "message"), refusal.args, strict=True)))


serve(handle)
