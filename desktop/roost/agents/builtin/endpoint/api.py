"""A model API over HTTP. Its libraries are loaded on first use, on the side loop."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from roost.agents.builtin.endpoint.terms import Address, Listed, ModelRequest, Piece, Reply
from roost.host.side_loop import SideLoop


@dataclass(frozen=True)
class ApiBackend:
    address: Address
    side: SideLoop

    async def list_models(self, seconds: float) -> list[Listed]:
        async def fetch() -> list[Listed]:
            from roost.agents.builtin.endpoint.listing import list_models

            return await list_models(self.address, seconds)

        return await self.side.run(fetch)

    async def context_size(self, model: str) -> int | None:
        async def look_up() -> int | None:
            from roost.agents.builtin.endpoint.exchange import published_size

            return await published_size(self.address, model)

        return await self.side.run(look_up)

    async def complete(self, request: ModelRequest, on_piece: Callable[[Piece], None]) -> Reply:
        loop, is_wanted = asyncio.get_running_loop(), True

        def pass_on(piece: Piece) -> None:
            if is_wanted:
                on_piece(piece)

        async def stream() -> Reply:
            from roost.agents.builtin.endpoint.exchange import exchange

            return await exchange(
                self.address, request, lambda piece: loop.call_soon_threadsafe(pass_on, piece)
            )

        try:
            return await self.side.run(stream)
        finally:
            is_wanted = False
