"""The user's settings, each declared once with its help."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

TEXT_SIZES = range(10, 29)


class Appearance(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"
    HIGH_CONTRAST = "high-contrast"


@dataclass(frozen=True)
class AgentSettings:
    program: Annotated[str, "The path of the agent's program. Empty: Roost looks for it."] = ""


@dataclass(frozen=True)
class Settings:
    appearance: Annotated[Appearance, "The colour theme."] = Appearance.SYSTEM
    text_size: Annotated[int, "The size of chat text, from 10 to 28 pixels."] = 14
    silence_minutes: Annotated[float, "How long an agent may say nothing in a turn. 0: no limit."] = 15
    editor: Annotated[str, "The command that opens `{path}` at `{line}`. Empty: Roost looks for one."] = ""
    terminal: Annotated[
        str, "The command that runs `{script}` in a terminal. Empty: Roost looks for one."
    ] = ""
    agents: dict[str, AgentSettings] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.text_size not in TEXT_SIZES:
            raise ValueError(f"text_size must be from {TEXT_SIZES[0]} to {TEXT_SIZES[-1]}")
        if not self.silence_minutes >= 0:
            raise ValueError("silence_minutes must be 0 or more")
