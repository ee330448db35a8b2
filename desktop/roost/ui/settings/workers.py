"""What workers may do, and which model they run on."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.agents import AgentStatus, Readiness
from roost.model.operations.system import CheckAgents
from roost.model.settings import Settings
from roost.ui.composer.offers import model_name
from roost.ui.link import Link
from roost.ui.settings.tick import Change, SettingTick
from roost.ui.widgets.dropdown import CHOSEN, Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.picker import Picker
from roost.ui.widgets.text import Label, note
from roost.ui.wording import in_a_line

_GRANTS = {
    "worker_tools": (
        "Let Roost's chats start workers",
        "Their agents can hand tasks to other agents without asking you, which spends usage or a key. "
        "A worker never has more access than its chat. Private chats start none.",
    ),
    "worker_writes": (
        "Let workers edit files",
        "A worker that was started with write access can change files in its project. "
        "Otherwise every worker only reads.",
    ),
    "worker_shell": (
        "Let workers ask to run commands",
        "Only workers that may edit files. Their commands wait for your answer in the inbox.",
    ),
}
_MODEL = "Default worker model"


class WorkerSettings(QWidget):
    def __init__(self, link: Link, picker: Picker, change: Change) -> None:
        super().__init__()
        self._link, self._change = link, change
        self._chosen = ""
        self._ticks = {setting: SettingTick(name, setting, change) for setting, (name, _) in _GRANTS.items()}
        grants = [
            column(row(tick, STRETCH), note(_GRANTS[setting][1]), spacing=2)
            for setting, tick in self._ticks.items()
        ]
        self._model = Dropdown(_MODEL, self._entries, picker)
        about = note("For a worker whose owner names no model. Auto picks one to fit each task.")
        model = column(Label(_MODEL), row(self._model, STRETCH), about, spacing=6)
        self.setLayout(column(*grants, model, spacing=14))

    def follow(self, settings: Settings) -> None:
        for tick in self._ticks.values():
            tick.follow(settings)
        self._ticks["worker_shell"].setEnabled(settings.worker_writes)
        self._chosen = settings.worker_model
        self._model.setText(self._name_of(self._chosen))

    def _name_of(self, choice: str) -> str:
        agent_id, _, model = choice.partition("/")
        if not (agent := self._link.agents.get(agent_id)):
            return f"{choice} (no such agent)" if choice else "Auto"
        if agent.probe and model and (offer := agent.model(model)):
            model = model_name(offer, agent.probe)
        return in_a_line(agent.info.name, model)

    def _entries(self) -> Iterator[Entry]:
        yield self._entry("Auto", "")
        for agent in self._link.agents.values():
            # One that never asks cannot be held to a worker's access.
            if agent.asks_permission and agent.readiness not in (Readiness.REMOVED, Readiness.MISSING):
                yield Entry(agent.info.name, is_heading=True)
                yield from self._models_of(agent)

    def _models_of(self, agent: AgentStatus) -> Iterator[Entry]:
        name, agent_id = agent.info.name, agent.info.id
        yield self._entry(f"{name}'s default", agent_id)
        if agent.probe:
            for model in (each for each in agent.probe.models if each.is_available):
                yield self._entry(model_name(model, agent.probe), f"{agent_id}/{model.id}")
        elif agent.readiness is Readiness.FOUND:
            yield Entry(
                f"Ask {name} for its models", partial(self._link.do, CheckAgents(agent_id, fully=True))
            )

    def _entry(self, text: str, choice: str) -> Entry:
        choose = partial(self._change, "worker_model", choice)
        return Entry(text, choose, detail=choice, end_icon=CHOSEN * (choice == self._chosen))
