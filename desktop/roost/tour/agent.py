"""The scripted agent's process. It speaks ACP, and reports no model and no usage, since it has neither."""

import os
from contextlib import suppress
from pathlib import Path

from roost.tour.acting import Actor
from roost.tour.client import Client, Message, Stopped
from roost.tour.story import Say, read_story

MARK = ".roost-tour"  # a file at the top of a tour's folder

_GREETING = {"protocolVersion": 1, "agentCapabilities": {"sessionCapabilities": {"resume": {}}}}
_ELSEWHERE = Say("I am a scripted agent of Roost's tour, and work only in its throwaway project.")
_UNKNOWN_METHOD = {"code": -32601, "message": "The scripted agent does not know this request."}


def serve() -> None:
    client, folders = Client(), {}
    with suppress(BrokenPipeError):
        for request in client.requests():
            params = request.get("params", {})
            result: Message
            match request["method"]:
                case "initialize":
                    result = _GREETING
                case "session/new" | "session/resume":
                    result = {"sessionId": params.get("sessionId") or os.urandom(6).hex()}
                    folders[result["sessionId"]] = Path(params["cwd"]).resolve()
                case "session/prompt":
                    result = {"stopReason": _take_turn(client, params, folders[params["sessionId"]])}
                case _:
                    client.send(id=request["id"], error=_UNKNOWN_METHOD)
                    continue
            client.send(id=request["id"], result=result)


def _take_turn(client: Client, params: Message, folder: Path) -> str:
    message = "\n".join(block.get("text", "") for block in params["prompt"])
    is_in_a_tour = any((each / MARK).is_file() for each in folder.parents)
    beats = read_story().beats_for(message) if is_in_a_tour else (_ELSEWHERE,)
    try:
        Actor(client, params["sessionId"], folder).play(beats)
    except Stopped:
        return "cancelled"
    return "end_turn"
