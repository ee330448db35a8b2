"""A `pydantic_ai` model for each API. Each library takes seconds to import, so only the wanted one is."""

from typing import Any, cast

import httpx2
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from roost.agents.builtin.endpoint.terms import Address
from roost.model.settings import Api, ModelOptions

# The client signs each request itself. Given no key, a library would look for one in the environment.
_NO_KEY = "unused"


def model_for(address: Address, name: str, client: httpx2.AsyncClient) -> Model[Any]:
    """None of them tries again by itself."""
    return {Api.OPENAI: _openai, Api.ANTHROPIC: _anthropic, Api.GEMINI: _gemini}[address.api](
        address, name, client
    )


def settings_for(api: Api, options: ModelOptions) -> ModelSettings:
    chosen: dict[str, Any] = {"max_tokens": options.max_tokens or None, "temperature": options.temperature}
    # `thinking` is dropped for a model that the library does not know, as most local ones are.
    chosen["openai_reasoning_effort" if api is Api.OPENAI else "thinking"] = options.effort or None
    chosen["cache"] = api is Api.ANTHROPIC or None  # the others cache by themselves
    return cast(ModelSettings, {name: value for name, value in chosen.items() if value is not None})


def _openai(address: Address, name: str, client: httpx2.AsyncClient) -> Model[Any]:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    library = AsyncOpenAI(base_url=address.base, api_key=_NO_KEY, http_client=client, max_retries=0)
    profile = OpenAIModelProfile(
        openai_chat_streaming_requires_finish_reason=True,  # or a cut stream would pass for a whole one
        openai_chat_supports_max_completion_tokens=httpx2.URL(address.url).host.endswith(
            ("openai.com", "azure.com")
        ),
    )
    return OpenAIChatModel(name, provider=OpenAIProvider(openai_client=library), profile=profile)


def _anthropic(address: Address, name: str, client: httpx2.AsyncClient) -> Model[Any]:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    library = AsyncAnthropic(base_url=address.base, api_key=_NO_KEY, http_client=client, max_retries=0)
    return AnthropicModel(name, provider=AnthropicProvider(anthropic_client=library))


def _gemini(address: Address, name: str, client: httpx2.AsyncClient) -> Model[Any]:
    from google.genai.types import HttpRetryOptions
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    once = HttpRetryOptions(attempts=1)
    provider = GoogleProvider(api_key=_NO_KEY, base_url=address.base, http_client=client, retry_options=once)
    return GoogleModel(name, provider=provider)
