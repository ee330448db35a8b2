"""Undo and redo in the user's own checkout, of a turn whose files the user has edited since."""

import asyncio

from roost.model.errors import RoostError
from roost.model.operations.undoing import PlanUndo, Redo, UndoChanges
from tests.soak.phases import Phase
from tests.support.tasks import write

FOLDER = "undone"
FILES = [f"{number:02}" for number in range(40)]
_BODY = "same\n" * 8


class Undoing(Phase):
    name = "undo"
    moments = (("planning", 0.2), ("writing", 0.03), ("planning a redo", 0.2), ("writing a redo", 0.03))

    def __init__(self, sandbox, evidence, chance):
        super().__init__(sandbox, evidence, chance)
        self.folder = sandbox.project / FOLDER
        self.old = self.new = "first"
        self.possible = {"first"}  # the first lines that a file may have
        self.last_line = ""  # the user's, in the first file
        write(self.folder, dict.fromkeys(FILES, f"first\n{_BODY}"))

    async def once(self):
        (self.old,), self.new = self.possible, next(self.evidence.labels)
        self.possible = {self.old, self.new}
        edit = f"cd '{self.folder}' && perl -pi -e 's/^{self.old}$/{self.new}/' *"
        turn = await self.have_run(edit, chat=self.chat)
        self.chat = turn.chat
        await self.completed(turn)
        await self.witness.at_rest(self.chat)
        self.last_line = f"mine, after {self.new}\n"
        write(self.folder, {FILES[0]: f"{self.new}\n{_BODY}{self.last_line}"})
        plan = await self.witness.run(PlanUndo(self.chat))
        while True:
            await self._change(UndoChanges(self.chat, confirmed=plan.possibly_yours), self.old, "")
            await self._change(Redo(self.chat), self.new, " a redo")

    def caught_in(self):
        return "half written" if len(self._first_lines()) > 1 else self.moment

    async def breaches(self, run, shown):
        found = list(self._damage())
        if not found and len(self._first_lines()) > 1:
            try:
                await run(Redo(self.chat))
            except RoostError as error:
                found.append(f"a half-done undo cannot be taken back: {error}")
            self.possible = {self.new}
            found += self._damage()
        self.possible = self._first_lines()
        return found

    async def _change(self, operation, wanted, suffix):
        self.possible = {self.old, self.new}
        self.enter(f"planning{suffix}")
        answer = asyncio.ensure_future(self.witness.run(operation))
        try:
            while not answer.done():
                if self._first_line(FILES[0]) == wanted:
                    self.enter(f"writing{suffix}")
                await asyncio.wait([answer], timeout=0.002)
            answer.result()
        finally:
            answer.cancel()
        self.possible = {wanted}
        self.enter(None)

    def _damage(self):
        if strays := {path.name for path in self.folder.iterdir()} ^ set(FILES):
            yield f"{sorted(strays)} came or went"
            return
        for name in FILES:
            rest = _BODY + (self.last_line if name == FILES[0] else "")
            if (text := (self.folder / name).read_text()) not in {f"{v}\n{rest}" for v in self.possible}:
                yield f"{name} reads {text!r}, not as one of {self.possible}"

    def _first_lines(self):
        return set(map(self._first_line, FILES))

    def _first_line(self, name):
        return (self.folder / name).read_text().partition("\n")[0]
