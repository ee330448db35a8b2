"""Random edits and moves, with undo, land and delete. Every line of the user's must survive."""

import itertools
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from roost.model.errors import RoostError
from roost.model.operations.chatting import DeleteChat
from roost.model.operations.landing import Land
from roost.model.operations.undoing import PlanUndo, Redo, UndoChanges
from roost.model.worktrees import NewWorktree
from tests.support.agents.scripted import play, say, wait_for
from tests.support.tasks import commit
from tests.support.waiting import until

TRACKED = ("a.txt", "src/b é.txt")
NAMES = (*TRACKED, "-new.txt", "src/deep/c.txt", "d.txt", ".env", "notes.log")
MOVABLE = NAMES[:4]  # no rule ignores them
IGNORE_RULES = (".env\n*.log\n", "", "d.txt\n.env\n")
ENDS = ("\n", "\n", "\r\n")
STEPS = 45


def lines_of(file):
    return file.read_bytes().splitlines(keepends=True) if file.exists() else []


class World:
    def __init__(self, roost, seed):
        self.roost, self.sandbox, self.chance = roost, roost.sandbox, random.Random(seed)
        self.numbers = itertools.count()
        self.chats = []
        self.typed = []  # the folder and the line
        self.typed_in_turn = {}  # by chat and turn number, the line
        self.branches = {}  # of deleted worktrees, by folder
        self.done = Counter()

    def insert(self, file, author):
        lines = lines_of(file)
        line = f"{author} {next(self.numbers)}{self.chance.choice(ENDS)}".encode()
        lines.insert(self.chance.randint(0, len(lines)), line)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b"".join(lines))
        return line

    def type_in(self, folder):
        line = self.insert(Path(folder, self.chance.choice(NAMES)), "user")
        self.typed.append((folder, line))
        return line

    def move(self, folder, name):
        """To a new name or onto another file's end, and perhaps edited there."""
        source = Path(folder, name)
        target = Path(folder, self.chance.choice([each for each in MOVABLE if each != str(name)]))
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            target.write_bytes(target.read_bytes() + source.read_bytes())
            source.unlink()
        else:
            source.rename(target)
        if self.chance.random() < 0.5:
            self.insert(target, "agent")

    def edit_as_agent(self, folder):
        """It never removes a line of the user's itself: whatever goes missing is then Roost's doing."""
        file, luck = Path(folder, self.chance.choice(NAMES[:5])), self.chance.random()
        if luck < 0.1:
            Path(folder, ".gitignore").write_text(self.chance.choice(IGNORE_RULES))
        elif luck < 0.25 and file.exists() and b"user" not in file.read_bytes():
            file.unlink()
        elif luck < 0.4 and file.exists():
            self.move(folder, file.relative_to(folder))
        else:
            self.insert(file, "agent")

    async def user_edits(self):
        self.type_in(self.chance.choice([str(self.sandbox.project), *(chat.folder for chat in self.chats)]))

    async def user_commits(self):
        self.sandbox.git("add", "--all")
        self.sandbox.git("commit", "-q", "--allow-empty", "-m", "Save")

    async def agent_works(self, chat=None, moved=None):
        if chat:
            place = {"chat": chat.id}
        elif len(self.chats) < 2 or self.chance.random() < 0.15:
            place = {"worktree": NewWorktree() if self.chats else None}
        else:
            place = {"chat": self.chance.choice(self.chats).id}
        gate = self.sandbox.root / f"gate-{next(self.numbers)}"
        turn = await self.roost.ask(f"Work\n{play(say('at work'), wait_for(gate))}", **place)
        await self.roost.hears(turn, "at work")
        chat = await self.roost.chat(turn.chat)
        if moved:
            self.move(chat.folder, moved)
        for _ in range(self.chance.randint(0 if moved else 1, 3)):
            self.edit_as_agent(chat.folder)
        if self.chance.random() < 0.3:
            self.typed_in_turn[chat.id, chat.turn_count - 1] = self.type_in(chat.folder)
        gate.touch()
        await self.roost.ended(turn)
        self.chats = [*(each for each in self.chats if each.id != chat.id), chat]

    async def undo_a_move(self):
        """Left to chance alone, the user's new line is seldom in the file that moves and is partly undone."""
        chat = self.chance.choice(self.chats)
        line = self.type_in(chat.folder)
        (name,) = (name for name in NAMES if line in lines_of(Path(chat.folder, name)))
        await self.agent_works(chat, moved=name)
        await self.undo(self.chats[-1], turns_back=1)

    async def undo(self, chat=None, turns_back=2):
        """All of a turn, one file, or all but some. The user never confirms what they typed during it."""
        chat = chat or self.chance.choice(self.chats)
        number = self.chance.randrange(max(chat.turn_count - turns_back, 0), chat.turn_count)
        plan, luck = await self.roost.run(PlanUndo(chat.id, number)), self.chance.random()
        paths, typed = [*plan.restored, *plan.deleted], self.typed_in_turn.get((chat.id, number))
        kept = {path for path in plan.possibly_yours if typed in lines_of(Path(chat.folder, path))}
        if luck < 0.5:
            kept.add(self.chance.choice(paths))
        only = self.chance.choice(paths) if luck > 0.75 else None
        await self.roost.run(
            UndoChanges(chat.id, number, path=only, confirmed=plan.possibly_yours, kept=(*kept,))
        )

    async def redo(self):
        await self.roost.run(Redo(self.chance.choice(self.chats).id))

    async def land(self):
        chat, tip = self.chance.choice(self.chats), self.sandbox.git("rev-parse", "main").strip()

        async def outcome():
            return not (now := await self.roost.chat(chat.id)).is_landing and now.landing

        await self.roost.run(Land(chat.id, squash=self.chance.random() < 0.3))
        landing = await until(outcome)
        self.sandbox.git("merge-base", "--is-ancestor", tip, "main")
        if landing.stage != "landed":
            assert self.sandbox.git("rev-parse", "main").strip() == tip
            raise RoostError(landing.stage)

    async def delete(self):
        chat = self.chance.choice(self.chats)
        await self.roost.run(DeleteChat(chat.id))
        self.chats.remove(chat)
        if chat.worktree:
            self.branches[chat.folder] = chat.worktree.branch

    async def step(self):
        weights = {self.agent_works: 6, self.user_edits: 3, self.user_commits: 2}
        if self.chats:
            weights |= {self.undo: 3, self.undo_a_move: 4, self.redo: 1, self.land: 4, self.delete: 2}
        (action,) = self.chance.choices(list(weights), list(weights.values()))
        with suppress(RoostError):
            await action()
            self.done[action.__name__] += 1
        return action.__name__

    def lost(self):
        return [each for each in self.typed if not self.holds(*each)]

    def holds(self, folder, line):
        """Under any name."""
        if folder in self.branches:
            return (
                line.decode().strip()
                in self.sandbox.git("grep", "-h", "", self.branches[folder]).splitlines()
            )
        return any(line in lines_of(Path(folder, name)) for name in NAMES)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
async def test_no_sequence_loses_what_the_user_wrote(sandbox, repository, scripted_claude, roost, seed):
    commit(sandbox, dict.fromkeys(TRACKED, "".join(f"line {number}\n" for number in range(40))))
    world, history = World(roost, seed), []
    for _ in range(STEPS):
        history.append(await world.step())
        assert not world.lost(), history
    assert sum(world.done[each] for each in ("undo", "undo_a_move", "land", "delete")) >= 2, (
        "nothing risky was tried"
    )
