"""One streamed request through `pydantic_ai`. It runs on the side loop."""

from collections.abc import Callable, Iterator, Sequence

import httpx2
from pydantic_ai import exceptions, messages
from pydantic_ai.direct import model_request_stream
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from roost.agents.builtin.endpoint.http import client_for
from roost.agents.builtin.endpoint.providers import model_for, settings_for
from roost.agents.builtin.endpoint.refusals import failure_of, refusal
from roost.agents.builtin.endpoint.terms import Address, ModelRequest, Piece, Refusal, Reply
from roost.agents.builtin.entries import Call, Image, Replied, Result, Said
from roost.model import limits
from roost.model.chats import Tokens
from roost.model.errors import Failure, RoostError

_FAILURES = {
    exceptions.ModelContextWindowExceededError: Failure.CONTEXT,
    exceptions.ModelQuotaExceededError: Failure.CREDITS,
    exceptions.ModelAuthenticationError: Failure.SIGN_IN,
    exceptions.ModelRateLimitError: Failure.RATE,
    exceptions.ModelConnectionError: Failure.SERVER,
    exceptions.ModelUnavailableError: Failure.SERVER,
    exceptions.ModelServerError: Failure.SERVER,
    exceptions.ModelEmptyResponseError: Failure.SERVER,
    httpx2.TransportError: Failure.SERVER,
}


async def exchange(address: Address, request: ModelRequest, on_piece: Callable[[Piece], object]) -> Reply:
    tools = [
        ToolDefinition(
            name=each.name, description=each.description, parameters_json_schema=each.schema, strict=False
        )
        for each in request.tools
    ]
    try:
        async with (
            client_for(address, limits.MODEL_SECONDS) as client,
            model_request_stream(
                model_for(address, request.model, client),
                list(_conversation(request)),
                model_settings=settings_for(address.api, request.options),
                model_request_parameters=ModelRequestParameters(function_tools=tools),
                instrument=False,
            ) as stream,
        ):
            async for event in stream:
                if piece := _piece(event, stream.model_name):
                    on_piece(piece)
            return _reply(address, stream.get())
    except RoostError:
        raise
    except Exception as error:  # three libraries, each with its own, and a server may send anything
        raise _refusal(address, error) from None


async def published_size(address: Address, model: str) -> int | None:
    """The context of a model that the library knows by name."""
    async with client_for(address, limits.MODEL_SECONDS) as client:
        return model_for(address, model, client).context_window


def _conversation(request: ModelRequest) -> Iterator[messages.ModelMessage]:
    parts: list[messages.ModelRequestPart] = [messages.SystemPromptPart(request.instructions)]

    def seen(images: Sequence[Image]) -> list[messages.BinaryContent]:
        shown = () if request.options.no_images else images
        return [messages.BinaryContent(each.data, media_type=each.media_type) for each in shown]

    for message in request.messages:
        match message:
            case Said(text, images):
                text = text or "(An image.)"
                parts.append(messages.UserPromptPart([text, *seen(images)] if seen(images) else text))
            case Result(call, tool, images=images, told=said):
                parts.append(
                    messages.ToolReturnPart(tool, [said, *seen(images)] if seen(images) else said, call)
                )
            case Replied(text, native=native):
                yield messages.ModelRequest(parts)
                yield from (
                    messages.ModelMessagesTypeAdapter.validate_json(native)
                    if native
                    else [messages.ModelResponse([messages.TextPart(text)])]
                )
                parts = []
    yield messages.ModelRequest(parts)


def _piece(event: messages.ModelResponseStreamEvent, model: str) -> Piece | None:
    if isinstance(event, messages.PartStartEvent):
        part = event.part
        text = part.content if isinstance(part, messages.TextPart | messages.ThinkingPart) else ""
        return Piece(event.index, model, text, isinstance(part, messages.ThinkingPart))
    if isinstance(event, messages.PartDeltaEvent):
        if isinstance(delta := event.delta, messages.TextPartDelta | messages.ThinkingPartDelta):
            is_reasoning = isinstance(delta, messages.ThinkingPartDelta)
            return Piece(event.index, model, delta.content_delta or "", is_reasoning)
        return Piece(event.index, model)
    return None


def _reply(address: Address, response: messages.ModelResponse) -> Reply:
    if response.state != "complete":
        raise refusal(address, Failure.SERVER, "The stream ended before the model had finished.")
    if response.finish_reason in ("content_filter", "error"):
        why = "blocked by its filter" if response.finish_reason == "content_filter" else "broken off"
        raise Refusal(
            f"The reply of {address.name} was {why}.", str(response.provider_details), Failure.OTHER
        )
    usage = response.usage
    tokens = Tokens(usage.input_tokens, usage.cache_read_tokens, usage.output_tokens)
    replied = Replied(
        response.text or "",
        tuple(
            Call(each.tool_call_id, each.tool_name, each.args_as_json_str()) for each in response.tool_calls
        ),
        messages.ModelMessagesTypeAdapter.dump_json([response]).decode(),
        tokens.input + tokens.output if tokens.input else 0,
    )
    counted = tokens if tokens != Tokens() else None
    return Reply(replied, response.model_name or "", counted, response.finish_reason == "length")


def _refusal(address: Address, error: Exception) -> Refusal:
    if _is_silence(error):  # which is not tried again, since each try would take as long
        message = f"{address.name} said nothing for {limits.MODEL_SECONDS:g} seconds."
        return Refusal(message, "", Failure.OTHER)
    body, status = getattr(error, "body", None), getattr(error, "status_code", 0)
    failure = next((each for kind, each in _FAILURES.items() if isinstance(error, kind)), None)
    diagnostic = "\n".join(f"{type(each).__name__}: {each}" for each in (error, error.__cause__) if each)
    failure = failure or failure_of(status, body)
    return refusal(address, failure, diagnostic, body, getattr(error, "retry_after", None))


def _is_silence(error: BaseException | None) -> bool:
    return isinstance(error, httpx2.ReadTimeout) or bool(error and _is_silence(error.__cause__))
