"""Jcode, whose ACP command is a thin client of a daemon that does the work.

Each session gets a daemon of its own. Its commands then carry that chat's marker, and ending it touches
neither another chat nor a daemon of the user's. The daemon also has what Jcode 0.67 leaves out of ACP:
a working resume, models, effort, steering, thoughts and usage.
"""

import asyncio
import secrets
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import msgspec

from roost.agents.acp.catalog import EFFORT, MODEL, Option, Setter
from roost.agents.acp.connection import INVALID, RpcError
from roost.agents.acp.dialect import Dialect
from roost.agents.acp.jcode_relay import Relay
from roost.agents.acp.presets import Preset
from roost.agents.cost import added
from roost.agents.shapes import parse, parse_each, text_at
from roost.host.child import Child
from roost.host.json_lines import Message
from roost.host.program import Program
from roost.host.tasks import Tasks
from roost.model import limits
from roost.model.agents import Offer, SessionSpec
from roost.model.chats import Tokens
from roost.model.errors import AgentUnresponsive, RoostError

# The daemon does not list a model's efforts. It refuses one that does not fit.
_EFFORTS = ("default", "none", "low", "medium", "high", "max")
_POLL_SECONDS = 0.01


class _Route(msgspec.Struct):
    model: str
    provider: str
    api_method: str
    available: bool = True
    detail: str = ""

    @property
    def id(self) -> str:
        return f"{self.api_method.removeprefix('openai-compatible:').removesuffix('-key')}:{self.model}"


class _Spent(msgspec.Struct):
    input: int
    output: int
    cache_read_input: int | None = None


class Jcode(Dialect):
    keeps_refused_prompts = True

    def __init__(self, program: Program, name: str) -> None:
        super().__init__(program, name)
        self._sockets: Path | None = None
        self._daemon: Child | None = None
        self._relay: Relay | None = None
        self._model = ""  # as last set, since the daemon does not say which of a provider's routes it uses
        self._unheard: list[str] = []
        self._heard: list[str] = []
        self._tokens: Tokens | None = None
        self._is_bare = False  # its ACP has no models, so it is a version that has no thoughts either
        self._tag = secrets.token_hex(8)
        self._tasks = Tasks()

    async def start(self, preset: Preset, spec: SessionSpec) -> Child:
        if self._program.is_elsewhere:  # where Roost cannot reach a socket
            place = f"/tmp/roost-jcode-{self._tag}"  # Jcode makes this folder, but not one for its socket
            private = {"JCODE_RUNTIME_DIR": place, "JCODE_SOCKET": f"{place}.sock", **spec.marker}
            return await self._program.start(*preset.arguments, folder=spec.folder, add=private)
        self._sockets = Path(tempfile.mkdtemp(prefix="roost-jcode-"))
        daemon, relay = self._sockets / "daemon.sock", self._sockets / "relay.sock"
        private = {"JCODE_RUNTIME_DIR": str(self._sockets), "JCODE_NON_INTERACTIVE": "1", **spec.marker}
        # The tools that `jcode acp` gives to a daemon that it starts itself.
        profile = (await self._program.environment()).get("JCODE_TOOL_PROFILE", "acp")
        self._daemon = await self._program.start(
            *("serve" if word == "acp" else word for word in preset.arguments),
            folder=spec.folder,
            add=private | {"JCODE_SOCKET": str(daemon), "JCODE_TOOL_PROFILE": profile},
        )
        self._tasks.start(_drain(self._daemon))
        await self._await_socket(self._daemon, daemon)
        self._relay = Relay(daemon, spec.folder, self._name, self._on_event)
        await self._relay.listen(relay)
        return await self._program.start(
            *preset.arguments, folder=spec.folder, add=private | {"JCODE_SOCKET": str(relay)}
        )

    @property
    def is_relayed(self) -> bool:
        return self._relay is not None

    def cannot_reopen(self, error: RpcError) -> bool:
        return "must Subscribe" in str(error)

    async def options(self) -> list[Option]:
        if not self._relay:
            return []
        self._is_bare = True
        self.defaults = {each.id: each.current for each in _options(self._relay.before_resume, "")}
        return _options(await self._relay.catalog(), self._model)

    async def set_option(self, option: Option, value: str) -> None:
        assert self._relay
        if option.category == EFFORT:
            effort = "" if value == "default" else value
            await self._relay.call("set_reasoning_effort", "reasoning_effort_changed", effort=effort)
            return
        changed = await self._relay.call("set_model", "model_changed", model=value)
        self._model = value
        if changed.get("model") == value:  # it took the route for a part of the name
            raise RpcError(INVALID, f"it does not know the route of {value}.")

    def restore(self, update: Message) -> Message:
        if not (text := text_at(update, "content", "text")).startswith(self._tag):
            return update
        thought = text.removeprefix(self._tag)
        kind = "agent_thought_chunk" if thought else "user_message_chunk"
        return {"sessionUpdate": kind, "content": {"type": "text", "text": thought}}

    async def steer(self, text: str) -> bool:
        if not self._relay or not self._relay.is_replying:
            return False
        self._unheard.append(text)
        await self._relay.call("soft_interrupt", "ack", content=text, urgent=False)
        return True

    def take_heard(self) -> list[str]:
        heard, self._heard = self._heard, []
        return heard

    async def take_unheard(self) -> list[str]:
        unheard, self._unheard = self._unheard, []
        if unheard and self._relay:
            await self._relay.call("cancel_soft_interrupts", "ack")
        return unheard

    def take_tokens(self) -> Tokens | None:
        tokens, self._tokens = self._tokens, None
        return tokens

    async def close(self) -> None:
        if self._relay:
            await self._relay.close()
        if self._daemon:
            await self._daemon.end()
        await self._tasks.close()
        if self._sockets:
            await asyncio.to_thread(shutil.rmtree, self._sockets, ignore_errors=True)

    async def _await_socket(self, daemon: Child, path: Path) -> None:
        deadline = asyncio.get_running_loop().time() + limits.AGENT_REPLY_SECONDS
        while daemon.exit_code is None:
            with suppress(OSError):
                (await asyncio.open_unix_connection(path))[1].close()
                return
            if asyncio.get_running_loop().time() > deadline:
                message = f"{self._name} did not start within {limits.AGENT_REPLY_SECONDS:g} seconds."
                raise AgentUnresponsive(message, await daemon.diagnostic())
            await asyncio.sleep(_POLL_SECONDS)
        said = await daemon.diagnostic()
        if "Error: " not in said:
            raise RoostError(f"{self._name} stopped unexpectedly.", said)
        raise RpcError(INVALID, said.partition("Error: ")[2], said)

    def _on_event(self, event: Message) -> Message:
        """Thoughts and the place of a steer go as tagged text, so that they stay in order with the rest."""
        match event:
            case {"type": "tokens"} if spent := parse(event, _Spent):
                tokens = Tokens(spent.input, spent.cache_read_input or 0, spent.output)
                self._tokens = added(self._tokens, tokens)
            case {"type": "reasoning_delta", "text": str(thought)} if self._is_bare and thought:
                return {"type": "text_delta", "text": self._tag + thought}
            case {"type": "soft_interrupt_injected", "content": str(heard)}:
                self._heard += [text for text in self._unheard if text in heard]
                self._unheard = [text for text in self._unheard if text not in heard]
                if self._is_bare:
                    return {"type": "text_delta", "text": self._tag}
        return event


async def _drain(daemon: Child) -> None:
    async for _ in daemon.messages():
        pass


def _options(catalog: Message, last_set: str) -> list[Option]:
    routes = parse_each(catalog.get("available_model_routes"), _Route)
    model, provider = text_at(catalog, "provider_model"), text_at(catalog, "provider_name").lower()
    if not model:
        return []
    likely = sorted(
        (route for route in routes if route.model == model),
        key=lambda route: (route.id != last_set, not route.available, route.provider.lower() != provider),
    )
    offers = {
        each.id: Offer(each.id, each.model, each.detail, route=_label(each), is_available=each.available)
        for each in routes
    }
    current = likely[0].id if likely else model
    effort = text_at(catalog, "reasoning_effort") or "default"
    levels = tuple(Offer(level, level) for level in dict.fromkeys([*_EFFORTS, effort]))
    return [
        Option(MODEL, "Model", MODEL, current, tuple(offers.values()), Setter.DIALECT),
        Option(EFFORT, "Effort", EFFORT, effort, levels, Setter.DIALECT),
    ]


def _label(route: _Route) -> str:
    """One provider may be reached both by subscription and by key."""
    is_plain = route.api_method.startswith("openai-compatible")
    return route.provider if is_plain else f"{route.provider} ({route.api_method})"
