"""The pickers for model, effort, mode and an agent's own options."""

from collections.abc import Callable, Iterator

from PySide6.QtWidgets import QWidget

from roost.model.errors import RoostError
from roost.ui.composer import offers
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.button import Button
from roost.ui.widgets.dropdown import Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.layout import row
from roost.ui.widgets.picker import Picker
from roost.ui.widgets.text import plain_tip


class Choices(QWidget):
    def __init__(self, current: OpenChat, picker: Picker, *, is_for_task: bool = False) -> None:
        """A task sets its access elsewhere, and names its agent, since it may have several."""
        super().__init__()
        self._current, self._picker, self._is_for_task = current, picker, is_for_task
        self._model = self._button("Agent and model", offers.models)
        self._effort = self._button("Effort", offers.efforts)
        self._mode = self._button("Mode", offers.modes)
        self._options = self._button("Options", offers.controls)
        self.setLayout(row(self._model, self._effort, self._mode, self._options, spacing=6))
        self._mode.setVisible(not is_for_task)
        current.changed.connect(self._refresh)

    def set_compact(self, is_compact: bool) -> None:
        for button in self.findChildren(Button):
            button.trailing_icon = "" if is_compact else "chevron-down"
            button.updateGeometry()

    def pick_model(self, typed: str = "") -> None:
        self._pick("Choose an agent and a model", list(offers.models(self._current)), typed)

    def pick_mode(self) -> None:
        self._picker.pick("Choose a mode, or the access", list(offers.modes(self._current)))

    def pick_effort(self, typed: str = "") -> None:
        if not (self._current.model and self._current.model.efforts):
            raise RoostError("Choose a model that offers levels of effort first.")
        self._pick("Choose the effort", list(offers.efforts(self._current)), typed)

    def _pick(self, placeholder: str, entries: list[Entry], typed: str) -> None:
        wanted = typed.casefold()
        named = [
            each.choose
            for each in entries
            if each.choose and wanted in (each.key.casefold(), each.text.casefold())
        ]
        if typed and len(named) == 1:
            named[0]()
        else:
            self._picker.pick(placeholder, entries, typed)

    def _button(self, name: str, source: Callable[[OpenChat], Iterator[Entry]]) -> Button:
        def entries() -> Iterator[Entry]:
            self._current.ask_for_catalog(self._current.next_agent)
            return source(self._current)

        button = Dropdown(name, entries, self._picker)
        button.tone = None if self._is_for_task else "dim"
        return button

    def _refresh(self) -> None:
        current = self._current
        choice, agent, model = current.choice, current.agent, current.model
        probe = agent.probe if agent else None
        model_name = choice.model and (offers.model_name(model, probe) if model and probe else choice.model)
        if model_name and agent and self._is_for_task:
            model_name = f"{agent.info.name} · {model_name}"
        self._model.setText(
            model_name or (agent.info.name if agent and choice.agent else choice.agent or "Auto")
        )
        is_waiting = bool(agent and agent.is_being_asked)
        self._model.icon_name = "loader-circle" if is_waiting else ""
        self._model.setToolTip(
            plain_tip(
                f"Starting {agent.info.name}…"
                if agent and is_waiting
                else agent.info.name
                if agent
                else "Agent and model"
            )
        )
        self._model.updateGeometry()
        self._model.update()
        self._effort.setText(offers.effort_name(choice.effort) if choice.effort else "Effort")
        self._effort.setVisible(bool(model and model.efforts))
        modes = {offer.id: offer.name for offer in probe.modes} if probe else {}
        notes = [modes.get(choice.mode, choice.mode)] if choice.mode else []
        self._mode.setText(
            ", ".join(notes + ["Read-only"] * current.is_read_only) or offers.writing_name(current)
        )
        self._options.setVisible(bool(probe and probe.controls))
