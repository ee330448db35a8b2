"""The models that an endpoint says it has."""

import asyncio

import httpx2
import msgspec
from msgspec import Struct, field

from roost.agents.builtin.endpoint.http import client_for
from roost.agents.builtin.endpoint.refusals import failure_of, refusal
from roost.agents.builtin.endpoint.terms import Address, Listed
from roost.model.errors import Failure, RoostError
from roost.model.settings import Api

_PATHS = {
    Api.OPENAI: "/models",
    Api.ANTHROPIC: "/v1/models?limit=1000",
    Api.GEMINI: "/v1beta/models?pageSize=1000",
}
_HAS_NO_LIST = (404, 405, 501)


class _Architecture(Struct):
    input_modalities: list[str] | None = None


class _Meta(Struct):
    n_ctx: int | None = None


class _Model(Struct):
    id: str
    name: str | None = None
    display_name: str | None = None
    context_length: int | None = None  # OpenRouter
    max_input_tokens: int | None = None  # Anthropic
    max_model_len: int | None = None  # vLLM
    meta: _Meta | None = None  # llama.cpp
    architecture: _Architecture | None = None

    def listed(self) -> Listed:
        size = (
            self.context_length or self.max_input_tokens or self.max_model_len or (self.meta or _Meta()).n_ctx
        )
        inputs = (self.architecture or _Architecture()).input_modalities
        return Listed(self.id, self.display_name or self.name or "", size, not inputs or "image" in inputs)


class _Models(Struct):
    data: list[_Model] | None  # null from an Ollama that has none yet


class _GeminiModel(Struct, rename="camel"):
    name: str
    display_name: str = ""
    input_token_limit: int | None = None
    supported_generation_methods: list[str] = field(default_factory=lambda: ["generateContent"])


class _GeminiModels(Struct):
    models: list[_GeminiModel]


async def list_models(address: Address, seconds: float) -> list[Listed]:
    """Empty where the endpoint keeps no list."""
    headers = {"anthropic-version": "2023-06-01"} if address.api is Api.ANTHROPIC else {}
    try:
        async with asyncio.timeout(seconds), client_for(address, seconds) as client:
            response = await client.get(address.base + _PATHS[address.api], headers=headers)
    except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
        raise refusal(address, Failure.SERVER, repr(error)) from None
    if response.status_code in _HAS_NO_LIST:
        return []
    if not response.is_success:
        failure = failure_of(response.status_code, response.text)
        failure = Failure.SIGN_IN if failure is Failure.MODEL else failure
        raise refusal(address, failure, f"HTTP {response.status_code}: {response.text}")
    try:
        return _read(address.api, response.content)
    except msgspec.DecodeError as error:
        message = (
            f"{address.url} did not answer as the {address.api} API does. Check the address and the API."
        )
        raise RoostError(message, str(error)) from None


def _read(api: Api, content: bytes) -> list[Listed]:
    if api is not Api.GEMINI:
        return [each.listed() for each in msgspec.json.decode(content, type=_Models, strict=False).data or ()]
    return [
        Listed(each.name.removeprefix("models/"), each.display_name, each.input_token_limit)
        for each in msgspec.json.decode(content, type=_GeminiModels).models
        if "generateContent" in each.supported_generation_methods
    ]
