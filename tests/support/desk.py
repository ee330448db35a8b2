"""The real window on the real runtime, worked as a person would: by what is written on things."""

import asyncio
import os
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QUrl, Slot
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

from roost.app import run_window
from roost.host.lock import FolderLock
from roost.model.agents import Readiness
from roost.model.chats import Prompt
from roost.model.operations.chatting import Ask
from roost.model.operations.system import Show
from roost.model.worktrees import NewWorktree
from roost.ui.pages.frame import ScrollingColumn
from roost.ui.widgets.dropdown import Dropdown
from roost.ui.widgets.entry_list import EntryList
from roost.ui.widgets.notice import Notice
from roost.ui.window import MainWindow
from tests.support.running import Running
from tests.support.waiting import until


def is_in_reach(widget):
    top = widget.window()
    for page in top.findChildren(QScrollArea if isinstance(top, QDialog) else ScrollingColumn):
        if page.isAncestorOf(widget):
            page.ensureWidgetVisible(widget)
    return widget.height() > 20 and widget.visibleRegion().contains(widget.rect().center())


class Browser(QObject):
    """Takes the addresses that would open in a real one."""

    def __init__(self):
        super().__init__()
        self.visited = []

    @Slot(QUrl)
    def visit(self, address):
        self.visited.append(address.toString(QUrl.ComponentFormattingOption.FullyEncoded))


class Desk:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.browser = Browser()
        self.window = self._life = None

    async def launch(self, target=None):
        self.window = MainWindow(self.sandbox.folders)
        self.window.resize(1280, 800)  # the offscreen platform's screen is smaller
        self._lock = FolderLock(self.sandbox.folders.data)
        self._life = asyncio.create_task(
            run_window(self.window, self.sandbox.environment, self._lock, target)
        )

    async def open(self, target=None):
        """With the sandbox's project trusted, and the agents looked for."""
        if not self.sandbox.folders.database.exists():
            await (await Running(self.sandbox).start()).close()
        await self.launch(target)
        await self.has_started()
        await until(
            lambda: all(each.readiness is not Readiness.CHECKING for each in self.link.agents.values())
        )

    async def has_started(self):
        self.shell = await until(lambda: self.window.shell)
        self.link, self.page = self.shell.link, self.shell.chat_page
        self.window.activateWindow()

    async def open_chat(self, chat):
        await self.open(Show(chat.id))

    async def close(self):
        if self._life:
            self.window.quitting.set()
            await self.has_quit()

    async def has_quit(self):
        life, self._life = self._life, None
        await life
        self._lock.release()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    async def restart(self):
        await self.close()
        await self.open()

    @property
    def chat(self):
        return self.shell.current.chat

    @property
    def draft(self):
        return self.page.composer.editor.toPlainText()

    def visible(self, kind=QWidget):
        top = QApplication.activeModalWidget() or self.window
        return [widget for widget in top.findChildren(kind) if widget.isVisible()]

    def text(self):
        texts = [widget.text() for widget in self.visible() if isinstance(widget, QLabel | QAbstractButton)]
        texts += (view.toPlainText() for view in self.visible(QPlainTextEdit) if view.isReadOnly())
        texts += (
            f"{entry.text} {entry.detail}" for each in self.visible(EntryList) for entry in each.entries
        )
        return "\n".join([*texts, self.transcript()])

    def transcript(self):
        view = self.window.shell and self.window.shell.chat_page.transcript
        return view.visible_text() if view and view.isVisible() else ""

    async def sees(self, text, read=None):
        read = read or self.text
        try:
            await until(lambda: text in read())
        except BaseException as error:
            error.add_note(f"Looked for {text!r} in:\n{read()}")
            raise

    async def reads(self, text):
        await self.sees(text, self.transcript)

    async def loses(self, text):
        await until(lambda: text not in self.text())

    async def settles(self, status="completed", turns=None):
        await until(
            lambda: self.chat and self.chat.status == status and turns in (None, self.chat.turn_count)
        )

    def button(self, name):
        named = (
            each for each in self.visible(QAbstractButton) if name in (each.text(), each.accessibleName())
        )
        return next((each for each in named if each.isEnabled() and is_in_reach(each)), None)

    async def click(self, name):
        QTest.mouseClick(await until(lambda: self.button(name)), Qt.MouseButton.LeftButton)

    async def click_in_transcript(self, name):
        view = self.page.transcript

        def find():
            spots = ((placed, spot) for placed in view.scene.scroller.placed for spot in placed.sheet.spots)
            return next(((placed, spot) for placed, spot in spots if spot.name == name), None)

        placed, spot = await until(find)
        point = spot.boxes[0].center().toPoint() + QPoint(view.scene.left, placed.top)
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)

    async def closes_its_dialog(self):
        await until(lambda: not QApplication.activeModalWidget())

    async def choose(self, text):
        """Click the row that begins with this text: of the picker if it is open, or else of any list."""

        def find():
            lists = [self.shell.picker.list] if self.shell.picker.isVisible() else self.visible(EntryList)
            rows = ((each, at, entry) for each in lists for at, entry in enumerate(each.entries))
            return next(
                ((each, at) for each, at, entry in rows if entry.choose and entry.text.startswith(text)), None
            )

        view, row = await until(find)
        view.scrollTo(index := view.model().index(row))
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center())

    async def choose_in_menu(self, text):
        menu = await until(QApplication.activePopupWidget)
        action = next(each for each in menu.actions() if each.text() == text and each.isEnabled())
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())

    async def pick(self, dropdown, text):
        button = await until(
            lambda: next(
                (each for each in self.visible(Dropdown) if each.accessibleDescription() == dropdown), None
            )
        )
        await until(lambda: is_in_reach(button))
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        await self.choose_in_menu(text)

    async def refusal(self):
        return (await until(lambda: self.visible(Notice)))[0].problem

    async def choose_file(self, path):
        await until(lambda: isinstance(QApplication.activeModalWidget(), QFileDialog))
        name = QApplication.activeModalWidget().findChild(QLineEdit, "fileNameEdit")
        name.setText(str(path))
        QTest.keyClick(name, Qt.Key.Key_Return)

    async def focus(self, name):
        field = await until(
            lambda: next((each for each in self.visible() if each.accessibleName() == name), None)
        )
        await until(lambda: not field.visibleRegion().isEmpty() or is_in_reach(field))
        QTest.mouseClick(
            field.viewport() if isinstance(field, QPlainTextEdit) else field, Qt.MouseButton.LeftButton
        )
        field.activateWindow()  # with no window manager, nothing else gives the focus back after a menu
        await until(field.hasFocus)
        return field

    def tab_through(self, stops):
        """Gives the names of what the focus reaches."""
        names = []
        for _ in range(stops):
            self.press("Tab")
            focused = QApplication.focusWidget()
            names.append(focused.accessibleName() or focused.text())
        return names

    async def tab_to(self, name, key="Tab"):
        def has_arrived():
            self.press(key)
            return (focused := QApplication.focusWidget()) and focused.accessibleName() == name and focused

        return await until(has_arrived)

    async def fill(self, name, text):
        field = await self.focus(name)
        self.press("Ctrl+A")
        self.type(text)
        return field

    def type(self, text):
        for letter in text:  # QTest's own typing knows only ASCII
            if letter == "\n":
                self.press("Shift+Return")
                continue
            event = QKeyEvent(
                QEvent.Type.KeyPress, Qt.Key.Key_unknown, Qt.KeyboardModifier.NoModifier, letter
            )
            QApplication.sendEvent(QApplication.focusWidget(), event)

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.key_target(), combination.key(), combination.keyboardModifiers())

    def key_target(self):
        """A dialog shows before it has the focus, and no real key reaches the window that it blocks."""
        focused, dialog = QApplication.focusWidget(), QApplication.activeModalWidget()
        if dialog and (not focused or focused.window() is dialog.parentWidget()):
            return dialog.focusWidget() or dialog
        return focused or self.window

    async def send(self, text):
        await until(lambda: not self.page.composer.sending.is_sending)
        await self.focus("Message")
        self.type(text)
        self.press("Return")

    async def finished_in_a_worktree(self, branch="feature/one"):
        """Opens such a chat, and gives its folder."""
        ask = Ask(Prompt("Paginate"), folder=str(self.sandbox.project), worktree=NewWorktree(branch))
        self.shell.navigator.open_chat((await self.link.run(ask)).chat)
        await self.settles(turns=1)
        return Path(self.chat.folder)

    async def photograph(self, name, widget=None):
        """Set ROOST_PICTURES to a folder to look at what the tests saw."""
        if folder := os.environ.get("ROOST_PICTURES"):
            await asyncio.sleep(0.5)  # for layouts and animations to finish
            (widget or QApplication.activeModalWidget() or self.window).grab().save(
                str(Path(folder, f"{name}.png"))
            )
