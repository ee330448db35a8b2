"""The one way that Roost says something went wrong."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    """A plain sentence for the user, with the original diagnostic kept at hand."""

    message: str
    diagnostic: str = ""


class RoostError(Exception):
    """A failure or refusal whose message is fit to show."""

    def __init__(self, message: str, diagnostic: str = "") -> None:
        super().__init__(message)
        self.problem = Problem(message, diagnostic)


class ProgramMissing(RoostError):
    """An outside program is not installed, or not where the settings say."""


class AgentUnresponsive(RoostError):
    """An agent's process is alive but did not answer in time."""


class ConversationLost(RoostError):
    """An agent no longer has the conversation that a bookmark names."""
