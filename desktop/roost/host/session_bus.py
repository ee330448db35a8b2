"""A Linux desktop's session bus: its notification service, and the comings and goings of its tray."""

import asyncio
import html
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, MatchRule, message_bus, new_method_call
from jeepney.io.asyncio import open_dbus_router
from jeepney.io.common import RouterClosed
from jeepney.wrappers import unwrap_msg

log = logging.getLogger(__name__)

_NAME = "org.freedesktop.Notifications"
_SERVICE = DBusAddress("/org/freedesktop/Notifications", _NAME, _NAME)
_TRAY = "org.kde.StatusNotifierWatcher"
_PATIENCE_SECONDS = 10
_REFUSALS = (OSError, RouterClosed, DBusErrorResponse)  # a timeout is an OSError


class SessionBus:
    """It keeps one notification up at most: each takes the place of the last."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.on_click: Callable[[], object] | None = None
        self.on_closed: Callable[[], object] | None = None
        self.on_tray_change: Callable[[], object] | None = None
        usual = f"unix:path={folder}/bus" if (folder := environment.get("XDG_RUNTIME_DIR")) else None
        self._address = environment.get("DBUS_SESSION_BUS_ADDRESS") or usual
        self._router: Any = None
        self._is_settled = asyncio.Event()
        self._one_at_a_time = asyncio.Lock()
        self._shown = 0

    async def listen(self) -> None:
        """Until it is cancelled. It returns at once where there is no bus."""
        try:
            if self._address:
                async with open_dbus_router(self._address) as self._router:
                    await self._follow_signals()
        except (*_REFUSALS, EOFError, ValueError, RuntimeError) as error:  # jeepney's, for a bad address
            log.info("Going on without the session bus: %r", error)
        finally:
            self._router = None
            self._is_settled.set()

    async def notify(self, title: str, body: str, icon: str) -> bool:
        """False if no service shows it."""
        await self._is_settled.wait()
        async with self._one_at_a_time:
            with suppress(*_REFUSALS):
                (abilities,) = await self._call(new_method_call(_SERVICE, "GetCapabilities"))
                body = html.escape(body, quote=False) if "body-markup" in abilities else body
                hints = {"desktop-entry": ("s", "roost")}
                arguments = ("Roost", self._shown, icon, title, body, ["default", "Open"], hints, -1)
                (self._shown,) = await self._call(
                    new_method_call(_SERVICE, "Notify", "susssasa{sv}i", arguments)
                )
                return True
        return False

    async def withdraw(self) -> None:
        async with self._one_at_a_time:
            shown, self._shown = self._shown, 0
            with suppress(*_REFUSALS):
                if shown:
                    await self._call(new_method_call(_SERVICE, "CloseNotification", "u", (shown,)))

    async def _call(self, message: object) -> Any:
        if not self._router:
            raise RouterClosed
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return unwrap_msg(await self._router.send_and_get_reply(message))

    async def _follow_signals(self) -> None:
        tray = MatchRule(type="signal", sender=message_bus.bus_name, member="NameOwnerChanged")
        tray.add_arg_condition(0, _TRAY)
        with self._router.filter(MatchRule(type="signal"), queue=asyncio.Queue()) as signals:
            for rule in (tray, MatchRule(type="signal", sender=_NAME, interface=_NAME)):
                await self._call(message_bus.AddMatch(rule))
            self._is_settled.set()
            while True:
                signal = await signals.get()
                if listener := self._listener_of(signal.header.fields[HeaderFields.member], signal.body):
                    listener()

    def _listener_of(self, signal: str, body: tuple[object, ...]) -> Callable[[], object] | None:
        if signal == "NameOwnerChanged":
            return self.on_tray_change
        if body[:1] != (self._shown,):
            return None
        if signal == "NotificationClosed":
            self._shown = 0
            return self.on_closed
        return self.on_click if signal == "ActionInvoked" else None
