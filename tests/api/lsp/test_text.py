import pytest

from roost.api.lsp.text import Text, lines_of

SAVED = "class A:\n  def go(): 1\nclass B:\n  def go(): 2"


@pytest.mark.parametrize(
    ("edited", "places"),
    [
        (f"\n\n{SAVED}\ngo()", [(3, 6), (5, 6)]),
        ("class B:\n  def go(): 2", [None, (1, 6)]),
        (" " + SAVED.replace("\n", "\n "), [(1, 7), (3, 7)]),
        (SAVED.replace("  def go(): 1", "  # go slowly\n  def go(x): 1"), [(2, 6), (4, 6)]),
        (SAVED.replace("go(): 2", "going(): 2"), [(1, 6), None]),
        ("", [None, None]),
    ],
)
def test_each_of_two_like_names_is_followed_through_an_edit(edited, places):
    text = Text("file:///a.py", lines_of(edited), "utf-16", lines_of(SAVED))
    moved = [text.moved_name("go", line, 6) for line in (1, 3)]
    assert [each and (each.start.line, each.start.character) for each in moved] == places
