"""Signing in to an agent, and removing one. A card and a banner offer the same steps."""

from collections.abc import Coroutine
from functools import partial
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QWidget

from roost.model.agents import AgentStatus, Capability, SignIn
from roost.model.errors import RoostError
from roost.model.operations.accounts import BeginSignIn, CancelSignIn, ConnectAgent, RemoveAgent
from roost.ui.link import Link
from roost.ui.widgets.dialogs import confirm
from roost.ui.widgets.offers import Offers

FINISH = "Finish"
SHARING = (
    "A sign-in is shared with the agent's own program: signing in here signs it in too. "
    "Adding an agent sends no request to a model."
)


async def open_in_browser(address: str) -> None:
    """The address may be an agent's word, so nothing but the web opens."""
    url = QUrl(address)
    if url.scheme() not in ("http", "https") or not QDesktopServices.openUrl(url):
        raise RoostError("No browser could open the page. Its address is in the details.", address)


def can_begin(agent: AgentStatus) -> bool:
    return Capability.BROWSER_SIGN_IN in agent.info.capabilities or bool(agent.info.sign_in_command)


def begin_sign_in(link: Link, agent: AgentStatus) -> None:
    async def begin() -> None:
        begun = (await link.run(BeginSignIn(agent.info.id))).sign_in
        if begun and begun.address:
            await open_in_browser(begun.address)

    _try(link, begin())


def use_sign_in(link: Link, agent: AgentStatus) -> None:
    _try(link, link.run(ConnectAgent(agent.info.id)))


def under_way(link: Link, agent: AgentStatus, sign_in: SignIn) -> tuple[str, Offers]:
    """What to do now, and the buttons for it."""
    name, cancel = agent.info.name, partial(link.do, CancelSignIn(agent.info.id))
    if not sign_in.address:
        said = f"Sign in to {name} in the terminal that has opened, then press {FINISH}."
        return said, {FINISH: partial(use_sign_in, link, agent), "Cancel": cancel}
    return f"Waiting for you to sign in to {name} in your browser…", {
        "Open again": lambda: link.do(open_in_browser(sign_in.address)),
        "Copy link": lambda: QGuiApplication.clipboard().setText(sign_in.address),
        "Cancel": cancel,
    }


async def remove_agent(parent: QWidget, link: Link, agent: AgentStatus) -> None:
    own = link.agent_settings(agent.info.id)
    if own.is_added:
        fate = "Its set-up is deleted from Roost's settings."
    else:
        fate = "Roost stops using it until you add it again."
    if own.url:
        kept = "So is its key from the keyring. " * own.keyring + "Its chats can go on with another agent."
    elif own.editor:
        kept = "The models stay in VS Code, and its chats can go on with another agent."
    else:
        kept = "Its own program stays signed in, and its chats can go on with another agent."
    if await confirm(parent, f"Remove {agent.info.name}?", f"{fate} {kept}", action="Remove"):
        await link.run(RemoveAgent(agent.info.id))


def _try(link: Link, work: Coroutine[Any, Any, object]) -> None:
    link.trouble.emit(None)  # or an earlier try's refusal would outlast this one's success
    link.do(work)
