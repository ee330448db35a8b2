"""A selection between two places in the chat. It is made of keys, so it outlives the rows that it spans."""

import sys
from dataclasses import dataclass
from typing import NamedTuple

from roost.ui.transcript.targets import Key

END = sys.maxsize


class Place(NamedTuple):
    key: Key
    position: int


@dataclass(frozen=True)
class Selection:
    anchor: Place
    caret: Place

    @property
    def is_empty(self) -> bool:
        return self.anchor == self.caret

    @property
    def start(self) -> Place:
        return min(self.anchor, self.caret)

    @property
    def stop(self) -> Place:
        return max(self.anchor, self.caret)

    def span_in(self, key: Key) -> tuple[int, int] | None:
        """The selected positions in that row. END stands for its end."""
        start, stop = self.start, self.stop
        if self.is_empty or not start.key <= key <= stop.key:
            return None
        return start.position if key == start.key else 0, stop.position if key == stop.key else END


EVERYTHING = Selection(Place((0,), 0), Place((END,), 0))
