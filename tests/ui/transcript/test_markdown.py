import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from roost.model.items import Item, ItemKind, ItemStatus
from roost.model.settings import Appearance, Settings
from roost.ui.theme import look
from roost.ui.transcript.flow import Flow
from roost.ui.transcript.selection import END
from roost.ui.transcript.text.inline import inline_runs
from tests.support.waiting import until
from tests.ui.transcript.test_blocks import soup

SAMPLE = """# Title

Some **bold**, ~~struck~~ and `code`, with a [reference][one].

1. first
   - [x] done
   - [ ] open

> quoted

| Name | Count |
|---|--:|
| a \\| b | 2 |

[one]: https://example.com/one
"""


async def test_markdown_is_drawn_without_its_syntax(stage):
    await stage.show_reply(SAMPLE)
    assert stage.view.visible_text().split("\n")[2:-1] == [
        "Title",
        "Some bold, struck and code, with a reference.",
        "1. first",
        "  - [x] done",
        "  - [ ] open",
        "quoted",
        "Name\tCount",
        "a | b\t2",
    ]
    assert stage.point_of("first", "left").x() < stage.point_of("open", "left").x()
    assert abs(stage.point_of("Count", "right").x() - stage.point_of("2", "right").x()) <= 1
    assert [name for name, _ in stage.spots()] == ["reference"]


def test_emphasis_nests():
    runs = inline_runs("**a *b*** ~~`c`~~", "/project")
    assert [
        (run.text, run.style.bold, run.style.italic, run.style.struck, run.style.code) for run in runs
    ] == [
        ("a ", True, False, False, False),
        ("b", True, True, False, False),
        (" ", False, False, False, False),
        ("c", False, False, True, True),
    ]


async def test_code_is_coloured_once_its_lexer_is_there(stage):
    look.apply(Settings(text_size=28))
    await stage.show_reply("```python\nwhile True: pass\n```")
    await until(lambda: stage.pixels(look.color("link")))


def test_importing_the_view_does_not_import_pygments(sandbox):
    check = "import sys, roost.ui.transcript.view; sys.exit('pygments' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], env=sandbox.environment, check=True)


async def test_the_copy_button_takes_all_of_a_long_fence(stage, copied):
    code = "\n".join(f"\tline {number}" for number in range(200))
    await stage.show_reply(f"```text\n{code}\n```\n\n```\nother\n```")
    stage.view.jump_to(0, 1)
    await stage.sees("line 0")
    stage.click_spot("Copy text")
    assert await copied() == code


async def test_long_lines_and_wide_tables_stay_inside_a_narrow_window(stage):
    header = "|".join(f"Heading number {column}" for column in range(12))
    row = "|".join(f"value{column}." for column in range(12))
    await stage.show_reply(f"```\n{'long ' * 60}END\n```\n{header}\n{'-|' * 12}\n{row}", size=(476, 700))
    for text in ("END", "value0.", "value11."):
        assert 20 < stage.point_of(text, "left").x() < stage.point_of(text, "right").x() < 456


async def test_the_pieces_of_a_long_table_share_their_columns(stage):
    rows = "| a long cell that widens its column | early |\n" + "| x | y |\n" * 16 + "| x | final |"
    await stage.show_reply(f"| a | b |\n|---|---|\n{rows}", size=(1000, 900))
    assert stage.point_of("final", "left").x() == stage.point_of("early", "left").x()


async def test_any_markdown_can_be_drawn_within_its_rows(stage):
    await stage.show_reply("Ready")

    @given(soup, st.sampled_from((120, 740)))
    def check(text, width):
        sheets = stage.view.scene.sheets
        sheets.set_width(width)
        flow = Flow(Item("", "", 0, ItemKind.MESSAGE, ItemStatus.DONE), (9,), 0, "/project")
        flow.advance(text, True, len(text))
        for row in flow.rows:
            sheet = sheets.of(row)
            assert sheet.height > 0 and row.weight > 0
            if sheet.passage:
                assert all(box.bottom() <= sheet.height + 1 for box in sheet.passage.boxes(0, END))

    check()


async def test_a_new_look_redraws_the_rows(stage):
    await stage.show_reply("`MMMM` words")
    width = stage.point_of("words", "right").x() - stage.point_of("words", "left").x()
    look.apply(Settings(Appearance.LIGHT, text_size=28))
    assert stage.point_of("words", "right").x() - stage.point_of("words", "left").x() > 1.9 * width
    assert stage.pixels(look.color("code"))
