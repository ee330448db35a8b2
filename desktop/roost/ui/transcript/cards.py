"""The text of a card, cut into rows."""

import sys

from roost.model.errors import Problem
from roost.model.items import Detail, Item
from roost.ui.transcript.rows.base import CardEnd, Row
from roost.ui.transcript.rows.card import CardHeader, CardLines, CardRest
from roost.ui.transcript.rows.lines import Line
from roost.ui.transcript.targets import Fold, Key, Toggle
from roost.ui.transcript.text.report import cleaned, stretches
from roost.ui.transcript.text.runs import DIM, Run

_FIRST_LINES = 12  # of a long one, so that the reply stays near


class CardBody:
    """Like a payload, it needs no Qt: make it on a thread."""

    def __init__(self, detail: Detail, folder: str) -> None:
        self.text = cleaned(detail.output)
        self._stretches = stretches(self.text, folder)

    def rows(self, key: Key, depth: int, show_all: Toggle | None) -> list[Row]:
        rows: list[Row] = []
        shown, total = 0, sum(each.lines for each in self._stretches)
        for place, stretch in enumerate(self._stretches):
            if show_all and shown >= _FIRST_LINES and total - shown > _FIRST_LINES // 2:
                return [*rows, CardRest((*key, place), depth, total - shown, show_all)]
            rows.append(CardLines((*key, place), depth, stretch))
            shown += stretch.lines
        return rows


def card_rows(card: Item, body: object, opened: set[Fold], key: Key, depth: int) -> list[Row]:
    is_open, whole = ("item", card.index) in opened, Toggle(key[0], ("whole", card.index))
    header = CardHeader(key, depth, card, body.text if isinstance(body, CardBody) else "", is_open)
    if not is_open:
        return [header]
    if isinstance(body, CardBody):
        rows = body.rows((*key, 0), depth + 1, None if whole.fold in opened else whole)
    else:
        rows = [
            Line((*key, 0), depth + 1, (Run(body.message if isinstance(body, Problem) else "Loading…", DIM),))
        ]
    return [header, *rows, CardEnd((*key, sys.maxsize), depth)]
