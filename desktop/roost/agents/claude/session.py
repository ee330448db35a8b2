"""One conversation, in a Claude Code process of its own."""

import asyncio
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from roost.agents.channel import PROMPT_RECORD_SECONDS, Refused
from roost.agents.claude import guard, hooks, read_only, requests, wire, worker
from roost.agents.claude.choosing import Chooser
from roost.agents.claude.connection import Connection
from roost.agents.claude.prompts import content_of
from roost.agents.claude.tool_servers import is_for_roost
from roost.agents.claude.transcripts import Transcripts
from roost.agents.claude.translator import OpenTurn, Translator
from roost.agents.shapes import parse, text_at
from roost.agents.wording import ANSWER_NOW
from roost.host.json_lines import Message
from roost.model import limits
from roost.model.agents import SessionSpec
from roost.model.chats import Access, Choice, Prompt
from roost.model.decisions import Answer, Surroundings
from roost.model.errors import Problem, RoostError
from roost.model.items import Detail
from roost.model.reports import Asked, Heard, Report, SessionLost, SessionSaved, TurnEnded, Withdrawn

_LAST_RECORD_SECONDS = 0.6
_FIRST_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class _Waiting:
    asked: wire.Permission
    is_in_hook: bool


class ClaudeSession:
    def __init__(
        self,
        connection: Connection,
        spec: SessionSpec,
        environment: Mapping[str, str],
        surroundings: Surroundings,
        report: Callable[[Report], None],
        *,
        cost_so_far: float | None,
        is_elsewhere: bool,
    ) -> None:
        self._is_elsewhere = is_elsewhere
        self._connection = connection
        self._spec = spec
        self._surroundings = surroundings
        self._transcripts = Transcripts(environment)
        self._listener: Callable[[Report], None] | None = report
        self._translator = Translator(spec.folder, cost_so_far)
        self._waiting: dict[str, _Waiting] = {}
        self._allowed: list[wire.Permission] = []  # in a hook, after which Claude Code may ask again
        self._attached: set[str] = set()
        self._shell_folders: dict[str, str] = {}  # by tool call, for this turn
        self._chooser = Chooser(connection, environment, is_resumed=spec.bookmark is not None)
        self._prompts: list[str] = []  # the ids of the last turn's
        self._saved = ""
        self._recording: asyncio.Task[None] | None = None
        connection.receive, connection.lose = self._receive, self._lose

    async def send(self, prompt: Prompt, choice: Choice, *, was_refused: bool = False) -> None:
        if not was_refused:
            self._prompts = []
        elif not await self._take_back_refused():
            prompt = Prompt(ANSWER_NOW)
        content = await asyncio.to_thread(content_of, prompt)
        await self._chooser.apply(choice)
        self._translator.context_size = self._chooser.context_size
        if problem := self._connection.problem:
            raise RoostError(problem.message, problem.diagnostic)
        prompt_id = self._say(self._translator.begin(), prompt, content)
        if not self._spec.is_private:
            self._recording = self._connection.in_background(
                self._await_record(prompt_id, limits.AGENT_REPLY_SECONDS)
            )

    async def steer(self, prompt: Prompt) -> bool:
        turn = self._translator.turn
        content = await asyncio.to_thread(content_of, prompt)
        if not turn or turn is not self._translator.turn or self._connection.problem:
            return False
        if turn.is_stopping or turn.is_refused or prompt.is_command:
            return False
        self._say(turn, prompt, content)
        return True

    def answer(self, key: str, answer: Answer) -> None:
        if not (waiting := self._waiting.pop(key, None)):
            return
        if not answer.allow:
            self._mark_denied(waiting.asked.tool_use_id)
        elif waiting.is_in_hook:
            self._allowed.append(waiting.asked)
        response = requests.response(waiting.asked, answer)
        self._connection.reply(key, worker.verdict(response) if waiting.is_in_hook else response)

    async def interrupt(self) -> None:
        if not (turn := self._translator.turn):
            return
        turn.is_stopping = True
        if self._recording:
            await asyncio.wait([self._recording], timeout=PROMPT_RECORD_SECONDS)
        await self._connection.call("interrupt", cancel_queued=True)

    async def close(self) -> None:
        self._listener = None
        await self._connection.close()

    def _report(self, report: Report) -> None:
        if self._listener:
            self._listener(report)

    def _lose(self, problem: Problem) -> None:
        self._report(SessionLost(problem))
        self._listener = None

    def _say(self, turn: OpenTurn, prompt: Prompt, content: str | list[Message]) -> str:
        prompt_id = str(uuid.uuid4())
        turn.unread.add(prompt_id)
        self._prompts.append(prompt_id)
        self._attached.update(attachment.path for attachment in prompt.attachments)
        self._connection.say(prompt_id, content)
        return prompt_id

    async def _take_back_refused(self) -> bool:
        """Whether the conversation is now free of the last turn's prompt."""
        if len(self._prompts) == 1:  # what was steered in would be lost with it
            with suppress(Refused):
                told = await self._connection.call(
                    "rewind_conversation", target_message_uuid=self._prompts[0]
                )
                if told.get("rewound") is True:
                    self._prompts = []
        return not self._prompts

    async def _await_record(self, message: str, seconds: float) -> bool:
        """Claude Code names a session before it has written it, and writes each message a little late."""
        deadline = asyncio.get_running_loop().time() + seconds
        pause = _FIRST_POLL_SECONDS
        while True:
            session = self._translator.session
            if session and self._is_elsewhere:
                break  # its transcripts are out of sight, so its word has to do
            if await asyncio.to_thread(self._transcripts.holds, session, message):
                break
            if asyncio.get_running_loop().time() > deadline:
                return False
            await asyncio.sleep(pause)
            pause *= 1.2
        if session != self._saved:
            self._saved = session
            self._report(SessionSaved(session))
        return True

    async def _receive(self, message: Message) -> None:
        key = text_at(message, "request_id")
        match message:
            case {"type": "control_request", "request": {"subtype": "can_use_tool"} as request}:
                await self._on_permission(key, request)
            case {"type": "control_request", "request": {"subtype": "hook_callback", "input": dict(call)}}:
                await self._guard(key, call)
            case {"type": "control_request"}:
                self._connection.refuse(key)
                self._report(Heard())
            case {"type": "control_cancel_request"}:
                self._report(Withdrawn(key) if self._waiting.pop(key, None) else Heard())
            case _:
                await self._translate(message)

    async def _translate(self, message: Message) -> None:
        turn = self._translator.turn
        was_refused = turn and turn.is_refused
        for report in self._translator.feed(message):
            self._report(await self._confirmed(report) if isinstance(report, TurnEnded) else report)
        if turn and turn.is_refused and not was_refused:
            self._connection.in_background(self._connection.call("interrupt", cancel_queued=True))

    async def _confirmed(self, ended: TurnEnded) -> TurnEnded:
        self._shell_folders.clear()
        self._allowed.clear()
        while self._waiting:
            key, waiting = self._waiting.popitem()
            self._refuse(key, is_in_hook=waiting.is_in_hook)
        if self._spec.is_private:
            return replace(ended, bookmark=None)
        recording, point = self._recording, ended.bookmark and ended.bookmark.point
        is_recorded = point and await self._await_record(point, _LAST_RECORD_SECONDS)
        if recording and is_recorded:
            recording.cancel()
        return ended if is_recorded else replace(ended, bookmark=None)

    async def _on_permission(self, key: str, raw: Message) -> None:
        asked = parse(raw, wire.Permission)
        if asked and (asked in self._allowed or is_for_roost(raw, self._spec) or self._reads_attached(asked)):
            self._connection.reply(key, requests.response(asked, Answer(allow=True)))
            self._report(Heard())
        else:
            await self._ask(key, asked, raw, is_in_hook=False)

    def _reads_attached(self, asked: wire.Permission) -> bool:
        """Attaching it was the permission. `--add-dir` would open the rest of Roost's data too."""
        return asked.tool_name == "Read" and text_at(asked.input, "file_path") in self._attached

    def _refuse(self, key: str, *, is_in_hook: bool) -> None:
        if is_in_hook:  # one that fails lets the call go on
            self._connection.reply(key, hooks.decision("deny", "Roost cannot answer this request."))
        else:
            self._connection.refuse(key)

    async def _ask(self, key: str, asked: wire.Permission | None, raw: Message, *, is_in_hook: bool) -> None:
        if not asked or not (turn := self._translator.turn):
            self._refuse(key, is_in_hook=is_in_hook)
            self._report(Heard())
            return
        folder = self._shell_folders.get(asked.tool_use_id or "") or self._spec.folder
        request = await asyncio.to_thread(requests.read_request, asked, raw, folder)
        action = turn.content.actions.get(asked.tool_use_id or "")
        if action and request.changes:
            self._report(replace(action, detail=Detail(changes=request.changes)))
        self._waiting[key] = _Waiting(asked, is_in_hook)
        self._report(
            Asked(key, replace(request, surroundings=self._surroundings), action.key if action else None)
        )

    async def _guard(self, key: str, call: Message) -> None:
        # Its shell stays wherever the last command went, and only a hook is told where that is.
        self._shell_folders[text_at(call, "tool_use_id")] = text_at(call, "cwd")
        may_write = self._spec.access is Access.WRITE
        if may_write and not self._spec.is_worker:
            setting = (self._spec.folder, self._surroundings, self._transcripts.notes)
            self._connection.reply(key, await asyncio.to_thread(guard.verdict, call, *setting))
        elif read_only.only_reads(call, self._transcripts.plans) or is_for_roost(call, self._spec):
            self._connection.reply(key, {})
        elif may_write:
            await self._ask(key, hooks.asked_in(call), call, is_in_hook=True)
        else:
            self._mark_denied(text_at(call, "tool_use_id"))
            self._connection.reply(key, read_only.DENIAL)
        self._report(Heard())

    def _mark_denied(self, action: str | None) -> None:
        if action and self._translator.turn:
            self._translator.turn.content.denied.add(action)
