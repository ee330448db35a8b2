"""The pickers for model, effort and mode, filled from each agent's live catalog."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.agents import AgentStatus
from roost.model.chats import AUTOMATIC, Choice
from roost.model.errors import RoostError
from roost.ui.open_chat import OpenChat
from roost.ui.pages.welcome import READINESS
from roost.ui.widgets.button import Button
from roost.ui.widgets.entries import Entry
from roost.ui.widgets.layout import row
from roost.ui.widgets.menu import PopupMenu
from roost.ui.widgets.picker import Picker

_CHOSEN = "check"


class Choices(QWidget):
    def __init__(self, current: OpenChat, picker: Picker) -> None:
        super().__init__()
        self._current, self._picker = current, picker
        self._model = self._button("Agent and model", self._models)
        self._effort = self._button("Effort", self._efforts)
        self._mode = self._button("Mode", self._modes)
        self.setLayout(row(self._model, self._effort, self._mode, spacing=6))
        current.changed.connect(self._refresh)

    def set_compact(self, is_compact: bool) -> None:
        for button in self.findChildren(Button):
            button.trailing_icon = "" if is_compact else "chevron-down"
            button.updateGeometry()

    def pick_model(self, typed: str = "") -> None:
        self._pick("Choose an agent and a model", list(self._models()), typed)

    def pick_effort(self, typed: str = "") -> None:
        if not (self._current.model and self._current.model.efforts):
            raise RoostError("Choose a model that offers levels of effort first.")
        self._pick("Choose the effort", list(self._efforts()), typed)

    def _pick(self, placeholder: str, entries: list[Entry], typed: str) -> None:
        named = [
            entry
            for entry in entries
            if typed and typed.casefold() in (entry.key.casefold(), entry.text.casefold())
        ]
        if len(named) == 1 and named[0].choose:
            named[0].choose()
        else:
            self._picker.pick(placeholder, entries, typed)

    def _button(self, name: str, entries: Callable[[], Iterator[Entry]]) -> Button:
        def open_menu() -> None:
            menu = PopupMenu(self)
            for entry in entries():
                if entry.is_heading and not menu.isEmpty():
                    menu.addSeparator()
                menu.add(entry.text, entry.choose, entry.end_icon == _CHOSEN if entry.choose else None)
            menu.popup_above(button)

        button = Button(name, open_menu, trailing_icon="chevron-down", tone="dim", tip=name)
        return button

    def _entry(self, text: str, choice: Choice, is_chosen: bool, key: str = "", detail: str = "") -> Entry:
        return Entry(
            text, partial(self._current.choose, choice), detail, key=key, end_icon=_CHOSEN * is_chosen
        )

    def _models(self) -> Iterator[Entry]:
        current = self._current
        if not current.is_bound:
            yield self._entry(
                "Auto", AUTOMATIC, current.choice.agent is None, detail="an agent that is ready"
            )
        for agent in current.link.agents.values():
            name = agent.info.name
            if agent not in current.ready_agents:
                yield Entry(f"{name}: {READINESS[agent.readiness][0].lower()}", is_heading=True)
            elif current.is_bound and agent is not current.agent:
                yield Entry(f"{name}: only in a new chat", is_heading=True)
            else:
                yield Entry(name, is_heading=True)
                yield from self._models_of(agent)

    def _models_of(self, agent: AgentStatus) -> Iterator[Entry]:
        now, info = self._current.choice, agent.info
        is_same = now.agent == info.id
        base = Choice(info.id, mode=now.mode if is_same else None)
        yield self._entry(f"{info.name}'s default", base, is_same and now.model is None, info.id)
        for offer in agent.probe.models if agent.probe else ():
            choice = replace(base, model=offer.id, effort=now.effort if now.effort in offer.efforts else None)
            yield self._entry(
                offer.name, choice, is_same and now.model == offer.id, offer.id, offer.description
            )

    def _efforts(self) -> Iterator[Entry]:
        now, model = self._with_agent(), self._current.model
        for effort in (None, *(model.efforts if model else ())):
            yield self._entry(
                _effort_name(effort), replace(now, effort=effort), now.effort == effort, effort or "default"
            )

    def _modes(self) -> Iterator[Entry]:
        current, now = self._current, self._with_agent()
        offers = current.agent.probe.modes if current.agent and current.agent.probe else ()
        if offers:
            yield Entry("Mode", is_heading=True)
            yield self._entry("Default", replace(now, mode=None), now.mode is None)
        for offer in (offer for offer in offers if not offer.is_default):
            yield self._entry(offer.name, replace(now, mode=offer.id), now.mode == offer.id)
        yield Entry("Access", is_heading=True)
        for text, is_read_only in (("Ask to write", False), ("Read-only", True)):
            is_chosen = current.is_read_only == is_read_only
            yield Entry(text, partial(current.set_read_only, is_read_only), end_icon=_CHOSEN * is_chosen)

    def _with_agent(self) -> Choice:
        """An effort or a mode belongs to one agent, so choosing one chooses that agent too."""
        agent = self._current.agent
        return replace(self._current.choice, agent=agent.info.id if agent else None)

    def _refresh(self) -> None:
        current = self._current
        choice, agent, model = current.choice, current.agent, current.model
        model_name = choice.model and (model.name if model else choice.model)
        self._model.setText(model_name or (agent.info.name if agent and choice.agent else "Auto"))
        self._effort.setText(_effort_name(choice.effort) if choice.effort else "Effort")
        self._effort.setVisible(bool(model and model.efforts))
        modes = {offer.id: offer.name for offer in agent.probe.modes} if agent and agent.probe else {}
        notes = [modes.get(choice.mode, choice.mode)] if choice.mode else []
        self._mode.setText(", ".join(notes + ["Read-only"] * current.is_read_only) or "Ask to write")


def _effort_name(effort: str | None) -> str:
    return f"{(effort or 'default').capitalize()} effort"
