"""Parsing, pairing and word highlights, against what Git makes of random files."""

import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from roost.ui.review.patch import Patch
from roost.ui.review.words import changed_words

LINES = st.sampled_from(["a", "b", "c", "", " ", "-- x", "++ y", "@@ -1 +1 @@", "\\ z", "d\r", "é\u2028"])
FILES = st.builds(
    lambda lines, end: "\n".join(lines) + end, st.lists(LINES, max_size=40), st.sampled_from(["", "\n"])
)
CODE = st.lists(
    st.sampled_from(["if", "x", "total", " ", "  ", "(", ")", "=", "1", "😀", "\t"]), max_size=30
).map("".join)
QUICK = settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])


def diff(sandbox, old, new, context=3):
    for name, text in (("old", old), ("new", new)):
        (sandbox.project / name).write_bytes(text.encode())
    command = ["git", "diff", "--no-index", f"-U{context}", "old", "new"]
    said = subprocess.run(command, cwd=sandbox.project, env=sandbox.environment, capture_output=True).stdout
    return Patch(said[said.index(b"\n@@") + 1 :].decode() if said else "")


def lines_of(text):
    *ended, last = text.split("\n")
    return [f"{line}\n" for line in ended] + [last] * bool(last)


@settings(QUICK, max_examples=80)
@given(old=FILES, new=FILES)
def test_every_line_has_its_own_number_text_and_ending(sandbox, old, new):
    patch = diff(sandbox, old, new)
    for is_old, lines in ((True, lines_of(old)), (False, lines_of(new))):
        shown = {patch.number(at, is_old): at for at in range(len(patch.marks)) if patch.is_on(at, is_old)}
        for number, at in shown.items():
            assert patch.text(at) + patch.ending(at) == lines[number - 1]
        for number in range(1, len(lines) + 3):
            assert patch.find(number, is_old) == shown.get(number)
    assert len(diff(sandbox, old, new, 99).first_changes()) == patch.marks.count("@")


@settings(QUICK, max_examples=80)
@given(old=FILES, new=FILES, is_split=st.booleans())
def test_rows_hold_each_side_once_and_in_order(sandbox, old, new, is_split):
    patch = diff(sandbox, old, new)
    rows = [patch.cells(row, is_split) for row in range(patch.row_count(is_split))]
    for side, absent in ((0, "+"), (1, "-")):
        expected = [at for at, mark in enumerate(patch.marks) if mark != absent]
        assert [cells[side] for cells in rows if cells[side] is not None] == expected
    for row, cells in enumerate(rows):
        assert {patch.row(at, is_split) for at in cells if at is not None} == {row}
        if None not in cells and cells.old != cells.new:
            assert (patch.partner(cells.old), patch.partner(cells.new)) == (cells.new, cells.old)
        if is_split and row and cells.old is None:
            assert rows[row - 1].new is not None  # it would have been paired with the line above


@settings(QUICK, max_examples=400)
@given(CODE, CODE)
def test_outside_the_highlights_the_lines_are_the_same(old, new):
    def rest(text, spans):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert edges == sorted(edges)
        return "".join(text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True))

    gone, come = changed_words(old, new)
    if gone or come:
        assert rest(old, gone) == rest(new, come)
    assert changed_words(old, old) == ([], [])


@pytest.mark.parametrize(
    ("old", "new", "gone", "come"),
    [
        ("if status > 399:", "if status >= 500:", [" 399"], ["= 500"]),
        ("send(the old words, x)", "send(some new text, x)", ["the old words"], ["some new text"]),
        ("total = 1", "    total = 1", [], ["    "]),
        ("import os", "return compute(a, b)", [], []),
    ],
)
def test_highlights_are_whole_words(old, new, gone, come):
    old_spans, new_spans = changed_words(old, new)
    assert [old[slice(*span)] for span in old_spans] == gone
    assert [new[slice(*span)] for span in new_spans] == come
