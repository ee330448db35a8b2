"""The selectable text of one row: a laid-out document, and the geometry of its characters."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QTextBlockFormat, QTextCursor, QTextLength, QTextOption, QTextTableFormat

from roost.ui.theme.fonts import text_font
from roost.ui.transcript.document import LinkSpan, SafeDocument, insert_runs
from roost.ui.transcript.text.runs import Run

CELL_PADDING = 7


class Passage:
    """Positions are Qt's, in UTF-16 units. Points and rectangles are relative to the row."""

    def __init__(self, x: float, y: float, width: float, size: int, line_height: int) -> None:
        self.origin = QPointF(x, y - 1)  # Qt sets text slightly low in a line of fixed height
        self.line_height = line_height
        self.links: list[LinkSpan] = []
        self._size = size
        self._is_table = False
        self._matches: tuple[str, list[QRectF]] = ("", [])
        self._document = SafeDocument()
        self._document.setDocumentMargin(0)
        self._document.setDefaultFont(text_font(size))
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTabStopDistance(size * 2.2)
        option.setUseDesignMetrics(True)
        self._document.setDefaultTextOption(option)
        self._width = max(width, size * 2)
        self._lines = QTextBlockFormat()
        self._lines.setLineHeight(line_height, QTextBlockFormat.LineHeightTypes.FixedHeight.value)

    def write(self, runs: Sequence[Run], hanging: int = 0) -> None:
        """`hanging` indents what wraps, so that a long line of code still reads as one line."""
        self._lines.setLeftMargin(hanging)
        self._lines.setTextIndent(-hanging)
        cursor = QTextCursor(self._document)
        cursor.setBlockFormat(self._lines)
        self.links = insert_runs(cursor, runs, self._size)
        self._document.setTextWidth(self._width)

    def write_table(
        self,
        rows: Sequence[Sequence[Sequence[Run]]],
        widths: Sequence[float],
        alignments: Sequence[Qt.AlignmentFlag],
    ) -> list[float]:
        """Returns where each row begins, and where the last one ends."""
        self._is_table = True
        shape = QTextTableFormat()
        shape.setBorder(0)
        shape.setBorderCollapse(False)
        shape.setCellSpacing(0)
        shape.setCellPadding(CELL_PADDING)
        shape.setColumnWidthConstraints([QTextLength(QTextLength.Type.FixedLength, each) for each in widths])
        table = QTextCursor(self._document).insertTable(len(rows), len(widths), shape)
        for y, row in enumerate(rows):
            for x, runs in enumerate(row):
                cursor = table.cellAt(y, x).firstCursorPosition()
                self._lines.setAlignment(alignments[x])
                cursor.setBlockFormat(self._lines)
                self.links += insert_runs(cursor, runs, self._size)
        self._document.setTextWidth(self._width)
        layout = self._document.documentLayout()
        bottom = layout.frameBoundingRect(table).height()
        blocks = (table.cellAt(y, 0).firstCursorPosition().block() for y in range(len(rows)))
        tops = [layout.blockBoundingRect(block).top() for block in blocks]
        self.origin -= QPointF(0, tops[0] - CELL_PADDING)
        return [*(top - tops[0] for top in tops), bottom]

    @property
    def height(self) -> int:
        return max(1, round(self._document.size().height() / self.line_height)) * self.line_height

    @property
    def natural_width(self) -> float:
        return self._document.idealWidth()

    @property
    def length(self) -> int:
        return self._document.characterCount() - 1

    def text(self, start: int, stop: int) -> str:
        if self._is_table:
            return self._table_text(start, stop)
        cursor = self.cursor(start)
        cursor.setPosition(min(stop, self.length), QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText().replace("\u2029", "\n").replace("\u2028", "\n")

    def _table_text(self, start: int, stop: int) -> str:
        text = ""
        block = self._document.findBlock(max(1, start))
        table = QTextCursor(self._document.findBlock(1)).currentTable()
        while block.isValid() and block.position() <= min(stop, table.lastPosition()):
            if block.position() > max(1, start):
                text += "\t" if table.cellAt(block.position()).column() else "\n"
            first, last = max(0, start - block.position()), stop - block.position()
            text += block.text().encode("utf-16-le")[2 * first : 2 * last].decode("utf-16-le", "ignore")
            block = block.next()
        return text

    def cursor(self, position: int) -> QTextCursor:
        cursor = QTextCursor(self._document)
        cursor.setPosition(min(position, self.length))
        return cursor

    def position_at(self, point: QPointF) -> int:
        found = self._document.documentLayout().hitTest(point - self.origin, Qt.HitTestAccuracy.FuzzyHit)
        return max(0, found)

    def matches(self, query: str) -> list[tuple[int, int]]:
        """Ignores case. Matches that touch are joined."""
        spans: list[tuple[int, int]] = []
        while not (found := self._document.find(query, spans[-1][1] if spans else 0)).isNull():
            touches = spans and spans[-1][1] == found.selectionStart()
            spans.append((spans.pop()[0] if touches else found.selectionStart(), found.selectionEnd()))
        return spans

    def match_boxes(self, query: str) -> list[QRectF]:
        if self._matches[0] != query:
            self._matches = (query, [box for span in self.matches(query) for box in self.boxes(*span)])
        return self._matches[1]

    def boxes(self, start: int, stop: int) -> list[QRectF]:
        """One rectangle for each line that the range touches. An empty range gives the caret's."""
        boxes = []
        start, stop = min(start, self.length), min(stop, self.length)
        layout = self._document.documentLayout()
        block = self._document.findBlock(start)
        while block.isValid() and block.position() <= stop:
            corner = self.origin + layout.blockBoundingRect(block).topLeft()
            lines = block.layout()
            first, last = max(0, start - block.position()), min(stop - block.position(), block.length() - 1)
            first_line = lines.lineForTextPosition(first)
            for number in range(first_line.lineNumber() if first_line.isValid() else 0, lines.lineCount()):
                line = lines.lineAt(number)
                begin, end = max(first, line.textStart()), min(last, line.textStart() + line.textLength())
                if begin > end or (begin == end and first < last):
                    break
                left, right = sorted(_x(line.cursorToX(each)) for each in (begin, end))
                top = line.y() + (line.height() - self.line_height) / 2
                boxes.append(QRectF(left, round(top), right - left, self.line_height).translated(corner))
            block = block.next()
        return boxes

    def paragraph_boxes(self) -> list[QRectF]:
        layout = self._document.documentLayout()
        blocks = map(self._document.findBlockByNumber, range(self._document.blockCount()))
        return [
            QRectF(
                0, layout.blockBoundingRect(block).top(), 0, block.layout().lineCount() * self.line_height
            ).translated(self.origin + QPointF(0, 1))
            for block in blocks
        ]

    def paint(self, painter: QPainter) -> None:
        painter.translate(self.origin)
        self._document.drawContents(painter)
        painter.translate(-self.origin)


def _x(result: object) -> float:
    """PySide returns cursorToX's in-out argument with it."""
    assert isinstance(result, tuple)
    return float(result[0])
