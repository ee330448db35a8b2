"""The Changes page, worked with the pointer at its rows."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from roost.model.chats import Prompt
from roost.model.operations.chatting import Ask
from roost.model.operations.reading import ReadTurn
from roost.ui.review.diff_view import DiffView
from roost.ui.review.painting import sides
from tests.support.agents.scripted import play, say, wait_for
from tests.support.tasks import write
from tests.support.waiting import until

LEFT = Qt.MouseButton.LeftButton
SEND = '''"""Delivers webhooks."""

import asyncio

from shop.http import post

TIMEOUT = 10


async def deliver(hook, body):
    """Gives the last response."""
    response = await post(hook.url, body)
    if response.status > 399:
        raise Undeliverable(hook.url)
    return response


def sign(secret, body):
    digest = hmac.new(secret, body, "sha256")
    return digest.hexdigest()


def describe(hook):
    name = hook.name or "unnamed"
    return f"{name} at {hook.url}"
'''
RETRYING = (
    SEND.replace(
        "    response = await post(hook.url, body)\n", "    response = await retried(post, hook.url, body)\n"
    )
    .replace("> 399:\n", ">= 500:\n        await asyncio.sleep(TIMEOUT)  # then give up\n")
    .replace('"unnamed"', '"no name"')
)


async def start_turn(desk, title="Retry failed webhooks", **options):
    """Gives the file that ends it."""
    gate = desk.sandbox.folder("gates") / "end"
    gate.unlink(missing_ok=True)
    prompt = Prompt(
        f"{title}\n{play(say('At work.'), wait_for(gate), say('Server errors are now retried.'))}"
    )
    turn = await desk.link.run(Ask(prompt, folder=str(desk.sandbox.project), **options))
    desk.shell.navigator.open_chat(turn.chat)

    async def is_at_work():
        return any(item.text == "At work." for item in (await desk.link.run(ReadTurn(turn.id))).items)

    await until(is_at_work)
    return gate


async def play_turn(desk, files, **options):
    gate = await start_turn(desk, **options)
    write(desk.chat.folder, files)
    gate.touch()
    await desk.settles()


class Reviewer:
    def __init__(self, desk):
        self.desk = desk

    @property
    def view(self):
        return next(iter(self.desk.visible(DiffView)), None)

    @property
    def rows(self):
        return [self.view.sheet.spoken(row) for row in range(self.view.sheet.row_count)] if self.view else []

    @property
    def current(self):
        return self.view.currentIndex().data(Qt.ItemDataRole.AccessibleTextRole)

    async def open(self, text):
        self.desk.press("Ctrl+Shift+D")
        await self.reads(text)

    async def reads(self, text):
        await self.desk.sees(text, lambda: "\n".join(self.rows))

    def point(self, text, column=None, is_old=False):
        """In the first row that has the text: before a character, or else on its number."""
        view, row = self.view, next(at for at, said in enumerate(self.rows) if text in said)
        view.scrollTo(view.model().index(row, 0))
        x = (
            10
            if column is None
            else view.sheet.gutter + view.sheet.lines[view.sheet.index(row, is_old)].x_of(column)
        )
        left = sides(view.sheet, view.viewport().rect())[is_old].left()
        return QPoint(left + round(x), view.rowViewportPosition(row) + 8)

    def drag(self, start, stop=None):
        surface = self.view.viewport()
        QTest.mousePress(surface, LEFT, pos=start)
        QTest.mouseMove(surface, stop or start)
        QTest.mouseRelease(surface, LEFT, pos=stop or start)
