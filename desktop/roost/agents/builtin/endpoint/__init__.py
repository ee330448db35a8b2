"""Where models are reached. Only this package knows of HTTP, of `pydantic_ai` and of an editor's models."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from roost.agents.builtin.endpoint.terms import Backend, Listed, ModelRequest, Piece, Reply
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
    backend: Backend
    side: SideLoop
    listed: dict[str, Listed]  # the last that the endpoint said, shared by all its sessions

    async def list_models(self, seconds: float = limits.AGENT_REPLY_SECONDS) -> None:
        found = await self.backend.list_models(seconds)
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
        chosen = self.options(model).context_size or self.settings.context_size
        known = chosen or self.listed.get(model, Listed(model)).context_size
        return known or await self.backend.context_size(model)

    async def complete(self, request: ModelRequest, on_piece: Callable[[Piece], None]) -> Reply:
        return await self.backend.complete(request, on_piece)
