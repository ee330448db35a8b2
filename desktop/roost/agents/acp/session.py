"""One conversation, in an ACP process of its own."""

import asyncio
from collections.abc import Callable

from roost.agents.acp import history, permissions, questions
from roost.agents.acp.catalog import MODEL, Catalog, Learned
from roost.agents.acp.choosing import Chooser
from roost.agents.acp.connection import UNKNOWN_METHOD, RpcError
from roost.agents.acp.file_requests import READ, WRITE, FileRequests
from roost.agents.acp.link import Link
from roost.agents.acp.opening import open_conversation
from roost.agents.acp.prompts import blocks_of
from roost.agents.acp.read_only import wrote_unasked
from roost.agents.acp.turn import Turn
from roost.agents.acp.usage import dollars_of
from roost.agents.cost import CostMeter
from roost.agents.shapes import as_json, text_at
from roost.agents.wording import ANSWER_NOW, title, with_files
from roost.host.json_lines import Message
from roost.model.agents import AgentInfo, Capability, Probe, SessionSpec
from roost.model.chats import Access, Choice, Prompt, TurnStatus
from roost.model.decisions import Answer
from roost.model.errors import Problem, RoostError
from roost.model.reports import (
    BackgroundWork,
    Described,
    Heard,
    ModelReported,
    Reopened,
    Report,
    Restoration,
    SessionLost,
    SessionSaved,
    Taken,
    Titled,
    TurnEnded,
    UsageReported,
)

_CATALOG_UPDATES = ("available_commands_update", "config_option_update", "current_mode_update")
_TOOL_UPDATES = ("tool_call", "tool_call_update")


class AcpSession:
    def __init__(
        self,
        link: Link,
        agent: AgentInfo,
        spec: SessionSpec,
        learned: Learned,
        report: Callable[[Report], None],
    ) -> None:
        self.has_commands = asyncio.Event()
        self._link = link
        self._agent = agent
        self._spec = spec
        self._listener: Callable[[Report], None] | None = report
        self._catalog = Catalog(learned, link.traits.asking_modes)
        self._files = FileRequests(spec, missing_is_empty=link.traits.reads_before_creating)
        self._id = ""
        self._chooser: Chooser | None = None  # once the conversation is open
        self._turn: Turn | None = None
        self._described: Probe | None = None
        self._notice = ""
        self._title = ""
        self._cost = CostMeter(None)
        self._is_saved = False
        self._was_sent = False  # the last prompt, which a refused choice of model keeps from the agent
        self._is_stopped_early = False  # while its turn was being prepared
        self._still_running: set[str] = set()  # commands that outlived their turn
        link.connection.listener = self

    async def open(self) -> None:
        opened = await open_conversation(self._link, self._agent, self._spec)
        self._id, self._is_saved = opened.session, opened.restoration is not Restoration.NONE
        if not self._is_saved:
            self._cost.take(0)
        self._catalog.take(opened.state)
        chooser = Chooser(self._link, self._agent, self._id, self._catalog)
        await chooser.ask_dialect()
        # A fresh session shows the defaults as they are now.
        defaults = self._link.dialect.defaults if self._is_saved else self._catalog.current_values()
        self._catalog.learned.defaults |= defaults
        if names := ", ".join(opened.refused_servers):
            self._notice = (
                f"{self._agent.name} did not accept these MCP servers, and works without them: {names}."
            )
        self._chooser = chooser
        self._describe()
        if self._spec.bookmark:
            self._report(Reopened(opened.restoration))
        if self._is_saved:
            self._report(SessionSaved(self._id))

    def probe(self) -> Probe:
        return self._catalog.describe(self._link.about(signed_in=True))

    async def send(self, prompt: Prompt, choice: Choice, *, was_refused: bool = False) -> None:
        assert self._chooser
        if Capability.IMAGES not in self._agent.capabilities and any(a.is_image for a in prompt.attachments):
            raise RoostError(f"{self._agent.name} does not take images.")
        self._is_stopped_early = False
        self._was_sent &= was_refused
        if self._was_sent and self._link.dialect.keeps_refused_prompts:
            prompt = Prompt(ANSWER_NOW)
        blocks = await asyncio.to_thread(blocks_of, prompt)
        await self._chooser.apply(choice)
        if problem := self._link.connection.problem:
            raise RoostError(problem.message, problem.diagnostic)
        if self._is_stopped_early:
            self._report(TurnEnded(TurnStatus.INTERRUPTED))
            return
        self._files.attached.update(attachment.path for attachment in prompt.attachments)
        turn = self._turn = Turn(self._link, self._agent, self._id, self._spec.folder, self._report)
        self._was_sent = True
        self._cost.begin_turn()
        self._describe()
        self._report_model()
        if self._notice:
            turn.tell(turn.translator.notice(self._notice))
            self._notice = ""
        self._link.connection.in_background(self._carry(turn, blocks))

    async def steer(self, prompt: Prompt) -> bool:
        if not self._turn or self._turn.is_stopping or prompt.is_command:
            return False
        if any(attachment.is_image for attachment in prompt.attachments):
            return False
        return await self._link.dialect.steer(with_files(prompt.text, prompt.attachments))

    def answer(self, key: str, answer: Answer) -> None:
        if self._turn:
            self._turn.answer(key, answer)

    async def interrupt(self) -> None:
        self._is_stopped_early = not self._turn
        if self._turn:
            await self._turn.interrupt()

    async def close(self) -> None:
        self._listener = None
        await self._link.close()

    async def on_update(self, session: str, update: Message) -> None:
        if self._id and session != self._id:
            return
        for text in self._link.dialect.take_heard() if self._turn else ():
            self._report(Taken(text))
        update = self._link.dialect.restore(update)
        kind, turn = text_at(update, "sessionUpdate"), self._turn
        if kind == "usage_update" and (cost := self._cost.take(dollars_of(update))) and turn:
            turn.tell([UsageReported(cost=cost)])
        if kind in _CATALOG_UPDATES:
            self._take_catalog(update)
        elif kind == "session_info_update":
            self._take_title(title(text_at(update, "title")))
        elif kind in _TOOL_UPDATES:
            await self._take_tool_call(update)
        elif turn:  # outside one, this is the replay of a conversation that is being loaded
            self._note_news(turn)
            turn.tell(turn.translator.feed(update) or [Heard()])

    async def on_request(self, method: str, params: Message) -> Message:
        is_ours = text_at(params, "sessionId") == self._id
        if method == "session/request_permission":
            if not (is_ours and self._turn):
                return permissions.CANCELLED
            self._note_news(self._turn)
            return await self._turn.ask(params)
        if method == questions.METHOD and is_ours and self._turn and self._link.preset.asks_questions:
            return await self._turn.put_questions(params)
        if method in (READ, WRITE) and is_ours and self._link.serves_files:
            return await self._files.serve(method, params)
        raise RpcError(UNKNOWN_METHOD, "Roost cannot answer this request.")

    def on_heard(self) -> None:
        if self._turn:
            self._report(Heard())

    def on_lost(self, problem: Problem) -> None:
        if self._chooser:  # before that, `open` raises
            self._report(SessionLost(problem))
        self._listener = None

    def _report(self, report: Report) -> None:
        if self._listener:
            self._listener(report)

    async def _carry(self, turn: Turn, blocks: list[Message]) -> None:
        ended = await turn.run(blocks)
        self._turn = None
        if ended.status is not TurnStatus.FAILED:
            self._note_news(turn)
        calls = turn.translator.calls.items() if ended.status is TurnStatus.COMPLETED else ()
        self._set_still_running({key for key, call in calls if call.is_running_a_command})
        self._report(ended)
        if self._link.can_list and not self._title and ended.status is TurnStatus.COMPLETED:
            self._take_title(await history.listed_title(self._link, self._spec.folder, self._id))

    def _note_news(self, turn: Turn) -> None:
        """An agent may keep nothing of a session until its first prompt has had an effect."""
        turn.has_news.set()
        if not self._is_saved:
            self._is_saved = True
            self._report(SessionSaved(self._id))

    async def _take_tool_call(self, update: Message) -> None:
        if update.get("status") in ("completed", "failed"):
            self._set_still_running(self._still_running - {text_at(update, "toolCallId")})
        if not (turn := self._turn):
            return
        self._note_news(turn)
        call = await turn.take_tool_call(update)
        is_read_only = self._spec.access is Access.READ_ONLY
        if call and (is_read_only or self._spec.is_worker) and wrote_unasked(call):
            place = "read-only chat" if is_read_only else "worker"
            message = (
                f"{self._agent.name} changed files without asking in this {place}, so Roost stopped "
                f"it. Check what it did: {call.report().text}"
            )
            await self._link.connection.close(Problem(message, as_json(call.input)))

    def _set_still_running(self, calls: set[str]) -> None:
        if bool(calls) != bool(self._still_running):
            self._report(BackgroundWork(bool(calls)))
        self._still_running = calls

    def _take_catalog(self, update: Message) -> None:
        before = self._catalog.of(MODEL)
        self._catalog.take(update)
        if "availableCommands" in update:
            self.has_commands.set()
        if not self._chooser:
            return
        self._describe()
        if self._turn and self._catalog.of(MODEL) != before:
            self._report_model()
        if self._turn and self._chooser.skips_approvals:
            self._link.connection.in_background(self._keep_asking(self._chooser))

    async def _keep_asking(self, chooser: Chooser) -> None:
        try:
            await chooser.keep_asking()
        except RoostError as error:
            await self._link.connection.close(error.problem)

    def _describe(self) -> None:
        if (probe := self.probe()) != self._described:
            self._described = probe
            self._report(Described(probe))

    def _report_model(self) -> None:
        if model := self._catalog.of(MODEL):
            self._report(ModelReported(model.current))

    def _take_title(self, given: str) -> None:
        if given and given != self._title:
            self._title = given
            self._report(Titled(given))
