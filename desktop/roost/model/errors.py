"""The one way that Roost says something went wrong."""

from dataclasses import dataclass
from enum import StrEnum

AFTER_DAMAGE = "To set it aside, quit Roost and open its window again."


class Failure(StrEnum):
    """Why an agent's model did not answer."""

    SIGN_IN = "sign-in"
    USAGE = "usage"  # a window is used up, until it resets
    CREDITS = "credits"  # it wants money that the account does not have
    RATE = "rate"
    MODEL = "model"  # the account has no access to it
    CONTEXT = "context"
    SERVER = "server"
    OTHER = "other"


class Code(StrEnum):
    """What kind of refusal it is, for a program that must react."""

    REFUSED = "refused"  # any other
    INVALID_ARGUMENTS = "invalid_arguments"
    UNKNOWN_TOOL = "unknown_tool"
    NOT_FOUND = "not_found"
    OWNER_MISMATCH = "owner_mismatch"
    FOREIGN_ROOT = "foreign_root"
    UNKNOWN_MODEL = "unknown_model"
    PERMISSION_DENIED = "permission_denied"
    REQUEST_CONFLICT = "request_conflict"
    STALE_REVISION = "stale_revision"
    INVALID_STATE = "invalid_state"
    CHECKS_FAILED = "checks_failed"
    DAMAGED = "damaged"  # the database
    LIMIT = "limit"
    CANCELLED = "cancelled"
    BUSY = "busy"
    UNAVAILABLE = "unavailable"

    @property
    def is_retryable(self) -> bool:
        """The very same request may succeed later."""
        return self in (Code.BUSY, Code.UNAVAILABLE)


@dataclass(frozen=True)
class Problem:
    """A plain sentence for the user, with the original diagnostic kept at hand."""

    message: str
    diagnostic: str = ""
    failure: Failure = Failure.OTHER
    code: Code = Code.REFUSED


class RoostError(Exception):
    """A failure or refusal whose message is fit to show."""

    def __init__(
        self, message: str, diagnostic: str = "", failure: Failure = Failure.OTHER, code: Code = Code.REFUSED
    ) -> None:
        super().__init__(message)
        self.problem = Problem(message, diagnostic, failure, code)

    @staticmethod
    def of(problem: Problem) -> "RoostError":
        return RoostError(problem.message, problem.diagnostic, problem.failure, problem.code)


class ProgramMissing(RoostError):
    """An outside program is not installed, or not where the settings say."""


class AgentUnresponsive(RoostError):
    """An agent's process is alive but did not answer in time."""


class ConversationLost(RoostError):
    """An agent no longer has the conversation that a bookmark names."""
