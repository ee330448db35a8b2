"""One call of a tool: its card, its approval, and the record that precedes its effect."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import ClassVar

from msgspec import Struct

from roost.agents.builtin.entries import Call, Image, Result, Started
from roost.agents.builtin.thread import Thread
from roost.agents.builtin.turn import TurnState
from roost.agents.wording import one_line
from roost.model import limits
from roost.model.decisions import Answer, Request
from roost.model.items import ActionKind, Detail, FileChange, ItemKind, ItemStatus
from roost.model.knowledge import Role
from roost.model.reports import ItemReported, Streamed

_LEAST_ROOM = 4000
_GAP = "\n[{:,} characters are left out here.]\n"


class Denied(Exception):
    def __init__(self, answer: Answer) -> None:
        super().__init__(f"This was not allowed, and nothing was done. {answer.reason}".strip())


class Tool(Struct, forbid_unknown_fields=True):
    """A subclass's fields are the arguments, and its docstring is what the model reads."""

    name: ClassVar[str]
    kind: ClassVar[ActionKind | None]  # None for one that is not shown as an action

    def label(self, folder: str) -> str:
        return self.name

    async def run(self, act: "Act") -> str:
        """Gives the result for the model. A failure is raised as RoostError."""
        raise NotImplementedError


class Act:
    def __init__(
        self,
        turn: TurnState,
        thread: Thread,
        call: Call,
        parent: str | None,
        delegate: Callable[[Role, str, str], Awaitable[str]],
    ) -> None:
        self.turn, self.place, self.thread, self.call = turn, turn.place, thread, call
        self.key = turn.new_key()
        self.delegate = delegate
        self.images: tuple[Image, ...] = ()
        self.versions: dict[str, str] = {}
        self.shows_result = True
        self.is_shown = False
        self._parent = parent

    @property
    def room(self) -> int:
        """The characters that a result may have: about a quarter of the context, at most."""
        return min(limits.TOOL_RESULT_CHARACTERS, max(_LEAST_ROOM, self.turn.context_size * 3 // 4))

    def begin(self, kind: ActionKind, label: str) -> None:
        self.is_shown = True
        text = one_line(self.place.hide(label))
        self.turn.report(
            ItemReported(self.key, ItemKind.ACTION, ItemStatus.RUNNING, text, self._parent, kind)
        )

    def show(self, detail: Detail | None = None, paths: tuple[str, ...] | None = None) -> None:
        self.turn.report(
            ItemReported(self.key, ItemKind.ACTION, ItemStatus.RUNNING, paths=paths, detail=detail)
        )

    def write(self, output: str) -> None:
        self.turn.report(Streamed(self.key, self.place.hide(output)))

    def show_changes(self, *changes: FileChange) -> tuple[FileChange, ...]:
        shown = tuple(replace(each, diff=self.place.hide(each.diff)) for each in changes)
        paths = tuple(path for each in shown for path in (each.path, each.moved_to) if path)
        self.show(Detail(changes=shown), paths)
        return shown

    async def ask(self, request: Request) -> Answer:
        """Raises Denied."""
        request = replace(request, folder=self.place.folder, raw=self.place.hide(self.call.arguments))
        answer = await self.turn.ask(request, self.key if self.is_shown else None)
        if not answer.allow:
            raise Denied(answer)
        return answer

    async def start(self) -> None:
        """Before any effect. After a crash, neither the user nor the model takes it for never tried."""
        await self.thread.add(Started())

    def finish(self, status: ItemStatus, said: str) -> Result:
        said = self.place.hide(said).encode(errors="replace").decode()
        if self.is_shown:
            pictures = tuple(image.data for image in self.images)
            detail = Detail(output=said if self.shows_result else "", images=pictures)
            self.turn.report(ItemReported(self.key, ItemKind.ACTION, status, detail=detail))
        versions = self.versions if status is ItemStatus.DONE else {}
        return Result(self.call.id, self.call.tool, status, _within(said, self.room), self.images, versions)


def _within(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    half = (room - len(_GAP.format(len(text)))) // 2
    return text[:half] + _GAP.format(len(text) - 2 * half) + text[-half:]
