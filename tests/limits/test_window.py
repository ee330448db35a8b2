"""The limits on what the window draws."""

import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QColor, QImage

from roost.model import limits
from roost.model.items import Detail
from tests.support.history import action, prompt, turn, write_chat
from tests.support.tasks import commit
from tests.support.waiting import until
from tests.ui import conftest as window
from tests.ui.review.reviewer import Reviewer, play_turn
from tests.ui.transcript.stage import count_pixels

application, loop, desk = window.application, window.loop, window.desk

MAGENTA = QColor("magenta")


def png(width, height):
    image, buffer = QImage(width, height, QImage.Format.Format_RGB32), QBuffer()
    image.fill(MAGENTA)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    assert image.save(buffer, "png")
    return bytes(buffer.data().data())


def spot_names(desk):
    return [spot.name for placed in desk.page.transcript.scene.scroller.placed for spot in placed.sheet.spots]


async def test_a_longer_line_of_a_diff_is_shown_from_near_its_first_change(
    sandbox, repository, scripted_claude, desk
):
    most, reviewer = limits.DIFF_LINE_CHARACTERS, Reviewer(desk)
    fitting, longer = "a" * (most - 1), "b" * most
    commit(sandbox, {"data.txt": f"{fitting}1\n{longer}1\nshort\n"})
    await desk.open()
    await play_turn(desk, {"data.txt": f"{fitting}2\n{longer}2\n{'c' * (most + 1)}\n"})
    await reviewer.open("Added line")
    whole, changed_late, changed_early = (row for row in reviewer.rows if row.startswith("Added"))
    assert whole == f"Added line 1: {fitting}2"
    assert (
        changed_late == f"Added line 2: {'b' * 40}2 (characters {most - 39:,}–{most + 1:,} of {most + 1:,})"
    )
    assert changed_early == f"Added line 3: {'c' * most} (characters 1–{most:,} of {most + 1:,})"


@pytest.mark.parametrize("extra_rows", [0, 1])
async def test_a_larger_image_gets_no_preview(sandbox, desk, extra_rows):
    width = 5000
    height, rest = divmod(limits.PREVIEW_PIXELS, width)
    assert not rest
    detail = Detail(images=(png(width, height + extra_rows),))
    await desk.open_chat(write_chat(sandbox, [turn(prompt("Look"), action("screenshot", detail=detail))]))
    await desk.click_in_transcript("1 action, 1 done, collapsed")  # a click on its dot would tint it
    await desk.click_in_transcript("screenshot (done), collapsed")
    await desk.reads("[image]")
    shown = count_pixels(desk.page.transcript.viewport().grab().toImage(), MAGENTA)
    assert shown == 0 if extra_rows else shown > 50_000


@pytest.mark.parametrize("extra", [0, 1])
async def test_an_earlier_action_has_no_dot_and_is_listed_inside_the_block(sandbox, desk, extra):
    total = limits.ACTION_DOTS + extra
    steps = [action(f"step {number}") for number in range(total)]
    await desk.open_chat(write_chat(sandbox, [turn(prompt("Work"), *steps)]))
    await desk.reads(f"{total:,} actions")
    dots = [name for name in spot_names(desk) if name.startswith("step")]
    assert dots == [f"step {number} (done)" for number in range(extra, total)]
    await desk.click_in_transcript("step 1 (done)")
    await until(lambda: "step 0 (done), collapsed" in spot_names(desk))
