"""The keyboard: a caret that crosses rows, and Tab between the things that can be clicked."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor

from roost.ui.transcript.scene import Scene
from roost.ui.transcript.scroller import Placed
from roost.ui.transcript.selection import EVERYTHING, Place, Selection
from roost.ui.transcript.sheet import Spot
from roost.ui.transcript.targets import Target

_Key, _Move = QKeySequence.StandardKey, QTextCursor.MoveOperation

# The keys that move and that select, the move, and the way to the next row when this one has no more.
_CARET_KEYS = (
    (_Key.MoveToPreviousChar, _Key.SelectPreviousChar, _Move.PreviousCharacter, -1),
    (_Key.MoveToNextChar, _Key.SelectNextChar, _Move.NextCharacter, 1),
    (_Key.MoveToPreviousWord, _Key.SelectPreviousWord, _Move.PreviousWord, -1),
    (_Key.MoveToNextWord, _Key.SelectNextWord, _Move.NextWord, 1),
    (_Key.MoveToPreviousLine, _Key.SelectPreviousLine, _Move.Up, -1),
    (_Key.MoveToNextLine, _Key.SelectNextLine, _Move.Down, 1),
    (_Key.MoveToStartOfLine, _Key.SelectStartOfLine, _Move.StartOfLine, 0),
    (_Key.MoveToEndOfLine, _Key.SelectEndOfLine, _Move.EndOfLine, 0),
)


def press_key(scene: Scene, event: QKeyEvent, activate: Callable[[Target], None]) -> bool:
    """False if the key means nothing here."""
    key, page = event.key(), scene.scroller.height * 7 // 8
    is_for_caret = scene.shows_caret or bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
    if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and (focus := focused_spot(scene)):
        activate(focus[1].target)
    elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
        scene.scroll_by(-page if key == Qt.Key.Key_PageUp else page)
    elif event.matches(_Key.MoveToStartOfDocument) or (key == Qt.Key.Key_Home and not is_for_caret):
        scene.move(lambda: scene.scroller.go_to((0,)))
    elif event.matches(_Key.MoveToEndOfDocument) or (key == Qt.Key.Key_End and not is_for_caret):
        scene.follow()
    elif event.matches(_Key.SelectStartOfDocument) and scene.selection:
        scene.selection = Selection(scene.selection.anchor, EVERYTHING.start)
    elif event.matches(_Key.SelectEndOfDocument) and scene.selection:
        scene.selection = Selection(scene.selection.anchor, EVERYTHING.stop)
    elif key == Qt.Key.Key_Escape and scene.selection and not scene.selection.is_empty:
        scene.selection = None
    else:
        for moves, selects, move, step in _CARET_KEYS:
            if event.matches(moves) or event.matches(selects):
                _move_caret(scene, move, step, event.matches(selects))
                return True
        return False
    return True


def focused_spot(scene: Scene) -> tuple[Placed, Spot] | None:
    return next(
        (stop for stop in _tab_stops(scene) if (stop[0].row.key, stop[1].target) == scene.focused), None
    )


def tab(scene: Scene, is_forward: bool) -> bool:
    """Goes through what is on screen, and then lets the focus leave: a long chat must not trap it."""
    stops = _tab_stops(scene)
    if current := focused_spot(scene):
        place = stops.index(current)
        stops = stops[place + 1 :] if is_forward else stops[:place]
    scene.focused, scene.shows_caret = None, False
    if stops:
        placed, spot = stops[0 if is_forward else -1]
        scene.focused = (placed.row.key, spot.target)
        scene.bring_into_view(placed.row, spot.boxes[0].top(), spot.boxes[-1].bottom())
    return bool(stops)


def _tab_stops(scene: Scene) -> list[tuple[Placed, Spot]]:
    stops = {
        (placed.row.key, spot.target): (placed, spot)
        for placed in scene.scroller.placed
        for spot in placed.sheet.spots
        if spot.is_tab_stop and spot.boxes
    }
    return list(stops.values())


def _move_caret(scene: Scene, move: QTextCursor.MoveOperation, step: int, is_selecting: bool) -> None:
    readable = [placed for placed in scene.scroller.placed if placed.sheet.passage]
    if not readable:
        return
    selection = scene.selection
    if not selection or not any(placed.row.key == selection.caret.key for placed in readable):
        # Up begins at the foot of the screen, and anything else at its head.
        edge = readable[-1 if step < 0 else 0]
        assert edge.sheet.passage
        start = Place(edge.row.key, edge.sheet.passage.length if step < 0 else 0)
        selection = Selection(selection.anchor if selection and is_selecting else start, start)
    rows = scene.scroller.rows
    index = scene.scroller.index_of(selection.caret.key)
    if index == len(rows) or not (passage := scene.sheets.of(rows[index]).passage):
        return
    row, cursor = rows[index], passage.cursor(selection.caret.position)
    has_moved = cursor.movePosition(move) and cursor.position() != selection.caret.position
    position = cursor.position()
    if step and not has_moved:
        position = passage.length if step > 0 else 0
        for other in rows[index + 1 : index + 9] if step > 0 else reversed(rows[max(0, index - 8) : index]):
            if neighbour := scene.sheets.of(other).passage:
                row, passage, position = other, neighbour, 0 if step > 0 else neighbour.length
                break
        if move == _Move.Up:
            cursor = passage.cursor(position)
            cursor.movePosition(_Move.StartOfLine)
            position = cursor.position()
    caret = Place(row.key, position)
    scene.selection = Selection(selection.anchor if is_selecting else caret, caret)
    scene.focused, scene.shows_caret = None, True
    boxes = passage.boxes(position, position)
    scene.bring_into_view(row, boxes[0].top() if boxes else 0, boxes[0].bottom() if boxes else 0)
