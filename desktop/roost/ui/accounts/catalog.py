"""The models that an agent offers now, to read."""

from PySide6.QtWidgets import QWidget

from roost.model.agents import AgentStatus, Offer
from roost.model.text import counted
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.entry_list import ShortList
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.toggles import FoldButton
from roost.ui.wording import in_a_line


class Catalog(QWidget):
    def __init__(self, agent: AgentStatus) -> None:
        super().__init__()
        self._list = ShortList(f"Models of {agent.info.name}", most_rows=8)
        self._fold = FoldButton(self._list)
        self.setLayout(column(row(self._fold, STRETCH), self._list, spacing=2))

    def follow(self, agent: AgentStatus) -> None:
        models = agent.probe.models if agent.probe and agent.is_usable else ()
        self._fold.setText(counted(len(models), "model"))
        self._fold.setAccessibleName(f"{self._fold.text()}: {agent.info.name}")
        self._list.set_entries([_entry(model) for model in models], keep_place=True)
        self.setVisible(bool(models))


def _entry(model: Offer) -> Entry:
    marks = ("default" * model.is_default, "unavailable" * (not model.is_available))
    detail = (*marks, "no images" * (not model.takes_images), model.resolves_to or model.id)
    efforts = f"Effort: {', '.join(model.efforts)}" * bool(model.efforts)
    about = "\n".join(filter(None, (model.description, efforts)))
    return Entry(model.name, detail=in_a_line(*detail), key=model.id, state=about)
