"""Workers in a desk's window: spawned as their owners would, or stored beforehand."""

import time
from contextlib import closing

from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from roost.model.chats import Access, Chat, Choice, Project, Prompt, new_id
from roost.model.operations.chatting import Ask, UpdateChat
from roost.model.operations.delegating import SendToWorker, SpawnWorker
from roost.model.operations.system import ChangeSetting
from roost.model.workers import Worker
from roost.store import changes, database
from tests.support.agents.scripted import play
from tests.support.waiting import until

OWNER, LABEL = "codex-7", "Codex: tidy billing"


class Crew:
    @classmethod
    async def open(cls, desk):
        await desk.open()
        for setting in ("worker_tools", "worker_writes", "worker_shell"):
            await desk.link.run(ChangeSetting(setting, True))
        await desk.link.run(ChangeSetting("tasks_at_once", 12))
        await desk.link.run(ChangeSetting("free_memory_mib", 0))
        return cls(desk)

    def __init__(self, desk):
        self.desk, self.root = desk, str(desk.sandbox.project)

    async def parent(self, title, *steps):
        """An ordinary chat. Like `spawn`, this gives the id."""
        ask = Ask(Prompt(play(*steps) if steps else title), folder=self.root, choice=Choice("claude"))
        chat = (await self.desk.link.run(ask)).chat
        await self.desk.link.run(UpdateChat(chat, title=title))
        return chat

    async def spawn(self, title, *steps, **options):
        usual = {"owner_id": OWNER, "owner_label": LABEL, "model": "claude", "workspace_root": self.root}
        task = f"{title}\n{play(*steps)}" if steps else f"{title}, please."
        return (await self.desk.link.run(SpawnWorker(new_id(), task, title=title, **usual | options))).id

    async def finished(self, title, **options):
        await self.reaches(worker := await self.spawn(title, **options), "completed")
        return worker

    async def send(self, worker, message):
        await self.desk.link.run(SendToWorker(worker, new_id(), message, OWNER, workspace_root=self.root))

    async def reaches(self, chat, state, turns=None):
        chats = self.desk.link.chats
        await until(lambda: chats[chat].state == state and turns in (None, chats[chat].turn_count))
        return chats[chat]

    async def works(self, chat):
        await until(lambda: self.desk.link.chats[chat].bookmark)

    def rows(self):
        """The sidebar's, with two spaces for each level."""
        return ["  " * each.depth + each.text for each in self.desk.shell.chat_list.entries[1:]]

    async def lists(self, *rows):
        await self.desk.sees(repr(list(rows)), lambda: repr(self.rows()))

    def entry(self, text):
        return next((each for each in self.desk.shell.chat_list.entries if each.text == text), None)

    async def menu_of(self, text):
        """Opens that of a sidebar's row, and gives its entries."""
        view, entry = self.desk.shell.chat_list, await until(lambda: self.entry(text))
        point = view.visualRect(view.model().index(view.entries.index(entry))).center()
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, view.viewport().mapToGlobal(point))
        QApplication.sendEvent(view.viewport(), event)
        return [each.text() for each in (await until(QApplication.activePopupWidget)).actions()]

    async def photograph(self, name):
        """In both themes."""
        for appearance in ("dark", "light"):
            await self.desk.link.run(ChangeSetting("appearance", appearance))
            await self.desk.photograph(f"workers-{name}-{appearance}")


def store_workers(sandbox, owners, **fields):
    """One finished worker for each owner that is named, the oldest first. Seen from the next start."""
    folder, start = str(sandbox.project), time.time() - len(owners)
    fields = {"access": Access.READ_ONLY, **fields}
    chats = [
        Chat(
            new_id(32),
            f"Job {at}",
            folder,
            folder,
            start + at,
            start + at,
            worker=Worker(folder, owner),
            **fields,
        )
        for at, owner in enumerate(owners)
    ]
    with closing(database.connect(sandbox.folders.database)) as db, db:
        changes.apply(db, [Project(folder, start), *chats])
    return chats
