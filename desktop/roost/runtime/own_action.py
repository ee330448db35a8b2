"""Something that Roost does in a turn, shown among the agent's actions."""

from types import TracebackType

from roost.model.chats import new_id
from roost.model.decisions import Request
from roost.model.errors import RoostError
from roost.model.items import ActionKind, Detail, ItemKind, ItemStatus
from roost.model.reports import Asked, ItemReported, Streamed
from roost.model.text import printable
from roost.runtime.live_turn import LiveTurn

_LAST_OUTPUT = 4000


class OwnAction:
    def __init__(self, live: LiveTurn, title: str, command: str = "", *, tells: bool = False) -> None:
        """`tells`: a failure will not end the turn, so it needs a notice of its own."""
        self.exit_code: int | None = None
        self._live, self._title, self._command, self._tells = live, title, command, tells
        self._key = f"roost:{new_id()}"
        self._end_of_output = ""

    @property
    def last_output(self) -> str:
        return printable(self._end_of_output)

    def __enter__(self) -> "OwnAction":
        self._live.is_agents_move = False
        self._report(ItemStatus.RUNNING)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        if isinstance(error, RoostError):
            if self.exit_code is None:
                self.write(f"{error.problem.message}\n{error.problem.diagnostic}")
            self._report(ItemStatus.FAILED)
            if self._tells:
                self._live.recorder.add_notice(error.problem.message, error.problem.diagnostic)
        elif not error:
            self._report(ItemStatus.DONE if self.exit_code == 0 or not self._command else ItemStatus.DENIED)
        self._live.is_agents_move = True

    def write(self, text: str) -> None:
        self._end_of_output = (self._end_of_output + text)[-_LAST_OUTPUT:]
        self._live.take(Streamed(self._key, text))

    async def ask(self, request: Request) -> bool:
        return (await self._live.ask_for_roost(Asked(self._key, request, self._key))).allow

    def _report(self, status: ItemStatus) -> None:
        kind = ActionKind.COMMAND if self._command else ActionKind.TOOL
        detail = Detail(input=self._command, exit_code=self.exit_code)
        self._live.take(
            ItemReported(self._key, ItemKind.ACTION, status, self._title, action=kind, detail=detail)
        )
