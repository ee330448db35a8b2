"""A stand-in for Claude Code's stream-json mode, for faults and load."""

import json
import os
import sys
from pathlib import Path

from stage import ARGUMENTS, CONDITION, Turn, emit, new_id, replies, serve

MODEL = "scripted-model"
TRANSCRIPTS = Path.home() / ".claude/projects/scripted"
RESUMED = next((each.partition("=")[2] for each in ARGUMENTS if each.startswith("--resume=")), None)
SESSION = RESUMED if RESUMED and "--fork-session" not in ARGUMENTS else new_id("session")
GREETING = {
    "claude_code_version": "0.0.1",
    "account": {"tokenSource": "none"} | ({} if CONDITION == "signed-out" else {"apiKeySource": "scripted"}),
    "models": [{"value": "default", "displayName": "Scripted", "supportedEffortLevels": ["low", "high"]}],
    "commands": [{"name": "compact"}],
}
turns = []


def record(kind, content, uuid=None, **fields):
    uuid = uuid or new_id("message")
    TRANSCRIPTS.mkdir(parents=True, exist_ok=True)
    with (TRANSCRIPTS / f"{SESSION}.jsonl").open("a") as transcript:
        print(json.dumps({"uuid": uuid}), file=transcript)
    emit({"type": kind, "uuid": uuid, "message": {"model": MODEL, "content": content}, **fields})


def system(subtype, **fields):
    emit({"type": "system", "subtype": subtype, **fields})


def request(subtype, **fields):
    key = new_id("request")
    emit({"type": "control_request", "request_id": key, "request": {"subtype": subtype, **fields}})
    return key


class ClaudeTurn(Turn):
    def __init__(self, uuid, prompt):
        super().__init__(prompt, dict(os.environ))
        self.uuids = [uuid]
        self.calls = {}

    def addressed(self, message):
        return message

    def begin(self):
        system("session_state_changed", state="running")
        system("init", session_id=SESSION)
        record("user", "", self.uuids[0], isReplay=True)

    def end(self, outcome):
        reason = "completed" if outcome == "completed" else "aborted_streaming"
        emit({"type": "result", "terminal_reason": reason, "user_message_uuids": self.uuids})
        system("session_state_changed", state="idle")

    def message(self, pieces):
        emit({"type": "stream_event", "event": {"type": "message_start", "message": {"model": MODEL}}})
        said = []
        for piece in pieces:
            said.append(piece)
            delta = {"type": "text_delta", "text": piece}
            emit({"type": "stream_event", "event": {"type": "content_block_delta", "delta": delta}})
        record("assistant", [{"type": "text", "text": "".join(said)}])

    def call(self, tool, arguments):
        call = new_id("tool")
        record("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": arguments}])
        return call

    def ask(self, tool, arguments):
        call = self.call(tool, arguments)
        key = request("can_use_tool", tool_name=tool, input=arguments, tool_use_id=call)
        self.calls[key] = call
        return key

    def result(self, call, output, is_error=False):
        record(
            "user", [{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": is_error}]
        )

    def start_command(self, command):
        return self.call("Bash", {"command": command})

    def command_output(self, output):
        self.result(self.start_command("cat big"), output)

    def ask_command(self, command):
        return self.ask("Bash", {"command": command})

    def is_allowed(self, reply):
        return reply.get("behavior") == "allow"

    def finish_command(self, key, reply):
        allowed = self.is_allowed(reply)
        self.result(self.calls[key], reply.get("message", ""), not allowed)
        return allowed

    def ask_question(self, text, options):
        self.asked = self.ask("AskUserQuestion", {"questions": [{"question": text, "options": options}]})
        return self.asked

    def chosen(self, reply):
        self.finish_command(self.asked, reply)
        return ", ".join(reply.get("updatedInput", {}).get("answers", {}).values())

    def ask_unknown(self):
        return request("novelty")

    def reconnecting(self):
        system("api_retry", attempt=1, error_status=None)


def on_prompt(uuid, content):
    text = content if isinstance(content, str) else "".join(block.get("text", "") for block in content)
    if turns:
        turns[-1].uuids.append(uuid)
        if not turns[-1].is_over and turns[-1].steer(text):
            return
        turns[-1].uuids.pop()
    turns.append(ClaudeTurn(uuid, text))
    turns[-1].start()


def handle(message):
    if message["type"] == "user":
        on_prompt(message["uuid"], message["message"]["content"])
    elif message["type"] == "control_response":
        replies[message["response"]["request_id"]] = message["response"].get("response", {})
    else:
        subtype = message["request"]["subtype"]
        if subtype == "interrupt" and turns:
            turns[-1].interrupt()
        response = {"subtype": "success", "request_id": message["request_id"]}
        body = GREETING if subtype == "initialize" else {}
        emit({"type": "control_response", "response": response | {"response": body}})


if ARGUMENTS == ["auth", "status"]:
    emit({"authMethod": "none"})
elif RESUMED and not (TRANSCRIPTS / f"{RESUMED}.jsonl").exists():
    emit({"type": "result", "errors": ["No conversation found"]})
    sys.exit(1)
else:
    serve(handle)
