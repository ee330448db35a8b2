"""The part of the form that sets options, one model at a time."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.errors import RoostError
from roost.model.settings import EFFORTS, ModelOptions
from roost.model.text import counted
from roost.ui.widgets.button import Button
from roost.ui.widgets.field import Field
from roost.ui.widgets.form import line
from roost.ui.widgets.layout import STRETCH, column, holding, row
from roost.ui.widgets.text import KEEP_ENDS
from roost.ui.widgets.toggles import FoldButton, Segments, Tick

_FIELDS = {
    "context_size": ("Context size", "Tokens. Empty: as the endpoint reports it, or else 32,768"),
    "max_tokens": ("Longest reply", "Tokens. Empty: the endpoint's default"),
    "temperature": ("Temperature", "From 0 to 2. Empty: the endpoint's default"),
}


@dataclass(frozen=True)
class _Typed:
    """As text, so that a half-typed number survives a look at another model."""

    context_size: str = ""
    max_tokens: str = ""
    temperature: str = ""
    effort: str = ""
    no_images: bool = False

    @classmethod
    def of(cls, own: ModelOptions) -> "_Typed":
        warmth = "" if own.temperature is None else f"{own.temperature:g}"
        return cls(str(own.context_size or ""), str(own.max_tokens or ""), warmth, own.effort, own.no_images)

    def options(self) -> ModelOptions:
        sizes = [each.strip() or "0" for each in (self.context_size, self.max_tokens)]
        if not all(each.isdecimal() for each in sizes):
            raise ValueError("a number of tokens is a whole one, in digits only")
        warmth = self.temperature.strip().replace(",", ".")
        if warmth and not warmth.replace(".", "", 1).isdecimal():
            raise ValueError("temperature must be a number from 0 to 2")
        context, longest = map(int, sizes)
        return ModelOptions(context, longest, float(warmth) if warmth else None, self.effort, self.no_images)


class OptionsEditor(QWidget):
    def __init__(
        self,
        saved: Mapping[str, ModelOptions],
        default: Field,
        choose_model: Callable[[], object],
        on_change: Callable[[], object],
    ) -> None:
        """It shows the default model's options until another is chosen."""
        super().__init__()
        self._typed = {name: _Typed.of(own) for name, own in saved.items()}
        self._default, self._chosen, self._on_change = default, "", on_change
        self._which = Button(on_click=choose_model, trailing_icon="chevron-down")
        self._which.setAccessibleName("Options of")
        self._which.cut = KEEP_ENDS
        self._fields = {key: Field(example, name) for key, (name, example) in _FIELDS.items()}
        for key, field in self._fields.items():
            field.textEdited.connect(partial(self._set, key))
        efforts = {each: each.capitalize() or "Default" for each in ("", *EFFORTS)}
        self._efforts = Segments(efforts, partial(self._set, "effort"))
        self._text_only = Tick("It takes only text")
        self._text_only.clicked.connect(lambda is_on: self._set("no_images", is_on))
        lines = [line(field.accessibleName(), field) for field in self._fields.values()]
        lines += [line("Effort", self._efforts), line("", row(self._text_only, STRETCH))]
        self._values = holding(column(*lines, spacing=6))
        body = holding(column(line("Options of", row(self._which, STRETCH)), self._values, spacing=6))
        self._fold = FoldButton(body)
        self._fold.setAccessibleName("Model options")
        self.setLayout(column(line("", row(self._fold, STRETCH)), body, spacing=6))
        default.textChanged.connect(self._show)
        self._show()

    @property
    def models(self) -> list[str]:
        """Those that have options."""
        return list(self._typed)

    @property
    def model(self) -> str:
        return self._chosen or self._default.text().strip()

    def options(self) -> dict[str, ModelOptions]:
        found = {}
        for name, typed in self._typed.items():
            try:
                found[name] = typed.options()
            except ValueError as error:
                self.show_model(name)
                self._fold.setChecked(True)
                raise RoostError(f"For {name}, {error}.") from error
        return found

    def show_model(self, name: str) -> None:
        self._chosen = name
        self._show()

    def clear(self) -> None:
        self._typed = {}
        self.show_model("")

    def _set(self, option: str, value: str | bool) -> None:
        typed = replace(self._typed.get(self.model, _Typed()), **{option: value})  # type: ignore[arg-type]
        self._typed[self.model] = typed
        if typed == _Typed():
            del self._typed[self.model]
        self._show()
        self._on_change()

    def _show(self) -> None:
        typed = self._typed.get(self.model, _Typed())
        self._fold.setText(
            f"Options, set for {counted(len(self._typed), 'model')}" if self._typed else "Options"
        )
        self._which.setText(self.model or "Choose a model")
        self._values.setEnabled(bool(self.model))
        for key, field in self._fields.items():
            if field.text() != getattr(typed, key):  # or the cursor would jump to the end
                field.setText(getattr(typed, key))
        self._efforts.light(typed.effort)
        self._text_only.setChecked(typed.no_images)
