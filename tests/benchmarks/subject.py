"""A window under measurement, `bare` or `roost`. It prints what it sees and obeys its standard input."""

import sys
import time


def tell(*words):
    print(*words, flush=True)


def bare():
    import asyncio

    import qasync
    from PySide6.QtWidgets import QApplication, QMainWindow

    app = QApplication([])
    with qasync.QEventLoop(app) as loop:
        window = watched(QMainWindow)()
        window.resize(1280, 800)
        window.show()
        loop.run_until_complete(asyncio.Event().wait())


def roost():
    from roost import app
    from roost.ui import window

    window.MainWindow = watched(window.MainWindow)
    sys.argv[1:] = []
    app.main()


def watched(window_class):
    from PySide6.QtCore import QTimer

    class Watched(window_class):
        has_painted = False

        def paintEvent(self, event):
            super().paintEvent(event)
            if not self.has_painted:
                self.has_painted = True
                QTimer.singleShot(0, self.after_first_paint)

        def after_first_paint(self):
            tell("painted", time.monotonic(), time.process_time())
            self.orders = take_orders(self)

    return Watched


def watch_for_quick_ask(window):
    """It has appeared once it both shows its contents and takes keys."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    def after_focus(focused):
        if (popup := window.shell.quick_ask.window) and focused is popup.windowHandle():
            QApplication.instance().focusWindowChanged.disconnect(after_focus)
            after_paint(focused)

    def after_paint(handle):
        if handle.isExposed():  # Qt paints a window as it learns of that
            QTimer.singleShot(0, lambda: tell("appeared", time.monotonic()))
        else:
            QTimer.singleShot(1, lambda: after_paint(handle))

    QApplication.instance().focusWindowChanged.connect(after_focus)


def take_orders(window):
    from PySide6.QtCore import QEvent, QObject, QSocketNotifier, Qt, QTimer
    from PySide6.QtGui import QKeyEvent
    from PySide6.QtWidgets import QApplication

    class Orders(QObject):
        timers = pressed_at = None

        def eventFilter(self, target, event):
            if event.type() == QEvent.Type.Timer and self.timers is not None:
                self.timers.append(target.metaObject().className())
            elif event.type() == QEvent.Type.Paint and self.pressed_at:
                pressed_at, self.pressed_at = self.pressed_at, None
                QTimer.singleShot(0, lambda: tell("latency", time.monotonic() - pressed_at))
            return False

        def obey(self):
            order, *arguments = sys.stdin.readline().split()
            getattr(self, order)(*arguments)

        def usable(self):
            shell = window.shell
            if shell and (shell.chat_page.transcript.visible_text() or not shell.link.chats):
                window.repaint()
                tell("usable", time.monotonic(), time.process_time())
            else:
                QTimer.singleShot(5, self.usable)

        def count_timers(self):
            self.timers = []
            QApplication.instance().installEventFilter(self)

        def tell_timers(self):
            QApplication.instance().removeEventFilter(self)
            tell("timers", *self.timers)

        def close_window(self):
            window.close()
            tell("closed", window.presence.tray.is_shown and not window.isVisible())

        def await_quick_ask(self):
            watch_for_quick_ask(window)
            tell("awaiting")

        def key(self, sent_at):
            editor = window.shell.chat_page.composer.editor
            editor.viewport().installEventFilter(self)
            self.pressed_at = float(sent_at)
            QApplication.sendEvent(
                editor, QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_A, Qt.KeyboardModifier(0), "a")
            )

    orders = Orders()
    QSocketNotifier(0, QSocketNotifier.Type.Read, orders).activated.connect(orders.obey)
    return orders


{"bare": bare, "roost": roost}[sys.argv[1]]()
