"""A chat with no turn yet, and some prompts to start it with."""

from collections.abc import Callable
from functools import partial

from roost.model.chats import Prompt, folder_name
from roost.ui.chat.dev_container import DevContainerOffer
from roost.ui.open_chat import OpenChat
from roost.ui.pages.frame import ScrollingColumn
from roost.ui.theme.fonts import title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, column, holding, row
from roost.ui.widgets.picker import Picker
from roost.ui.widgets.text import Icon, Label

_STARTERS = (
    ("file-text", "Explain how this project is put together"),
    ("search", "Review my uncommitted changes"),
    ("list-checks", "Run the tests and fix what fails"),
)


class EmptyChat(ScrollingColumn):
    def __init__(self, current: OpenChat, write: Callable[[Prompt], None], picker: Picker) -> None:
        title = Label(font=title_font(30))
        buttons = [
            Button(text, partial(write, Prompt(text)), icon=icon, tone="dim") for icon, text in _STARTERS
        ]
        starters = holding(column(*(row(STRETCH, button, STRETCH) for button in buttons)))
        heading = (row(STRETCH, each, STRETCH) for each in (Icon("bird", "link", 36), title))
        super().__init__(
            STRETCH, *heading, 6, starters, row(STRETCH, DevContainerOffer(current, picker), STRETCH), STRETCH
        )

        def refresh() -> None:
            name = folder_name(current.chat.home if current.chat else current.folder)
            title.setText(
                f"Waiting to start in {name}" if current.is_working else f"What shall we do in {name}?"
            )
            if current.is_worker and not current.is_working:
                title.setText("This worker has not started")
            starters.setVisible(not current.is_working and not current.is_worker)

        current.changed.connect(refresh)
