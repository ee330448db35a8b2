"""Adding up what a turn spends."""

from roost.agents.accounts import figure
from roost.model.chats import Tokens


class CostMeter:
    """A turn's cost, from an agent that reports only its session's total."""

    def __init__(self, total: float | None) -> None:
        self._total = total  # a resumed session brings its old one along, which may be unknown
        self._of_turn: float | None = None

    def begin_turn(self) -> None:
        """A turn that begins from an unknown total gets no cost."""
        self._of_turn = None if self._total is None else 0

    def take(self, reported: object) -> float | None:
        """The turn's cost so far. Not a zero, which is also what an agent says when it knows no price."""
        if (total := figure(reported)) is None:
            return None
        before, self._total = self._total or 0, total
        if self._of_turn is not None:
            self._of_turn += total - before if total >= before else total  # clearing it starts the count anew
        return self._of_turn or None


def added(before: Tokens | None, more: Tokens) -> Tokens:
    before = before or Tokens()
    return Tokens(before.input + more.input, before.cached + more.cached, before.output + more.output)
