"""The tools that each role has, and carrying out a model's call of one."""

import asyncio
from collections.abc import Callable, Iterable
from functools import cache
from inspect import cleandoc

import msgspec

from roost.agents.builtin.endpoint.terms import Interruption
from roost.agents.builtin.entries import Result, ToolSpec
from roost.agents.builtin.tools import commands, editing, reading, remembering, talking
from roost.agents.builtin.tools.act import Act, Denied, Tool
from roost.model.errors import RoostError
from roost.model.items import ActionKind, Detail, ItemStatus
from roost.model.knowledge import Role

Offered = tuple[ToolSpec, Callable[[str], Tool]]  # with what makes it from a call's arguments

_READING = (
    reading.ReadFile,
    reading.ListFiles,
    reading.SearchFiles,
    reading.ShowChanges,
    reading.EditorContext,
)
_EDITING = (editing.WriteFile, editing.PatchFile, editing.RenameFile, editing.DeleteFile, editing.MakeFolder)
_OF_THE_ROOT = (talking.SetTodos, talking.AskUser, talking.Delegate)


class Toolbox:
    def __init__(self, role: Role, *, may_write: bool, may_run: bool, has_memory: bool) -> None:
        tools: list[type[Tool]] = [*_READING, *_EDITING * may_write]
        if may_write and may_run:  # so a reviewer has none, since a command can edit
            tools.append(commands.RunCommand)
        if role is Role.ROOT:
            tools += _OF_THE_ROOT
        if role is Role.ROOT and has_memory:
            tools += [remembering.Recall, remembering.ProposeForgetting, *[remembering.Remember] * may_write]
        self._offered: dict[str, Offered] = {}
        self.add(map(_offer, tools))

    @property
    def specs(self) -> list[ToolSpec]:
        return [spec for spec, _ in self._offered.values()]

    def add(self, more: Iterable[Offered]) -> None:
        self._offered |= {offered[0].name: offered for offered in more}

    async def carry_out(self, act: Act, why_not: str) -> Result:
        """With `why_not`, it is only shown, as skipped."""
        try:
            tool = self._made(act)
        except RoostError as error:
            act.begin(ActionKind.TOOL, act.call.tool)
            act.show(Detail(input=act.place.hide(act.call.arguments)))
            return act.finish(ItemStatus.SKIPPED if why_not else ItemStatus.FAILED, why_not or str(error))
        if tool.kind:
            act.begin(tool.kind, tool.label(act.place.folder))
        if why_not:
            return act.finish(ItemStatus.SKIPPED, why_not)
        try:
            return act.finish(ItemStatus.DONE, await tool.run(act))
        except (asyncio.CancelledError, Interruption):  # the latter, of a sub-agent's model
            act.finish(ItemStatus.INTERRUPTED, "")
            raise
        except Denied as denial:
            return act.finish(ItemStatus.DENIED, str(denial))
        except (RoostError, OSError, ValueError) as error:  # a ValueError is a name that no file can have
            return act.finish(ItemStatus.FAILED, str(error))

    def _made(self, act: Act) -> Tool:
        if act.call.tool not in self._offered:
            raise RoostError(f"There is no tool {act.call.tool} here. There are: {', '.join(self._offered)}.")
        try:
            return self._offered[act.call.tool][1](act.call.arguments.strip() or "{}")
        except (msgspec.DecodeError, UnicodeError) as error:
            raise RoostError(f"The arguments are wrong: {error}.") from error


@cache
def _offer(tool: type[Tool]) -> Offered:
    _, shapes = msgspec.json.schema_components([tool])
    for shape in shapes.values():
        for unread in ("title", "description", "additionalProperties"):
            shape.pop(unread, None)
    schema = shapes.pop(tool.__name__) | ({"$defs": shapes} if shapes else {})
    description = " ".join(cleandoc(tool.__doc__ or "").split())

    def made(arguments: str) -> Tool:
        # Small models quote their numbers, and send null for what they mean to leave out.
        given = msgspec.json.decode(arguments, type=dict[str, object])
        return msgspec.convert(
            {name: each for name, each in given.items() if each is not None}, tool, strict=False
        )

    return ToolSpec(tool.name, description, schema), made
