import re

from hypothesis import given
from hypothesis import strategies as st

from roost.agents.diffs import hunks

TEXTS = st.text("ab\n\n", max_size=20)


def test_a_hunk_far_down_has_its_place_and_its_context():
    old = "".join(f"{number}\n" for number in range(1, 100))
    expected = "@@ -47,7 +47,7 @@\n 47\n 48\n 49\n-50\n+5O\n 51\n 52\n 53\n"
    assert hunks(old, old.replace("50", "5O")) == expected


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_the_hunks_lead_from_the_old_text_to_the_new(above, was, becomes, below):
    old, new = above + was + below, above + becomes + below
    lines = old.splitlines(keepends=True)
    for start, count, body in re.findall(r"@@ -\S+ \+(\d+),?(\d*) @@\n([^@]*)", hunks(old, new)):
        marked = re.findall(r"([-+ ])([ab]*\n?)", re.sub(r"\n\\ .*\n", "", body))
        before, after = ([line for mark, line in marked if mark != other] for other in "+-")
        first = int(start) - (count != "0")
        assert lines[first : first + len(before)] == before
        lines[first : first + len(before)] = after
    assert "".join(lines) == new
