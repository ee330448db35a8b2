"""Starting Claude Code."""

import json
from contextlib import suppress

from roost.agents.claude import guard, read_only, tool_servers, worker
from roost.agents.claude.about import INFO
from roost.agents.claude.connection import Connection
from roost.agents.shapes import text_at
from roost.agents.wording import forgotten
from roost.host.json_lines import Message
from roost.host.program import Program
from roost.model.agents import SessionSpec
from roost.model.chats import Access
from roost.model.errors import RoostError

_ARGUMENTS = (
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--verbose",
    "--include-partial-messages",
    "--replay-user-messages",
    "--thinking-display=summarized",
    "--permission-prompt-tool=stdio",
    "--permission-mode=default",  # whatever default the settings name
)
# Or, in plan mode, it would let a classifier decide on commands in place of the user.
_SETTINGS = {"useAutoModeDuringPlan": False}
_STRICT_SETTINGS = {"disableSkillShellExecution": True}  # a skill's inline commands pass no hook
# A probe needs the catalog, and none of the user's hooks or MCP servers.
_PROBE_ARGUMENTS = ("--setting-sources=user", "--strict-mcp-config", '--settings={"disableAllHooks":true}')
_PRIVATE_VARIABLES = {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}
_VARIABLES = {
    "CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS": "1",
    # Plans, as one list that is sent whole.
    "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1",
    "CLAUDE_CODE_ENABLE_TASKS": "0",
}


async def launch(program: Program, spec: SessionSpec | None) -> tuple[Connection, Message]:
    """A process for a session, or without one for a probe, and what it says of itself."""
    is_private = spec and spec.is_private
    child = await program.start(
        *_ARGUMENTS,
        *([_settings(spec), *_place(spec)] if spec else _PROBE_ARGUMENTS),
        folder=spec.folder if spec else "/",
        add={**_VARIABLES, **(spec.marker if spec else {}), **(_PRIVATE_VARIABLES if is_private else {})},
        remove=INFO.key_variables if await _key_would_displace_subscription(program) else [],
    )
    connection = Connection(child)
    hooks = _hooks(spec) if spec else {}
    try:
        greeting = await connection.call("initialize", forwardSubagentText=True, hooks=hooks)
        if spec and spec.tool_servers:
            # Not --mcp-config, which would show their variables to everybody who lists processes.
            servers = {each.name: tool_servers.described(each) for each in spec.tool_servers}
            await connection.call("mcp_set_servers", servers=servers)
        return connection, greeting
    except BaseException as error:
        await connection.close()
        if isinstance(error, RoostError) and any(
            sign in connection.startup_errors for sign in ("No conversation found", "No message found")
        ):
            raise forgotten(INFO, connection.startup_errors) from None
        raise


def _settings(spec: SessionSpec) -> str:
    is_strict = spec.is_worker or spec.access is Access.READ_ONLY
    settings = _SETTINGS | (_STRICT_SETTINGS if is_strict else {})
    return f"--settings={json.dumps(settings)}"


def _hooks(spec: SessionSpec) -> Message:
    if spec.access is Access.READ_ONLY:
        return read_only.HOOKS
    return worker.HOOKS if spec.is_worker else guard.HOOKS


def _place(spec: SessionSpec) -> list[str]:
    if spec.is_private:
        return ["--no-session-persistence"]
    if not (bookmark := spec.bookmark):
        return []
    fork = ["--fork-session", f"--resume-session-at={bookmark.point}"] if bookmark.point else []
    return [f"--resume={bookmark.session}", *fork]


async def _key_would_displace_subscription(program: Program) -> bool:
    if (await program.environment()).keys().isdisjoint(INFO.key_variables):
        return False
    finished = await program.run("auth", "status", remove=INFO.key_variables)
    printed = finished.output.decode(errors="replace")
    with suppress(ValueError):
        status = json.loads(printed[printed.find("{") :])
        return text_at(status, "authMethod") in ("claude.ai", "oauth_token")
    raise RoostError("Claude Code could not say how it is signed in.", f"{printed}{finished.diagnostic}")
