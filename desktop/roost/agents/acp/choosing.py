"""Bringing a session's options into line with a turn's choice."""

from roost.agents.acp.catalog import EFFORT, MODE, MODEL, Catalog, Option, Setter
from roost.agents.acp.connection import RpcError
from roost.agents.acp.link import Link
from roost.agents.wording import one_line
from roost.model.agents import AgentInfo, Capability
from roost.model.chats import Choice
from roost.model.errors import Failure, RoostError


class Chooser:
    def __init__(self, link: Link, agent: AgentInfo, session: str, catalog: Catalog) -> None:
        self._link = link
        self._agent = agent
        self._session = session
        self._catalog = catalog

    async def apply(self, choice: Choice) -> None:
        # The model first, since the other options depend on it.
        await self._choose(self._catalog.of(MODEL), choice.model, "model")
        await self._choose(self._catalog.of(EFFORT), choice.effort, "effort")
        await self._choose(self._catalog.of(MODE), choice.mode, "mode")
        for control in self._catalog.controls():
            await self._choose(control, choice.options.get(control.id), control.name)
        await self.keep_asking()

    @property
    def skips_approvals(self) -> bool:
        mode = self._catalog.of(MODE)
        return bool(mode and not mode.has(mode.current)) and (
            Capability.ASKS_PERMISSION in self._agent.capabilities
        )

    async def keep_asking(self) -> None:
        """Leave a mode that skips approvals, however the agent came to be in it."""
        if self.skips_approvals:
            await self._choose(self._catalog.of(MODE), None, "mode")
        if self.skips_approvals:
            raise RoostError(f"{self._agent.name} stays in a mode that skips approvals, so Roost stopped it.")

    async def ask_dialect(self) -> None:
        if not (model := self._catalog.of(MODEL)) or model.setter is Setter.DIALECT:
            self._catalog.replace_options((Setter.DIALECT,), await self._link.dialect.options())

    async def _choose(self, option: Option | None, chosen: str | None, label: str) -> None:
        offer = next((each for each in option.offers if each.id == chosen), None) if option else None
        if option and chosen and not offer and option.category == MODEL:  # typed by its bare name
            named = [each for each in option.offers if each.name == chosen and each.is_available]
            offer = named[0] if len(named) == 1 else None
        failure = Failure.MODEL if label == "model" else Failure.OTHER
        if chosen and not (offer and offer.is_available):
            message = f"{self._agent.name} does not offer the {label} {chosen}. Choose another one."
            raise RoostError(message, failure=failure)
        value = offer.id if offer else option and self._catalog.default_of(option)
        if option and value and value != option.current:
            try:
                await self._set(option, value)
            except RpcError as error:
                message = f"{self._agent.name} refused the {label} {value}: {one_line(str(error))}"
                raise RoostError(message, error.problem.diagnostic, failure) from None

    async def _set(self, option: Option, value: str) -> None:
        if option.setter is Setter.DIALECT:
            await self._link.dialect.set_option(option, value)
            await self.ask_dialect()
            return
        requests: dict[Setter, tuple[str, dict[str, object]]] = {
            Setter.SET_MODE: ("set_mode", {"modeId": value}),
            Setter.SET_MODEL: ("set_model", {"modelId": value}),
            Setter.SELECT: ("set_config_option", {"configId": option.id, "value": value}),
            Setter.SWITCH: (
                "set_config_option",
                {"configId": option.id, "type": "boolean", "value": value == "true"},
            ),
        }
        method, params = requests[option.setter]
        state = await self._link.connection.call(f"session/{method}", sessionId=self._session, **params)
        self._catalog.note(option, value)
        self._catalog.take(state)
