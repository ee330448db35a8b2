import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication

from roost.model.errors import Problem
from roost.model.operations.system import TrustProject
from tests.support import history
from tests.support.waiting import until
from tests.ui.canvas.board import Board, commit

ALT = Qt.KeyboardModifier.AltModifier


async def board_of(desk, number):
    commit(desk.sandbox)
    for each in range(number):
        history.write_chat(desk.sandbox, history.ordinary_turns(1), f"Chat {each}")
    board = await Board.open(desk)
    await board.shows("main")
    await board.has_the_keys()
    return board


def titles(board):
    """Of the cards, from the top."""
    cards = sorted(board.canvas.picture.rows, key=lambda row: board.canvas.boxes[row.chat.id])
    return [row.chat.title for row in cards]


def pinch(board, point, by):
    kind, place = Qt.NativeGestureType.ZoomNativeGesture, QPointF(point)
    device = QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(board.surface, QNativeGestureEvent(kind, device, 2, *[place] * 3, by, QPointF()))


@pytest.mark.parametrize("way", ["pinch", "scroll", "scroll as X11 reports it"])
async def test_zooming_keeps_the_point_under_the_pointer(scripted_claude, desk, way):
    board = await board_of(desk, 3)
    point, width = board.area("Chat 0").topLeft(), board.area("Chat 0").width()
    for _ in range(3):
        if way == "pinch":
            pinch(board, point, 0.2)
        else:
            board.scroll(point, QPoint(0, 120) if way == "scroll" else QPoint(120, 0), ALT)
    assert board.area("Chat 0").width() == pytest.approx(width * 1.2**3, abs=3)
    assert (board.area("Chat 0").topLeft() - point).manhattanLength() <= 4


async def test_keys_zoom_and_a_drag_pans_but_never_loses_the_cards(scripted_claude, desk):
    board = await board_of(desk, 3)
    desk.press("+", "+", "-")
    assert board.view.zoom == pytest.approx(1.2)
    desk.press("0")
    assert board.view.zoom == 1
    before = board.area("Chat 0")
    board.drag(QPoint(30, 600), QPoint(130, 640))
    assert board.area("Chat 0") == before.translated(100, 40)
    board.scroll(QPoint(9, 9), QPoint(0, 120_000))
    assert board.surface.rect().intersects(board.area(titles(board)[0]))
    await desk.click("Fit to view")
    assert all(map(board.is_in_view, titles(board)))


async def test_ten_cards_are_all_in_view_and_legible(scripted_claude, desk):
    board = await board_of(desk, 10)
    assert all(map(board.is_in_view, titles(board))) and board.view.zoom >= 0.83


async def test_many_cards_open_legibly_and_the_arrows_bring_each_into_view(scripted_claude, desk):
    board = await board_of(desk, 30)
    assert board.view.zoom >= 0.9 and "Show all" in desk.text()
    desk.press(*["Down"] * 31)
    last = titles(board)[-1]
    assert board.node(last).is_ringed and board.is_in_view(last)
    desk.press("Left")
    assert board.node("main").is_ringed and board.is_in_view("main")
    desk.press("F")
    assert all(map(board.is_in_view, titles(board))) and "Show all" not in desk.text()
    desk.press("Right", *["Up"] * 30, "Down", "Return")
    assert desk.shell.navigator.page == "chat" and desk.chat.title == titles(board)[1]


async def test_a_banner_moves_no_card_and_a_task_added_here_comes_into_view(scripted_claude, desk):
    def on_screen():
        return board.surface.mapTo(desk.window, board.area("Chat 15").center())

    board = await board_of(desk, 30)
    desk.press(*["Down"] * 31)
    before, height = on_screen(), board.surface.height()
    desk.shell.banners.show(Problem("That would be a cycle."))
    await until(lambda: board.surface.height() < height)
    assert (on_screen() - before).manhattanLength() <= 1  # a zoomed card's middle can round either way
    await desk.click("New task")
    await desk.fill("Prompt", "Newcomer")
    await desk.click("Add task")
    await until(lambda: board.node("Newcomer") and board.is_in_view("Newcomer"))


async def test_no_card_moves_on_screen_when_another_comes_or_changes(sandbox, scripted_claude, desk):
    board = await board_of(desk, 3)
    before = {title: board.area(title) for title in titles(board)}
    await board.start("At home")
    await board.start("Away", branch="feature/away")
    await board.shows("At home", "Finished")
    await board.shows("Away", "Finished")
    assert {title: board.area(title) for title in before} == before


async def test_the_view_holds_on_to_its_cards_when_a_project_above_grows(sandbox, scripted_claude, desk):
    board = await board_of(desk, 3)
    before = board.area("Chat 0")
    above = (await desk.link.run(TrustProject(str(sandbox.folder("above"))))).folder
    await board.shows("above", "not in Git")
    for title in ("One", "Two"):
        await board.start(title, folder=above)
    await board.shows("Two")
    assert board.area("Chat 0") == before and board.area("One").bottom() < before.top()
