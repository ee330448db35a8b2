"""The kvx syntax, and that writing keeps every byte."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.knowledge.plan.kvx import parse, with_section, with_value
from roost.model.errors import RoostError

ENDS = st.sampled_from(["\n", "\r\n", "\r"])
PADS = st.sampled_from(["", " ", "\t ", "\xa0"])
NOISE = st.text('ab =#"[],.é\t\x0c\u2028${}', max_size=12)
OTHER_LINES = st.lists(
    st.tuples(st.one_of(NOISE, NOISE.map("note = {}".format), st.just("[b]")), ENDS).map("".join)
)


@pytest.mark.parametrize(
    ("value", "text", "words"),
    [
        ("bare text  # why", "bare text", ("bare text",)),
        ('"a # b" # c "', "a # b", ("a # b",)),
        ('[a, "b, c" ,, "#"]', '[a, "b, c" ,, "#"]', ("a", "b, c", "#")),
        ("a = b", "a = b", ("a = b",)),
        (r'"C:\new\"', "C:\\new\\", ("C:\\new\\",)),
        ('"${HOME}"', "${HOME}", ("${HOME}",)),
        ('"sh -c "exit 0""', 'sh -c "exit 0"', ('sh -c "exit 0"',)),
        ("[]", "[]", ()),
        ("", "", ()),
    ],
)
def test_a_value_reads_as_a_scalar_and_as_a_list(value, text, words):
    parsed = parse(f"[a]\nkey = {value}", "")
    assert (parsed.section("a").text("key"), parsed.section("a").words("key")) == (text, words)
    assert not parsed.findings


def test_a_reopened_section_gains_keys_and_a_repeated_key_keeps_its_place():
    parsed = parse("[a]\nx = 1\ny = 2\n[b]\n[a]\nz = 3\nx = 4", "")
    assert [(key, each.text) for key, each in parsed.section("a").entries.items()] == [
        *zip("xyz", "423", strict=True)
    ]
    assert [each.name for each in parsed.sections] == ["a", "b"]


@pytest.mark.parametrize("line", ["words", "= 1", "[open", "[]", "[a] b", '"1.2"]'])
def test_any_other_line_is_an_error_on_that_line(line):
    assert [(each.line, each.is_error) for each in parse(f"[a]\r\n\r\n{line}\r\n", "").findings] == [
        (3, True)
    ]


@given(st.booleans(), OTHER_LINES, OTHER_LINES, PADS, ENDS, st.sampled_from(['"', ""]), NOISE)
def test_a_change_of_status_keeps_every_other_byte(has_bom, before, after, pad, end, quote, comment):
    def file(status):
        own = f"{pad}[task.1]{pad}{end}{pad}Status{pad}={pad}{quote}{status}{quote}{pad}#{comment}{end}"
        return "\ufeff" * has_bom + "".join([*before, own, *after])

    assert with_value(file("pending"), "task.1", "status", "done") == file("done")
    assert with_value(file("done"), "task.1", "status", "done") == file("done")


@given(OTHER_LINES, ENDS, st.booleans())
def test_a_missing_status_gets_one_line_in_the_files_own_style(others, end, is_last):
    text = f"# top{end}{''.join(others)}[task.1]{'' if is_last else end}"
    changed = with_value(text, "task.1", "status", "done")
    assert changed.replace(f'{end}status = "done"', "", 1) == text
    assert parse(changed, "").section("task.1").text("status") == "done"


@given(
    st.text('ab[]=#",\r\n \ufeff', max_size=40),
    NOISE.map(str.strip),
    st.lists(NOISE.map(str.strip).filter(bool)),
)
def test_a_new_section_reads_back_or_is_refused(text, scalar, items):
    try:
        changed = with_section(text, "new", {"scalar": scalar, "items": items})
    except RoostError:
        assert '"' in scalar + "".join(items)
        return
    section = parse(changed, "").section("new")
    assert changed.startswith(text) and (section.text("scalar"), section.words("items")) == (
        scalar,
        (*items,),
    )


def test_a_value_cannot_smuggle_in_another_line():
    with pytest.raises(RoostError, match="line break"):
        with_section("", "task.1", {"verify_cmd": 'true"\nstatus = "done'})
