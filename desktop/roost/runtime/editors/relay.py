"""Takes requests for a language model to an editor window that has it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import msgspec

from roost.model import limits
from roost.model.editor_calls import EditorLine, ListModels
from roost.model.editor_models import (
    ENABLE,
    AskModel,
    EditorGone,
    EditorModel,
    ModelPart,
    ProviderFailed,
)
from roost.model.errors import RoostError
from roost.runtime.editors.registry import Editors

T = TypeVar("T")

_CLOSED = "VS Code was closed or reloaded during the reply. Once it is open, this can go on where it stopped."
_ABSENT = "VS Code is not connected. Once it is open, this can go on where it stopped."
_OUTDATED = "Roost's extension in VS Code cannot relay models. Run: roost install-vscode"
# Of several windows' reasons, the first of these is told: it is the nearest to working.
_DECLINED = {
    "no_consent": f"VS Code no longer lets Roost use {{}}. {ENABLE}",
    "missing": "VS Code does not offer {} now. Check that its provider is installed and signed in.",
    "not_enabled": f"{{}} is not enabled for Roost. {ENABLE}",
    "silent": "VS Code does not answer. Reload its window; this can then go on where it stopped.",
    "outdated": _OUTDATED,
    "gone": _ABSENT,
}


@dataclass(frozen=True)
class _Ending:
    outcome: Literal["done", "failed", "cancelled", "no_consent", "missing", "not_enabled"]
    detail: str = ""


class Relay:
    """The `EditorModels` that agents are handed."""

    def __init__(self, editors: Editors, attended: EditorLine | None = None) -> None:
        """With `attended`, only to that window, where the user is enabling a model."""
        self._editors = editors
        self._attended = attended

    async def offered(self, seconds: float) -> list[EditorModel]:
        async def of(line: EditorLine) -> list[EditorModel] | RoostError:
            try:
                return _read(await line.call(ListModels(), seconds), list[EditorModel])
            except RoostError as error:
                return error

        if not (answers := await asyncio.gather(*map(of, self._lines("")))):
            raise EditorGone("Its models work while a VS Code window is open, and none is connected.")
        if not (lists := [each for each in answers if isinstance(each, list)]):
            raise RoostError(f"VS Code did not list its models. {answers[0]}")
        return list({model.id: model for models in lists for model in models}.values())

    async def ask(self, request: AskModel, folder: str, on_part: Callable[[ModelPart], None]) -> None:
        request, reasons = replace(request, is_attended=bool(self._attended)), {"gone"}
        # An editor takes a second to find a Roost that has just started.
        await self._editors.wait_for_one(limits.EDITOR_RETURN_SECONDS)
        for line in self._lines(folder):
            if not (reason := await self._ask_one(line, request, on_part)):
                return
            reasons.add(reason)
        reason = next(each for each in _DECLINED if each in reasons)
        if reason == "no_consent" and self._attended:
            raise RoostError(f"VS Code did not let Roost use {request.model}.")
        kind = EditorGone if reason in ("gone", "silent") else RoostError
        raise kind(_DECLINED[reason].format(request.model))

    def _lines(self, folder: str) -> list[EditorLine]:
        return [self._attended] if self._attended else self._editors.lines(folder)

    async def _ask_one(
        self, line: EditorLine, request: AskModel, on_part: Callable[[ModelPart], None]
    ) -> str | None:
        """Gives why the window did not take it. Once one has, no other is asked: it may have been billed."""
        is_taken = False
        try:
            with line.stream(request) as answers:
                async with asyncio.timeout(limits.AGENT_REPLY_SECONDS):
                    answer = await answers.next()
                while not answer.is_last:
                    if is_taken:  # the first only says that the model is being asked
                        on_part(_read(answer.value, ModelPart))
                    is_taken = True
                    async with asyncio.timeout(limits.MODEL_SECONDS):
                        answer = await answers.next()
        except TimeoutError:
            if is_taken:
                raise RoostError(f"{request.model} said nothing for {limits.MODEL_SECONDS:g} s.") from None
            return "silent"
        except EditorGone:
            if is_taken:
                raise EditorGone(_CLOSED) from None
            return "gone"
        except RoostError:
            if is_taken:
                raise
            return "outdated"  # the only call that a bridge refuses is one that it does not know
        match ending := _read(answer.value, _Ending):
            case _Ending("done"):
                return None
            case _Ending("failed", detail):
                raise ProviderFailed(detail)
            case _Ending("cancelled"):  # as a window's extensions are shut down
                raise EditorGone(_CLOSED)
            case _ if is_taken and not self._attended:
                raise RoostError(_DECLINED[ending.outcome].format(request.model), ending.detail)
        return ending.outcome


def _read(value: object, kind: type[T]) -> T:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(value, kind)
    raise RoostError("Roost cannot read what its extension in VS Code sent. Run: roost install-vscode")
