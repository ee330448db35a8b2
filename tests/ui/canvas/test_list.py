from dataclasses import replace

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest

from roost.model.chats import Chat
from roost.model.limits import MIB
from roost.model.operations.parallel import Footprint
from roost.ui.canvas import wording
from roost.ui.canvas.table import HEADINGS
from tests.support import history
from tests.support.agents.scripted import hang
from tests.support.waiting import until
from tests.ui.canvas.board import LEFT, Board


def cells(board, heading):
    model = board.table.model()
    return [model.index(row, HEADINGS.index(heading)).data() for row in range(model.rowCount())]


def click_heading(board, heading):
    header = board.table.horizontalHeader()
    place = QPoint(header.sectionViewportPosition(HEADINGS.index(heading)) + 20, 10)
    QTest.mouseClick(header.viewport(), LEFT, pos=place)


async def test_the_list_sorts_by_value_and_a_screen_reader_can_read_it(sandbox, scripted_claude, desk):
    ended = history.write_chat(sandbox, [], "Never ran").updated_at
    for title, seconds in (("Long", 4000), ("short", 9), ("Middling", 130)):
        history.write_chat(sandbox, history.ordinary_turns(1), title, started_at=ended - seconds)
    board = await Board.open(desk)
    await desk.click("List")
    click_heading(board, "Time")
    assert cells(board, "Time") == ["", "9 s", "2 min 10 s", "1 h 6 min"]
    await board.has_the_keys()
    desk.press("1", "1")
    assert cells(board, "Chat") == ["short", "Never ran", "Middling", "Long"]
    table = QAccessible.queryAccessibleInterface(board.table)
    spoken = {table.child(each).text(QAccessible.Text.Name) for each in range(table.childCount())}
    assert {"Memory", "Middling", "Finished", "2 min 10 s"} <= spoken
    desk.press("Ctrl+Home", "Down", "Down", "Return")
    assert desk.chat.title == "Middling"


async def test_the_list_keeps_its_row_and_has_the_cards_actions(scripted_claude, desk):
    board = await Board.open(desk)
    await desk.click("List")
    await desk.sees("No chats yet")
    await board.start("Busy", hang(), read_only=True)
    await until(lambda: cells(board, "Chat") == ["Busy"])
    click_heading(board, "Chat")
    await board.start("Another", hang(), read_only=True)
    await until(lambda: cells(board, "Chat") == ["Another", "Busy"])
    await desk.click("Stop")
    await until(lambda: cells(board, "State")[1] == "Interrupted" and desk.button("Retry"))
    click_heading(board, "Memory")
    await until(lambda: cells(board, "Memory")[0] == "asleep" and "MB" in cells(board, "Memory")[1])
    await board.has_the_keys()
    desk.press("Down", "S")
    await until(lambda: cells(board, "State") == ["Interrupted"] * 2)


def test_memory_is_worded_for_people_and_ordered_by_size():
    chat = Chat("a", "A", "/p", "/p", 0, 0, turn_count=1)
    sizes = [(90, 0), (12, 140), (0, 300), (2048, 0)]
    said = [wording.memory(chat, {"a": Footprint("a", own * MIB, shared * MIB)}) for own, shared in sizes]
    assert [cell.text for cell in said] == ["90 MB", "12 MB + 140 MB shared", "300 MB shared", "2.0 GB"]
    assert sorted(said, key=lambda cell: cell.value) == said
    assert wording.memory(chat, None).text == wording.memory(replace(chat, turn_count=0), {}).text == ""
