"""Makes OpenCode ask. By default it allows everything, and it has no switch that only tightens its rules.

So Roost reads the configuration that OpenCode resolves, and appends rules through its variables. The last
rule that matches wins: first comes `ask`, and then the user's own rules once more, each denial intact.
"""

import json
import secrets
from collections.abc import Iterable, Iterator
from typing import Any

from roost.agents.acp.catalog import MODE, MODEL
from roost.agents.acp.dialect import Dialect
from roost.agents.acp.presets import Preset
from roost.agents.shapes import text_at
from roost.host.child import Child
from roost.host.json_lines import Message
from roost.model.agents import OWN_SERVER, SessionSpec
from roost.model.chats import Access
from roost.model.errors import RoostError
from roost.model.operations.declared import TOOLS

_ACTING = ("bash", "edit", "webfetch", "websearch")
_HARMLESS = ("read", "glob", "grep", "list", "lsp", "skill", "task", "todowrite", "external_directory")
_NEVER_EDIT = ("plan", "explore")  # built-in agents, whose denial a general `ask` would lift
_BUILT_IN = dict.fromkeys(("build", "plan", "title", "summary", "compaction"), "primary") | dict.fromkeys(
    ("general", "explore"), "subagent"
)
_ASKED_BY_DEFAULT = {
    "external_directory": {"*": "ask"},
    "doom_loop": {"*": "ask"},
    "read": {"*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"},
}


class OpenCode(Dialect):
    keeps_refused_prompts = True

    async def start(self, preset: Preset, spec: SessionSpec) -> Child:
        finished = await self._program.run("debug", "config", folder=spec.folder)
        printed = finished.output[max(finished.output.find(b"{"), 0) :].decode(errors="replace")
        config = self._parsed(printed, "could not read its configuration.", finished.diagnostic)
        environment = await self._program.environment()
        own = self._parsed(
            environment.get("OPENCODE_CONFIG_CONTENT") or "{}",
            "needs plain JSON in OPENCODE_CONFIG_CONTENT, since Roost adds to it.",
        )
        self.defaults = {MODE: text_at(config, "default_agent") or "build"}
        if model := text_at(config, "model"):
            self.defaults[MODEL] = model
        permission, additions = _guards(config, spec)
        variables = {
            "OPENCODE_PERMISSION": json.dumps(permission),
            "OPENCODE_CONFIG_CONTENT": json.dumps(_merged(own, additions)),
            # It also listens on a loopback port, where any local user could otherwise answer its requests.
            "OPENCODE_SERVER_PASSWORD": secrets.token_hex(16),
        }
        return await self._program.start(
            *preset.arguments, folder=spec.folder, add={**variables, **spec.marker}
        )

    def _parsed(self, text: str, complaint: str, diagnostic: str = "") -> Message:
        try:
            if isinstance(value := json.loads(text), dict):
                return value
        except ValueError as error:
            diagnostic = diagnostic or str(error)
        raise RoostError(f"{self._name} {complaint}", diagnostic)


def _guards(config: Message, spec: SessionSpec) -> tuple[Message, Message]:
    """The rules for every agent, and the additions to the configuration."""
    is_read_only, configured = spec.access is Access.READ_ONLY, _table(config.get("mcp"))
    is_strict = is_read_only or spec.is_worker
    off = [name for name in configured if is_read_only or name == OWN_SERVER]
    others = [name for name in configured if name not in off]
    others += [server.name for server in spec.tool_servers if not server.is_roosts]
    prefixes = [f"{_as_in_tool_names(name)}_" for name in others]
    own = _own_tools(prefixes) if any(server.is_roosts for server in spec.tool_servers) else {}
    asking = {tool: {"*": "ask"} for tool in (*_ACTING, *prefixes)}
    general, agents = config.get("permission"), _table(config.get("agent"))
    roles = {
        name: text_at(agents, name, "mode") or _BUILT_IN.get(name, "all")
        for name in (*_NEVER_EDIT, "general", *agents)
    }
    # OpenCode passes on no request of a sub-agent, which would wait for ever. So a sub-agent is denied what
    # it would ask for, and an agent that can play both roles is kept to the one in which it can ask.
    two_roles = {name: "deny" for name, role in roles.items() if role == "all"}
    last = [{"task": two_roles} if two_roles else {}]
    additions: Message = {"agent": {}}
    for name, role in roles.items():
        base = asking | ({"edit": {"*": "deny"}} if name in _NEVER_EDIT else {})
        layers = [general, _table(agents.get(name)).get("permission"), *last]
        if role == "subagent":
            rules = _unasked(_appended(base | _ASKED_BY_DEFAULT, layers, is_strict))
        else:
            rules = _appended(base, layers, is_strict)
        additions["agent"][name] = {"permission": rules | own}
    if off:
        additions["mcp"] = {name: {"enabled": False} for name in off}
    return _appended(asking, [general, *last], is_strict) | own, additions


def _own_tools(prefixes: list[str]) -> Message:
    """Rules know a tool only as SERVER_TOOL, so one that another server could also offer is not allowed."""
    names = (f"{OWN_SERVER}_{tool}" for tool in TOOLS)
    return {name: {"*": "allow"} for name in names if not name.startswith(tuple(prefixes))}


def _appended(base: Message, layers: list[object], is_strict: bool) -> Message:
    users = [rule for layer in layers for rule in _table(layer).items()]
    taken, rules = {tool for tool, _ in users}, {}
    for tool, patterns in [*base.items(), *_tightened(users, is_strict)]:
        # Under a name that is in use, a rule would take that one's place in the order.
        alias = f"{tool}*"
        while alias in taken:
            alias += "*"
        taken.add(alias)
        rules[alias] = patterns
    return rules


def _unasked(rules: Message) -> Message:
    return {
        tool: {pattern: "deny" if action == "ask" else action for pattern, action in patterns.items()}
        for tool, patterns in rules.items()
    }


def _tightened(rules: Iterable[tuple[str, object]], is_strict: bool) -> Iterator[tuple[str, Message]]:
    """Unless strict, the user's allowance of certain commands or paths stands. A blanket one never does."""
    for tool, given in rules:
        patterns = {"*": given} if isinstance(given, str) else dict(_table(given))
        for pattern, action in patterns.items():
            if action == "allow" and tool not in _HARMLESS and (pattern == "*" or is_strict):
                patterns[pattern] = "ask"
        if (tool, given) not in (("*", "allow"), ("*", {"*": "allow"})):  # or even reading would ask
            yield tool, patterns


def _as_in_tool_names(server: str) -> str:
    return "".join(each if each.isascii() and (each.isalnum() or each == "-") else "_" for each in server)


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _merged(under: Message, over: Message) -> Message:
    return under | {
        key: _merged(_table(under.get(key)), value) if isinstance(value, dict) else value
        for key, value in over.items()
    }
