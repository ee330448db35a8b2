import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from roost.ui.transcript.text.blocks import Splitter
from roost.ui.transcript.text.nesting import DEEPEST
from roost.ui.transcript.text.pieces import PIECE_CHARACTERS, PIECE_LINES, cut

FRAGMENTS = (
    *("\n", "\n\n", "\r\n", " ", "  ", "    ", "\t", "- ", "1. ", "> ", "# ", "- [x] ", "```", "~~~", "py"),
    *(
        "---",
        "===",
        "| a | b |\n",
        "|---|:-:|\n",
        "word",
        "[a]: http://a\n",
        "x" * 1100,
        "y " * 600,
        "z\n" * 20,
    ),
)
soup = st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join)


def split(*deltas):
    splitter, blocks = Splitter(), []
    for delta in deltas:
        blocks += splitter.feed(delta)
        splitter.ending(False)
    return blocks + splitter.ending(True)[0]


@given(soup, st.integers(1, 300))
def test_where_the_deltas_end_changes_nothing(text, step):
    assert split(*(text[start : start + step] for start in range(0, len(text), step))) == split(text)


@given(soup)
def test_the_sources_give_the_text_back(text):
    text += "\n\nend"
    assert "".join(block.source for block in split(text)) == text


@given(soup)
def test_pieces_are_small_and_give_the_text_back(text):
    pieces = cut(text)
    assert "".join(pieces) == text
    assert all(0 < len(piece) <= PIECE_CHARACTERS and piece.count("\n") <= PIECE_LINES for piece in pieces)


LINES = (
    *(
        "",
        "",
        "text",
        "# head",
        "- item",
        "  - inner",
        "  more",
        "1. one",
        "   under",
        "> quote",
        "> - listed",
    ),
    *(
        "***",
        "===",
        "```py\ncode\n\n  # not a heading\n```",
        "- a\n  ```\n  b\n  ```",
        "\n| a |\n|---|\n| 1 |\n",
    ),
)


@given(st.lists(st.sampled_from(LINES), max_size=10).map("\n".join))
def test_the_structure_agrees_with_markdown_it(text):
    kinds = {"paragraph_open": "paragraph", "heading_open": "heading", "table_open": "table", "hr": "rule"}
    kinds |= {"fence": "code", "code_block": "code"}
    expected, depth = [], 0
    for token in MarkdownIt("commonmark").enable("table").parse(text):
        depth += token.nesting * token.type.startswith(("list_item", "blockquote"))
        if token.type in kinds:
            expected.append((kinds[token.type], depth))
    assert [(block.kind, len(block.markers)) for block in split(text) if block.is_first] == expected


@pytest.mark.parametrize(
    "text",
    [
        "word " * 20_000,
        "x" * 100_000,
        "\n" * 100_000,
        "```\n" + "line\n" * 5000,
        "| a |\n|---|\n" + "| 1 |\n" * 2000,
        "> " * 1000 + "deep",
        "".join(f"{'  ' * depth}- item\n" for depth in range(200)),
    ],
    ids=["words", "letters", "blanks", "fence", "table", "quotes", "lists"],
)
def test_no_block_is_big_or_deep(text):
    for block in split(text):
        assert len(block.text) <= PIECE_CHARACTERS
        assert block.text.count("\n") <= PIECE_LINES
        assert len(block.markers) <= DEEPEST


def test_a_fence_keeps_its_tabs_and_loses_its_list_indent():
    _, fence = split("1. Run:\n   ```make\n   all:\n   \techo hi\n   ```\n")
    assert (fence.language, fence.text) == ("make", "all:\n\techo hi\n")


def test_half_a_list_marker_does_not_make_a_heading():
    splitter = Splitter()
    splitter.feed("Steps\n-")
    assert [block.kind for block in splitter.ending(False)[0]] == ["paragraph"]
