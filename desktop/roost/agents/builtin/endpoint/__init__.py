"""One model API. Only this package knows of HTTP and of `pydantic_ai`, and it loads them on first use."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from roost.agents.builtin.endpoint.terms import Address, Listed, ModelRequest, Piece, Reply
from roost.host.side_loop import SideLoop
from roost.model import limits
from roost.model.errors import RoostError
from roost.model.settings import AgentSettings, ModelOptions

__all__ = ["Endpoint"]


@dataclass(frozen=True)
class Endpoint:
    name: str
    settings: AgentSettings
    key: str | None
    environment: Mapping[str, str]  # the user's, for its proxies and certificates
    side: SideLoop
    listed: dict[str, Listed]  # the last that the endpoint said, shared by all its sessions

    async def list_models(self, seconds: float = limits.AGENT_REPLY_SECONDS) -> None:
        async def fetch() -> list[Listed]:
            from roost.agents.builtin.endpoint.listing import list_models

            return await list_models(self._address, seconds)

        found = await self.side.run(fetch)
        self.listed.clear()
        self.listed.update({each.id: each for each in found})

    async def learn_sizes(self) -> None:
        """A turn can do without them, and will itself say if the endpoint is out of reach."""
        if not self.listed:
            with suppress(RoostError):
                await self.list_models(limits.USAGE_SECONDS)

    def options(self, model: str) -> ModelOptions:
        return self.settings.models.get(model, ModelOptions())

    def takes_images(self, model: str) -> bool:
        return not self.options(model).no_images and self.listed.get(model, Listed(model)).takes_images

    async def context_size(self, model: str) -> int | None:
        async def look_up() -> int | None:
            from roost.agents.builtin.endpoint.exchange import published_size

            return await published_size(self._address, model)

        chosen = self.options(model).context_size or self.settings.context_size
        return chosen or self.listed.get(model, Listed(model)).context_size or await self.side.run(look_up)

    async def complete(self, request: ModelRequest, on_piece: Callable[[Piece], None]) -> Reply:
        """One try. Raises Refusal, also for a stream that ends before the model has."""
        loop, is_wanted = asyncio.get_running_loop(), True

        def pass_on(piece: Piece) -> None:
            if is_wanted:
                on_piece(piece)

        async def stream() -> Reply:
            from roost.agents.builtin.endpoint.exchange import exchange

            return await exchange(
                self._address, request, lambda piece: loop.call_soon_threadsafe(pass_on, piece)
            )

        try:
            return await self.side.run(stream)
        finally:
            is_wanted = False

    @property
    def _address(self) -> Address:
        return Address(self.name, self.settings.api, self.settings.url, self.key, self.environment)
