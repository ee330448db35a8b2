"""Operations on sign-ins, model endpoints, usage, and chats that wait for a sign-in or for usage."""

from dataclasses import dataclass
from typing import Annotated

from roost.model.agents import AgentStatus, Offer
from roost.model.chats import Tokens, Turn
from roost.model.errors import Problem
from roost.model.operations import Operation
from roost.model.operations.reading import ChatId
from roost.model.settings import AgentSettings
from roost.model.usage import UsageWindow

AgentId = Annotated[str, "An agent's id."]
Alone = Annotated[bool, "Only this chat, not the others that stopped for the same reason."]
Draft = Annotated[AgentSettings | None, "Settings to use in place of the saved ones. They are not saved."]
DraftKey = Annotated[str, "With `draft`: a key to use in place of the keyring's. It is not saved."]


@dataclass(frozen=True)
class Spending:
    """What one chat's turns reported, added up."""

    chat: str
    tokens: Tokens
    billed: float | None = None  # US dollars, of the turns that were not on a subscription
    notional: float | None = None  # what those on a subscription would have cost at a key's prices


class ConnectAgent(Operation[AgentStatus], method="agents.connect"):
    """Use the sign-in that an agent's program has now, after verifying it. This also finishes a sign-in."""

    agent: AgentId


class BeginSignIn(Operation[AgentStatus], method="agents.sign_in"):
    """Begin an agent's own sign-in: at the address in its `sign_in`, or else in a new terminal."""

    agent: AgentId


class CancelSignIn(Operation[None], method="agents.cancel_sign_in"):
    """Give up a sign-in that has begun."""

    agent: AgentId


class RemoveAgent(Operation[None], method="agents.remove"):
    """Stop using an agent, keeping its chats. A program stays signed in; an endpoint's key is deleted."""

    agent: AgentId


class CheckKeyring(Operation[Problem | None], method="endpoints.keyring"):
    """Give null if this computer has a keyring that can keep a key, or else why it has none."""


class SaveEndpoint(Operation[None], method="endpoints.save"):
    """Add a model endpoint for the built-in agent, or replace one. A key that it gives up is deleted."""

    agent: AgentId
    settings: Annotated[AgentSettings, "All of its settings, with `url` and `model`."]
    key: Annotated[str, "With `keyring`: the key to store. Empty keeps the one stored for that host."] = ""


class ListEndpointModels(Operation[list[Offer]], method="endpoints.models"):
    """Ask an endpoint which models it has. No model is called."""

    agent: AgentId
    draft: Draft = None
    key: DraftKey = ""


class TryModel(Operation[str], method="endpoints.test"):
    """Have an endpoint's model call an inert tool and then answer, and say how that went. A key is billed."""

    agent: AgentId
    model: Annotated[str, "Empty: its default."] = ""
    draft: Draft = None
    key: DraftKey = ""


class ReadUsageHistory(Operation[list[UsageWindow]], method="usage.history"):
    """List the stored observations of an agent's windows, oldest first."""

    agent: AgentId


class ReadSpending(Operation[list[Spending]], method="usage.spending"):
    """Add up tokens and cost for each chat that reported any."""

    chat: Annotated[str | None, "Only this one."] = None


class GoOn(Operation[list[Turn]], method="chats.go_on"):
    """Go on with a stalled chat, whatever the agent's capacity. What has begun is not repeated."""

    chat: ChatId
    agent: Annotated[str | None, "Who goes on. Default: the agent that it stalled on."] = None
    remember: Annotated[bool, "From now on, let Auto pick that agent while its capacity is unknown."] = False
    alone: Alone = False
    may_pay: Annotated[bool, "Spend paid extra usage if need be. Without it, such a chat stalls again."] = (
        False
    )


class ResumeAtReset(Operation[None], method="chats.resume_at_reset"):
    """Have a chat that hit a limit go on when the limit resets."""

    chat: ChatId
    on: Annotated[bool, "False cancels it."] = True
    alone: Alone = False


class DismissStall(Operation[None], method="chats.dismiss_stall"):
    """Leave a stalled chat as a failed one."""

    chat: ChatId
    alone: Alone = False
