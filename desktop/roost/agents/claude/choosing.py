"""Bringing a session's model, effort and mode into line with a turn's choice."""

from collections.abc import Mapping
from contextlib import suppress

from roost.agents.channel import Refused
from roost.agents.claude.catalog import configured_model
from roost.agents.claude.connection import Connection
from roost.model.chats import Choice
from roost.model.errors import RoostError


class Chooser:
    def __init__(self, connection: Connection, environment: Mapping[str, str], *, is_resumed: bool) -> None:
        self.context_size: int | None = None  # of the model that was chosen
        self._connection = connection
        self._environment = environment
        self._is_resumed = is_resumed
        self._model: str | None = None
        self._effort: str | None = None
        self._has_chosen = False

    async def apply(self, choice: Choice) -> None:
        call = self._connection.call
        # A resumed conversation comes back with its last model, which Roost does not know.
        is_unknown = self._is_resumed and not self._has_chosen
        # Otherwise only when it differs, because each change is written into the conversation.
        if is_new_model := is_unknown or choice.model != self._model:
            model = choice.model or await configured_model(self._connection, self._environment)
            await call("set_model", model=model)
            self._model = choice.model
        if is_unknown or choice.effort != self._effort:
            await call("apply_flag_settings", settings={"effortLevel": choice.effort})
            self._effort = choice.effort
        if choice.mode not in (None, "plan"):
            raise RoostError(f"Claude Code has no mode {choice.mode} in Roost.")
        await call("set_permission_mode", mode=choice.mode or "default")  # accepting a plan changes it too
        if is_new_model or not self._has_chosen:
            with suppress(Refused):
                # Without `detail` this makes dozens of requests to the model service.
                size = (await call("get_context_usage", detail="summary")).get("maxTokens")
                self.context_size = size if isinstance(size, int) else None
        self._has_chosen = True
