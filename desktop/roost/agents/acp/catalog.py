"""A session's models, efforts, modes, other options and commands, in whichever form the agent gives them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from roost.agents.acp import wire
from roost.agents.shapes import parse_each, text_at
from roost.host.json_lines import Message
from roost.model.agents import Control, Offer, Probe

MODEL, EFFORT, MODE = "model", "thought_level", "mode"

_SKIPS_APPROVALS = re.compile(
    r"yolo|bypass|danger|unrestricted|autopilot|auto.?(edit|approv|accept|run)|accept.?(edit|all)"
    r"|full.?(access|auto)|(don.?t|never|no).?ask|skip.?(perm|approv|confirm)|(allow|approve).?all",
    re.IGNORECASE,
)
_GOVERNS_APPROVALS = re.compile("approv|permission|sandbox", re.IGNORECASE)
_SWITCH = (Offer("true", "On"), Offer("false", "Off"))


class Setter(Enum):
    """How an option is changed."""

    SELECT = auto()
    SWITCH = auto()
    SET_MODE = auto()
    SET_MODEL = auto()
    DIALECT = auto()


@dataclass(frozen=True)
class Option:
    id: str
    name: str
    category: str
    current: str
    offers: tuple[Offer, ...]
    setter: Setter

    def has(self, value: str | None) -> bool:
        return any(offer.id == value for offer in self.offers)


@dataclass
class Learned:
    """What outlasts a session, since a resumed one shows its last choices and only one model's efforts."""

    defaults: dict[str, str] = field(default_factory=dict)  # by option id
    efforts: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by model


class Catalog:
    def __init__(self, learned: Learned, asking_modes: tuple[str, ...] = ()) -> None:
        self.learned = learned
        self._asking_modes = asking_modes
        self._options: dict[str, Option] = {}
        self._commands: tuple[Offer, ...] = ()

    def of(self, category: str) -> Option | None:
        return next((option for option in self._options.values() if option.category == category), None)

    def controls(self) -> list[Option]:
        main = [self.of(category) for category in (MODEL, EFFORT, MODE)]
        return [each for each in self._options.values() if each not in main and not _is_about_approvals(each)]

    def take(self, state: Message) -> None:
        """Read a reply or an update. What it does not mention stays as it was."""
        if isinstance(listed := state.get("configOptions"), list):
            options = map(_option, parse_each(listed, wire.ConfigOption))
            self.replace_options((Setter.SELECT, Setter.SWITCH), options)
        for older in _older_options(state):
            if not self.of(older.category):
                self.replace_options((older.setter,), [older])
        if (mode := self.of(MODE)) and (current := text_at(state, "currentModeId")):
            self.note(mode, current)
        if isinstance(listed := state.get("availableCommands"), list):
            commands = (each for each in parse_each(listed, wire.Named) if each.name)
            self._commands = tuple(
                Offer(each.name, each.name, each.description or "")
                for each in commands
                if not _SKIPS_APPROVALS.search(each.name)
            )

    def replace_options(self, setters: tuple[Setter, ...], options: Iterable[Option]) -> None:
        kept = {key: each for key, each in self._options.items() if each.setter not in setters}
        self._options = kept | {each.id: self._without_unasking(each) for each in options}
        for option in self._options.values():
            self.learned.defaults.setdefault(option.id, option.current)
        if model := self.of(MODEL):
            effort = self.of(EFFORT)
            levels = (offer.id for offer in effort.offers if offer.id != "default") if effort else ()
            self.learned.efforts[model.current] = tuple(levels)

    def current_values(self) -> dict[str, str]:
        return {option.id: option.current for option in self._options.values()}

    def note(self, option: Option, value: str) -> None:
        if option.id in self._options:
            self._options[option.id] = replace(self._options[option.id], current=value)

    def default_of(self, option: Option) -> str | None:
        first_seen = self.learned.defaults.get(option.id)
        if option.category != MODE:
            return first_seen if option.category == MODEL or option.has(first_seen) else None
        # A resumed session may be in plan mode, and any session may begin in one that skips approvals.
        working = [offer.id for offer in option.offers if offer.id != "plan"]
        return first_seen if first_seen in working else next(iter(working), None)

    def describe(self, about: Probe) -> Probe:
        model, mode = self.of(MODEL), self.of(MODE)
        models = self._marked(model) if model else ()
        return replace(
            about,
            models=tuple(replace(each, efforts=self.learned.efforts.get(each.id, ())) for each in models),
            modes=tuple(each for each in self._marked(mode) if not each.is_default) if mode else (),
            commands=self._commands,
            controls=tuple(Control(each.id, each.name, self._marked(each)) for each in self.controls()),
        )

    def _marked(self, option: Option) -> tuple[Offer, ...]:
        default = self.default_of(option)
        return tuple(replace(offer, is_default=offer.id == default) for offer in option.offers)

    def _without_unasking(self, option: Option) -> Option:
        if option.category == MODEL:
            return option
        asking = [offer for offer in option.offers if not _SKIPS_APPROVALS.search(f"{offer.id} {offer.name}")]
        if option.category == MODE and self._asking_modes:
            asking = [offer for offer in asking if offer.id in self._asking_modes]
        elif option.category == MODE:
            asking = [offer for offer in asking if offer.id.lower() != "auto"]
        return replace(option, offers=tuple(asking))


def _is_about_approvals(option: Option) -> bool:
    label = f"{option.id} {option.name}"
    return bool(_SKIPS_APPROVALS.search(label) or _GOVERNS_APPROVALS.search(label))


def _option(given: wire.ConfigOption) -> Option:
    name = given.name or given.id
    if isinstance(given.current_value, bool):
        return Option(given.id, name, "", str(given.current_value).lower(), _SWITCH, Setter.SWITCH)
    category = given.category or given.id
    offers = _offers(given.options, category)
    return Option(given.id, name, category, given.current_value, offers, Setter.SELECT)


def _older_options(state: Message) -> Iterator[Option]:
    if current := text_at(state, "modes", "currentModeId"):
        offers = _offers(state["modes"].get("availableModes"), MODE)
        yield Option(MODE, "Mode", MODE, current, offers, Setter.SET_MODE)
    if current := text_at(state, "models", "currentModelId"):
        offers = _offers(state["models"].get("availableModels"), MODEL)
        yield Option(MODEL, "Model", MODEL, current, offers, Setter.SET_MODEL)


def _offers(listed: object, category: str, group: str = "") -> tuple[Offer, ...]:
    offers: list[Offer] = []
    for entry in parse_each(listed, wire.Named):
        if entry.options is not None and not group:
            offers += _offers(entry.options, category, entry.name or "Other")
        elif value := entry.value or entry.model_id or entry.id:
            name, route = entry.name or value, group
            if category == MODEL and not group and "/" in value:
                route = value.partition("/")[0]
                if "/" in name:
                    route, _, name = name.partition("/")
            is_available = entry.available is not False
            offers.append(Offer(value, name, entry.description or "", route=route, is_available=is_available))
    return tuple(offers)
