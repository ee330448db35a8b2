"""The recorder as a state machine: whatever an agent reports, views, memory and the store agree."""

import asyncio
import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from roost.model import limits
from roost.model.chats import AUTOMATIC, Chat, Prompt, Turn, TurnStatus
from roost.model.events import TextAppended
from roost.model.items import Detail, Item, ItemKind, ItemStatus
from roost.model.reports import ItemReported, Streamed
from roost.runtime.journal import Journal
from roost.runtime.recorder import Recorder
from roost.store import Store, queries

KEYS, TEXTS = st.sampled_from("abc"), st.text(max_size=6)
REPORTS = st.builds(Streamed, KEYS, TEXTS) | st.builds(
    ItemReported,
    KEYS,
    st.sampled_from([ItemKind.MESSAGE, ItemKind.REASONING, ItemKind.ACTION]),
    st.sampled_from(ItemStatus),
    st.none() | TEXTS,
    st.none() | KEYS,
)


def record(reports, outcome=TurnStatus.COMPLETED):
    """The items as a view follows them, as the store has them, and the first one's detail."""
    followed = {}

    def follow(event):
        if isinstance(event, Item):
            followed[event.index] = event.text
        elif isinstance(event, TextAppended):
            assert event.offset == len(followed[event.index])
            followed[event.index] += event.text

    async def run(folder):
        store = Store(Path(folder, "roost.db"))
        journal = Journal(store)
        journal.subscribe(follow)
        await journal.commit(Chat("c", "", "", "", 0, 0), Turn("t", "c", Prompt(), AUTOMATIC, 0))
        recorder = Recorder("c", "t", journal)
        for report in reports:
            (recorder.stream if isinstance(report, Streamed) else recorder.record)(report)
        recorder.close(outcome, was_stopped=False)
        await journal.close()
        stored, detail = await store.run(queries.exchange, "t"), await store.run(queries.detail, "t", 0)
        await store.close()
        assert stored.items == recorder.items()
        return list(followed.values()), stored.items, detail

    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(run(folder))


@given(st.lists(REPORTS, max_size=25), st.sampled_from([TurnStatus.COMPLETED, TurnStatus.FAILED]))
def test_any_reports_leave_closed_items_that_views_and_store_agree_on(reports, outcome):
    followed, stored, _ = record(reports, outcome)
    assert followed == [item.text for item in stored]
    assert not any(item.status.is_open for item in stored)
    assert all(item.parent is None or item.parent < item.index for item in stored)


def test_output_streams_into_the_detail_and_keeps_both_ends_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "OUTPUT_CHARACTERS", 10)
    began = ItemReported("a", ItemKind.ACTION, ItemStatus.RUNNING, "make", detail=Detail(input="make all"))
    ended = ItemReported("a", ItemKind.ACTION, ItemStatus.DONE, detail=Detail(exit_code=0))
    _, (item,), detail = record([began, Streamed("a", "first" + "." * 50), Streamed("a", "final"), ended])
    assert item.text == "make"
    assert detail == Detail("make all", "first\n[The middle of this output is left out.]\nfinal", 0)
