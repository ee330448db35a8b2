"""The part of the form that says where an endpoint's key is kept."""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum

from PySide6.QtWidgets import QLineEdit, QWidget

from roost.model.endpoints import check_url, is_in_the_clear, origin_of
from roost.model.errors import Problem, RoostError
from roost.model.settings import AgentSettings
from roost.ui.widgets.field import Field
from roost.ui.widgets.layout import column
from roost.ui.widgets.text import note, plain_tip
from roost.ui.widgets.toggles import Segments


class _Place(StrEnum):
    KEYRING = "In the keyring"
    VARIABLE = "In a variable"
    NOWHERE = "No key"


class KeyChoice(QWidget):
    def __init__(self, saved: AgentSettings, address: Field, on_change: Callable[[], object]) -> None:
        super().__init__()
        self._stored_for = origin_of(saved.url) if saved.keyring else ""
        self._address, self._on_change = address, on_change
        self._lack: Problem | None = None
        self._place = (
            _Place.KEYRING if saved.keyring else _Place.VARIABLE if saved.key_env else _Place.NOWHERE
        )
        self._places = Segments({each: each.value for each in _Place}, self._choose)
        self._secret, self._variable = Field(name="Key"), Field("MY_API_KEY", "Key variable")
        self._secret.setEchoMode(QLineEdit.EchoMode.Password)
        self._variable.setText(saved.key_env)
        self._said, self._warning = note(), note(tone="waiting")
        self.setLayout(
            column(self._places, self._secret, self._variable, self._said, self._warning, spacing=5)
        )
        for field in (self._secret, self._variable):
            field.textChanged.connect(lambda: on_change())
        address.textChanged.connect(self._show)
        self._show()

    @property
    def typed(self) -> str:
        return self._secret.text().strip() if self._place is _Place.KEYRING else ""

    def filled(self, settings: AgentSettings) -> AgentSettings:
        if self._place is _Place.KEYRING and not self.typed and origin_of(settings.url) != self._stored_for:
            raise RoostError(f"Paste the key for {origin_of(settings.url)}.")
        name = self._variable.text().strip().removeprefix("$") if self._place is _Place.VARIABLE else ""
        if self._place is _Place.VARIABLE and not name:
            raise RoostError("Name the environment variable that holds the key.")
        return replace(settings, keyring=self._place is _Place.KEYRING, key_env=name)

    def suggest(self, preset: AgentSettings) -> None:
        """A key that was pasted for one provider never goes to the next."""
        self._secret.clear()
        self._variable.setText(preset.key_env)
        needs_key = preset.key_env or not preset.url
        self._place = (_Place.VARIABLE if self._lack else _Place.KEYRING) if needs_key else _Place.NOWHERE
        self._show()

    def do_without_keyring(self, lack: Problem) -> None:
        self._lack = lack
        self._places.buttons[_Place.KEYRING].setEnabled(bool(self._stored_for))
        self._warning.setToolTip(plain_tip(lack.diagnostic))
        if self._place is _Place.KEYRING and not self._stored_for:
            self._secret.clear()
            self._place = _Place.VARIABLE
        self._show()

    def _choose(self, place: _Place) -> None:
        self._place = place
        self._show()
        self._on_change()

    def _show(self) -> None:
        url = self._address.text().strip()
        try:
            check_url(url)
        except ValueError:
            url = ""
        is_kept = self._place is _Place.KEYRING and bool(url) and origin_of(url) == self._stored_for
        self._places.light(self._place)
        self._secret.setVisible(self._place is _Place.KEYRING)
        self._secret.setPlaceholderText("Stored. Paste another to replace it" if is_kept else "Paste the key")
        self._variable.setVisible(self._place is _Place.VARIABLE)
        said = {
            _Place.KEYRING: "Your system's keyring keeps it, never a file of Roost's.",
            _Place.VARIABLE: "The variable's name, not the key. Set it in your shell's profile.",
        }.get(self._place, "")
        warnings = []
        if self._place is not _Place.NOWHERE:
            warnings += [self._lack.message] if self._lack else []
            warnings += ["Over http://, the key travels unencrypted."] if url and is_in_the_clear(url) else []
        if self._stored_for and url and not is_kept:
            warnings.append(f"Saving deletes the key that is stored for {self._stored_for}.")
        for label, text in ((self._said, said), (self._warning, " ".join(warnings))):
            label.setText(text)
            label.setVisible(bool(text))
