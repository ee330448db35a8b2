"""One ACP process that has been started and greeted."""

import asyncio
from dataclasses import dataclass

import roost
from roost.agents.acp import wire
from roost.agents.acp.connection import Connection, load_library
from roost.agents.acp.dialect import Dialect
from roost.agents.acp.jcode import Jcode
from roost.agents.acp.opencode import OpenCode
from roost.agents.acp.presets import Preset, preset_greeting_as
from roost.agents.shapes import parse_each, require, text_at
from roost.host.program import Program
from roost.model.agents import Capability, Probe, SessionSpec
from roost.model.errors import RoostError

_PROTOCOL_VERSION = 1
_DIALECTS = {"plain": Dialect, "opencode": OpenCode, "jcode": Jcode}


@dataclass(frozen=True)
class Link:
    connection: Connection
    dialect: Dialect
    greeting: wire.Greeting
    preset: Preset
    serves_files: bool

    @property
    def traits(self) -> Preset:
        """Those of the agent that answered, which a wrapper may have hidden until now."""
        return preset_greeting_as(text_at(self.greeting.agent_info, "name")) or self.preset

    @property
    def sign_in_methods(self) -> tuple[str, ...]:
        methods = (each for each in parse_each(self.greeting.auth_methods, wire.Named) if each.name)
        return tuple(
            f"{each.name} ({each.description})" if each.description else each.name for each in methods
        )

    @property
    def ways_to_reopen(self) -> list[str]:
        """The best first."""
        offered = {
            "session/resume": self.greeting.offers("sessionCapabilities", "resume"),
            "session/load": self.greeting.offers("loadSession"),
        }
        return [method for method, is_offered in offered.items() if is_offered]

    @property
    def can_list(self) -> bool:
        return self.greeting.offers("sessionCapabilities", "list")

    def capabilities(self, expected: frozenset[Capability]) -> frozenset[Capability]:
        # Behind a wrapper, an agent that asks only when its dialect makes it was not made to.
        asks = Capability.ASKS_PERMISSION in self.traits.capabilities
        # Jcode's own resume is broken, and its dialect can mend that neither behind a wrapper nor a prefix.
        is_at_home = self.traits.dialect != "jcode" or self.dialect.is_relayed
        found = {
            Capability.RESUME: bool(self.ways_to_reopen) and is_at_home,
            Capability.HISTORY: self.can_list and self.greeting.offers("loadSession"),
            Capability.IMAGES: self.greeting.offers("promptCapabilities", "image"),
            Capability.ASKS_PERMISSION: Capability.ASKS_PERMISSION in expected
            and asks
            and self.traits.dialect == self.preset.dialect,
        }
        return frozenset(each for each in Capability if found.get(each, each in expected))

    def about(self, *, signed_in: bool) -> Probe:
        version = text_at(self.greeting.agent_info, "version")
        methods = () if signed_in else self.sign_in_methods
        return Probe(version, signed_in, self.preset.billing, sign_in_methods=methods)

    async def close(self) -> None:
        await _close(self.connection, self.dialect)


async def connect(program: Program, preset: Preset, name: str, spec: SessionSpec) -> Link:
    dialect, connection = _DIALECTS[preset.dialect](program, name), None
    # In a container, a path may name a file that only it has. Serving ours would also breach its walls.
    serves_files = preset.uses_client_files and not program.is_elsewhere
    try:
        await load_library()
        connection = Connection(await dialect.start(preset, spec), name)
        reply = await connection.call(
            "initialize",
            protocolVersion=_PROTOCOL_VERSION,
            clientInfo={"name": "roost", "title": "Roost", "version": roost.__version__},
            clientCapabilities={
                "fs": {"readTextFile": serves_files, "writeTextFile": serves_files},
                "terminal": False,
                "session": {"configOptions": {"boolean": {}}, "notices": {}},
                **({"elicitation": {"form": {}}} if preset.asks_questions else {}),
            },
        )
        greeting = require(reply, wire.Greeting, name)
        if greeting.protocol_version != _PROTOCOL_VERSION:
            raise RoostError(
                f"{name} speaks version {greeting.protocol_version} of ACP, and Roost {_PROTOCOL_VERSION}."
            )
    except BaseException:
        await _close(connection, dialect)
        raise
    return Link(connection, dialect, greeting, preset, serves_files)


async def _close(connection: Connection | None, dialect: Dialect) -> None:
    await asyncio.shield(asyncio.gather(*([connection.close()] if connection else []), dialect.close()))
