"""What a turn did. It is worked out from the turn's rows, and never stored."""

from dataclasses import dataclass
from enum import StrEnum

from roost.model.decisions import DecisionStatus
from roost.model.items import ActionKind, ItemStatus
from roost.model.memory import MemoryDecision


class Verification(StrEnum):
    VERIFIED = "verified"
    FAILED = "failed"
    UNVERIFIED = "unverified"
    UNCHANGED = "unchanged"


HEADLINES = {
    Verification.VERIFIED: "Verified",
    Verification.FAILED: "A check failed",
    Verification.UNVERIFIED: "Not verified",
    Verification.UNCHANGED: "Nothing to verify",
}


@dataclass(frozen=True)
class ToolUse:
    kind: ActionKind
    text: str
    status: ItemStatus


@dataclass(frozen=True)
class CommandRun:
    command: str
    status: ItemStatus
    exit_code: int | None = None


@dataclass(frozen=True)
class Approval:
    title: str
    status: DecisionStatus


@dataclass(frozen=True)
class Trace:
    turn: str
    number: int | None
    verification: Verification
    evidence: str  # one sentence on why
    tools: tuple[ToolUse, ...] = ()  # every action that is no command
    commands: tuple[CommandRun, ...] = ()
    approvals: tuple[Approval, ...] = ()
    paths: tuple[str, ...] = ()
    other_files: int = 0  # changed too, though no action names them
    memory: tuple[MemoryDecision, ...] = ()

    @property
    def title(self) -> str:
        return "Unsent message" if self.number is None else f"Turn {self.number + 1}"

    def sections(self) -> dict[str, list[tuple[str, str]]]:
        """Those that have lines. A line is how something ended, and what it was."""
        others = [("changed", f"{self.other_files:,} that no action names")] * bool(self.other_files)
        found: dict[str, list[tuple[str, str]]] = {
            "Changed paths": [("changed", path) for path in self.paths] + others,
            "Commands": [
                (each.status if each.exit_code is None else f"exit {each.exit_code}", each.command)
                for each in self.commands
            ],
            "Tools": [(each.status, each.text) for each in self.tools],
            "Approvals": [(each.status, each.title) for each in self.approvals],
            "Memory": [
                (each.verdict, f"{each.subject} ({each.reason})" if each.reason else each.subject)
                for each in self.memory
            ],
        }
        return {name: lines for name, lines in found.items() if lines}
