"""Tasks on a real repository, each of which works until the test lets it finish."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from roost.model.chats import Turn
from roost.model.worktrees import NewWorktree
from tests.support.agents.scripted import play, say, wait_for
from tests.support.waiting import until


@pytest.fixture
def repository(sandbox):
    return make_repository(sandbox)


def make_repository(sandbox):
    """The sandbox's project, with one commit on `main` and a user who can commit."""
    (sandbox.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    sandbox.git("init", "-q", "-b", "main")
    commit(sandbox, {"README.md": "one\ntwo\nthree\n", ".gitignore": ".env\n*.log\n"})
    return sandbox.project


def write(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, newline="")


def commit(sandbox, files, folder=None):
    write(folder or sandbox.project, files)
    sandbox.git("add", "--", *files, folder=folder)
    sandbox.git("commit", "-qm", f"Change {', '.join(files)}", folder=folder)


@dataclass
class Job:
    roost: object
    turn: Turn
    gate: Path

    @classmethod
    async def add(cls, roost, title, **options):
        """In a worktree, unless told otherwise. Its reply is "<title> is done"."""
        gate = roost.sandbox.folder("gates") / title
        prompt = f"{title}\n{play(say('at work'), wait_for(gate), say(f'{title} is done'))}"
        options = {"worktree": NewWorktree(), "as_task": True, **options}
        return cls(roost, await roost.ask(prompt, **options), gate)

    @property
    def id(self):
        return self.turn.chat

    async def chat(self):
        return await self.roost.chat(self.id)

    async def reaches(self, condition):
        async def is_so():
            return condition(chat := await self.chat()) and chat

        return await until(is_so)

    async def waits(self, reason):
        return (await self.reaches(lambda chat: chat.wait and chat.wait.reason == reason)).wait

    async def works(self):
        """Gives its folder."""
        return Path((await self.reaches(lambda chat: chat.status == "running" and chat.bookmark)).folder)

    async def finish(self, files=None):
        write(folder := await self.works(), files or {})
        self.gate.touch()
        await self.reaches(lambda chat: chat.status == "completed")
        return folder
