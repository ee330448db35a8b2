"""Running a shell command, within limits and without the model keys."""

import asyncio
from typing import Annotated

from msgspec import Meta

from roost.agents.builtin.tools.act import Act, Denied, Tool
from roost.host.shell import run_shell
from roost.model import limits
from roost.model.decisions import Answer, Option, Question, Request, RequestKind
from roost.model.editors import listed
from roost.model.errors import RoostError
from roost.model.items import ActionKind, Detail
from roost.model.reports import Heard

_SAVED, _ANYWAY = "I have saved", "Run without saving"
_PATIENT = {"PAGER": "cat", "GIT_PAGER": "cat", "GIT_EDITOR": "false", "GIT_TERMINAL_PROMPT": "0"}
_LONGEST_LINE = 65_536
_HEARTBEAT_SECONDS = 20


class RunCommand(Tool):
    """Run a command with POSIX sh in your folder. It gets no input, and must end by itself.
    What it leaves in the background is ended with it.
    """

    name, kind = "run_command", ActionKind.COMMAND
    command: Annotated[str, Meta(min_length=1)]
    seconds: Annotated[int, Meta(ge=1, le=limits.COMMAND_SECONDS, description="Its time limit.")] = 120

    def label(self, folder: str) -> str:
        return self.command

    async def run(self, act: Act) -> str:
        place = act.place
        act.show(Detail(input=self.command))
        await _ask_to_save(act)
        await act.ask(Request(RequestKind.COMMAND, self.command))
        await act.start()
        output, heartbeat = _Output(act), asyncio.create_task(_keep_hearing(act))
        try:
            async with asyncio.timeout(self.seconds):
                # Unlike a project's own commands, a model's expect to go on after a line that fails.
                command, added = f"set +e; {self.command}", {**_PATIENT, **place.spec.marker}
                exit_code = await run_shell(
                    place.launcher, command, place.folder, added, output.take, place.withheld
                )
        except TimeoutError:
            raise RoostError(output.ending(f"It was ended after {self.seconds} seconds.")) from None
        except _Flood:
            why = f"It was ended, as it printed over {limits.COMMAND_OUTPUT_CHARACTERS:,} characters."
            raise RoostError(output.ending(why)) from None
        finally:
            heartbeat.cancel()
        act.show(Detail(exit_code=exit_code))
        if exit_code:
            raise RoostError(output.ending())  # which ends in the exit status
        return output.ending() or "It printed nothing, and succeeded."


class _Flood(Exception):
    pass


class _Output:
    """Passed on by whole lines, so that a key is never split between two pieces."""

    def __init__(self, act: Act) -> None:
        self._act = act
        self._pieces: list[str] = []
        self._length = 0
        self._open_line = ""

    def take(self, piece: str) -> None:
        self._pieces.append(piece)
        self._length += len(piece)
        text = self._open_line + piece
        whole = max(text.rfind("\n"), text.rfind("\r")) + 1 if len(text) < _LONGEST_LINE else len(text)
        self._act.write(text[:whole])
        self._open_line = text[whole:]
        if self._length > limits.COMMAND_OUTPUT_CHARACTERS:
            raise _Flood

    def ending(self, why: str = "") -> str:
        """All of it."""
        return "".join(self._pieces) + (f"\n{why}\n" if why else "")


async def _ask_to_save(act: Act) -> None:
    while files := act.place.unsaved_files():
        text = f"A command sees only what is on disk. Save {listed(files, 5)} in your editor first."
        options = (Option(_SAVED, "Look again, then go on"), Option(_ANYWAY, "It sees the older text"))
        question = Question("save", text, "Unsaved files", options)
        reply = " ".join(
            (await act.ask(Request(RequestKind.QUESTION, questions=(question,)))).replies["save"]
        )
        if reply == _ANYWAY:
            return
        if reply != _SAVED:
            raise Denied(Answer(False, f"Files are unsaved in the user's editor. They said: {reply}"))


async def _keep_hearing(act: Act) -> None:
    """A quiet command has its own time limit, and is no silent agent."""
    while True:
        await asyncio.sleep(_HEARTBEAT_SECONDS)
        act.turn.report(Heard())
