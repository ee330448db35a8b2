"""The dialog as a whole. It lists and tests with what is typed; only Save keeps anything."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

from PySide6.QtWidgets import QWidget

from roost.host.endpoint_presets import endpoint_presets
from roost.model.errors import RoostError
from roost.model.operations.accounts import CheckKeyring, ListEndpointModels, SaveEndpoint, TryModel
from roost.model.operations.system import ListAgents, ReadSettings
from roost.model.settings import NO_AGENT_SETTINGS, AgentSettings, Api, check_id, refusing
from roost.ui.agent_words import APIS, TEST_TIP
from roost.ui.link import Link
from roost.ui.settings.endpoint.choosing import pick_model
from roost.ui.settings.endpoint.key import KeyChoice
from roost.ui.settings.endpoint.options import OptionsEditor
from roost.ui.settings.forms import check_free
from roost.ui.widgets.button import Button
from roost.ui.widgets.dropdown import CHOSEN, Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.field import Field
from roost.ui.widgets.form import FormDialog, line
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.text import note
from roost.ui.widgets.toggles import Segments

_OTHER_ID, _OTHER = "my-model", "Another address"


async def edit_endpoint(parent: QWidget, link: Link, agent_id: str = "") -> bool:
    """Without an id, it adds one. Gives whether it was saved."""
    presets = await asyncio.to_thread(endpoint_presets)
    saved = (await link.run(ReadSettings())).agents.get(agent_id, NO_AGENT_SETTINGS)
    if agent_id and not saved.url:
        raise RoostError(f"The settings no longer have the endpoint {agent_id}.")
    taken = [each.info.id for each in await link.run(ListAgents(with_absent=True))]
    return await _EndpointForm(parent, link, agent_id, saved, presets, taken).is_saved()


class _EndpointForm:
    def __init__(
        self,
        parent: QWidget,
        link: Link,
        agent_id: str,
        saved: AgentSettings,
        presets: Mapping[str, AgentSettings],
        taken: list[str],
    ) -> None:
        self._link, self._saved, self._taken, self._api = link, saved, taken, saved.api
        self._presets = {**presets, _OTHER_ID: NO_AGENT_SETTINGS}
        self._listed: dict[str, str] = {}
        self._asking = link.latest()
        title = f"Set up {link.agent_name(agent_id)}" if saved.url else "Add a model endpoint"
        test = Button("Test", partial(self._ask, self._test), icon="play", tip=TEST_TIP)
        self._dialog = FormDialog(parent, title, link.latest(), action="Save", others=[test])
        self._provider = Dropdown("Provider", self._providers, self._dialog.picker)
        self._id, self._name = Field(_OTHER_ID, "Id"), Field("As the window shows it", "Name")
        self._url = Field("The API's base, such as https://example.com/v1", "Address")
        self._model = Field("Type its name, or list them", "Default model")
        fields = {self._id: agent_id, self._name: saved.name, self._url: saved.url, self._model: saved.model}
        for field, text in fields.items():
            field.setText(text)
        self._apis = Segments(APIS, self._choose_api)
        self._apis.light(saved.api)
        self._key = KeyChoice(saved, self._url, self._forget_endpoint)
        self._options = OptionsEditor(saved.models, self._model, self._pick_for_options, self._forget_answer)
        self._url.textChanged.connect(self._forget_endpoint)
        self._model.textChanged.connect(self._forget_answer)
        self._lay_out()

    async def is_saved(self) -> bool:
        looking = self._link.do(self._look_for_keyring())
        try:
            return await self._dialog.is_carried_out(self._save)
        finally:
            looking.cancel()
            self._asking.cancel()

    def _lay_out(self) -> None:
        listing = Button("List models", partial(self._ask, self._list), icon="list")
        lines = [
            line("Provider", row(self._provider, STRETCH)),
            line("Id", self._id),
            line("Name", self._name),
            line("Address", self._url),
            line("API", self._apis),
            line("Key", self._key),
            line("Default model", row(self._model, listing, spacing=6)),
        ]
        about = note("Roost's own agent works with this model. Your prompts and files go to this address.")
        self._dialog.fill(about, column(*lines, self._options, spacing=6))
        for field in self._dialog.findChildren(Field):
            if field is not self._dialog.picker.field:
                field.returnPressed.connect(self._dialog.accept)
        if self._saved.url:
            for each in lines[:2]:
                each.hide()
            self._name.setFocus()
        else:
            self._choose_preset(next(iter(self._presets)))
            self._provider.setFocus()

    def _providers(self) -> Iterator[Entry]:
        for preset_id, preset in self._presets.items():
            name = preset.name or _OTHER
            mark = CHOSEN * (name == self._provider.text())
            yield Entry(name, partial(self._choose_preset, preset_id), end_icon=mark)

    def _choose_preset(self, preset_id: str) -> None:
        preset = self._presets[preset_id]
        number = next(n for n in count(1) if _numbered(preset_id, "-", n) not in self._taken)
        self._provider.setText(preset.name or _OTHER)
        self._id.setText(_numbered(preset_id, "-", number))
        self._name.setText(preset.name and _numbered(preset.name, " ", number))
        self._url.setText(preset.url)
        self._model.clear()
        self._options.clear()
        self._key.suggest(preset)
        self._choose_api(preset.api)

    def _choose_api(self, api: Api) -> None:
        self._api = api
        self._apis.light(api)
        self._forget_endpoint()

    def _forget_endpoint(self) -> None:
        self._listed = {}
        self._forget_answer()

    def _forget_answer(self) -> None:
        """What was said of other settings must not stand for these."""
        self._asking.cancel()
        self._dialog.refuse(None)

    def _draft(self) -> tuple[str, AgentSettings]:
        if not (url := self._url.text().strip()):
            raise RoostError("Give the endpoint's address.")
        with refusing():
            check_id(agent_id := self._id.text().strip().lower())
            if not self._saved.url:
                check_free(agent_id, self._taken)
            name, model = self._name.text().strip(), self._model.text().strip()
            own = replace(self._saved, name=name, url=url, api=self._api, model=model)
            return agent_id, replace(self._key.filled(own), models=self._options.options())

    def _ask(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        async def ask() -> None:
            try:
                await work()
            except RoostError as error:
                self._dialog.refuse(error.problem)

        self._asking.start(ask())

    async def _list(self) -> None:
        agent_id, draft = self._draft()
        self._dialog.tell("Asking for its models…")
        offers = await self._link.run(ListEndpointModels(agent_id, draft, self._key.typed))
        if not offers:
            raise RoostError("It lists no models. Type the name of one.")
        self._dialog.refuse(None)
        self._listed = {each.id: each.name * (each.name != each.id) for each in offers}
        pick_model(self._dialog.picker, self._listed, draft.model, self._model.setText)

    def _pick_for_options(self) -> None:
        known = {default: "default"} if (default := self._model.text().strip()) else {}
        known |= {name: "has options" for name in self._options.models if name not in known}
        known |= {name: detail for name, detail in self._listed.items() if name not in known}
        pick_model(self._dialog.picker, known, self._options.model, self._options.show_model)

    async def _test(self) -> None:
        agent_id, draft = self._draft()
        self._dialog.tell(f"Testing {draft.model}…")
        said = await self._link.run(TryModel(agent_id, draft=draft, key=self._key.typed))
        self._dialog.tell(said, "circle-check", "ok")

    async def _save(self) -> None:
        self._asking.cancel()
        agent_id, draft = self._draft()
        if not draft.model:
            raise RoostError("Choose its default model: type a name, or list them.")
        if self._key.typed:
            self._dialog.tell("Storing the key. Your keyring may ask to be unlocked.")
        await self._link.run(SaveEndpoint(agent_id, draft, self._key.typed))

    async def _look_for_keyring(self) -> None:
        if lack := await self._link.run(CheckKeyring()):
            self._key.do_without_keyring(lack)


def _numbered(name: str, joint: str, number: int) -> str:
    return name if number == 1 else f"{name}{joint}{number}"
