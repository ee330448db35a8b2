"""Reads the details of opened items, and reads them again while they change."""

import asyncio
from collections.abc import Callable

from roost.host.tasks import Tasks
from roost.model.errors import RoostError
from roost.model.items import ItemKind
from roost.model.operations import Runtime
from roost.model.operations.reading import ReadDetail
from roost.ui.transcript.cards import CardBody
from roost.ui.transcript.payload import Payload
from roost.ui.transcript.turn import LoadedTurn


class Details:
    def __init__(
        self,
        runtime: Runtime,
        tasks: Tasks,
        folder: str,
        on_change: Callable[[], None],
        on_opened: Callable[[], None],
    ) -> None:
        self._on_opened = on_opened
        self._runtime = runtime
        self._tasks = tasks
        self._folder = folder
        self._on_change = on_change
        self._reading: set[tuple[LoadedTurn, int]] = set()
        self._outdated: set[tuple[LoadedTurn, int]] = set()

    def refresh(self, loaded: LoadedTurn, index: int) -> None:
        """Reads the detail if it is wanted, and lets go of it if it is not."""
        if not _is_wanted(loaded, index):
            loaded.payloads.pop(index, None)
            return
        if isinstance(card := loaded.payloads.get(index), CardBody) and card.text:
            return  # it never changes
        self._outdated.add((loaded, index))
        if (loaded, index) not in self._reading:
            self._reading.add((loaded, index))
            self._tasks.start(self._read(loaded, index))

    async def read_cards(self, loaded: LoadedTurn) -> None:
        """With their turn, so that a jump or a copy finds their text."""
        for index in [each for each in loaded.items if _is_card(loaded, each)]:
            loaded.payloads[index] = await self._payload(loaded, index)

    async def _payload(self, loaded: LoadedTurn, index: int) -> Payload | CardBody:
        detail = await self._runtime.run(ReadDetail(loaded.turn.id, index))
        if _is_card(loaded, index):
            return await asyncio.to_thread(CardBody, detail, self._folder)
        return await asyncio.to_thread(Payload, loaded.items[index], detail, self._folder)

    async def _read(self, loaded: LoadedTurn, index: int) -> None:
        while (loaded, index) in self._outdated:
            self._outdated.remove((loaded, index))
            try:
                payload = await self._payload(loaded, index)
            except RoostError as error:
                loaded.payloads[index] = error.problem
            else:
                is_first = ("item", index) in loaded.opened and index not in loaded.payloads
                if is_first and not _is_card(loaded, index):  # which opens by itself
                    self._on_opened()
                if _is_wanted(loaded, index):
                    loaded.payloads[index] = payload
            loaded.is_outdated = True
            self._on_change()
        self._reading.remove((loaded, index))


def _is_wanted(loaded: LoadedTurn, index: int) -> bool:
    return index in loaded.items and (("item", index) in loaded.opened or _is_card(loaded, index))


def _is_card(loaded: LoadedTurn, index: int) -> bool:
    return loaded.items[index].kind is ItemKind.CARD
