"""The control protocol of one Claude Code process."""

from collections.abc import Awaitable, Callable

from roost.agents.channel import Channel, Refused
from roost.agents.claude.about import INFO
from roost.agents.shapes import as_json, text_at
from roost.agents.wording import one_line
from roost.host.child import Child
from roost.host.json_lines import Message, Oversized
from roost.model.errors import Failure, Problem


class Connection(Channel):
    def __init__(self, child: Child) -> None:
        super().__init__(child, INFO.name)
        self.receive: Callable[[Message], Awaitable[None]] | None = None
        self.lose: Callable[[Problem], None] | None = None
        self.startup_errors = ""

    async def call(self, subtype: str, **fields: object) -> Message:
        request = {"subtype": subtype, **fields}
        return await self._call(
            lambda call: {"type": "control_request", "request_id": call, "request": request}
        )

    def say(self, uuid: str, content: str | list[Message]) -> None:
        message = {"role": "user", "content": content}
        self._child.send({"type": "user", "uuid": uuid, "parent_tool_use_id": None, "message": message})

    def reply(self, request: str, response: Message) -> None:
        self._respond({"subtype": "success", "request_id": request, "response": response})

    def refuse(self, request: str) -> None:
        """Claude Code waits for ever on a request that gets no reply."""
        self._respond(
            {"subtype": "error", "request_id": request, "error": "Roost cannot answer this request."}
        )

    def _respond(self, response: Message) -> None:
        self._child.send({"type": "control_response", "response": response})

    async def _on_message(self, message: Message) -> None:
        kind = message.get("type")
        if kind == "control_response" and isinstance(response := message.get("response"), dict):
            self._settle(response.get("request_id"), _outcome(response))
        elif self.receive:
            await self.receive(message)
        elif kind == "control_request":
            self.refuse(text_at(message, "request_id"))
        elif kind == "result":
            self.startup_errors = as_json(message.get("errors"))

    async def _on_oversized(self, line: Oversized, problem: Problem) -> None:
        await self.close(problem)

    def _on_lost(self, problem: Problem) -> None:
        if self.lose:
            self.lose(problem)


def _outcome(response: Message) -> object:
    if response.get("subtype") != "error":
        return response.get("response")
    reason = one_line(text_at(response, "error")) or "no reason given"
    is_of_a_model = response.get("error_code") == "not_found" and "model" in response
    failure = Failure.MODEL if is_of_a_model else Failure.OTHER
    return Refused(f"Claude Code refused: {reason}", as_json(response), failure)
