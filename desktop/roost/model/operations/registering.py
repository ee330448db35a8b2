"""Making `roost mcp` known to programs that Roost does not run."""

from typing import Annotated

from roost.model.operations import Operation
from roost.model.operations.accounts import AgentId
from roost.model.registering import Handshake, Registration, Registrations


class ListRegistrations(Operation[Registrations], method="mcp.registrations"):
    """Say for each program that Roost can register `roost mcp` with whether it has."""


class RegisterServer(Operation[Registration], method="mcp.register"):
    """Add `roost mcp` to an agent's own configuration, or repair Roost's entry there."""

    agent: AgentId


class UnregisterServer(Operation[Registration], method="mcp.unregister"):
    """Remove Roost's entry from an agent's own configuration. Workers stay."""

    agent: AgentId


class CheckConnection(Operation[Handshake], method="mcp.check"):
    """Start the server as a client would, list its tools and call `subagent_health`. No model is called."""

    agent: Annotated[str | None, "Whose registered command. Default: Roost's own."] = None
    folder: Annotated[str, "Where it starts."] = "/"
