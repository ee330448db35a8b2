"""One notice, above the composer or the page. While it stays equal, its widget stays too."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from roost.model.errors import Problem
from roost.ui.theme.colors import Token
from roost.ui.widgets.button import Button
from roost.ui.widgets.notice import Notice


@dataclass(frozen=True)
class Fact:
    message: str
    offers: Mapping[str, Callable[[], object]] = field(default_factory=dict, compare=False)
    icon: str = "triangle-alert"
    tone: Token = "error"
    diagnostic: str = ""

    def notice(self, *ending: Button) -> Notice:
        buttons = (Button(text, act) for text, act in self.offers.items())
        return Notice(
            Problem(self.message, self.diagnostic), *buttons, *ending, icon=self.icon, tone=self.tone
        )
