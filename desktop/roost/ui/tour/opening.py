"""The tour's first page: who is about to do what."""

from collections.abc import Callable

from PySide6.QtGui import QFont

from roost.model.tour import Tour, TourTask
from roost.ui.pages.frame import ScrollingColumn
from roost.ui.theme.fonts import text_font, title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.text import Icon, Label, Paragraph, note

OPENING = "tour"  # among the navigator's pages
START = "Start the three tasks"

_LEAD = (
    "Roost runs several coding agents at once, shows which one needs you, and lands their work safely. "
    "Here, three of them will work on a small shop's code."
)
_SCRIPTED = (
    "They follow a script, so they need no account and cost nothing. Their edits, the worktrees and the "
    "checks are real, in a throwaway repository that goes when you close this window."
)


class OpeningPage(ScrollingColumn):
    def __init__(self, tour: Tour, begin: Callable[[], object]) -> None:
        title = row(
            Icon("bird", "link", 34), Label("A minute with Roost", title_font(34)), STRETCH, spacing=12
        )
        start = Button(START, begin, style="primary", icon="play")
        super().__init__(
            *(STRETCH, title, Paragraph(_LEAD, text_font(14), "dim")),
            row(start, STRETCH, margins=(0, 0, 0, 4)),  # above the cards, or a short window hides it
            *(column(*map(_card, tour.tasks)), note(_SCRIPTED), STRETCH),
        )
        self.setFocusProxy(start)


def _card(task: TourTask) -> Card:
    title = Label(task.title, text_font(13, QFont.Weight.DemiBold))
    heading = row(title, STRETCH, Icon("bot", "ok"), Label(task.agent_name, text_font(12), "ok"), spacing=6)
    return Card(column(heading, note(task.prompt), spacing=3, margins=(16, 10, 16, 10)))
