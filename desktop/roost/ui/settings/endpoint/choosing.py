"""Choosing one of an endpoint's models, of which it may have hundreds."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from functools import partial

from roost.ui.widgets.dropdown import CHOSEN
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.picker import Picker, matching


def pick_model(
    picker: Picker, models: Mapping[str, str], current: str, take: Callable[[str], object]
) -> None:
    """`models` has a detail for each id. One that is not among them can be typed."""
    entries = [
        Entry(name, partial(take, name), detail, end_icon=CHOSEN * (name == current), is_path=True)
        for name, detail in models.items()
    ]

    async def source(text: str) -> AsyncIterator[Sequence[Entry]]:
        typed = text.strip()
        own = [Entry(f"Use “{typed}”", partial(take, typed), "not listed", "plus")] * (typed not in models)
        found = sorted(matching(entries, typed), key=lambda entry: entry.text != typed)
        yield [*found, *own] if typed else entries or [Entry("Type a model's name")]

    picker.ask("Search the models, or type a name", source)
