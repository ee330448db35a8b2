"""The keys of model endpoints: in the system's keyring, or in a named variable. Never in a file."""

from collections.abc import Mapping

from roost.model.errors import Failure, RoostError
from roost.model.settings import AgentSettings


async def key_for(agent: str, settings: AgentSettings, environment: Mapping[str, str]) -> str | None:
    """None for an endpoint that needs none."""
    if not settings.key_env:
        return None
    if key := environment.get(settings.key_env, "").strip():
        return key
    raise RoostError(
        f"The variable {settings.key_env}, which holds its key, is not set.", "", Failure.SIGN_IN
    )
