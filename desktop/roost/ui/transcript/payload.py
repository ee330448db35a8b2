"""The detail of an opened item, cut into rows."""

from roost.model.items import ActionKind, Detail, Item
from roost.ui.transcript.diffs import change_title
from roost.ui.transcript.rows.base import Row
from roost.ui.transcript.rows.code import Listing, Section
from roost.ui.transcript.rows.image import Preview
from roost.ui.transcript.targets import Key, Toggle
from roost.ui.transcript.text.ansi import terminal_pieces
from roost.ui.transcript.text.pieces import cut
from roost.ui.transcript.text.runs import CODE

_ENDS = 2  # pieces shown at each end of a long section


class Payload:
    """Making one takes as long as its detail is big, and needs no Qt: do it on a thread."""

    def __init__(self, item: Item, detail: Detail, folder: str) -> None:
        self.exit_code = detail.exit_code
        self._index = item.index
        self._images = detail.images
        titles = ("Prompt", "Result") if item.action is ActionKind.SUBAGENT else ("Input", "Output")
        self._input = text_section(titles[0], detail.input)
        self._results = [
            Section(
                change_title(change, folder), "diff", [(piece, CODE) for piece in cut(change.diff or " ")]
            )
            for change in detail.changes
        ] + text_section(titles[1], detail.output)
        self._rows: dict[tuple[Key, bool], list[Row]] = {}

    def input_rows(self, key: Key, depth: int, is_whole: bool) -> list[Row]:
        return self._cached(self._input, (), key, depth, is_whole)

    def result_rows(self, key: Key, depth: int, is_whole: bool) -> list[Row]:
        return self._cached(self._results, self._images, key, depth, is_whole)

    def _cached(
        self, sections: list[Section], images: tuple[bytes, ...], key: Key, depth: int, is_whole: bool
    ) -> list[Row]:
        if (key, is_whole) not in self._rows:
            show_all = None if is_whole else Toggle(key[0], ("whole", self._index))
            rows = section_rows(sections, key, depth, show_all)
            rows += (Preview((*key, place), depth, each) for place, each in enumerate(images, len(sections)))
            self._rows[key, is_whole] = rows
        return self._rows[key, is_whole]


def text_section(title: str, text: str) -> list[Section]:
    pieces = terminal_pieces(text)
    return [Section(title, "", pieces)] if pieces else []


def section_rows(sections: list[Section], key: Key, depth: int, show_all: Toggle | None = None) -> list[Row]:
    """With `show_all`, the middle of a long section is left out until that is clicked."""
    rows: list[Row] = []
    for number, section in enumerate(sections):
        places = range(len(section.pieces))
        if not show_all or len(places) <= 3 * _ENDS:
            rows += (Listing((*key, number, place), depth, section) for place in places)
            continue
        hidden = max(2, sum(piece.count("\n") for piece, _ in section.pieces[_ENDS:-_ENDS]))
        rows += (Listing((*key, number, place), depth, section) for place in places[: _ENDS - 1])
        rows.append(Listing((*key, number, _ENDS - 1), depth, section, hidden, show_all))
        rows += (Listing((*key, number, place), depth, section) for place in places[-_ENDS:])
    return rows
