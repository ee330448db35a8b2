"""The dialog that shows a turn's trace."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QWidget

from roost.model.operations import Runtime
from roost.model.operations.remembering import ReadTrace
from roost.model.text import printable
from roost.model.trace import HEADLINES, Trace, Verification
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.widgets.card import Card
from roost.ui.widgets.dialogs import inform
from roost.ui.widgets.layout import STRETCH, Growing, Part, column, row
from roost.ui.widgets.scroller import Scroller
from roost.ui.widgets.text import Icon, Label, Paragraph, note

_MOST_LINES = 100  # of one section
_STATE_WIDTH = 76
_AROUND_THE_LIST = 270  # the dialog's title, verdict and button, and a margin
_SIGNS: dict[Verification, tuple[str, Token]] = {
    Verification.VERIFIED: ("shield-check", "ok"),
    Verification.FAILED: ("circle-x", "error"),
    Verification.UNVERIFIED: ("circle-question-mark", "waiting"),
    Verification.UNCHANGED: ("info", "dim"),
}
_GOOD = ("done", "exit 0", "allowed", "stored")
_BAD = ("failed", "denied", "blocked", "exit")


async def show_trace(parent: QWidget, runtime: Runtime, turn: str) -> None:
    trace = await runtime.run(ReadTrace(turn))
    icon, tone = _SIGNS[trace.verification]
    headline = Label(HEADLINES[trace.verification], text_font(13, QFont.Weight.DemiBold), tone)
    evidence = note(printable(trace.evidence))
    verdict = Card(
        column(row(Icon(icon, tone), headline, STRETCH), evidence, spacing=4, margins=(14, 10, 14, 10))
    )
    lines = [*_lines(trace)] or [note("It used no tool and no memory.")]
    listing = Scroller(
        column(*lines, STRETCH, spacing=4), max(parent.window().height() - _AROUND_THE_LIST, 160)
    )
    listing.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    listing.setAccessibleName("Trace")
    await inform(parent, f"Trace of {trace.title.lower()}", verdict, listing, width=620)


def _lines(trace: Trace) -> Iterator[Part]:
    for name, lines in trace.sections().items():
        font = code_font(12) if name in ("Changed paths", "Commands") else text_font(12)
        yield from (6, Label(name, text_font(12, QFont.Weight.DemiBold)))
        for state, text in lines[:_MOST_LINES]:
            tone: Token = "ok" if state in _GOOD else "error" if state.startswith(_BAD) else "dim"
            label, words = Label(state, text_font(12), tone), Paragraph(printable(text), font)
            label.setFixedWidth(_STATE_WIDTH)
            line = row(label, Growing(words))
            line.setAlignment(label, Qt.AlignmentFlag.AlignTop)
            yield line
        if len(lines) > _MOST_LINES:
            yield note(f"And {len(lines) - _MOST_LINES:,} more, which the chat's export lists.")
