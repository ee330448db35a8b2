"""What one agent needs beyond the protocol. This base is an agent that needs nothing."""

from roost.agents.acp.catalog import Option
from roost.agents.acp.connection import RpcError
from roost.agents.acp.presets import Preset
from roost.host.child import Child
from roost.host.json_lines import Message
from roost.host.program import Program
from roost.model.agents import SessionSpec
from roost.model.chats import Tokens


class Dialect:
    """One for each process."""

    keeps_refused_prompts = False  # the protocol does not say, and twice is better than never

    def __init__(self, program: Program, name: str) -> None:
        self.defaults: dict[str, str] = {}  # of options, where it knows better than a resumed session
        self._program = program
        self._name = name

    async def start(self, preset: Preset, spec: SessionSpec) -> Child:
        return await self._program.start(
            *preset.arguments, folder=spec.folder, add=spec.marker, remove=preset.key_variables
        )

    @property
    def is_relayed(self) -> bool:
        return False

    def cannot_reopen(self, error: RpcError) -> bool:
        """Whether this refusal means that it can reopen no conversation, whatever it claims."""
        return False

    async def options(self) -> list[Option]:
        """Asked only of an agent that offers no model through the protocol."""
        return []

    async def set_option(self, option: Option, value: str) -> None:
        """Change one of those."""

    def restore(self, update: Message) -> Message:
        return update

    async def steer(self, text: str) -> bool:
        return False

    def take_heard(self) -> list[str]:
        """What was steered in, and has now reached the conversation."""
        return []

    async def take_unheard(self) -> list[str]:
        """What was steered in too late for the reply that has just ended."""
        return []

    def take_tokens(self) -> Tokens | None:
        """Those spent since the last call."""
        return None

    async def close(self) -> None:
        """Safe to repeat, and also called when `start` failed."""
