import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.ui.transcript.text.ansi import terminal_pieces, terminal_runs
from roost.ui.transcript.text.runs import text_of

ESCAPES = (
    *(
        "\x1b[31m",
        "\x1b[0m",
        "\x1b[m",
        "\x1b[38;5;200m",
        "\x1b[48;2;1;2;3m",
        "\x1b[38m",
        "\x1b[2J",
        "\x1b[?25l",
    ),
    *("\x1b]0;title\x07", "\x1b]8;;file:///etc/passwd\x1b\\", "\x1b(B", "\x07", "\x00"),
)
TEXTS = ("a", "\n", "[31m", "b" * 1997, "\n" * 20)


def runs_of(output):
    return [run for piece in terminal_pieces(output) for run in terminal_runs(*piece)]


@given(st.lists(st.sampled_from(ESCAPES + TEXTS), max_size=30))
def test_only_the_text_remains(parts):
    assert text_of(runs_of("".join(parts))) == "".join(part for part in parts if part in TEXTS)


@given(st.text("\x1b[];:0138m\x07\\a\n\r", max_size=40))
def test_a_broken_escape_never_shows(output):
    assert "\x1b" not in text_of(runs_of(output))


@pytest.mark.parametrize(
    ("codes", "tone"), [("31", "error"), ("1;92", "ok"), ("38;5;226", "waiting"), ("38;2;0;0;200", "link")]
)
def test_a_colour_lasts_across_pieces_until_it_is_reset(codes, tone):
    *coloured, last = runs_of(f"\x1b[{codes}m" + "line\n" * 100 + "\x1b[0mplain")
    assert len(coloured) > 1
    assert {run.style.tone for run in coloured} == {tone}
    assert (last.text, last.style.tone) == ("plain", "text")


def test_a_progress_bar_shows_its_last_state():
    assert text_of(runs_of("10%\r50%\r100%\r\ndone\r\n")) == "100%\ndone\n"
