"""A table, or one piece of a long one."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from roost.ui.transcript.document import font_of
from roost.ui.transcript.passage import CELL_PADDING, Passage
from roost.ui.transcript.rows.base import LINE
from roost.ui.transcript.rows.prose import BlockRow
from roost.ui.transcript.sheet import PADDING, Sheet, px
from roost.ui.transcript.text.blocks import cells
from roost.ui.transcript.text.inline import References, inline_runs
from roost.ui.transcript.text.runs import DIM, PLAIN, Run, Style, text_of

_SIZE = 13
_NARROWEST = 96  # a column is squeezed no further: the table becomes a list of records instead
_MOST_COLUMNS = 24
_HEADER = Style(bold=True)


@dataclass(slots=True)
class Table(BlockRow):
    folder: str
    references: References

    def estimate(self) -> int:
        return self.block.text.count("\n") * (LINE + 2 * CELL_PADDING) + 1

    def plain(self) -> str:
        text = "\n".join(
            "\t".join(map(text_of, row)) for row in self._rows(self.block.text, self.block.is_first)
        )
        return text.replace("\u2028", " ")

    def draw_content(self, sheet: Sheet, top: int) -> int:
        block = self.block
        rows = self._rows(block.text, block.is_first)
        # Every piece measures the first one, so that their columns line up.
        sample = rows if block.is_first else self._rows(block.context, True)
        inset = PADDING - CELL_PADDING
        room = sheet.right - sheet.left - 2 * inset
        if widths := _column_widths(sample, room):
            sheet.passage = Passage(sheet.left + inset, top, room, px(_SIZE), px(19))
            *edges, bottom = sheet.passage.write_table(rows, widths, self._alignments())
        else:
            *edges, bottom = _write_records(sheet, sample[0], rows[block.is_first :] or rows, top)
        box = QRectF(sheet.left, top, sheet.right - sheet.left, round(bottom))
        sheet.panel(box, "card", top=block.is_first, bottom=block.is_last)
        for edge in edges[block.is_first :]:
            sheet.fill(QRectF(box.left(), top + round(edge), box.width(), 1), "line")
        return round(bottom)

    def _delimiters(self) -> list[str]:
        return cells((self.block.text if self.block.is_first else self.block.context).split("\n", 2)[1])

    def _alignments(self) -> list[Qt.AlignmentFlag]:
        flags = {"::": Qt.AlignmentFlag.AlignHCenter, "-:": Qt.AlignmentFlag.AlignRight}
        return [flags.get(each[0] + each[-1], Qt.AlignmentFlag.AlignLeft) for each in self._delimiters()]

    def _rows(self, text: str, has_header: bool) -> list[list[list[Run]]]:
        lines = text.removesuffix("\n").split("\n")
        if has_header:
            del lines[1]
        columns = len(self._delimiters())
        return [
            [self._cell(cell, _HEADER if has_header and not y else PLAIN) for cell in cells(line)[:columns]]
            for y, line in enumerate(lines)
        ]

    def _cell(self, text: str, style: Style) -> list[Run]:
        runs = inline_runs(text, self.folder, self.references, style)
        # A table has no other way to break a line.
        return [
            run if run.style.code else run._replace(text=run.text.replace("<br>", "\u2028")) for run in runs
        ]


def _column_widths(sample: list[list[list[Run]]], room: float) -> list[float] | None:
    if len(sample[0]) > _MOST_COLUMNS:
        return None
    styles = {run.style for row in sample for cell in row for run in cell}
    metrics = {style: QFontMetricsF(font_of(style, px(_SIZE))) for style in styles}
    wanted = [float(px(40))] * len(sample[0])
    for row in sample:
        for x, cell in enumerate(row):
            width = sum(metrics[run.style].horizontalAdvance(run.text[:200]) for run in cell)
            wanted[x] = max(wanted[x], width + 2 * CELL_PADDING + 4)
    if sum(wanted) <= room:
        return [width * room / sum(wanted) for width in wanted]
    # Narrow columns keep their width, and the wide ones share the rest equally.
    for kept, width in enumerate(sorted(wanted)):
        share = room / (len(wanted) - kept)
        if width > share:
            break
        room -= width
    return [min(width, share) for width in wanted] if share >= px(_NARROWEST) else None


def _write_records(
    sheet: Sheet, header: list[list[Run]], rows: list[list[list[Run]]], top: int
) -> list[float]:
    """Each row as "heading: value" pairs. Returns where each begins, and where the last one ends."""
    runs: list[Run] = []
    for row in rows:
        for heading, cell in zip(header, row, strict=False):
            runs.append(Run(f"{text_of(heading)[:40]}: ", DIM))
            runs += cell
            runs.append(Run("\u2028" if len(header) <= _MOST_COLUMNS else "   "))
        runs[-1] = Run("\n\n")
    margin = px(10)
    passage = sheet.text(runs[:-1], sheet.left + PADDING, top + margin, sheet.right - PADDING, _SIZE)
    starts = [box.top() - top - margin for box in passage.paragraph_boxes()[::2]]
    return [*starts, passage.height + 2 * margin]
