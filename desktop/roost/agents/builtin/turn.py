"""What the root agent and its sub-agents share within one turn: the model, the user and the count."""

import asyncio
import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace

from roost.agents.builtin.endpoint.terms import ModelRequest
from roost.agents.builtin.entries import Message, Said, ToolSpec
from roost.agents.builtin.workplace import Workplace
from roost.agents.cost import added
from roost.model.chats import ContextUse, Tokens, new_id
from roost.model.decisions import Answer, Request
from roost.model.items import Detail, ItemKind, ItemStatus
from roost.model.reports import Asked, ItemReported, ModelReported, Report, UsageReported

ASSUMED_CONTEXT = 32_768


class TurnState:
    def __init__(
        self,
        place: Workplace,
        model: str,
        effort: str | None,
        report: Callable[[Report], None],
        told: set[str],
    ) -> None:
        """`told` is what this session has said already, and need not say in every turn."""
        self.place = place
        self.model = model
        self.report = report
        self.known_size: int | None = None
        self.steered: list[Said] = []
        self.takes_steering = False
        options = place.endpoint.options(model)
        self.options = replace(
            options, effort=effort or options.effort, no_images=not place.endpoint.takes_images(model)
        )
        self._told = told
        self._numbers = itertools.count()
        self._answers: dict[str, asyncio.Future[Answer]] = {}
        self._tokens = Tokens()
        self._reported_model = ""
        self._prefix = new_id()  # a refused prompt is sent again within the same turn of the chat

    @property
    def context_size(self) -> int:
        return self.known_size or ASSUMED_CONTEXT

    async def learn_size(self) -> None:
        self.known_size = self.known_size or await self.place.endpoint.context_size(self.model)

    def request(
        self, instructions: str, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()
    ) -> ModelRequest:
        return ModelRequest(self.model, self.options, instructions, messages, tools)

    def new_key(self) -> str:
        return f"{self._prefix}-{next(self._numbers)}"

    def notice(self, text: str, detail: str = "", parent: str | None = None, key: str = "") -> None:
        shown = Detail(output=self.place.hide(detail))
        self.report(
            ItemReported(key or self.new_key(), ItemKind.NOTICE, ItemStatus.DONE, text, parent, detail=shown)
        )

    def notice_once(self, text: str, detail: str = "") -> None:
        if text + detail not in self._told:
            self._told.add(text + detail)
            self.notice(text, detail)

    async def ask(self, request: Request, item: str | None) -> Answer:
        key = self.new_key()
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._answers[key] = answer
        self.report(Asked(key, request, item))
        return await answer

    def answer(self, key: str, answer: Answer) -> None:
        if (waiting := self._answers.pop(key, None)) and not waiting.done():
            waiting.set_result(answer)

    def name_model(self, model: str) -> None:
        if model and model != self._reported_model:
            self._reported_model = model
            self.report(ModelReported(model))

    def count(self, spent: Tokens | None) -> None:
        if spent:
            self._tokens = added(self._tokens, spent)
            self.report(UsageReported(self._tokens))

    def show_context(self, used: int) -> None:
        if used and self.known_size:
            spent = self._tokens if self._tokens != Tokens() else None
            self.report(UsageReported(spent, context=ContextUse(used, self.known_size)))
