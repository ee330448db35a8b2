"""One question for all the chats that have lost one agent's sign-in."""

from functools import partial

from roost.model.agents import AgentStatus, Readiness
from roost.model.chats import Chat
from roost.model.operations.accounts import DismissStall, GoOn
from roost.model.text import counted
from roost.ui.accounts.sign_in import FINISH, begin_sign_in, can_begin, under_way
from roost.ui.link import Link
from roost.ui.widgets.offers import OfferCard, Offers

_SET_KEY = "Set its key…"


class SignInBanner(OfferCard):
    def follow(self, link: Link, agent: AgentStatus, chats: list[Chat]) -> None:
        name, waiting = agent.info.name, counted(len(chats), "chat")
        go_on = "Go on with it" if len(chats) == 1 else f"Go on with {waiting}"
        is_ready = agent.readiness is Readiness.READY
        sign_in = "Sign in again" if is_ready else "Sign in"
        offers: Offers = {sign_in: partial(begin_sign_in, link, agent)} if can_begin(agent) else {}
        offers[go_on] = partial(link.do, GoOn(chats[0].id))
        if link.agent_settings(agent.info.id).url:
            offers = {_SET_KEY: partial(self._edit, link, agent), **offers}
            said, primary = (
                f"{waiting} stopped because the key of {name} is missing or was refused.",
                _SET_KEY,
            )
        elif agent.sign_in:
            (said, offers), primary = under_way(link, agent, agent.sign_in), FINISH
        elif is_ready:
            said, primary = f"{waiting} stopped for a sign-in. {name} is signed in now.", go_on
        else:
            said, primary = f"{waiting} stopped because {name} is not signed in.", sign_in
        self.ask(said, "key-round", offers, partial(link.do, DismissStall(chats[0].id)), primary)

    def _edit(self, link: Link, agent: AgentStatus) -> None:
        from roost.ui.settings.endpoint.form import edit_endpoint  # the first paint does not need it

        link.do(edit_endpoint(self, link, agent.info.id))
