"""Landing on a target that has moved on, and is checked out with the user's uncommitted work."""

import asyncio
from pathlib import Path

from roost.model.operations.landing import Land
from roost.model.worktrees import NewWorktree
from tests.soak import undoing
from tests.soak.phases import Phase
from tests.support.landing import declare
from tests.support.tasks import write

FILES = [f"landed/{number}" for number in range(5)]
USERS_WORK = {"README.md": "edited\n", "staged": "staged\n", "untracked": "new\n", ".env": "ignored\n"}


class Landing(Phase):
    name = "landing"
    moments = (
        ("committing", 0.1),
        ("replaying", 0.2),
        ("setting-up", 0.1),
        ("checking", 0.15),
        ("moving", 0.3),
    )

    def __init__(self, sandbox, evidence, chance):
        super().__init__(sandbox, evidence, chance)
        self.folder = self.label = None  # of the work that was last asked to land
        self.is_unsettled = False  # it may or may not have landed
        self.landed = ""
        declare(sandbox, check=f"log-run $(cat {FILES[0]}); sleep 0.1")
        write(sandbox.project, USERS_WORK)
        sandbox.git("add", "staged")
        self.tip, self.status = self._tip(), self._status()

    async def once(self):
        witness = self.witness
        if not self.chat:
            await self.completed(turn := await self.ask(worktree=NewWorktree()))
            self.chat, self.folder = turn.chat, Path((await witness.at_rest(turn.chat)).folder)
        if self.label in (None, self.landed):
            self.label = next(self.evidence.labels)
            write(self.folder, dict.fromkeys(FILES, self.label))
        await asyncio.to_thread(self._move_target)
        self.evidence.permitted[self.label] += 1
        self.is_unsettled = True
        await witness.run(Land(self.chat, squash=self.chance.random() < 0.3))
        while (chat := witness.chats[self.chat]).is_landing:
            self.enter(chat.landing.stage.value)
            await witness.until(lambda seen=chat: witness.chats[self.chat] is not seen)
        assert chat.is_landed, chat.landing
        self.landed, self.is_unsettled = self.label, False

    def caught_in(self):
        chat = self.witness.chats.get(self.chat)
        return chat and chat.is_landing and chat.landing.stage.value

    async def breaches(self, run, shown):
        return [*self._harm_to_the_target(shown), *self._harm_to_the_work()]

    def _harm_to_the_target(self, shown):
        if self.sandbox.git("rev-list", f"main..{self.tip}"):
            yield f"main has lost {self.tip}"
        names = self.sandbox.git("ls-tree", "-r", "--name-only", "main", "landed").split()
        versions = {self.sandbox.git("show", f"main:{name}") for name in names} or {""}
        possible = [{self.landed}, *[{self.label}] * self.is_unsettled]
        if names not in ([], FILES) or versions not in possible:
            yield f"main has {names} as {versions}, not one of {possible}"
        elif self.is_unsettled:
            chat = shown.chats[self.chat]
            is_told = chat.is_landed and chat.landing.commit == self._tip()
            if is_told != (versions == {self.label}):
                yield f"main has {versions} after landing {self.label}, and Roost shows {chat.landing}"
            (self.landed,) = versions
        self.tip, self.is_unsettled = self._tip(), False

    def _harm_to_the_work(self):
        expected = {self.sandbox.project / name: text for name, text in USERS_WORK.items()}
        expected |= {self.folder / name: self.label for name in FILES if self.label}
        for file, text in expected.items():
            if not file.exists() or file.read_text() != text:
                yield f"{file} has changed"
        if (status := self._status()) != self.status:
            yield f"the user's checkout stands as {status!r}"

    def _move_target(self):
        self.sandbox.git("commit", "--quiet", "--allow-empty", "--only", "-m", "Theirs")
        self.tip = self._tip()

    def _tip(self):
        return self.sandbox.git("rev-parse", "main").strip()

    def _status(self):
        return self.sandbox.git("--no-optional-locks", "status", "--short", "--", f":!{undoing.FOLDER}")
