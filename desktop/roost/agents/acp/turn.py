"""One running turn: its prompts, its updates and the approvals that it waits for."""

import asyncio
import itertools
from collections.abc import Callable, Iterable
from contextlib import suppress

from roost.agents.acp import permissions, questions, wire
from roost.agents.acp.connection import RpcError
from roost.agents.acp.link import Link
from roost.agents.acp.problems import problem_of, problem_of_stop
from roost.agents.acp.tools import ToolCall, is_costly, read_patch
from roost.agents.acp.translator import Translator
from roost.agents.acp.usage import tokens_of
from roost.agents.channel import PROMPT_RECORD_SECONDS
from roost.agents.cost import added
from roost.agents.shapes import parse, require
from roost.agents.wording import one_line
from roost.host.json_lines import Message
from roost.model.agents import AgentInfo
from roost.model.chats import Tokens, TurnStatus
from roost.model.decisions import Answer
from roost.model.errors import RoostError
from roost.model.reports import Asked, Heard, Report, TurnEnded, UsageReported, Withdrawn

_request_numbers = itertools.count(1)  # an agent's own ids may repeat


class Turn:
    def __init__(
        self, link: Link, agent: AgentInfo, session: str, folder: str, report: Callable[[Report], None]
    ) -> None:
        self.translator = Translator(folder)
        self.is_stopping = False
        self.has_news = asyncio.Event()  # so the agent has the prompt on record
        self._link = link
        self._agent = agent
        self._session = session
        self._folder = folder
        self._report = report
        self._is_over = False
        self._recorded_by = asyncio.get_running_loop().time() + PROMPT_RECORD_SECONDS
        self._waiting: dict[str, asyncio.Future[Answer | None]] = {}
        self._reasons: set[str] = set()
        self._unsaid: list[str] = []
        self._tokens: Tokens | None = None

    async def run(self, blocks: list[Message]) -> TurnEnded:
        try:
            reason = await self._prompt(blocks)
            while reason == "end_turn" and self._unsaid and not self.is_stopping:
                text, self._unsaid = "\n\n".join(self._unsaid), []
                reason = await self._prompt([{"type": "text", "text": text}])
            problem = problem_of_stop(self._agent, reason)
        except RpcError as error:
            reason, problem = "", problem_of(self._agent, error, self._link.sign_in_methods)
        except RoostError as error:
            reason, problem = "", error.problem
        finally:
            self._is_over = True
            self.has_news.set()
            self._cancel_requests()
        if self.is_stopping or reason == "cancelled":
            return TurnEnded(TurnStatus.INTERRUPTED)
        return TurnEnded(TurnStatus.FAILED if problem else TurnStatus.COMPLETED, problem)

    async def interrupt(self) -> None:
        self.is_stopping = True
        with suppress(TimeoutError):
            async with asyncio.timeout_at(self._recorded_by):
                await self.has_news.wait()
        if not self._is_over:
            await self._link.connection.notify("session/cancel", sessionId=self._session)
            self._cancel_requests()

    def tell(self, reports: Iterable[Report]) -> None:
        for report in () if self._is_over else reports:
            self._report(report)

    async def take_tool_call(self, raw: object) -> ToolCall | None:
        if not (given := parse(raw, wire.ToolPatch)):
            return None
        if is_costly(given):
            patch = await asyncio.to_thread(read_patch, given, self._folder)
        else:
            patch = read_patch(given, self._folder)
        self.tell(self.translator.patch(patch) or [Heard()])
        return self.translator.calls[given.tool_call_id]

    async def ask(self, params: Message) -> Message:
        call = await self.take_tool_call(params.get("toolCall"))
        if not call or self.is_stopping or self._is_over:
            return permissions.CANCELLED
        request = permissions.request_for(call, params)
        call.was_asked |= request.kind.may_write
        answer: Answer | None = Answer(allow=False)
        if allowing := permissions.choice_of(params, allow=True):
            item = call.key if self.translator.is_shown(call) else None
            answer = await self._await_answer(Asked(f"request-{next(_request_numbers)}", request, item))
        else:
            complaint = f"Roost declined a request, since {self._agent.name} could not allow it only once."
            self.tell(self.translator.notice(complaint))
        if not answer:
            return permissions.CANCELLED
        if allowing and answer.allow:
            return allowing
        call.was_denied = True
        if self.translator.is_shown(call):
            self.tell([call.report()])
        # A rejection has no room for a reason, so it follows as a prompt: once, or a standing one would loop.
        if answer.reason and answer.reason not in self._reasons:
            self._reasons.add(answer.reason)
            self._unsaid.append(
                f"The user declined “{one_line(request.subject)}”. The reason: {answer.reason}"
            )
        return permissions.choice_of(params, allow=False) or permissions.CANCELLED

    async def put_questions(self, params: Message) -> Message:
        if not (request := questions.request_for(params)) or self.is_stopping or self._is_over:
            return questions.result_of(None)
        self.tell(self.translator.end_stream())
        asked = Asked(f"request-{next(_request_numbers)}", request, None)
        return questions.result_of(await self._await_answer(asked))

    def answer(self, key: str, answer: Answer | None) -> None:
        if (waiting := self._waiting.pop(key, None)) and not waiting.done():
            waiting.set_result(answer)

    async def _await_answer(self, asked: Asked) -> Answer | None:
        self._waiting[asked.key] = asyncio.get_running_loop().create_future()
        waiting = self._waiting[asked.key]
        self.tell([asked])
        try:
            return await waiting
        finally:
            if self._waiting.pop(asked.key, None):  # the agent cancelled its request
                self.tell([Withdrawn(asked.key)])

    def _cancel_requests(self) -> None:
        for key in list(self._waiting):
            self.tell([Withdrawn(key)])
            self.answer(key, None)

    async def _prompt(self, blocks: list[Message]) -> str:
        link = self._link
        reply = await link.connection.call_patiently("session/prompt", sessionId=self._session, prompt=blocks)
        stopped = require(reply, wire.Stopped, self._agent.name)
        self.tell(self.translator.end_stream())
        counted = link.dialect.take_tokens()
        if tokens := tokens_of(stopped.usage) or counted:
            self._tokens = added(self._tokens, tokens)
            self.tell([UsageReported(self._tokens)])
        self._unsaid += await link.dialect.take_unheard()
        return stopped.stop_reason
