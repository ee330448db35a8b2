import asyncio

from PySide6.QtCore import QEvent, QObject


async def test_a_cancelled_timeout_never_wakes_the_app(application, loop):
    fired = []

    class Watcher(QObject):
        def eventFilter(self, target, event):
            if event.type() == QEvent.Type.Timer and target is loop._timeouts:
                fired.append(event.timerId())
            return False

    application.installEventFilter(watcher := Watcher())
    loop.call_later(0.01, fired.append, "ran").cancel()
    await asyncio.sleep(0.05)
    application.removeEventFilter(watcher)
    assert len(fired) == 1  # the sleep's own
