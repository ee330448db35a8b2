"""The well-known model endpoints. The data is in resources/endpoints.toml."""

import tomllib
from functools import cache

import msgspec

from roost.host.folders import bundled
from roost.model.settings import AgentSettings


@cache
def endpoint_presets() -> dict[str, AgentSettings]:
    """By the id that each suggests."""
    text = (bundled("resources") / "endpoints.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, AgentSettings])


def preset_at(url: str) -> AgentSettings | None:
    return next((each for each in endpoint_presets().values() if each.url == url.lower().rstrip("/")), None)
