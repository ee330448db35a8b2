"""The models of a connected editor, which holds their keys and makes the requests."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from roost.agents.builtin.endpoint.terms import Interruption, Listed, ModelRequest, Piece, Refusal, Reply
from roost.agents.builtin.entries import Call, Image, Replied, Result, Said
from roost.agents.wording import one_line
from roost.model import limits
from roost.model.chats import new_id
from roost.model.editor_models import (
    AskModel,
    EditorGone,
    EditorModels,
    ModelMessage,
    ModelPart,
    ModelTool,
    ProviderFailed,
)
from roost.model.errors import Failure, RoostError

# Providers send these beside the answer. Every request has the whole history, so no marker is needed.
_ASIDES = ("usage", "stateful_marker", "cache_control", "thinking", "context_management", "phase_data")
# VS Code's interface has no codes for these, so the provider's words are all there is.
_FAILURES = {
    Failure.CONTEXT: r"token limit|context (length|window)|prompt is too long",
    Failure.RATE: r"\b429\b|rate.?limit|too many requests",
    Failure.SERVER: r"\b50[0234]\b|overloaded|fetch failed|\bE(CONNRESET|CONNREFUSED|TIMEDOUT)\b",
}


@dataclass(frozen=True)
class EditorBackend:
    editors: EditorModels
    folder: str

    async def list_models(self, seconds: float) -> list[Listed]:
        return [
            Listed(each.id, each.name, each.context_size or None, each.takes_images)
            for each in await self.editors.offered(seconds)
        ]

    async def context_size(self, model: str) -> int | None:
        """For a session that was opened while the editor was away."""
        with suppress(RoostError):
            listed = await self.list_models(limits.EDITOR_REPLY_SECONDS)
            return next((each.context_size for each in listed if each.id == model), None)
        return None

    async def complete(self, request: ModelRequest, on_piece: Callable[[Piece], None]) -> Reply:
        texts: list[str] = []
        calls: list[Call] = []

        def take(part: ModelPart) -> None:
            if part.type == "text":
                texts.append(part.text)
            elif part.type == "call":
                is_unique = part.call and all(part.call != each.id for each in calls)
                calls.append(Call(part.call if is_unique else new_id(), part.tool, part.text))
            elif not _is_aside(part):
                kind = one_line(" of type ".join(filter(None, (part.type, part.media_type))))
                raise RoostError(f"{request.model} sent a part that Roost cannot use: {kind}.")
            # Without the model's name: VS Code does not report which one answered.
            on_piece(Piece(0, "", part.text) if part.type == "text" else Piece(1, ""))

        try:
            await self.editors.ask(_asking(request), self.folder, take)
        except EditorGone as gone:
            raise Interruption(str(gone)) from None
        except ProviderFailed as failed:
            raise _refusal(request.model, str(failed)) from None
        except RoostError as error:
            raise Refusal(str(error), error.problem.diagnostic, Failure.OTHER) from None
        return Reply(Replied("".join(texts), tuple(calls)), "", None)


def _is_aside(part: ModelPart) -> bool:
    return (part.media_type if part.type == "data" else part.type) in _ASIDES


def _refusal(model: str, said: str) -> Refusal:
    matching = (failure for failure, words in _FAILURES.items() if re.search(words, said, re.IGNORECASE))
    message = f"{model} failed in VS Code: {one_line(said)}"
    return Refusal(message, said[: limits.DIAGNOSTIC_BYTES], next(matching, Failure.OTHER))


def _asking(request: ModelRequest) -> AskModel:
    options = {"temperature": request.options.temperature, "max_tokens": request.options.max_tokens or None}
    return AskModel(
        request.model,
        tuple(_conversation(request)),
        tuple(ModelTool(each.name, each.description, each.schema) for each in request.tools),
        {name: value for name, value in options.items() if value is not None},
    )


def _conversation(request: ModelRequest) -> Iterator[ModelMessage]:
    def seen(images: Sequence[Image]) -> list[ModelPart]:
        shown = () if request.options.no_images else images
        return [ModelPart("image", media_type=each.media_type, data=each.data) for each in shown]

    # An extension cannot send a system message.
    yield ModelMessage("user", (ModelPart("text", request.instructions),))
    results: list[Result] = []  # of one reply, which some providers want in one message
    for message in (*request.messages, None):
        if isinstance(message, Result):
            results.append(message)
            continue
        if results:
            yield ModelMessage("user", tuple(ModelPart("result", each.told, each.call) for each in results))
            if images := [part for each in results for part in seen(each.images)]:
                yield ModelMessage("user", (ModelPart("text", "The images of those results:"), *images))
            results = []
        match message:
            case Said(text, attached):
                yield ModelMessage("user", (ModelPart("text", text or "(An image.)"), *seen(attached)))
            case Replied(text, calls):
                called = (ModelPart("call", each.arguments, each.id, each.tool) for each in calls)
                yield ModelMessage("assistant", (*[ModelPart("text", text)] * bool(text), *called))
