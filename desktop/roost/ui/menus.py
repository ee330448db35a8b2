"""The menu bar. The command palette offers the same actions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from roost.model.chats import Chat
from roost.model.operations.system import ChangeSetting, Show
from roost.model.settings import TEXT_SIZES, Appearance, Settings
from roost.ui.chat.actions import ChatAction
from roost.ui.chat.decisions import TO_THE_REQUEST
from roost.ui.landing.projects import clean_up_somewhere, projects_with_worktrees
from roost.ui.navigator import AGENTS, CHANGES, CHAT, INBOX, MEMORY, PROCESSES, SETTINGS
from roost.ui.pages.about import show_about, show_log
from roost.ui.theme import look

if TYPE_CHECKING:
    from roost.ui.shell import Shell

Key = QKeySequence.StandardKey


def fill_menus(shell: Shell) -> None:
    menus = shell.window.menus
    _file(menus["File"], shell)
    _edit(menus["Edit"], shell)
    _view(menus["View"], shell)
    _chat(menus["Chat"], shell)
    _work(menus["Work"], shell)
    _add(menus["Help"], "Slash Commands", shell.chat_page.composer.slash.show_help)
    _add(menus["Help"], "Show Log", lambda: shell.link.do(show_log(shell.window, shell.window.folders)))
    about = _add(menus["Help"], "About Roost", lambda: shell.link.do(show_about(shell.window)))
    about.setMenuRole(QAction.MenuRole.AboutRole)


def _file(menu: QMenu, shell: Shell) -> None:
    navigator = shell.navigator
    _add(menu, "New Chat", navigator.new_chat, Key.New)
    _add(menu, "Quick Ask", lambda: shell.quick_ask.summon(Show(quick=True)))
    _add(menu, "New Task…", lambda: shell.actions.new_task(), "Ctrl+T")
    _add(menu, "Open Project…", navigator.choose_project, Key.Open)
    resume = _add(menu, "Resume a Terminal Conversation…", shell.actions.resume)
    close = _add(menu, "Close Project…", lambda: navigator.close_project(shell.current.project))
    _enable_when(shell, lambda: shell.current.project in shell.link.projects, resume, close)
    menu.addSeparator()
    _add(menu, "Agents and Usage", partial(navigator.show, AGENTS))
    _add(menu, "Settings", partial(navigator.show, SETTINGS), "Ctrl+,").setMenuRole(
        QAction.MenuRole.PreferencesRole
    )
    menu.addSeparator()
    _add(menu, "Close Window", shell.window.close, "Ctrl+W")
    _add(menu, "Quit", shell.quit, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)


def _edit(menu: QMenu, shell: Shell) -> None:
    page = shell.chat_page
    for text, methods, key in (
        ("Undo", ["undo"], Key.Undo),
        ("Redo", ["redo"], Key.Redo),
        ("Cut", ["cut"], Key.Cut),
        ("Copy", ["copy"], Key.Copy),
        ("Paste", ["paste"], Key.Paste),
        ("Select All", ["select_all", "selectAll"], Key.SelectAll),
    ):
        _add(menu, text, partial(_call_on_focus, methods), key)
    markdown = _add(menu, "Copy as Markdown", partial(page.transcript.copy, as_markdown=True), "Ctrl+Shift+C")
    menu.addSeparator()
    find = _add(menu, "Find in This Chat", page.find_bar.open, Key.Find)
    later = _add(menu, "Find Next", partial(page.find_bar.step, 1), Key.FindNext)
    earlier = _add(menu, "Find Previous", partial(page.find_bar.step, -1), Key.FindPrevious)
    _add(menu, "Search All Chats", shell.palette.search, "Ctrl+Shift+F")
    _enable_when(shell, partial(_shows_a_chat, shell), markdown, find, later, earlier)


def _view(menu: QMenu, shell: Shell) -> None:
    def change_size(step: int) -> None:
        size = look.text_size + step if step else Settings().text_size
        if size in TEXT_SIZES:
            shell.link.do(ChangeSetting("text_size", size))

    def go(step: int) -> None:
        if chat := shell.chat_list.neighbour(step):
            shell.navigator.open_chat(chat)

    _add(menu, "Command Palette", shell.palette.open, "Ctrl+K", "Ctrl+Shift+P")
    _add(menu, "Inbox", partial(shell.navigator.show, INBOX), "Ctrl+I")
    _add(menu, "Processes", partial(shell.navigator.show, PROCESSES), "Ctrl+P")
    _add(menu, "Board", shell.navigator.show_board, "Ctrl+B")
    _add(menu, "Memory", partial(shell.navigator.show, MEMORY))
    _add(menu, "Next Chat", partial(go, 1), Key.NextChild, "Ctrl+PgDown")
    _add(menu, "Previous Chat", partial(go, -1), "Ctrl+Shift+Tab", "Ctrl+PgUp")
    _add(menu, "Archived Chats", shell.palette.show_archived)
    menu.addSeparator()
    _add(menu, "Larger Text", partial(change_size, 1), Key.ZoomIn, "Ctrl+=")
    _add(menu, "Smaller Text", partial(change_size, -1), Key.ZoomOut)
    _add(menu, "Default Text Size", partial(change_size, 0), "Ctrl+0")
    menu.addSeparator()
    for appearance in Appearance:
        change = ChangeSetting("appearance", appearance.value)
        _add(menu, f"{appearance.replace('-', ' ').title()} Theme", partial(shell.link.do, change))


def _chat(menu: QMenu, shell: Shell) -> None:
    def suits(act: ChatAction) -> bool:
        return _shows_a_chat(shell) and actions.menu.suits(act, current.require())

    page, current, actions = shell.chat_page, shell.current, shell.actions
    stop = _add(menu, "Stop", actions.stop, "Ctrl+.")
    _enable_when(shell, lambda: _shows_a_chat(shell) and current.is_working, stop)
    _add(menu, "Go to Waiting Request", partial(_go_to_request, shell), TO_THE_REQUEST)
    writing = (
        _add(menu, "Go to Message Box", page.composer.setFocus, "Ctrl+L"),
        _add(menu, "Attach Files…", page.composer.attachments.browse, "Ctrl+Shift+A"),
        _add(menu, "Choose Model…", page.composer.choices.pick_model),
        _add(menu, "Choose Mode or Access…", page.composer.choices.pick_mode),
    )
    _enable_when(shell, lambda: shell.navigator.page == CHAT, *writing)
    reading = [
        _add(menu, "Prompt History", page.show_prompts, "Ctrl+R"),
        _add(menu, "Jump to Latest", page.transcript.jump_to_latest),
    ]
    menu.addSeparator()
    for text, act in actions.menu.for_any_chat():
        _enable_when(shell, partial(suits, act), _add(menu, text, partial(_do_to_chat, shell, act)))
    _enable_when(shell, partial(_shows_a_chat, shell), *reading)


def _work(menu: QMenu, shell: Shell) -> None:
    def is_offered(applies: Callable[[Chat], bool]) -> bool:
        chat = shell.current.chat
        return bool(shell.navigator.page in (CHAT, CHANGES) and chat and applies(chat))

    for text, act, applies in shell.actions.menu.by_state():
        if act == shell.actions.clean_up:  # it is about a project, so it needs no chat
            clean_up = _add(menu, text, partial(clean_up_somewhere, shell))
            _enable_when(shell, lambda: bool(projects_with_worktrees(shell.link)), clean_up)
            continue
        keys = ["Ctrl+Shift+D"] * (act == shell.actions.work.changes)
        _enable_when(
            shell, partial(is_offered, applies), _add(menu, text, partial(_do_to_chat, shell, act), *keys)
        )
    menu.addSeparator()
    for text, act, applies in shell.actions.menu.for_workers():
        _enable_when(shell, partial(is_offered, applies), _add(menu, text, partial(_do_to_chat, shell, act)))
    workers = shell.actions.workers
    clean_up = _add(
        menu,
        "Clean Up the Project's Workers…",
        lambda: shell.link.do(workers.clean_up_project(shell.current.project)),
    )
    _enable_when(shell, lambda: bool(workers.in_project(shell.current.project)), clean_up)


def _do_to_chat(shell: Shell, act: ChatAction) -> None:
    shell.link.do(act(shell.current.require()))


def _add(menu: QMenu, text: str, act: Callable[..., object], *keys: Key | str) -> QAction:
    action = menu.addAction(text)
    action.setMenuRole(QAction.MenuRole.NoRole)
    bindings = [
        QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)] for key in keys
    ]
    action.setShortcuts(list({each.toString(): each for keys in bindings for each in keys}.values()))
    action.triggered.connect(lambda: act())
    return action


def _enable_when(shell: Shell, condition: Callable[[], bool], *actions: QAction) -> None:
    def refresh() -> None:
        for action in actions:
            action.setEnabled(condition())

    shell.navigator.moved.connect(refresh)
    shell.current.changed.connect(refresh)
    shell.link.chat_changed.connect(refresh)


def _shows_a_chat(shell: Shell) -> bool:
    return shell.navigator.page == CHAT and shell.current.chat is not None


def _go_to_request(shell: Shell) -> None:
    waiting = [decision.chat for decision in shell.link.decisions.values()]
    if waiting:
        shell.navigator.open_chat(shell.current.id if shell.current.id in waiting else waiting[0])
        shell.chat_page.decisions.take_focus()


def _call_on_focus(methods: list[str]) -> None:
    widget = QApplication.focusWidget()
    if name := next((name for name in methods if hasattr(widget, name)), None):
        getattr(widget, name)()
